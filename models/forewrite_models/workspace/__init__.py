"""Learns from the prose in a folder, and knows which files must be left alone."""
