"""Scanners for mail and for commit messages."""
