"""Read a user's own file into attributes and classes."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from committee.datasets import labels, numerals
from committee.datasets.arff import read_arff
from committee.datasets.columns import ColumnReader, without_symbol
from committee.datasets.delimited import read_delimited
from committee.datasets.errors import DataError, DataWarning, counted, listed, option
from committee.datasets.grid import Grid, tidy
from committee.datasets.header import split_header
from committee.datasets.worksheet import read_worksheet

Names = str | Iterable[str]

_OTHER_FORMATS = {".xls", ".xlsb", ".ods", ".numbers", ".zip", ".json", ".parquet", ".sav", ".dta", ".pdf"}


def read(
    path: str | PathLike[str],
    target: str | None = None,
    return_weights: bool = False,
    *,
    encoding: str = "utf-8",
    separator: str | None = None,
    decimal: str | None = None,
    date_format: str | None = None,
    header: int | None = None,
    sheet: str | None = None,
    missing: Names = (),
    nominal: Names = (),
    drop: Names = (),
) -> tuple[Any, ...]:
    """Read an ARFF, CSV, TSV or xlsx file as ``(X, y)``. Text files may be gzipped.

    What could be read in two ways raises a :class:`DataError` that names the option to settle it. What was
    skipped or interpreted, such as rows without a label, gives a :class:`DataWarning`.

    Parameters
    ----------
    path : path
        ``.arff`` and ``.xlsx`` are known by their ending. Anything else is read as delimited text.
    target : str, default=None
        The column of classes, in any letter case. None is the last column.
    return_weights : bool, default=False
        Also return the row weights of an ARFF file; ones if it has none.
    encoding : str, default="utf-8"
        Of a text file.
    separator : str, default=None
        The character between cells. None chooses among comma, semicolon, tab and bar.
    decimal : {".", ","}, default=None
        None takes the mark that the file's numbers show.
    date_format : str, default=None
        Such as "%d/%m/%Y". Needed only if a column's dates could be read in two ways.
    header : int, default=None
        The row of column names, counted from 1 as in a spreadsheet; 0 if there is none. None looks for it.
    sheet : str, default=None
        Needed if several sheets of a workbook are in use, unless only one of them has the target.
    missing : str or list of str, default=()
        Cells that mean a gap, besides an empty one and ``?``.
    nominal : str or list of str, default=()
        Columns to take as nominal even if they hold numbers.
    drop : str or list of str, default=()
        Columns to leave out.

    Returns
    -------
    X : DataFrame
        Floats and categories. A gap is NaN, and a date is milliseconds since 1970.
    y : Series
        A category.
    weights : ndarray
        Only if ``return_weights``.
    """
    if separator is not None and (len(separator) != 1 or not separator.isascii() or separator in '"\r\n'):
        raise ValueError(
            f"separator must be one ASCII character, not a quote or line end; got {separator!r}."
        )
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ','; got {decimal!r}.")
    if header is not None and not (isinstance(header, int) and header >= 0):
        raise ValueError(f"header must be a row number from 1, or 0 for no header; got {header!r}.")
    path = Path(path).expanduser()
    request = _Request(path, target, _as_list(missing), _as_list(nominal), _as_list(drop), date_format)
    kind = Path(path.name.lower().removesuffix(".gz")).suffix
    if kind in _OTHER_FORMATS:
        raise DataError(f"{path}: {kind} files cannot be read. Save the table as xlsx, CSV or ARFF.")
    if kind == ".arff":
        X, y, weights = request.from_arff(encoding)
    elif kind in (".xlsx", ".xlsm"):
        grid, decimal = read_worksheet(path, sheet, target, decimal, request.notes)
        X, y, weights = request.from_grid(grid, header, decimal)
    else:
        X, y, weights = request.from_grid(read_delimited(path, encoding, separator), header, decimal)
    labels.check_count(path, y)
    if not return_weights and (weights != 1).any():
        request.notes.append(
            "The rows have weights, which are left out. In Python, return_weights=True returns them."
        )
    for note in dict.fromkeys(request.notes):
        warnings.warn(f"{path.name}: {note}", DataWarning, stacklevel=2)
    return (X, y, weights) if return_weights else (X, y)


def find_column(path: Path, names: list[str], wanted: str) -> str:
    """The column of that name, in any letter case if only one fits."""
    if wanted in names:
        return wanted
    folded = " ".join(tidy(wanted).casefold().split())
    matches = [name for name in names if tidy(name).casefold() == folded]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise DataError(f"{path}: {wanted!r} could mean {listed(matches)}. Give its exact letter case.")
    close = get_close_matches(wanted, names, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    raise DataError(f"{path} has no column {wanted!r}. Its columns are {listed(names, 12)}.{hint}")


def _as_list(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else [str(name) for name in names]


_Read = tuple[pd.DataFrame, pd.Series, np.ndarray]


@dataclass
class _Request:
    path: Path
    target: str | None
    missing: list[str]
    nominal: list[str]
    drop: list[str]
    date_format: str | None
    notes: list[str] = field(default_factory=list)

    def from_arff(self, encoding: str) -> _Read:
        frame, weights = read_arff(self.path, encoding)
        target, attributes, nominal = self._roles(list(frame.columns))
        if self.missing:
            frame = frame.apply(self._without_missing)
        labelled = self._labelled(target, frame[target].notna().to_numpy())
        frame = frame[labelled].reset_index(drop=True)
        if frame[target].dtype == float and target not in nominal:
            labels.check_discrete(self.path, target, frame[target].to_numpy())
        for name in {target, *nominal}:
            if frame[name].dtype == float:
                frame[name] = labels.numbers_as_categories(frame[name].to_numpy())
        return frame[attributes], frame[target], np.ones(len(frame)) if weights is None else weights[labelled]

    def from_grid(self, grid: Grid, header: int | None, decimal: str | None) -> _Read:
        names, body = split_header(self.path, grid, header, self.target, self.notes)
        target, attributes, nominal = self._roles(names)
        cells = body.cells.copy()
        for gap in ("?", *map(tidy, self.missing)):
            cells[cells == gap] = ""
        labelled = self._labelled(target, cells[:, names.index(target)] != "")
        columns = dict(zip(names, cells[labelled].T.tolist(), strict=True))
        if decimal is None:
            spellings = {
                cell for name in [*attributes, target] if name not in nominal for cell in columns[name]
            }
            decimal = numerals.decimal_mark(self.path, sorted(map(without_symbol, spellings)), grid.separator)
        reader = ColumnReader(self.path, body.rows[labelled], decimal, self.date_format, self.notes)
        y = self._classes(reader, target, columns[target], target in nominal)
        X = pd.DataFrame(
            {
                name: (reader.nominal if name in nominal else reader.read)(name, columns[name])
                for name in attributes
            }
        )
        return X, pd.Series(y, name=target), np.ones(len(y))

    def _roles(self, names: list[str]) -> tuple[str, list[str], set[str]]:
        dropped = {find_column(self.path, names, name) for name in self.drop}
        kept = [name for name in names if name not in dropped]
        if len(kept) < 2:
            raise DataError(f"{self.path} needs a target and at least one other column.")
        target = kept[-1] if self.target is None else find_column(self.path, names, self.target)
        if target in dropped:
            raise DataError(f"{self.path}: {target!r} cannot be both the target and dropped.")
        kept.remove(target)
        return target, kept, {find_column(self.path, names, name) for name in self.nominal}

    def _labelled(self, target: str, labelled: np.ndarray) -> np.ndarray:
        if not labelled.size:
            raise DataError(f"{self.path} has column names but no rows.")
        if not labelled.any():
            raise DataError(
                f"{self.path}: the target {target!r} is empty. Choose another with {option('target')}."
            )
        if not labelled.all():
            self.notes.append(
                f"Dropped {counted(int((~labelled).sum()), 'row')} with no label in {target!r}."
            )
        return labelled

    def _classes(self, reader: ColumnReader, name: str, cells: list[str], as_written: bool) -> pd.Categorical:
        values = np.array(
            [numerals.number(without_symbol(cell), reader.decimal) for cell in cells], dtype=float
        )
        numeric = ~np.isnan(values)
        if not as_written and numeric.mean() > 0.9:
            labels.check_discrete(self.path, name, values[numeric])
            if numeric.all():
                # So that 1 and 1.0 are one class, and 10 comes after 9.
                return labels.numbers_as_categories(values)
        return reader.nominal(name, cells)

    def _without_missing(self, column: pd.Series) -> pd.Series:
        if column.dtype == float:
            return column.mask(column.isin([numerals.number(text, ".") for text in self.missing]))
        return column.cat.remove_categories(column.cat.categories.intersection(self.missing))
