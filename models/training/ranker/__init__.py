"""Fits the word vectors, the ranker and the neural mix."""
