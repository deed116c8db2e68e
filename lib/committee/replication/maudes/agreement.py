"""How close our accuracies are to the published ones, and what is known of each miss.

Only entries run at the thesis's 10×10 are judged. The tolerances were set from trial runs, before ours:

- 0.01 points where the thesis's random streams were recovered: trees, k-NN, RFW, and Bagging and
  Subspaces of trees;
- 0.3 for SVMs, boosting and Random Forest, where rounding in a solver, a weight or a gain can flip a few
  labels;
- for Disturbing Neighbors, and on data known to differ from the thesis's, 2 points.
"""

import re

import numpy as np
import pandas as pd
from scipy.stats import t as student

from committee.replication import results
from committee.replication.maudes import printed
from committee.replication.maudes.measured import FULL_REPEATS, generated_data, has_known_streams, other_data
from committee.replication.maudes.studies import PRINTED_IN
from committee.replication.runs import Runs

EXACT, NUMERICAL, STATISTICAL = 0.01, 0.3, 2.0
_HALF_A_DIGIT = 0.005 + 1e-9
UNKNOWN_CAUSE = "unknown"
#: By (study, dataset, method). ``tests/replication/maudes/test_causes.py`` shows each.
_SHOWN_CAUSES = {("dn-svm", "ecoli", "SMO"): "WEKA's solver stops short of the optimum"}


def tolerance(study: str, method: str) -> float:
    """How many points a 10×10 accuracy may be from the published one, on the thesis's own file."""
    if not has_known_streams(method):
        return STATISTICAL
    if re.search(r"SMO|Boost|Forest", method) or (study == "dn-svm" and not method.endswith("-NN")):
        return NUMERICAL
    return EXACT


def entries(study: str | Runs) -> pd.DataFrame:
    """One row per published accuracy that we ran, at any number of repetitions.

    ``equal`` says that both decimals agree, ``within`` that ``difference`` is inside ``tolerance``.
    """
    ran = Runs.load(study) if isinstance(study, str) else study
    grids = {"repeats": ran.repeats, "ours": ran.ours, "published": ran.published, "exact": ran.unrounded}
    frame = pd.DataFrame({name: grid.stack() for name, grid in grids.items()}).dropna()
    frame = frame.rename_axis(["dataset", "method"]).reset_index()
    same_data = ~frame["dataset"].isin(list(other_data()))
    allowed = pd.Series([tolerance(ran.study, method) for method in frame["method"]], dtype=float)
    frame["difference"] = (frame["ours"] - frame["published"]).round(2)
    frame["tolerance"] = allowed.where(same_data, STATISTICAL)
    frame["equal"] = (frame.pop("exact") - frame["published"]).abs() <= _HALF_A_DIGIT
    frame["within"] = frame["difference"].abs() <= frame["tolerance"]
    return frame


def summarise(compared: pd.DataFrame) -> dict[str, float]:
    """Counts and absolute differences, in points, of those rows of :func:`entries` that ran at 10×10."""
    full = compared[compared["repeats"] >= FULL_REPEATS]
    sizes = full["difference"].abs()
    return {
        "entries at 10×10": len(full),
        "equal digits": int(full["equal"].sum()),
        "within tolerance": int(full["within"].sum()),
        "mean difference": float(np.round(sizes.mean(), 2)),
        "largest difference": float(sizes.max()),
    }


def misses(study: str | Runs) -> pd.DataFrame:
    """The 10×10 entries outside their tolerance, largest first, each with what is known of its ``cause``."""
    ran = Runs.load(study) if isinstance(study, str) else study
    compared = entries(ran)
    missed = compared[(compared["repeats"] >= FULL_REPEATS) & ~compared["within"]]
    causes = [_cause(ran.study, *entry) for entry in zip(missed["dataset"], missed["method"], strict=True)]
    missed = missed.drop(columns=["repeats", "equal", "within"]).assign(cause=causes)
    return missed.sort_values("difference", key=abs, ascending=False, kind="stable", ignore_index=True)


def seed_spread(summary: pd.DataFrame | None = None) -> pd.DataFrame:
    """By members, method and dataset: the ``mean`` and ``sd`` over our seeds, and the ``published`` accuracy.

    ``reach`` is half the width of the interval in which one more seed should fall 19 times in 20, and
    ``within`` says whether the published value does. ``summary`` is as ``results.summary`` gives it.
    """
    summary = results.summary("dn-seeds") if summary is None else summary
    full = summary[summary["repeats"] == FULL_REPEATS]
    members = full["setting"].str.split(",").str[0].rename("members")
    by_entry = full.groupby([members, "method", "dataset"], observed=True)["accuracy"]
    frame = by_entry.agg(seeds="size", mean="mean", sd="std").query("seeds > 1")
    frame["published"] = [
        printed.accuracies(PRINTED_IN[kind]).loc[dataset, name] for kind, name, dataset in frame.index
    ]
    frame["reach"] = student.ppf(0.975, frame["seeds"] - 1) * frame["sd"] * np.sqrt(1 + 1 / frame["seeds"])
    return frame.assign(within=(frame["published"] - frame["mean"]).abs() <= frame["reach"])


def _cause(study: str, dataset: str, method: str) -> str:
    """Only what has been shown. A likely cause, such as a tie that rounding decides, stays unknown."""
    if dataset in generated_data():
        return "generated data: ours is a new sample"
    return _SHOWN_CAUSES.get((study, dataset, method), UNKNOWN_CAUSE)
