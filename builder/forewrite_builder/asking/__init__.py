"""Questions put to finished models: suggestions, scores and n-grams."""
