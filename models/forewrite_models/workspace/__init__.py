"""Counts the prose of the folders that the editor has open."""
