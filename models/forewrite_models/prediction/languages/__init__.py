"""Tells which language the text at the cursor is in, and so which models suit it."""
