"""The thesis's cross-validation: fixed stratified partitions, raw features, and a zero score as an error."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.model_selection import StratifiedKFold

from committee.experiments.plan import Metrics, Protocol
from committee.perceptrons.base import PlaneClassifier
from committee.perceptrons.kernels import Kernel
from committee.perceptrons.problem import Problem
from committee.perceptrons.solution import Solution, weighted_median
from committee.preprocessing.table import Floats


@dataclass
class _Data:
    X: Floats
    signs: Floats
    #: Nothing is learnt from the rows before training, so every fold is a slice of one matrix.
    grams: dict[Kernel, Floats] = field(default_factory=dict)

    def gram(self, kernel: Kernel) -> Floats:
        if kernel not in self.grams:
            self.grams[kernel] = kernel(self.X, self.X)
        return self.grams[kernel]


@dataclass(frozen=True)
class Partitions(Protocol):
    """Stratified folds that all methods share. On a fold they also share seeds, and so their perceptrons.

    It scores the estimators of :mod:`committee.perceptrons`, which need a number for ``gamma`` unless they
    are linear. The metrics are shares of the test rows or of the seeds:

    - ``accuracy`` counts a score of exactly zero as wrong, as the thesis did;
    - ``zero_scores`` are those rows, and ``predict_accuracy`` gives them the positive class;
    - ``converged`` and ``filter_met`` are as in ``Solution``;
    - for the VSRM, ``cuts`` per training row, and where it, its guide's mean and one member differ from the
      guide's vote: ``differs``, ``mean_differs`` and ``member_differs``.
    """

    n_seeds: int = 1

    def prepare(self, X: pd.DataFrame, y: pd.Series) -> _Data:
        return _Data(np.array(X.to_numpy(np.float64), order="C"), y.to_numpy(np.float64))

    def split(self, signs: Floats, repeat: int, fold: int) -> tuple[np.ndarray, np.ndarray]:
        """The training and the test rows."""
        folds = StratifiedKFold(self.n_folds, shuffle=True, random_state=repeat)
        return list(folds.split(signs, signs))[fold]  # type: ignore[no-any-return]

    def seeds(self, repeat: int, fold: int) -> list[int]:
        """The ``random_state`` of each run on that fold."""
        return np.random.SeedSequence([repeat, fold]).generate_state(self.n_seeds).tolist()  # type: ignore[no-any-return]

    def batch(self, estimator: BaseEstimator) -> Hashable:
        return _kernel(estimator), float(estimator.soft_margin)

    def cost(self, X: pd.DataFrame, y: pd.Series, estimator: BaseEstimator) -> float:
        members = getattr(estimator, "n_estimators", 1) * (
            10 if getattr(estimator, "dissimilarity", 0) else 1
        )
        each = len(X) * (len(X) + X.shape[1] / 10) * np.sqrt(estimator.max_epochs / 1000)
        return float(5e-10 * self.n_seeds * members * each)

    def evaluate(
        self, prepared: _Data, repeat: int, fold: int, estimators: Sequence[PlaneClassifier]
    ) -> list[Metrics]:
        train, test = self.split(prepared.signs, repeat, fold)
        kernel, softness = _kernel(estimators[0]), float(estimators[0].soft_margin)
        gram = prepared.gram(kernel)
        own = gram[np.ix_(train, train)]
        own[np.diag_indices(len(train))] += softness
        problem = Problem(prepared.X[train], prepared.signs[train], kernel, softness, own)
        design = prepared.X[test] if kernel.is_linear else gram[np.ix_(test, train)]
        runs = defaultdict(list)
        for turn, seed in enumerate(self.seeds(repeat, fold)):
            for position, estimator in enumerate(estimators):
                if turn == 0 or hasattr(estimator, "random_state"):
                    estimator._check_parameters()
                    solution = estimator._solve(problem, seed)
                    runs[position].append(_measure(solution, design, prepared.signs[test]))
            problem.pools.clear()
        return [
            {name: float(np.mean([run[name] for run in own])) for name in own[0]} for own in runs.values()
        ]


def _kernel(estimator: PlaneClassifier) -> Kernel:
    if estimator.kernel == "linear":
        return Kernel()
    return Kernel(estimator.kernel, float(estimator.gamma), estimator.degree)


def _measure(solution: Solution, design: Floats, signs: Floats) -> Metrics:
    scores = solution.decide(design)
    metrics = {
        "accuracy": np.mean(signs * scores > 0),
        "predict_accuracy": np.mean((scores >= 0) == (signs > 0)),
        "zero_scores": np.mean(scores == 0),
        "converged": solution.converged,
        "filter_met": solution.filter_met,
    }
    if solution.cuts is not None and solution.members is not None:
        opinions = solution.members.decide(design)
        vote = weighted_median(opinions, np.ones(opinions.shape[1])) >= 0
        metrics |= {
            "cuts": len(solution.cuts) / len(solution.cuts.targets),
            "differs": np.mean((scores >= 0) != vote),
            "mean_differs": np.mean((opinions.mean(axis=1) >= 0) != vote),
            "member_differs": np.mean((opinions >= 0) != vote[:, None]),
        }
    return {name: float(value) for name, value in metrics.items()}
