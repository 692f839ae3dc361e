"""Errors that a user can cause, and so must be able to read."""


class InputError(ValueError):
    """Something a user supplied is wrong; the message says what, in one line."""


class MapError(InputError):
    """A map is unknown or does not load."""


class OrderError(InputError):
    """An order cannot be read, cannot be given in this position, or could mean two things."""
