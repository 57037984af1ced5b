"""Failures that a user can mend. Each message is one sentence: the field, the row and the remedy."""


class LabelSieveError(Exception):
    """The base of every error that is meant to be shown to a user."""


class InputError(LabelSieveError, ValueError):
    """The data or an option cannot be used as given."""


class ModelError(LabelSieveError):
    """A model file cannot be used."""


class TooLargeError(InputError):
    """The input is past a stated limit."""
