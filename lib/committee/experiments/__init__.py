"""Comparisons of classifiers, the runner that computes their cells, and the store that keeps them."""

from committee.experiments.compare import compare
from committee.experiments.comparison import Comparison

__all__ = ["Comparison", "compare"]
