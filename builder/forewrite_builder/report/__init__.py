"""Describes a corpus: counts on the builder's pipeline, figures from them, and a page of charts."""
