"""Read the cells of a CSV, TSV or similar text file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import pandas as pd

from committee.datasets import limits
from committee.datasets.errors import DataError, option
from committee.datasets.grid import Grid
from committee.datasets.text import read_text

# The comma comes last and so loses ties: it also turns up inside numbers and names.
_SEPARATORS = ("\t", ";", "|", ",")
_SAMPLE_ROWS = 200


def read_delimited(path: Path, encoding: str, separator: str | None) -> Grid:
    text = read_text(path, encoding)
    if not text.strip():
        raise DataError(f"{path} is empty.")
    if stated := re.match(r'"?sep=(.)"?\n', text):
        separator, text = separator or stated[1], text[stated.end() - 1 :]
    try:
        separator = separator or _separator(path, text)
        # pandas pads a short row without a word, so the rows' own lengths are counted first.
        lengths, width = [], 0
        for record in _records(text, separator):
            lengths.append(len(record))
            width = max(width, len(record))
            limits.check_shape(path, len(lengths), width)
        cells = pd.read_csv(
            io.StringIO(text),
            sep=separator,
            header=None,
            names=range(width),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )
    except (csv.Error, pd.errors.ParserError) as error:
        start = re.search(r"starting at row (\d+)", str(error))
        place = f", row {int(start[1]) + 1}" if start else ""
        raise DataError(f'{path}{place}: a quote (") is never closed, or a cell is far too long.') from error
    return Grid.of(cells.to_numpy(), range(1, len(cells) + 1), lengths, separator)


def _records(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _separator(path: Path, text: str) -> str:
    """The separator that cuts the most rows into one and the same number of cells."""
    agreement = {separator: _rows_alike(text, separator) for separator in _SEPARATORS}
    if not any(agreement.values()):
        raise DataError(
            f"{path} has no commas, semicolons, tabs or bars between its cells. It needs two columns or "
            f"more; if something else separates them, such as a blank, name it with {option('separator')}."
        )
    return max(agreement, key=agreement.__getitem__)


def _rows_alike(text: str, separator: str) -> int:
    widths: Counter[int] = Counter()
    # A wrong separator can make a whole wide row one cell, longer than the csv module allows.
    with suppress(csv.Error):
        widths.update(map(len, islice(filter(any, _records(text, separator)), _SAMPLE_ROWS)))
    return max((count for width, count in widths.items() if width > 1), default=0)
