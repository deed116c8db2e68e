"""Cohen's kappa, and the points of a kappa-error diagram (Margineantu and Dietterich, 1997)."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray


def kappa_of_table(contingency: ArrayLike) -> float:
    """Kappa from a square table that counts the rows labelled i by one classifier and j by the other.

    >>> round(kappa_of_table([[4, 1], [2, 3]]), 6)
    0.4
    """
    table = np.asarray(contingency, dtype=np.float64)
    square = table.ndim == 2 and table.shape[0] == table.shape[1]
    if not (square and np.isfinite(table).all() and (table >= 0).all() and table.any()):
        raise ValueError("contingency must be a square table of counts, not all 0.")
    return float(_kappa(np.trace(table), table.sum(axis=0) @ table.sum(axis=1), table.sum()))


def kappa(first: ArrayLike, second: ArrayLike) -> float:
    """Agreement of two classifiers' labels: 1 if identical (even if constant), 0 if no more than chance."""
    left, right = np.asarray(first), np.asarray(second)
    if left.ndim != 1 or left.shape != right.shape:
        raise ValueError(f"Expected two label sequences of one length; got {left.shape} and {right.shape}.")
    return float(kappa_error_points(np.array([left, right], dtype=object), left)[0, 0])


def kappa_error_points(predictions: ArrayLike, y: ArrayLike) -> NDArray[np.float64]:
    """One point per pair of members: their kappa, and the mean of their two error rates.

    ``predictions`` has one row of labels per member. The result has two columns, and its rows are the
    pairs (0, 1), (0, 2), ..., (1, 2), ...; there is none for a single member.
    """
    labels, truth = np.asarray(predictions), np.asarray(y)
    if labels.ndim != 2 or truth.shape != labels.shape[1:] or truth.size == 0:
        raise ValueError(
            f"Expected members x rows predictions and one y per row; got {labels.shape} and {truth.shape}."
        )
    if pd.isna(labels).any() or pd.isna(truth).any():
        raise ValueError("Labels must not be missing.")
    codes, classes = pd.factorize(labels.ravel())
    codes = codes.reshape(labels.shape)
    agreed, totals = np.zeros((len(labels), len(labels))), np.empty((len(labels), len(classes)))
    for code in range(len(classes)):
        # One matrix product counts, for all pairs at once, the rows on which both chose this class.
        chose = (codes == code).astype(np.float64)
        agreed += chose @ chose.T
        totals[:, code] = chose.sum(axis=1)
    errors = (labels != truth).mean(axis=1)
    first, second = np.triu_indices(len(labels), k=1)
    kappas = _kappa(agreed[first, second], (totals @ totals.T)[first, second], len(truth))
    return np.column_stack([kappas, (errors[first] + errors[second]) / 2])


def _kappa(agreed: Any, margin_products: Any, n_rows: float) -> NDArray[np.float64]:
    # Counts stay whole until the one division, so the result is the same on every processor.
    room = np.asarray(n_rows * n_rows - margin_products)
    return np.divide(agreed * n_rows - margin_products, room, out=np.ones(room.shape), where=room > 0)
