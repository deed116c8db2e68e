"""Decide whether a column of text holds numbers, dates or categories."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd

from committee.datasets import numerals
from committee.datasets.dates import epoch_milliseconds
from committee.datasets.errors import DataError, listed, option

#: Among numbers these can only mean a gap. Among words they may be a category, such as North America.
GAP_WORDS = frozenset({"na", "n/a", "#n/a", "nan", "null"})

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ].+)?")
_OTHER_DATE = re.compile(r"(\d{1,4}([ ./-])\w{1,9}\2\d{1,4}|[^\W\d]{3,9}\.? \d\d?,? \d{4})( .+)?")
_SYMBOLS = "$€£¥% "


def without_symbol(text: str) -> str:
    return text.strip(_SYMBOLS)


@dataclass
class ColumnReader:
    """Reads the columns of one file. A gap is an empty string."""

    path: Path
    rows: np.ndarray
    decimal: str
    notes: list[str]

    def read(self, name: str, cells: list[str]) -> np.ndarray | pd.Categorical:
        counts = Counter(filter(None, cells))
        gap_words = [text for text in counts if text.casefold() in GAP_WORDS]
        texts = [text for text in counts if text not in gap_words]
        if counts and not texts:
            return self.nominal(name, cells)
        values = self._quantities(texts)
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
        folded = Counter(value.casefold() for value in values)
        if alike := [value for value in values if folded[value.casefold()] > 1]:
            self.notes.append(f"Column {name!r} has values that differ only in letter case: {listed(alike)}.")
        categories = pd.Index(values, dtype="str")
        return pd.Categorical.from_codes(categories.get_indexer(cells), categories)

    def _quantities(self, texts: list[str]) -> dict[str, float | None]:
        if texts and 2 * sum(bool(_ISO_DATE.fullmatch(text)) for text in texts) > len(texts):
            return {text: _milliseconds(text) for text in texts}
        # A currency or percent sign says nothing if every cell has the same one.
        symbols = {text.replace(without_symbol(text), "").strip() for text in texts}
        bare = without_symbol if len(symbols) == 1 else str
        return {text: numerals.number(bare(text), self.decimal) for text in texts}

    def _check_strays(
        self, name: str, cells: list[str], counts: Counter[str], texts: list[str], unread: list[str]
    ) -> None:
        """Refuse a column of numbers with a few other cells. Codes such as 2, 3, 4, 5more get a note."""
        numbers = [t for t in texts if numerals.is_number(without_symbol(t)) or _ISO_DATE.fullmatch(t)]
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
        elif all(_OTHER_DATE.fullmatch(text) for text in texts):
            self.notes.append(
                f"Column {name!r} is nominal, but {texts[0]!r} looks like a date. "
                "Write dates as 2024-02-01 to have them read as quantities."
            )

    def _error(self, name: str, cells: list[str], cell: str, problem: str) -> DataError:
        row = self.rows[cells.index(cell)]
        return DataError(f"{self.path}, row {row}, column {name!r}: {listed([cell])} {problem}")


def _milliseconds(text: str) -> float | None:
    try:
        return epoch_milliseconds(datetime.fromisoformat(text)) if _ISO_DATE.fullmatch(text) else None
    except ValueError:
        return None
