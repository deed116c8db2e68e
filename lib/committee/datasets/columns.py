"""Decide whether a column of text holds numbers, dates or categories."""

import math
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from committee.datasets import numerals
from committee.datasets.date_cells import AmbiguousDates, looks_like_date, read_dates
from committee.datasets.errors import DataError, listed, option

#: Among numbers these can only mean a gap. Among words they may be a category, such as North America.
GAP_WORDS = frozenset({"na", "n/a", "#n/a", "nan", "null"})

_SYMBOLS = "$€£¥% "


def without_symbol(text: str) -> str:
    return text.strip(_SYMBOLS)


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().rstrip(".").split())


@dataclass
class ColumnReader:
    """Reads the columns of one file. A gap is an empty string."""

    path: Path
    rows: np.ndarray
    decimal: str
    date_format: str | None
    notes: list[str]

    def read(self, name: str, cells: list[str]) -> np.ndarray | pd.Categorical:
        counts = Counter(filter(None, cells))
        gap_words = [text for text in counts if text.casefold() in GAP_WORDS]
        texts = [text for text in counts if text not in gap_words]
        if counts and not texts:
            return self.nominal(name, cells)
        try:
            values = read_dates(texts, self.date_format) or self._numbers(texts)
        except AmbiguousDates as error:
            problem = (
                f"could have the day or the month first. Say which with {option('date-format')}, "
                "such as %d/%m/%Y, or list the column under --nominal or --drop."
            )
            raise self._error(name, cells, str(error), problem) from None
        if unread := [text for text in texts if values[text] is None]:
            self._check_strays(name, cells, counts, texts, unread)
            return self.nominal(name, cells)
        if gap_words:
            self.notes.append(f"Among numbers, {listed(gap_words)} is read as a gap.")
        column = np.array([values.get(cell, math.nan) for cell in cells], dtype=float)
        if np.isinf(column).any():
            raise self._error(name, cells, cells[np.isinf(column).argmax()], "is too large a number.")
        return column

    def nominal(self, name: str, cells: list[str]) -> pd.Categorical:
        values = sorted(set(filter(None, cells)))
        if kept := [value for value in values if value.casefold() in GAP_WORDS]:
            self.notes.append(
                f"In column {name!r}, {listed(kept)} is kept as a category. "
                f"If it means a gap, use {option('missing', kept[0])}."
            )
        folded = Counter(map(_folded, values))
        if alike := [value for value in values if folded[_folded(value)] > 1]:
            self.notes.append(
                f"In column {name!r}, {listed(alike)} are kept apart, though they differ only in letter case "
                "or the like. If they mean the same, spell them the same."
            )
        categories = pd.Index(values, dtype="str")
        return pd.Categorical.from_codes(categories.get_indexer(cells), categories)

    def _numbers(self, texts: list[str]) -> dict[str, float | None]:
        # A currency or percent sign says nothing if every cell has the same one.
        symbols = {text.replace(without_symbol(text), "").strip() for text in texts}
        bare = without_symbol if len(symbols) == 1 else str
        return {text: numerals.number(bare(text), self.decimal) for text in texts}

    def _check_strays(
        self, name: str, cells: list[str], counts: Counter[str], texts: list[str], unread: list[str]
    ) -> None:
        """Refuse a column of numbers with a few other cells. Codes such as 2, 3, 4, 5more get a note."""
        strays = set(unread)
        numbers = [t for t in texts if t not in strays or numerals.is_number(without_symbol(t))]
        n_numbers = sum(counts[text] for text in numbers)
        n_words = sum(counts[text] for text in texts) - n_numbers
        if len(numbers) > max(10, len(texts) / 2) or (n_numbers > 1 and n_words <= max(1, n_numbers / 10)):
            raise self._error(
                name,
                cells,
                unread[0],
                f"does not read as a number or date like the others (decimal mark {self.decimal!r}). Correct "
                f"it, call it a gap with {option('missing')}, or make the column nominal with --nominal.",
            )
        if 2 * n_numbers >= n_words:
            self.notes.append(f"Column {name!r} mixes numbers with {listed(unread, 3)}, so it is nominal.")
        elif all(map(looks_like_date, texts)):
            self.notes.append(
                f"Column {name!r} is nominal, but {texts[0]!r} looks like a date. "
                f"To have it read as a quantity, use {option('date-format')}."
            )

    def _error(self, name: str, cells: list[str], cell: str, problem: str) -> DataError:
        row = self.rows[cells.index(cell)]
        return DataError(f"{self.path}, row {row}, column {name!r}: {listed([cell])} {problem}")
