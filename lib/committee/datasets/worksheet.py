"""Read the cells of one sheet of an xlsx workbook."""

import warnings
import zlib
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import numpy as np

from committee.datasets import limits, numerals
from committee.datasets.columns import without_symbol
from committee.datasets.errors import DataError, listed, option
from committee.datasets.grid import Grid, tidy
from committee.datasets.header import MOST_TITLE_ROWS


def read_worksheet(
    path: Path, sheet: str | None, target: str | None, decimal: str | None, notes: list[str]
) -> tuple[Grid, str]:
    """Cells as text, and the decimal mark of the numbers among them. A formula gives its saved value."""
    import openpyxl

    try:
        with ZipFile(path) as archive:
            limits.check_bytes(path, sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings():
            # They concern styles and validation rules, which play no part here.
            warnings.filterwarnings("ignore", module="openpyxl")
            with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
                return _grid(path, _chosen(path, book, sheet, target, notes), decimal)
    except DataError:
        raise
    except (BadZipFile, EOFError, KeyError, ParseError, TypeError, ValueError, zlib.error) as error:
        raise DataError(
            f"{path} is damaged, has a password or is not an xlsx workbook. Save it again as xlsx or CSV."
        ) from error


def _chosen(path: Path, book: Any, name: str | None, target: str | None, notes: list[str]) -> Any:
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
    if len(used) == 1:
        return used[0]
    fitting = [sheet for sheet in used if target is not None and _has_column(sheet, target)]
    if len(fitting) != 1:
        titles = listed(sheet.title for sheet in used)
        raise DataError(f"{path} has the sheets {titles}. Choose one with {option('sheet')}.")
    notes.append(f"Read the sheet {fitting[0].title!r}, the only one with {target!r}.")
    return fitting[0]


def _has_column(sheet: Any, name: str) -> bool:
    top = {tidy(str(value)).casefold() for row in islice(sheet.values, MOST_TITLE_ROWS) for value in row}
    return tidy(name).casefold() in top


def _has_cells(sheet: Any) -> bool:
    return any(value is not None for row in sheet.values for value in row)


def _grid(path: Path, sheet: Any, decimal: str | None) -> tuple[Grid, str]:
    rows: dict[int, tuple[object, ...]] = {}
    width = 0
    for number, values in enumerate(sheet.values, start=1):
        if any(value is not None for value in values):
            width = max(width, len(values))
            limits.check_shape(path, len(rows) + 1, width)
            rows[number] = values
    if decimal is None:
        # Only numbers that were typed as text have a mark of their own.
        typed = {value for row in rows.values() for value in row if isinstance(value, str)}
        decimal = numerals.decimal_mark(path, sorted(without_symbol(tidy(text)) for text in typed), None)
    cells = np.full((len(rows), width), "", dtype=object)
    for position, row in enumerate(rows.values()):
        cells[position, : len(row)] = [_text(value, decimal) for value in row]
    return Grid.of(cells, rows, [width] * len(rows)), decimal


def _text(value: object, decimal: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal)
    return "" if value is None else str(value)
