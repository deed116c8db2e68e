"""The value difference encoding: each nominal value becomes the class shares of the rows that have it."""

from itertools import accumulate
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from committee.preprocessing.classifier import training_view
from committee.preprocessing.schema import CategoricalFeatures, Schema, read_table
from committee.preprocessing.table import Floats, Ranks, Table, View


class ValueDifferenceEncoder(TransformerMixin, BaseEstimator):
    """Replace each nominal column by one column per class, holding P(class | value).

    Two values end up close together when they predict the same classes, which is the idea of the Value
    Difference Metric (VDM). The shares are training frequencies, without smoothing. Numeric columns pass
    through in their place.

    Parameters
    ----------
    categorical_features : "from_dtype", list of names or positions, boolean mask or None
        The nominal columns. By default those of string, boolean or category type.

    Attributes
    ----------
    classes_ : ndarray
        The sorted labels, with those that a categorical ``y`` declares. Each gets a column, even if there
        are only two.
    shares_ : dict of str to DataFrame
        For each nominal column, its values against the classes.

    Notes
    -----
    A missing value stays missing in all its columns. A value that no training row has gives zeros.

    The encoder reads the labels, so fit it on training rows only, as a ``Pipeline`` does. Even then a
    training row's own label is part of its shares, and a column of rare values gives that label away.
    scikit-learn's ``TargetEncoder`` guards against this; the thesis does not.

    References
    ----------
    C. Stanfill and D. Waltz, "Toward memory-based reasoning", Communications of the ACM 29(12), 1986.
    J. Maudes, PhD thesis, Universidad de Burgos, 2010, chapter 3.

    Examples
    --------
    >>> X = [["sunny"], ["sunny"], ["rainy"], ["rainy"]]
    >>> encoder = ValueDifferenceEncoder().fit(X, ["go", "go", "go", "stay"])
    >>> encoder.transform([["sunny"], ["rainy"]])
    array([[1. , 0. ],
           [0.5, 0.5]])
    """

    def __init__(self, *, categorical_features: CategoricalFeatures = "from_dtype") -> None:
        self.categorical_features = categorical_features

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Count the classes of the rows that have each value."""
        view = training_view(self, X, y, sample_weight, self.categorical_features)
        self.schema_, self.classes_ = view.table.schema, view.classes.declared
        self._encoding = ValueDifferences(view)
        return self

    @property
    def shares_(self) -> dict[str, pd.DataFrame]:
        check_is_fitted(self, "schema_")
        return {
            self.schema_.name(column): pd.DataFrame(
                self._encoding.shares[column][: len(values)], values, self.classes_, copy=True
            )
            for column, values in self.schema_.categories.items()
        }

    def transform(self, X: ArrayLike) -> Floats:
        """The numeric columns of X, and the class shares of its nominal values."""
        check_is_fitted(self, "schema_")
        table = read_table(self, X, self.schema_)
        encoded = self._encoding.encode(table).values
        if np.isnan(encoded).any():
            # The table holds a value that it has never met as a gap, but here that is a value without rows.
            given = pd.notna(X if isinstance(X, pd.DataFrame) else np.asarray(X, dtype=object))
            encoded[(np.isnan(table.values) & np.asarray(given))[:, self._encoding.sources]] = 0
        return encoded

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        """Names such as ``P(go|outlook)``; numeric columns keep theirs."""
        check_is_fitted(self, "schema_")
        names = OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        return np.array(_output_names(dict(enumerate(names)), self.schema_, self.classes_), dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        return tags


class ValueDifferences:
    """The encoding learnt from the rows, weights and columns of one view."""

    def __init__(self, view: View) -> None:
        schema, n_classes = view.table.schema, len(view.classes)
        self.columns: list[int] = view.columns.tolist()
        #: For each nominal column, its values against the classes, and a last row of NaN for a gap.
        self.shares = {at: _class_shares(view, at) for at in self.columns if at in schema.categories}
        #: The original column behind each encoded one.
        self.sources = np.repeat(view.columns, np.where(schema.n_values[view.columns], n_classes, 1))
        names = _output_names({at: schema.name(at) for at in self.columns}, schema, view.classes.declared)
        self.schema = Schema(len(names), names if schema.given_names is not None else None, {})

    def encode(self, table: Table) -> Table:
        """The table with the view's columns only, all numeric."""
        blocks = [
            self.shares[at][np.fmin(table.values[:, at], table.n_values[at]).astype(np.intp)]
            if at in self.shares
            else table.values[:, at, None]
            for at in self.columns
        ]
        return _EncodedTable(self, table, np.concatenate(blocks, axis=1))


class _EncodedTable(Table):
    """Gets its ranks by sorting each column's few values, instead of its many rows."""

    def __init__(self, encoding: ValueDifferences, original: Table, values: Floats) -> None:
        super().__init__(encoding.schema, values)
        self._encoding, self._original = encoding, original

    def _rank(self) -> Ranks:
        old, codes, n_levels, levels = self._original.ranks, [], [], []
        for at in self._encoding.columns:
            if at in self._encoding.shares:
                value_ranks, counts, distinct = _dense_ranks(self._encoding.shares[at][:-1].T)
                codes.append(np.column_stack([value_ranks, counts]).astype(np.int32)[:, old.codes[at]])
                n_levels += counts.tolist()
                levels.append(distinct)
            else:
                codes.append(old.codes[at, None])
                n_levels.append(int(old.n_levels[at]))
                levels.append(old.levels[old.starts[at] : old.starts[at] + old.n_levels[at]])
        return Ranks(
            np.ascontiguousarray(np.concatenate(codes)),
            np.array(n_levels, dtype=np.int32),
            np.array([*accumulate(n_levels[:-1], initial=0)], dtype=np.int64),
            np.concatenate(levels),
        )


def _class_shares(view: View, column: int) -> Floats:
    n_values, n_classes = int(view.table.n_values[column]), len(view.classes)
    codes = np.fmin(view.table.values[view.rows, column], n_values).astype(np.intp)
    cells = codes * n_classes + view.labels[view.rows]
    counts = np.bincount(cells, view.weights, (n_values + 1) * n_classes).reshape(-1, n_classes)
    totals = counts.sum(axis=1, keepdims=True)
    shares = counts / np.where(totals > 0, totals, 1)
    shares[-1] = np.nan
    return shares


def _dense_ranks(lines: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
    """Each number's rank among the distinct ones of its line, how many those are, and they themselves."""
    line, order = np.arange(len(lines))[:, None], lines.argsort(axis=1)
    ordered, is_new = lines[line, order], np.ones(lines.shape, dtype=bool)
    is_new[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    ranks = np.empty_like(order)
    ranks[line, order] = is_new.cumsum(axis=1) - 1
    return ranks, is_new.sum(axis=1), ordered[is_new]


def _output_names(names: dict[int, str], schema: Schema, classes: NDArray[Any]) -> list[str]:
    labels = classes.tolist()
    return [
        output
        for column, name in names.items()
        for output in ([f"P({label}|{name})" for label in labels] if column in schema.categories else [name])
    ]
