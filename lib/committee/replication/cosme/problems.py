"""The two-class problems of the studies. Our copy of the thesis lacks its list, so the choice is ours."""

from functools import cache

import numpy as np
import pandas as pd

from committee import datasets
from committee.preprocessing.zoning import ZoningFeatures

UCI = ("heart-statlog", "breast-w", "iris-0", "iris-1", "iris-2")
DIGITS = tuple(f"digit-{digit}" for digit in range(10))
IMAGES_PER_DIGIT = 40


def load(problem: str) -> tuple[pd.DataFrame, pd.Series]:
    """Complete numeric rows, and labels 1 (the named or second class) and 0 (the rest)."""
    if problem not in UCI + DIGITS:
        raise ValueError(f"Unknown problem {problem!r}; choose from {', '.join(UCI + DIGITS)}.")
    family, _, number = problem.partition("-")
    X, y = zoned_digits() if family == "digit" else datasets.load("iris" if family == "iris" else problem)
    complete = X.notna().all(axis=1)
    is_positive = y.cat.codes == (int(number) if number.isdigit() else 1)
    labels = is_positive[complete].astype(np.int64).rename("class")
    return X[complete].astype(np.float64).reset_index(drop=True), labels.reset_index(drop=True)


@cache
def digit_images() -> tuple[pd.DataFrame, pd.Series]:
    """The first images of each digit in the shipped MNIST sample, 28 by 28 grey levels each."""
    X, y = datasets.load("mnist-5k")
    chosen = y.groupby(y, observed=True).cumcount() < IMAGES_PER_DIGIT
    return X[chosen].reset_index(drop=True), y[chosen].reset_index(drop=True)


def zoned_digits() -> tuple[pd.DataFrame, pd.Series]:
    images, digits = digit_images()
    features = ZoningFeatures().set_output(transform="pandas").fit_transform(images)
    # Rounded, so that the data's fingerprint cannot depend on a processor's last bit.
    return features.round(6), digits
