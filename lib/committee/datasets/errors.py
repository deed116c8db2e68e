"""What can go wrong with a data file, and the wording that the messages share."""

from collections.abc import Iterable


class DataError(ValueError):
    """A file cannot be used as it is. The message names the place and the cause."""


class DownloadError(OSError):
    """A dataset could not be fetched, or is not the expected file."""


class DataWarning(UserWarning):
    """A file was read, but something in it deserves a look."""


def option(name: str, value: object = None) -> str:
    """An option as a message names it, for the command line and for Python."""
    return f"--{name}{'' if value is None else f' {value}'} ({name.replace('-', '_')}= in Python)"


def listed(items: Iterable[object], most: int = 8) -> str:
    """A few items in quotes, short enough for a one-line message."""
    texts = [str(item) for item in items]
    shown = ", ".join(repr(text if len(text) <= 40 else text[:37] + "...") for text in texts[:most])
    return shown + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
