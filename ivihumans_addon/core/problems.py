"""The one error that authors are meant to read."""


class AuthoringError(ValueError):
    """Something in the scene or the input needs mending. The message names it and the mend."""
