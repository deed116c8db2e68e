"""Perceptrons, their ensembles, and the reduction of version space (Enes, 2016)."""

from committee.perceptrons.baselines import BoostedPerceptronClassifier, HardMarginSVC
from committee.perceptrons.bayes_point import BayesPointClassifier
from committee.perceptrons.ensemble import PerceptronEnsembleClassifier
from committee.perceptrons.reduction import VersionSpaceReductionClassifier
from committee.perceptrons.single import FixedMarginPerceptron, PerceptronClassifier, VariableMarginPerceptron

__all__ = [
    "BayesPointClassifier",
    "BoostedPerceptronClassifier",
    "FixedMarginPerceptron",
    "HardMarginSVC",
    "PerceptronClassifier",
    "PerceptronEnsembleClassifier",
    "VariableMarginPerceptron",
    "VersionSpaceReductionClassifier",
]
