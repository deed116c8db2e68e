"""The methods of ``committee compare``: some from each thesis, and scikit-learn's baselines."""

import math
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sklearn.base import BaseEstimator, clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from committee import ensembles
from committee.ensembles.disturbing_neighbors import DisturbingNeighborsClassifier
from committee.ensembles.two_level import CascadeClassifier
from committee.evolution import EvolvedSVC
from committee.experiments.preparation import encoder, imputer
from committee.experiments.selection import check_names
from committee.learners import PairwiseLinearSVC
from committee.perceptrons import PerceptronEnsembleClassifier, VersionSpaceReductionClassifier
from committee.trees import C45Classifier


class Entry(NamedTuple):
    estimator: BaseEstimator
    #: Time grows with the square of the rows for some methods. Beyond this many they run only if named.
    most_rows: float = math.inf


def _scaled(estimator: BaseEstimator) -> BaseEstimator:
    return make_pipeline(encoder(imputer(), StandardScaler()), estimator)


ENTRIES = {
    # Maudes
    "C4.5": Entry(C45Classifier()),
    "Bagging": Entry(ensembles.BaggingClassifier()),
    "RandomForest": Entry(ensembles.RandomForestClassifier()),
    "MultiBoost": Entry(ensembles.MultiBoostClassifier()),
    "RFW": Entry(ensembles.RandomFeatureWeightsClassifier()),
    "DN-Bagging": Entry(ensembles.BaggingClassifier(DisturbingNeighborsClassifier())),
    "LinearSVM": Entry(PairwiseLinearSVC(), 10_000),
    "Cascade": Entry(CascadeClassifier(), 10_000),
    # Enes. Real classes overlap, and a perceptron then converges only with a soft margin.
    "Perceptrons": Entry(_scaled(PerceptronEnsembleClassifier(kernel="rbf", soft_margin=1.0)), 2_000),
    "VersionSpace": Entry(_scaled(VersionSpaceReductionClassifier(kernel="rbf", soft_margin=1.0)), 500),
    # Cosme. With its usual budget of 2,000 it would take longer than all the others together.
    "EvolvedSVM": Entry(EvolvedSVC(max_evaluations=500), 1_500),
    # scikit-learn
    "Majority": Entry(DummyClassifier()),
    "Logistic": Entry(_scaled(LogisticRegression(max_iter=1000))),
    "5-NN": Entry(_scaled(KNeighborsClassifier())),
    "RBF-SVM": Entry(_scaled(SVC()), 10_000),
    "GradientBoosting": Entry(make_pipeline(encoder(imputer()), HistGradientBoostingClassifier())),
}


def named(names: Sequence[str]) -> dict[str, BaseEstimator]:
    """The methods of these names, in any letter case."""
    spellings = {name.casefold(): name for name in ENTRIES}
    found = [spellings.get(name.casefold(), name) for name in names]
    check_names("method", found, ENTRIES)
    return {name: clone(ENTRIES[name].estimator) for name in found}


def default(datasets: Iterable[tuple[Any, Any]]) -> dict[str, BaseEstimator]:
    """All methods but those that would be slow on the largest of these datasets; a warning names them."""
    n_rows = max(len(y) for _, y in datasets)
    if slow := [name for name, entry in ENTRIES.items() if n_rows > entry.most_rows]:
        warnings.warn(
            f"Left out as slow on {n_rows:,} rows: {', '.join(slow)}. They run if named in --methods.",
            stacklevel=2,
        )
    return named([name for name in ENTRIES if name not in slow])
