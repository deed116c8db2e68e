"""The results of a study of chapter 16, arranged for the tests of chapter 01."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import pandas as pd

from committee import stats
from committee.replication import results, studies

_VERDICTS = {1: "better", 0: "not separated", -1: "worse"}


def label(method: str, setting: str) -> str:
    """A method's name in this chapter's tables, such as "Bagging(P), bootstrap"."""
    return f"{method}, {setting}" if setting else method


@dataclass(frozen=True)
class Evidence:
    """Fold results in which every method has the same folds. ``method`` holds each :func:`label`."""

    cells: pd.DataFrame

    @classmethod
    def of(cls, name: str) -> Self:
        """The repetitions that all the study's methods have finished."""
        study, cells = studies.get(name), results.load(name)
        labels = {(m.name, m.setting): label(m.name, m.setting) for m in study.methods(study.datasets[0])}
        cells["method"] = [labels[pair] for pair in zip(cells["method"], cells["setting"], strict=True)]
        shared = cells[cells.groupby(["dataset", "repeat"])["method"].transform("nunique") == len(labels)]
        if shared["dataset"].nunique() < 2:
            raise ValueError(
                f"Fewer than two datasets have every method of {name} in {results.source()}. "
                f"`committee run {name} --repeats 1` computes them."
            )
        return cls(shared.drop(columns="setting"))

    def protocol(self) -> str:
        """What was run, in words."""
        repeats = self.cells.groupby("dataset")["repeat"].nunique()
        span = "–".join(map(str, sorted({repeats.min(), repeats.max()})))
        return f"{len(repeats)} datasets, {span}×10 folds, from {results.source()}"

    def table(self, metric: str = "accuracy") -> pd.DataFrame:
        """The mean of a metric, as datasets × methods. Accuracy is in percent."""
        means = self.cells.pivot_table(metric, "dataset", "method", sort=False)
        return 100 * means if metric == "accuracy" else means

    def seconds(self) -> pd.DataFrame:
        """The CPU time of a fold, as datasets × methods. A median, since a first fold may compile."""
        return self.cells.pivot_table("seconds", "dataset", "method", aggfunc="median", sort=False)

    def duels(self, pairs: Iterable[tuple[str, str]]) -> pd.DataFrame:
        """Each method against its opponent: across datasets by the sign test, within each by the t-test."""
        table, rows = self.table(), {}
        folds = self.cells.pivot(index=["dataset", "repeat", "fold"], columns="method", values="accuracy")
        for method, opponent in pairs:
            record = stats.win_tie_loss(table[method], table[opponent])
            tests = [
                stats.corrected_t_test(own[method], own[opponent]) for _, own in folds.groupby("dataset")
            ]
            gaps = [test.difference for test in tests if test.pvalue < 0.05]
            rows[method, opponent] = {
                "mean lead": (table[method] - table[opponent]).mean(),
                "win-tie-loss": str(record),
                "sign test": _VERDICTS[stats.sign_test(*record).outcome],
                "t-test wins": sum(gap > 0 for gap in gaps),
                "t-test losses": sum(gap < 0 for gap in gaps),
            }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["method", "against"])


def in_words(duel: pd.Series) -> str:
    """A row of :meth:`Evidence.duels` as the end of a sentence whose subject is the method."""
    lead = duel["mean lead"]
    side = f"{abs(lead):.2f} points {'ahead' if lead >= 0 else 'behind'}"
    verdict = "not significant" if duel["sign test"] == _VERDICTS[0] else f"significantly {duel['sign test']}"
    return f"{side} ({duel['win-tie-loss']}, {verdict})"
