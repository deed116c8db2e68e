"""The protocol of ``compare``: ordinary cross-validation of any scikit-learn classifier."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from committee.experiments.plan import Metrics, Protocol
from committee.experiments.preparation import seeded
from committee.experiments.scoring import Scorer
from committee.experiments.splits import DEFAULT_REPEATS, GivenSplits, Rows, SeededSplits, Split


@dataclass
class _Prepared:
    X: Any
    y: Any
    splits: list[Split] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class CrossValidation(Protocol):
    """Fit on each split's training rows and score on its test rows. ``seed`` seeds the unseeded methods."""

    splits: SeededSplits | GivenSplits
    scorer: Scorer
    seed: int

    def prepare(self, X: Any, y: Any) -> _Prepared:
        return _Prepared(X, y)

    def evaluate(
        self, prepared: _Prepared, repeat: int, fold: int, estimators: Sequence[BaseEstimator]
    ) -> list[Metrics]:
        position = repeat * self.n_folds + fold
        if position >= len(prepared.splits):
            prepared.splits = self.splits.cut(prepared.y, max(2 * repeat, DEFAULT_REPEATS))
        train, test = prepared.splits[position]
        seed = self.seed << 32 | position
        return [{"score": self._score(seeded(each, seed), prepared, train, test)} for each in estimators]

    def cost(self, X: Any, y: Any, estimator: BaseEstimator) -> float:
        return 0.01 + 1e-6 * float(np.prod(np.shape(X)))

    def _score(self, model: BaseEstimator, data: _Prepared, train: Rows, test: Rows) -> float:
        model.fit(_take(data.X, train), _take(data.y, train))
        score = self.scorer(model, _take(data.X, test), _take(data.y, test))
        if not math.isfinite(score):
            raise ValueError("The score is not defined on a fold, which may lack a class. Use fewer folds.")
        return score


def _take(table: Any, rows: Rows) -> Any:
    return getattr(table, "iloc", table)[rows]
