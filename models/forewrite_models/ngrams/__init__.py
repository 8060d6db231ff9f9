"""The n-gram model: counting, its file, and probabilities from its counts."""
