"""Dates as numbers, and the Java patterns in which ARFF gives their format."""

import re
from datetime import UTC, datetime

DEFAULT_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"

_PIECE = re.compile(r"'((?:[^']|'')+)'|''|([A-Za-z])\2*|%")
_BY_LENGTH = {"yy": "%y", "M": "%m", "MM": "%m", "MMM": "%b", "E": "%a", "EE": "%a", "EEE": "%a"}
_BY_LETTER = {
    "y": "%Y", "M": "%B", "d": "%d", "D": "%j", "E": "%A", "H": "%H", "h": "%I", "a": "%p",
    "m": "%M", "s": "%S", "S": "%f", "z": "%Z", "Z": "%z", "X": "%z",
}  # fmt: skip


def strptime_format(pattern: str) -> str:
    return _PIECE.sub(_translate, pattern)


def epoch_milliseconds(moment: datetime) -> float:
    """Milliseconds since 1970, as WEKA counts them. A date without a zone is in UTC."""
    return float(round(1000 * moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()))


def _translate(match: re.Match[str]) -> str:
    piece, literal, letter = match[0], match[1], match[2]
    if letter is None:
        return (literal or piece).replace("''", "'").replace("%", "%%")
    if letter not in _BY_LETTER:
        raise ValueError(f"the date pattern letter {letter!r} is not supported")
    return _BY_LENGTH.get(piece, _BY_LETTER[letter])
