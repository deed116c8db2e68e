"""The single classifiers, other than trees, that Maudes's thesis uses as members and as rivals."""

from committee.learners.neighbors import NearestNeighborsClassifier
from committee.learners.svm import PairwiseLinearSVC

__all__ = ["NearestNeighborsClassifier", "PairwiseLinearSVC"]
