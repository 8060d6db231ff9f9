"""Downloads a checkpoint and prepares it for the worker."""
