"""Our results of one study beside the published ones."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, Self

import pandas as pd

from committee import stats
from committee.replication import results, studies

#: A method is left out of a table rather than shrink it to fewer datasets than this.
MIN_SHARED_DATASETS = 5


def label(method: str, setting: str) -> str:
    """One name for a method under a setting, such as "Bagging(P), bootstrap"."""
    return f"{method}, {setting}" if setting else method


class Lost(StrEnum):
    """What we lack to repeat an entry of the thesis exactly."""

    NOTHING = "nothing"
    SEEDS = "seeds"
    ROWS = "rows"
    FOLDS = "folds"
    #: There is no published experiment to repeat, so the question is what endless repetitions would give.
    ORIGINAL = "original"


@dataclass(frozen=True, eq=False)
class Runs:
    """The whole repetitions that we ran of a study. Accuracies are in percent."""

    study: str
    #: One row per fold: ``dataset, method, repeat, fold`` and the metrics. ``method`` is a :func:`label`.
    folds: pd.DataFrame
    #: The published accuracies as datasets × methods; empty if there are none.
    printed: pd.DataFrame = field(default_factory=pd.DataFrame)
    #: The methods asked for, and the datasets of the protocol, whether we ran them or not.
    wanted: tuple[str, ...] = ()
    planned: tuple[str, ...] = ()
    full_repeats: int = 10
    #: The precision at which two means tie.
    decimals: int = 8
    #: By dataset and method.
    lost: Callable[[str, str], Lost] = lambda dataset, method: Lost.ORIGINAL
    #: What :meth:`extent` adds, such as "ten seeds per fold".
    note: str = ""

    @staticmethod
    def load(study: str, folds: pd.DataFrame | None = None) -> "Runs":
        """Any study, as its thesis reads it. ``folds`` replaces what :func:`results.load` gives."""
        path = results.shipped_path(study)
        if folds is None and path.exists() and not os.environ.get("COMMITTEE_STORE"):
            return _shipped(study, path, path.stat().st_mtime_ns)
        return _read(study, folds)

    @classmethod
    def of(cls, study: str, folds: pd.DataFrame, **fields: Any) -> Self:
        """These fold results, with the fields that the study's declaration gives and then ``fields``."""
        plan = studies.get(study)
        planned = tuple(name for name in plan.datasets if name not in plan.check_only)
        methods = (label(method.name, method.setting) for name in planned for method in plan.methods(name))
        known: dict[str, Any] = {"wanted": tuple(dict.fromkeys(methods)), "planned": planned}
        known["full_repeats"] = plan.repeats
        if plan.published:
            known["printed"] = _labelled(plan.published()).pivot_table("published", "dataset", "method")
        own = _labelled(folds).assign(accuracy=100 * folds["accuracy"])
        return cls(study, own, **(known | fields))

    def only(self, methods: Iterable[str]) -> Self:
        """These methods, with everything that we ran of them."""
        wanted = tuple(dict.fromkeys(methods))
        if unknown := sorted(set(wanted) - {*self.wanted, *self.printed.columns, *self._methods}):
            raise ValueError(f"Study {self.study} has no methods named {unknown}.")
        return replace(self, folds=self.folds[self.folds["method"].isin(wanted)], wanted=wanted)

    def comparable(self, methods: Iterable[str] | None = None) -> Self:
        """These methods on the datasets and repetitions that all of them have, so on identical folds."""
        chosen = self if methods is None else self.only(methods)
        ran = chosen.repeats > 0
        coverage = ran.sum().sort_values(ascending=False, kind="stable")
        kept = list(coverage.index)
        while len(kept) > 1 and ran[kept].all(axis=1).sum() < min(MIN_SHARED_DATASETS, coverage.iloc[0]):
            kept.pop()
        folds = chosen.folds[chosen.folds["method"].isin(kept)]
        n_methods = folds.groupby(["dataset", "repeat"], observed=True)["method"].transform("nunique")
        return replace(chosen, folds=folds[n_methods == len(kept)])

    def table(self, metric: str = "accuracy") -> pd.DataFrame:
        """The mean of a metric, as datasets × methods."""
        return self._wide(self.folds.groupby(["dataset", "method"], observed=True)[metric].mean())

    @cached_property
    def unrounded(self) -> pd.DataFrame:
        """Our mean accuracy, as datasets × methods."""
        return self.table()

    @cached_property
    def ours(self) -> pd.DataFrame:
        """Our mean accuracy, at the precision at which it is ranked and counted."""
        return self.rounded(self.unrounded)

    @cached_property
    def published(self) -> pd.DataFrame:
        """The published accuracies of the same datasets and methods."""
        return self.printed.reindex_like(self.ours)

    @cached_property
    def repeats(self) -> pd.DataFrame:
        """The number of repetitions, as datasets × methods."""
        counts = self.folds.groupby(["dataset", "method"], observed=True)["repeat"].nunique()
        return self._wide(counts).fillna(0).astype(int)

    @property
    def absent(self) -> list[str]:
        """The wanted methods that have no results here."""
        return [method for method in self.wanted if method not in self.ours]

    @cached_property
    def t_tests(self) -> pd.DataFrame:
        """``stats.pairwise_t_tests`` of these folds."""
        return stats.pairwise_t_tests(self.folds).astype({"method": str, "opponent": str})

    def record(self, method: str, opponent: str) -> stats.Record:
        """Datasets won, tied and lost by mean accuracy, on the folds that both methods have."""
        both = self.comparable([method, opponent]).ours
        if len(both.columns) < 2:
            return stats.Record(0, 0, 0)
        return stats.win_tie_loss(both[method], both[opponent])

    def outcomes(self, method: str, opponent: str) -> pd.Series:
        """By dataset: 1 for a significant win by the corrected t-test, -1 for a loss, otherwise 0."""
        tests = self.t_tests
        pair = tests[(tests["method"] == method) & (tests["opponent"] == opponent)]
        return pair.set_index("dataset")["outcome"]

    def t_record(self, method: str, opponent: str) -> stats.Record:
        """How many of the :meth:`outcomes` are wins, ties and losses."""
        counts = Counter(self.outcomes(method, opponent))
        return stats.Record(counts[1], counts[0], counts[-1])

    def extent(self) -> str:
        """What was run, as in "10×10 cross-validation on 58 datasets and 1×10 on 4 more"."""
        if self.folds.empty:
            return "not run"
        depths, n_folds = self.repeats.where(self.repeats > 0).min(axis=1), self.folds["fold"].nunique()
        deepest = int(depths.max())
        deep, shallow = depths[depths == deepest], depths[depths < deepest]
        how = f"{deepest}×{n_folds} cross-validation" if n_folds > 1 else f"{deepest} runs"
        if 1 < len(depths) < len(self.planned):
            where = f"{len(deep)} of the {len(self.planned)} datasets"
        else:
            where = deep.index[0] if len(deep) == 1 else f"{len(deep)} datasets"
        if len(shallow):
            alike = shallow.nunique() == 1 and n_folds > 1
            less = f"{shallow.max():.0f}×{n_folds}" if alike else "fewer repetitions"
            where += f" and {less} on {len(shallow)} more"
        methods = f"{len(self.ours.columns)} of the {len(self.wanted)} methods" if self.absent else ""
        return ", ".join(filter(None, [f"{how} on {where}", methods, self.note]))

    def rounded(self, means: Any) -> Any:
        """Mean scores at the precision at which they are ranked and counted."""
        # The nudge rounds an exact half upward whichever way its sum was rounded.
        return (means + 10.0 ** -(self.decimals + 7)).round(self.decimals)

    @cached_property
    def _methods(self) -> list[str]:
        return list(self.folds["method"].unique())

    def _wide(self, values: pd.Series) -> pd.DataFrame:
        wide = values.unstack("method")
        wide.index, wide.columns = wide.index.astype(str), wide.columns.astype(str)
        return wide.sort_index()[[m for m in self.wanted or self._methods if m in wide]].astype(float)


#: Gives a study's runs by its name.
Source = Callable[[str], Runs]


def _read(study: str, folds: pd.DataFrame | None) -> Runs:
    runs: Runs = import_module(f"committee.replication.{studies.group_of(study)}.measured").read(study, folds)
    return runs


@lru_cache(maxsize=32)
def _shipped(study: str, path: Path, modified: int) -> Runs:
    """A chapter asks for one study dozens of times; the path and time only tell a newer export apart."""
    return _read(study, None)


def _labelled(rows: pd.DataFrame) -> pd.DataFrame:
    names = list(map(label, rows["method"].tolist(), rows["setting"].tolist()))
    return rows.assign(method=pd.Series(names, rows.index, dtype="str"))
