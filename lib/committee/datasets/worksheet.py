"""Read the cells of one sheet of an xlsx workbook."""

import warnings
import zlib
from contextlib import closing
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import numpy as np

from committee.datasets import limits
from committee.datasets.errors import DataError, listed, option
from committee.datasets.grid import Grid


def read_worksheet(path: Path, sheet: str | None, decimal: str) -> Grid:
    """Cells as text, numbers written with the given decimal mark; a formula gives its saved value."""
    import openpyxl

    try:
        with ZipFile(path) as archive:
            limits.check_bytes(path, sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings():
            # They concern styles and validation rules, which play no part here.
            warnings.filterwarnings("ignore", module="openpyxl")
            with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
                return _grid(path, _chosen(path, book, sheet), decimal)
    except DataError:
        raise
    except (BadZipFile, EOFError, KeyError, ParseError, TypeError, ValueError, zlib.error) as error:
        raise DataError(
            f"{path} is damaged, has a password or is not an xlsx workbook. Save it again as xlsx or CSV."
        ) from error


def _chosen(path: Path, book: Any, name: str | None) -> Any:
    for sheet in book.worksheets:
        # Some programs record a wrong extent, which would cut the table short.
        sheet.reset_dimensions()
    if name is not None:
        for sheet in book.worksheets:
            if sheet.title.strip().casefold() == name.strip().casefold():
                return sheet
        raise DataError(f"{path} has no sheet named {name!r}, only {listed(book.sheetnames)}.")
    used = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible" and _has_cells(sheet)]
    if not used:
        raise DataError(f"{path} is empty.")
    if len(used) > 1:
        titles = listed(sheet.title for sheet in used)
        raise DataError(f"{path} has the sheets {titles}. Choose one with {option('sheet')}.")
    return used[0]


def _has_cells(sheet: Any) -> bool:
    return any(value is not None for row in sheet.values for value in row)


def _grid(path: Path, sheet: Any, decimal: str) -> Grid:
    rows: dict[int, list[str]] = {}
    width = 0
    for number, values in enumerate(sheet.values, start=1):
        if any(value is not None for value in values):
            width = max(width, len(values))
            limits.check_shape(path, len(rows) + 1, width)
            rows[number] = [_text(value, decimal) for value in values]
    cells = np.full((len(rows), width), "", dtype=object)
    for position, row in enumerate(rows.values()):
        cells[position, : len(row)] = row
    return Grid.of(cells, rows, [width] * len(rows))


def _text(value: object, decimal: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal)
    return "" if value is None else str(value)
