"""Ways to combine classifiers. Members share one encoded table and differ in their view of it."""

from committee.ensembles.averaging import AveragingClassifier, BaggingClassifier, RandomSubspacesClassifier
from committee.ensembles.boosting import AdaBoostM1Classifier, MultiBoostClassifier
from committee.ensembles.forests import RandomFeatureWeightsClassifier, RandomForestClassifier

__all__ = [
    "AdaBoostM1Classifier",
    "AveragingClassifier",
    "BaggingClassifier",
    "MultiBoostClassifier",
    "RandomFeatureWeightsClassifier",
    "RandomForestClassifier",
    "RandomSubspacesClassifier",
]
