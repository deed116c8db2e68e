"""What can go wrong with a data file."""


class DataError(ValueError):
    """A file cannot be used as it is. The message names the place and the cause."""


class DownloadError(OSError):
    """A dataset could not be fetched, or is not the expected file."""


class DataWarning(UserWarning):
    """A file was read, but something in it deserves a look."""
