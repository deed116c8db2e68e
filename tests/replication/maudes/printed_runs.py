"""Made-up fold scores whose means are the printed accuracies, so that the tables must be the printed ones."""

from functools import cache

import numpy as np
import pandas as pd

from committee.replication.maudes import printed
from committee.replication.maudes.evidence import Evidence


def folds_like_printed(study, repeats=1):
    means = printed.accuracies(study).stack().dropna().rename("accuracy").reset_index()
    splits = pd.MultiIndex.from_product([range(repeats), range(10)], names=["repeat", "fold"])
    folds = means.merge(splits.to_frame(index=False), how="cross")
    noise = np.random.default_rng(0).normal(size=(len(folds) // 10, 10))
    return folds.assign(
        accuracy=(folds["accuracy"] + (noise - noise.mean(axis=1, keepdims=True)).ravel()) / 100
    )


@cache
def evidence_like_printed(study):
    return Evidence.of(study, folds_like_printed(study))


def no_evidence(study):
    return Evidence.of(study, pd.DataFrame())
