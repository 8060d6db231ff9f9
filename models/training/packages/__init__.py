"""The pinned packages: what they are, how they are fetched, and their credits."""
