"""From evidence to an ordered list of words: the models, the document, and the ranker."""
