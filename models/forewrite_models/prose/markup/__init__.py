"""Scanners for documents: one module for each markup format."""
