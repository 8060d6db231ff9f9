"""Runs steps as tasks over files in a work folder, within a memory cap."""
