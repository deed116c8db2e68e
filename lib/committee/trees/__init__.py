"""C4.5, the random tree and the tree of Random Feature Weights, on one compiled engine."""

from committee.trees.c45 import C45Classifier, WeightedFeatureTreeClassifier
from committee.trees.random_tree import RandomTreeClassifier

__all__ = ["C45Classifier", "RandomTreeClassifier", "WeightedFeatureTreeClassifier"]
