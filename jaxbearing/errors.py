"""The one error that blames the input and not the program."""


class InputError(ValueError):
    """A file or setting cannot be used. The message names it, the cause and the remedy."""
