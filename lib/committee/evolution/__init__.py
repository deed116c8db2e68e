"""Optimisers for any function on a box, and the support vector machine that they evolve.

Every optimiser minimises, makes exactly ``max_evaluations`` evaluations unless it reaches ``target``
first, never leaves the box, and returns a :class:`SearchResult`.
"""

from committee.evolution.baselines import descent, random_search
from committee.evolution.budget import SearchResult
from committee.evolution.classifier import EvolvedSVC
from committee.evolution.differential import differential_evolution
from committee.evolution.simplex import nelder_mead
from committee.evolution.tabu import tabu_search

__all__ = [
    "EvolvedSVC",
    "SearchResult",
    "descent",
    "differential_evolution",
    "nelder_mead",
    "random_search",
    "tabu_search",
]
