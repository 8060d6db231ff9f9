"""Offline work on corpora and models, and the `forewrite` command."""
