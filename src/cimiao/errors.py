"""The one exception that users are meant to read."""


class CimiaoError(ValueError):
    """Bad input or settings. The message is one line that names the file, where there is one, and the cause."""
