"""Turn ``scoring`` into a scorer that suits a dataset's classes."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.dummy import DummyClassifier

from committee.experiments.selection import check_names

_OF_ONE_CLASS = ("f1", "precision", "recall", "jaccard", "average_precision")
_FOR_MORE_CLASSES = {name: f"{name}_macro" for name in _OF_ONE_CLASS} | {
    "average_precision": "roc_auc_ovr",
    "roc_auc": "roc_auc_ovr",
}


@dataclass(frozen=True)
class Scorer:
    """A scikit-learn scoring name or callable, and the class that counts as positive if it needs one."""

    scoring: Any
    positive: Any = None

    def __call__(self, model: Any, X: Any, y: Any) -> float:
        if self.scoring == "accuracy":
            # scikit-learn's checks of the labels take longer than growing a small tree.
            return float(np.mean(np.ravel(model.predict(X)) == np.asarray(y)))
        if self.positive is None:
            return float(metrics.get_scorer(self.scoring)(model, X, y))
        response = (
            ("decision_function", "predict_proba") if self.scoring == "average_precision" else "predict"
        )
        metric = getattr(metrics, f"{self.scoring}_score")
        return float(
            metrics.make_scorer(metric, response_method=response, pos_label=self.positive)(model, X, y)
        )

    def __str__(self) -> str:
        name = score_name(self.scoring)
        return name if self.positive is None else f"{name}, with {str(self.positive)!r} as the positive class"


def score_name(scoring: Any) -> str:
    """The name of the column that holds the scores."""
    if isinstance(scoring, str):
        check_names("scoring", [scoring], metrics.get_scorer_names())
        return scoring
    if not callable(scoring):
        raise TypeError(f"scoring must be one of scikit-learn's names, or a scorer; got {scoring!r}.")
    return "score"


def scorer_for(scoring: Any, y: Any) -> Scorer:
    """Refuses, before anything is fitted, a named score that these classes cannot have."""
    if not isinstance(scoring, str):
        return Scorer(scoring)
    sizes = class_sizes(y)
    if len(sizes) > 2 and scoring in _FOR_MORE_CLASSES:
        raise ValueError(
            f"{scoring} is for two classes, and it has {len(sizes)}. Try {_FOR_MORE_CLASSES[scoring]}."
        )
    scorer = Scorer(scoring, _positive(sizes) if scoring in _OF_ONE_CLASS else None)
    blank = np.zeros((len(y), 1))
    try:
        with warnings.catch_warnings(action="ignore"):
            scorer(DummyClassifier().fit(blank, y), blank, y)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{scoring} cannot score its classes ({error}).") from error
    return scorer


def class_sizes(y: Any) -> pd.Series:
    """The rows of each class that occurs, in the order of the labels."""
    return pd.Series(np.asarray(y)).value_counts().sort_index()


def _positive(sizes: pd.Series) -> Any:
    """1 beside 0 or -1, as in scikit-learn. Otherwise the rarer class, which is usually the one sought."""
    first, second = sizes.index
    if (first, second) in [(0, 1), (-1, 1), ("0", "1"), ("-1", "1")]:
        return second
    return first if sizes.iloc[0] < sizes.iloc[1] else second
