"""Our results of the thesis's studies, read as the thesis reads its own."""

from functools import cache

import pandas as pd

from committee import datasets
from committee.replication import results
from committee.replication.maudes import printed
from committee.replication.runs import Lost, Runs

FULL_REPEATS, N_FOLDS, N_MEMBERS = 10, 10, 50
#: The text gives every ensemble 50 members. These ensembles' printed accuracies come back only with more.
_NOTES = {"rfw-noise-10": "Bagging with 100 members"}


def has_known_streams(method: str) -> bool:
    """Whether we draw the random numbers that the thesis drew. Those of Disturbing Neighbors are lost."""
    return not method.startswith("DN")


@cache
def other_data() -> dict[str, str]:
    """The datasets that the catalogue knows not to give the thesis's digits, with its evidence."""
    catalogue = datasets.catalogue().set_index("key")
    return catalogue.loc[catalogue["digits"] == "close", "digits_evidence"].to_dict()


def generated_data() -> list[str]:
    """Those of :func:`other_data` that come from a generator, whose rows we had to draw afresh."""
    return [dataset for dataset, evidence in other_data().items() if "new sample" in evidence]


def lost(dataset: str, method: str) -> Lost:
    if dataset in other_data():
        return Lost.ROWS
    return Lost.NOTHING if has_known_streams(method) else Lost.SEEDS


def read(study: str, folds: pd.DataFrame | None) -> Runs:
    """For :meth:`Runs.load`. Accuracies are ranked and counted at two decimals, as in the thesis."""
    if study not in printed.ACCURACY_STUDIES:
        # The thesis only draws these results, so no digit confirms that our halves are its own.
        folds = results.load(study) if folds is None else folds
        return Runs.of(study, folds, lost=lambda dataset, method: Lost.FOLDS)
    grid, folds = printed.accuracies(study), results.load(study) if folds is None else folds
    folds = folds.reindex(columns=["dataset", "method", "repeat", "fold", "accuracy"]).dropna()
    folds = folds[folds["dataset"].isin(grid.index) & folds["method"].isin(grid.columns)]
    folds = folds.astype({"dataset": "category", "method": "category", "accuracy": float})
    n_folds = folds.groupby(["dataset", "method", "repeat"], observed=True)["fold"].transform("size")
    whole = folds[n_folds == N_FOLDS].assign(accuracy=lambda rows: 100 * rows["accuracy"])
    names = tuple(grid.columns), tuple(grid.index)
    return Runs(study, whole, grid, *names, FULL_REPEATS, 2, lost, _NOTES.get(study, ""))
