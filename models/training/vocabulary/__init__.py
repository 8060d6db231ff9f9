"""Which words a model may suggest, and how each is written."""
