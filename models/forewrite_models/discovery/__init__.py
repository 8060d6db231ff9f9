"""The one way that files are found, and judged fit to learn from."""
