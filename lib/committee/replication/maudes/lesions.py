"""The lesion study's accuracies, by family and by the parts of Disturbing Neighbors that a variant keeps."""

import pandas as pd

from committee import stats

FAMILIES = (
    "Bagging",
    "Subspaces(50%)",
    "Subspaces(75%)",
    "RandomForest",
    "AdaBoost(W)",
    "AdaBoost(S)",
    "MultiBoost(W)",
    "MultiBoost(S)",
    "Ensemble",
)
_PREFIXES = {"VPA": "DN-", **{parts: f"DN_{parts}-" for parts in ("VP", "VA", "V", "PA", "P")}, "none": ""}


def family_ranks(accuracies: pd.DataFrame) -> pd.DataFrame:
    """Families x parts kept: each variant's average rank within its family, from datasets x methods."""
    ranks = {}
    for family in FAMILIES:
        parts = {prefix + family: kept for kept, prefix in _PREFIXES.items() if prefix + family in accuracies}
        if len(parts) > 1:
            ranks[family] = stats.average_ranks(accuracies[list(parts)]).rename(parts)
    return pd.DataFrame(ranks).T.reindex(index=list(FAMILIES), columns=pd.Index(_PREFIXES, name="parts kept"))
