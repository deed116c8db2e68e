"""Our errors beside the published ones: what the tables and the claims are made from."""

from functools import cached_property

import numpy as np
import pandas as pd

from committee.experiments.cells import LABELS
from committee.replication import results
from committee.replication.enes import printed
from committee.replication.enes.problems import MICROARRAYS, UCI

STUDIES = ("enes-linear", "enes-kernel", "enes-size")
BEST = "best"
#: Our partitions are not the thesis's. A cell agrees within this many points plus this many standard errors.
SLACK, STANDARD_ERRORS = 1.5, 3
#: Tables 5.9 and 5.10 pass over this column of the appendix, and so do we.
PASSED_OVER = "tic-tac-toe", printed.at_gamma(100)
_SHARES = ["zero_scores", "converged", "filter_met", "differs", "mean_differs", "member_differs", "score_gap"]


def tolerance(published_sd: pd.Series, n_partitions: pd.Series) -> pd.Series:
    """How many points a cell may be from the published one. The rule was chosen after a pilot run."""
    return SLACK + STANDARD_ERRORS * published_sd / np.sqrt(n_partitions)


class Evidence:
    """The results of the three studies: the shipped ones, unless ``folds`` gives others by study.

    ``seeds`` reads what ``committee run --seeds`` put in the store that ``COMMITTEE_STORE`` names.
    """

    def __init__(self, folds: dict[str, pd.DataFrame] | None = None, *, seeds: int | None = None) -> None:
        self._folds = folds or {study: results.load(study, seeds=seeds) for study in STUDIES}
        self._seeds = seeds or 1

    @cached_property
    def cells(self) -> pd.DataFrame:
        """One row per dataset, method and setting, in percent.

        ``error`` and ``sd`` are over the ``repeats`` partitions; ``predict_error`` gives a zero score a
        class. Where the thesis has the cell, there are ``published``, ``published_sd``, ``gap``,
        ``tolerance`` and ``within``.
        """
        return pd.concat([self._of_study(study) for study in STUDIES], ignore_index=True)

    @cached_property
    def best(self) -> pd.DataFrame:
        """Each kernel method's cell at the gamma of least test error, which is how the thesis chose it."""
        own = self.cells[self.cells["study"] == "enes-kernel"]
        own = own[(own["dataset"] != PASSED_OVER[0]) | (own["setting"] != PASSED_OVER[1])]
        return own.sort_values("error", kind="stable").drop_duplicates(["dataset", "method"]).sort_index()

    def errors(self, setting: str, metric: str = "error") -> pd.DataFrame:
        """Datasets × methods at one setting, such as "linear", "gamma 1", "101 members" or "best"."""
        own = self.best if setting == BEST else self.cells[self.cells["setting"] == setting]
        table = own.pivot(index="dataset", columns="method", values=metric)
        return table.loc[[name for name in MICROARRAYS + UCI if name in table.index], own["method"].unique()]

    def by_size(self) -> pd.DataFrame:
        """The error by (dataset, method) and ensemble size, on the partitions that all sizes have."""
        folds = self._folds["enes-size"]
        runs = folds.pivot_table("accuracy", ["dataset", "method", "repeat"], "setting", sort=False)
        sizes = {printed.of_size(size): size for size in printed.SIZES.values()}
        shared = (
            runs.reindex(columns=list(sizes)).dropna().rename(columns=sizes).rename_axis(columns="members")
        )
        return (100 - 100 * shared.groupby(["dataset", "method"], sort=False).mean()).round(6)

    def protocol(self, *studies: str) -> str:
        """What was run, in words."""
        return self.describe(self.cells[self.cells["study"].isin(studies)])

    def describe(self, own: pd.DataFrame) -> str:
        """What was run for some of the ``cells``, in words."""
        if own.empty:
            return "not run"
        fewest, most = own["repeats"].min(), own["repeats"].max()
        partitions = f"{fewest} to {most}" if fewest < most else most
        seeds = "one seed" if self._seeds == 1 else f"{self._seeds} seeds"
        return f"{own['dataset'].nunique()} datasets, {partitions} partitions × 10 folds, {seeds} per fold"

    def _of_study(self, study: str) -> pd.DataFrame:
        metrics = ["accuracy", "predict_accuracy", "cuts", *_SHARES]
        folds = self._folds[study].reindex(columns=[*LABELS, "repeat", *metrics])
        runs = folds.groupby([*LABELS, "repeat"], sort=False)[metrics].mean()
        by_cell = runs.groupby(LABELS, sort=False)
        means = by_cell.mean()
        # Rounding makes equal counts of errors tie exactly.
        cells = (100 * means[_SHARES]).assign(
            study=study,
            repeats=by_cell.size(),
            error=(100 - 100 * means["accuracy"]).round(6),
            sd=100 * by_cell["accuracy"].std(),
            predict_error=(100 - 100 * means["predict_accuracy"]).round(6),
            cuts=means["cuts"],
        )
        theirs = printed.cells(study).set_index(LABELS)[["error_mean", "error_sd"]]
        cells = cells.join(theirs.set_axis(["published", "published_sd"], axis=1))
        cells["gap"] = cells["error"] - cells["published"]
        cells["tolerance"] = tolerance(cells["published_sd"], cells["repeats"])
        cells["within"] = (
            (cells["gap"].abs() <= cells["tolerance"]).astype("boolean").mask(cells["gap"].isna())
        )
        return cells.reset_index()
