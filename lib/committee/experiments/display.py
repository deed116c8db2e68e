"""A comparison's tables, rounded for people to read."""

import pandas as pd

_SMALLEST_P = 0.001


def formatted(table: pd.DataFrame) -> pd.DataFrame:
    """Every cell as text, with the index as the first column."""
    rows = table.reset_index()
    return pd.DataFrame({name: [_cell(name, value) for value in column] for name, column in rows.items()})


def as_text(table: pd.DataFrame) -> str:
    """Aligned columns for a terminal: words to the left, numbers to the right."""
    numeric = table.reset_index().select_dtypes("number").columns
    columns = []
    for name, cells in formatted(table).items():
        width, align = max(map(len, [name, *cells])), str.rjust if name in numeric else str.ljust
        columns.append([align(cell, width) for cell in [name, *cells]])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def _cell(column: str, value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    if pd.isna(value):
        return ""
    if column in ("p", "p against best"):
        return f"<{_SMALLEST_P}" if value < _SMALLEST_P else f"{value:.3f}"
    return f"{value:.2f}" if column == "average rank" else f"{value:.4f}"
