"""Rebuilds the shipped English model from pinned packages; see README.md. Not in the wheel."""
