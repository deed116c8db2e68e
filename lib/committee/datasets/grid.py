"""The cells of a text file or a worksheet, before anything is known about them."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass
class Grid:
    """Stripped text, without blank rows and columns."""

    cells: np.ndarray
    #: Each row's number as a spreadsheet shows it, from 1.
    rows: np.ndarray
    #: How many of the columns each row spells out; a text file's row can stop early.
    lengths: np.ndarray
    separator: str | None = None

    @classmethod
    def of(
        cls, cells: np.ndarray, rows: Iterable[int], lengths: Iterable[int], separator: str | None = None
    ) -> "Grid":
        codes, spellings = pd.factorize(cells.ravel())
        cells = np.array([tidy(text) for text in spellings], dtype=object)[codes].reshape(cells.shape)
        filled = cells != ""
        used_rows, used_columns = filled.any(axis=1), np.flatnonzero(filled.any(axis=0))
        return cls(
            cells[used_rows][:, used_columns],
            np.fromiter(rows, int)[used_rows],
            np.searchsorted(used_columns, np.fromiter(lengths, int)[used_rows]),
            separator,
        )


def tidy(text: str) -> str:
    """One spelling for texts that look the same: no blanks around, and accents composed."""
    return unicodedata.normalize("NFC", text.replace("\xa0", " ").strip().strip("\ufeff\u200b"))
