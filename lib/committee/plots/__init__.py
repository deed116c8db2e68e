"""Pictures of arrays, tables and fitted models. Each takes an optional ``ax`` and returns the axes."""

from committee.plots.comparison import critical_difference, published_against_ours
from committee.plots.diagram import flow
from committee.plots.diversity import kappa_error, movement, relative_movement
from committee.plots.style import use_style
from committee.plots.tree import plot_tree

__all__ = [
    "critical_difference",
    "flow",
    "kappa_error",
    "movement",
    "plot_tree",
    "published_against_ours",
    "relative_movement",
    "use_style",
]
