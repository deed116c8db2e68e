"""A view of Cosme's studies by method and noise setting, and paired differences with their intervals."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from committee.replication import results, studies
from committee.replication.cosme import optimisers, problems
from committee.replication.cosme.studies import BUDGET, CLEAN, METHODS, SETTINGS, STUDIES
from committee.replication.runs import Runs, label

#: One fold is scored for every eight that train.
TEST_TRAIN_RATIO = 1 / 8
_FOLD = ["dataset", "setting", "repeat", "fold"]
_METRICS = ["accuracy", "guiding", "evaluations", "local_evaluations", "kept", "kept_extra", "seconds"]


class Interval(NamedTuple):
    """A mean and the half-width of its 95% interval. NaN where there is too little to go on."""

    mean: float
    margin: float

    @classmethod
    def of(cls, values: ArrayLike, test_train_ratio: float = 0.0) -> "Interval":
        """Student's interval, widened as in the corrected t-test if the values share training rows."""
        sample = np.asarray(values, dtype=np.float64)
        if len(sample) < 2:
            return cls(np.nan, np.nan)
        spread = np.sqrt((1 / len(sample) + test_train_ratio) * sample.var(ddof=1))
        return cls(float(sample.mean()), float(stats.t.ppf(0.975, len(sample) - 1) * spread))

    @property
    def is_known(self) -> bool:
        return not np.isnan(self.margin)

    @property
    def is_positive(self) -> bool:
        return self.mean - self.margin > 0

    def __str__(self) -> str:
        return f"{round(self.mean, 1) + 0.0:+.1f} ± {self.margin:.1f}" if self.is_known else "not computed"


class Evidence:
    """The folds of all four studies: the shipped ones, or those of the store that COMMITTEE_STORE names."""

    def __init__(self, folds: pd.DataFrame | None = None) -> None:
        if folds is None:
            folds = pd.concat([results.load(study.name) for study in STUDIES], ignore_index=True)
        self.folds = folds.reindex(columns=["method", *_FOLD, *_METRICS]).astype(
            dict.fromkeys(_METRICS, float)
        )

    def runs(self, study: str) -> Runs:
        """One study's part, for judging a claim."""
        if study == optimisers.STUDY:
            return optimisers.runs()
        runs = Runs.load(study, self.folds[self.folds["dataset"].isin(studies.get(study).datasets)])
        return runs.only(runs.wanted)

    def scores(
        self,
        method: str,
        metric: str = "accuracy",
        on: Sequence[str] = problems.UCI,
        settings: Sequence[str] = (CLEAN,),
    ) -> pd.Series:
        """A metric in per cent, indexed by problem, setting, repetition and fold."""
        folds = self.folds
        chosen = (folds["method"] == method) & folds["dataset"].isin(on) & folds["setting"].isin(settings)
        return 100 * folds[chosen].set_index(_FOLD)[metric].dropna()

    def lead(
        self,
        first: str,
        second: str,
        metric: str = "accuracy",
        on: Sequence[str] = problems.UCI,
        settings: Sequence[str] = (CLEAN,),
    ) -> Interval:
        """The first method's score minus the second's, in points, paired by fold."""
        return pooled(self.scores(first, metric, on, settings) - self.scores(second, metric, on, settings))

    def change(
        self, method: str, noisy: str, metric: str = "accuracy", on: Sequence[str] = problems.UCI
    ) -> Interval:
        """The score under a noise setting minus that on clean data, over these problems, paired by fold."""
        with_noise, clean = (
            self.scores(method, metric, on, [noise]).droplevel("setting") for noise in (noisy, CLEAN)
        )
        return pooled(with_noise - clean)

    def protocol(
        self,
        on: Sequence[str] = problems.UCI,
        methods: Sequence[str] = METHODS,
        settings: Sequence[str] = SETTINGS,
    ) -> str:
        """What was run of these problems, methods and settings, as a sentence to put beside a table."""
        labels, extents = [label(method, noise) for method in methods for noise in settings], []
        for study in STUDIES:
            runs = self.runs(study.name) if set(on) & set(study.datasets) else None
            if runs and set(labels) & set(runs.wanted):
                folds = runs.folds[runs.folds["dataset"].isin(on) & runs.folds["method"].isin(labels)]
                shown = replace(runs, folds=folds, planned=tuple(set(on) & set(study.datasets)), wanted=())
                extents.append(f"`{study.name}`, {shown.extent()}")
        return f"Stored results of {'; '.join(extents)}; at most {BUDGET:,} evaluations per search."


def by_fold(values: pd.Series) -> pd.Series:
    """One mean per fold. Settings and problems reuse the same rows, so they are not further samples.

    A repetition that only some problems have is left out, or they would count for more than the others.
    """
    folds = values.dropna().groupby(level=["repeat", "fold"])
    return folds.mean()[folds.size() == folds.size().max()]


def pooled(values: pd.Series) -> Interval:
    return Interval.of(by_fold(values), TEST_TRAIN_RATIO)
