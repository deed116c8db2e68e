"""Our results for one study, cut down to what can fairly be compared, beside the published ones."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import pandas as pd

from committee import stats
from committee.replication import results
from committee.replication.maudes import printed

FULL_REPEATS, N_FOLDS, N_MEMBERS = 10, 10, 50
#: A method is left out of a table rather than shrink it to fewer datasets than this.
MIN_SHARED_DATASETS = 5
_ENSEMBLE_WORDS = ("Bagging", "Subspaces", "Boost", "Forest", "Ensemble", "RFW")


@dataclass(frozen=True, eq=False)
class Evidence:
    """The complete repetitions that we ran of some methods of a study. Accuracies are in percent."""

    study: str
    #: One row per fold: ``dataset, method, repeat, fold, accuracy``.
    folds: pd.DataFrame
    #: The methods asked for, whether we ran them or not.
    wanted: tuple[str, ...]

    @classmethod
    def of(cls, study: str, folds: pd.DataFrame) -> "Evidence":
        """From rows as ``replication.results.load`` gives them."""
        grid = printed.accuracies(study)
        folds = folds.reindex(columns=["dataset", "method", "repeat", "fold", "accuracy"]).dropna()
        folds = folds[folds["dataset"].isin(grid.index) & folds["method"].isin(grid.columns)]
        folds = folds.astype({"dataset": "category", "method": "category", "accuracy": float})
        n_folds = folds.groupby(["dataset", "method", "repeat"], observed=True)["fold"].transform("size")
        whole = folds[n_folds == N_FOLDS]
        return cls(study, whole.assign(accuracy=100 * whole["accuracy"]), tuple(grid.columns))

    def only(self, methods: Iterable[str]) -> "Evidence":
        """These methods, with everything that we ran of them."""
        wanted = tuple(dict.fromkeys(methods))
        if unknown := sorted(set(wanted) - set(printed.accuracies(self.study).columns)):
            raise ValueError(f"Study {self.study} has no methods named {unknown}.")
        return Evidence(self.study, self.folds[self.folds["method"].isin(wanted)], wanted)

    def comparable(self, methods: Iterable[str] | None = None) -> "Evidence":
        """These methods on the datasets and repetitions that all of them have, so on identical folds."""
        chosen = self if methods is None else self.only(methods)
        ran = chosen.repeats > 0
        coverage = ran.sum().sort_values(ascending=False, kind="stable")
        kept = list(coverage.index)
        while len(kept) > 1 and ran[kept].all(axis=1).sum() < min(MIN_SHARED_DATASETS, coverage.iloc[0]):
            kept.pop()
        folds = chosen.folds[chosen.folds["method"].isin(kept)]
        n_rows = folds.groupby(["dataset", "repeat"], observed=True)["fold"].transform("size")
        return Evidence(self.study, folds[n_rows == N_FOLDS * len(kept)], chosen.wanted)

    @cached_property
    def _cells(self) -> pd.DataFrame:
        return self.folds.groupby(["dataset", "method"], observed=True)["accuracy"].agg(["mean", "size"])

    def _wide(self, column: str) -> pd.DataFrame:
        wide = self._cells[column].unstack("method")
        wide.index, wide.columns = wide.index.astype(str), wide.columns.astype(str)
        return wide.sort_index()[[method for method in self.wanted if method in wide]].astype(float)

    @cached_property
    def unrounded(self) -> pd.DataFrame:
        """Our mean accuracy, datasets x methods."""
        return self._wide("mean")

    @cached_property
    def ours(self) -> pd.DataFrame:
        """Our mean accuracy to two decimals, which is what the thesis ranks and counts."""
        # The nudge rounds an exact half upward whichever way its sum was rounded.
        return (self.unrounded + 1e-9).round(2)

    @cached_property
    def published(self) -> pd.DataFrame:
        """The published accuracies of the same datasets and methods."""
        return printed.accuracies(self.study).reindex_like(self.ours)

    @cached_property
    def repeats(self) -> pd.DataFrame:
        return (self._wide("size").fillna(0) // N_FOLDS).astype(int)

    @cached_property
    def t_tests(self) -> pd.DataFrame:
        """``stats.pairwise_t_tests`` of these folds."""
        return stats.pairwise_t_tests(self.folds).astype({"method": str, "opponent": str})

    @property
    def absent(self) -> list[str]:
        """The wanted methods that have no results here."""
        return [method for method in self.wanted if method not in self.ours]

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
        counts = Counter(self.outcomes(method, opponent))
        return stats.Record(counts[1], counts[0], counts[-1])

    def extent(self) -> str:
        """How much was run, as in "40 of 62 datasets (35 at 10×10, 5 at 1×10), 50 members"."""
        if self.ours.empty:
            return "not run"
        spans = Counter((int(row[row > 0].min()), int(row.max())) for row in self.repeats.to_numpy())
        depths = [
            f"{count} at {low}×{N_FOLDS}" + (f" to {high}×{N_FOLDS}" if high > low else "")
            for (low, high), count in sorted(spans.items(), reverse=True)
        ]
        if len(depths) > 4:
            depths = [f"{min(spans)[0]}×{N_FOLDS} to {self.repeats.max(axis=None)}×{N_FOLDS}"]
        text = f"{len(self.ours)} of {len(printed.accuracies(self.study))} datasets ({', '.join(depths)})"
        if self.absent:
            text += f", {len(self.ours.columns)} of {len(self.wanted)} methods"
        has_ensembles = any(word in method for method in self.ours for word in _ENSEMBLE_WORDS)
        return text + (f", {N_MEMBERS} members" if has_ensembles else "")

    def sentence(self, *, t_tests: bool = False) -> str:
        """The protocol that we ran, with a warning if ``t_tests`` are shown on less than the thesis's."""
        if self.ours.empty:
            return "We have not run these methods yet, so only published numbers are shown."
        text = f"Ours: {self.extent()}. The thesis ran 10×10 cross-validation throughout."
        if t_tests and (self.repeats < FULL_REPEATS).any(axis=None):
            text += " Below 10×10 the t-test has less power than the thesis's, so it finds fewer differences."
        if t_tests and (self.absent or len(self.ours) < len(printed.accuracies(self.study))):
            text += " The published t-test counts cannot be cut down to what we ran."
        return text


def evidence(study: str) -> Evidence:
    """Everything that we have run of a study: the shipped results, or those that COMMITTEE_STORE names."""
    printed.accuracies(study)
    shipped = results.shipped_path(study)
    if os.environ.get("COMMITTEE_STORE") or not shipped.exists():
        return Evidence.of(study, results.load(study))
    return _shipped_evidence(study, shipped, shipped.stat().st_mtime_ns)


@lru_cache(maxsize=len(printed.ACCURACY_STUDIES))
def _shipped_evidence(study: str, path: Path, modified: int) -> Evidence:
    """A chapter asks for one study dozens of times; the path and time only tell a newer export apart."""
    return Evidence.of(study, results.load(study))
