"""From models to a model: merging and pruning."""
