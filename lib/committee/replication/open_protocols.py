"""Enes's and Cosme's protocols, opened to any classifier. Maudes's already takes any."""

from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from committee.experiments.plan import Metrics, Protocol
from committee.replication.cosme.protocol import Rotation
from committee.replication.enes.protocol import Partitions


@dataclass(frozen=True)
class OpenPartitions(Partitions):
    """Enes's folds and raw features."""

    def batch(self, estimator: BaseEstimator) -> Hashable:
        return id(estimator)

    def cost(self, X: pd.DataFrame, y: pd.Series, estimator: BaseEstimator) -> float:
        return Protocol.cost(self, X, y, estimator)

    def evaluate(self, prepared: Any, repeat: int, fold: int, estimators: Sequence[Any]) -> list[Metrics]:
        X, y = prepared.X, prepared.signs.astype(int)
        train, test = self.split(prepared.signs, repeat, fold)
        return [_accuracy(each, X[train], y[train], X[test], y[test]) for each in estimators]


@dataclass(frozen=True)
class OpenRotation(Rotation):
    """Cosme's folds and noise. The classifier trains on all the rows that a search may see."""

    def evaluate(self, prepared: Any, repeat: int, fold: int, estimators: Sequence[Any]) -> list[Metrics]:
        rows = self.cut(prepared, repeat, fold)
        return [_accuracy(each, rows.X, rows.y, rows.X_untouched, rows.y_untouched) for each in estimators]


def opened(protocol: Protocol) -> Protocol:
    """A protocol with the same folds, under which any classifier can be scored."""
    if isinstance(protocol, Partitions):
        return OpenPartitions(**asdict(protocol))
    if isinstance(protocol, Rotation):
        return OpenRotation(**asdict(protocol))
    return protocol


def _accuracy(estimator: BaseEstimator, X: Any, y: Any, X_test: Any, y_test: Any) -> Metrics:
    return {"accuracy": float(np.mean(clone(estimator).fit(X, y).predict(X_test) == y_test))}
