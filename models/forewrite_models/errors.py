"""Faults that the user can mend."""


class ForewriteError(Exception):
    """Its message is one line that names the cause, and is shown with no traceback."""


class ModelError(ForewriteError):
    """A model is missing, damaged, foreign or newer than this release."""
