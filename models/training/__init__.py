"""Makes the shipped models and weights; see README.md. Not in the wheel."""
