"""Scanners for source code, where only comments are prose."""
