"""Make any scikit-learn classifier fit for nominal columns and gaps. As pipeline steps, nothing can leak."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils import get_tags

#: A column's rarer values share one indicator, so that an identifier cannot fill the memory.
MOST_INDICATORS = 100


def encoder(*numeric_steps: BaseEstimator) -> ColumnTransformer:
    """Nominal columns become indicators, a gap being one more value; numeric ones pass through the steps."""
    indicators = OneHotEncoder(handle_unknown="ignore", max_categories=MOST_INDICATORS, sparse_output=False)
    numeric = make_pipeline(*numeric_steps) if numeric_steps else "passthrough"
    return ColumnTransformer(
        [
            ("numeric", numeric, make_column_selector(dtype_include=np.number)),
            ("nominal", indicators, make_column_selector(dtype_exclude=np.number)),
        ]
    )


def imputer() -> SimpleImputer:
    return SimpleImputer(strategy="median", keep_empty_features=True)


def prepared(estimator: BaseEstimator, X: Any) -> BaseEstimator:
    """The estimator behind the encoding and imputing that ``X`` makes necessary; itself if there is none."""
    parts = [
        estimator,
        *(part for part in estimator.get_params().values() if isinstance(part, BaseEstimator)),
    ]
    if not isinstance(X, pd.DataFrame | np.ndarray) or any(map(_reads_nominal_columns, parts)):
        return estimator
    frame = pd.DataFrame(X)
    numeric = frame.select_dtypes(np.number)
    fills_gaps = any("Imputer" in type(part).__name__ for part in parts) or _allows_gaps(estimator)
    steps = [imputer()] if not fills_gaps and numeric.isna().any(axis=None) else []
    if isinstance(X, pd.DataFrame) and frame.select_dtypes([np.number, bool]).shape != frame.shape:
        steps = [encoder(*steps)]
    return Pipeline([("prepare", *steps), ("classify", estimator)]) if steps else estimator


def seeded(estimator: BaseEstimator, seed: int) -> BaseEstimator:
    """A clone in which every ``random_state`` left at None, at any depth, has a seed of its own."""
    unset = [
        name
        for name, value in estimator.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    seeds = np.random.SeedSequence(seed).generate_state(len(unset)) // 2
    return clone(estimator).set_params(**dict(zip(sorted(unset), seeds.tolist(), strict=True)))


def _reads_nominal_columns(part: BaseEstimator) -> bool:
    if isinstance(part, ColumnTransformer) or hasattr(part, "categorical_features"):
        return True
    return hasattr(part, "transform") and not hasattr(part, "predict") and _takes_categories(part)


def _takes_categories(part: BaseEstimator) -> bool:
    return get_tags(part).input_tags.categorical or type(part).__name__.endswith("Encoder")


def _allows_gaps(estimator: BaseEstimator) -> bool:
    return hasattr(estimator, "__sklearn_tags__") and get_tags(estimator).input_tags.allow_nan
