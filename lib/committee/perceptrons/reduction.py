"""The Version Space Reduction Machine: one plane that stands in for an ensemble's vote."""

from dataclasses import replace

import numpy as np

from committee.perceptrons.base import PlaneClassifier, check_choice, check_number_or
from committee.perceptrons.bayes_point import uniform_samples
from committee.perceptrons.ensemble import unmet_filter
from committee.perceptrons.loops import CAPPED
from committee.perceptrons.margins import MarginSeeker
from committee.perceptrons.planes import Planes
from committee.perceptrons.pool import Pool
from committee.perceptrons.problem import Problem
from committee.perceptrons.solution import Cuts, Solution
from committee.preprocessing.classifier import Seed
from committee.preprocessing.parameters import check_count, check_flag
from committee.preprocessing.schema import CategoricalFeatures
from committee.preprocessing.table import Floats

MOST_CUTS_PER_ROW = 50
#: A cut passes this much beyond the present plane, which must then move.
NUDGE = 1e-9


class VersionSpaceReductionClassifier(PlaneClassifier):
    """Cut version space down, one training row at a time, on the side that an ensemble prefers (VSRM).

    At each turn, most members of the guide have either a larger margin on the row than the present plane or
    a smaller one. The plane's margin becomes the row's lower or upper bound, and the variable-margin
    perceptron finds a plane within the new bounds. It ends when that fails, or after 50 cuts per row. So it
    is a bisection towards the guide's median margins.

    Parameters
    ----------
    n_estimators : int, default=11
        The size of the guide; an odd one has no ties.
    dissimilarity : float or "auto", default=0.0
        The guide's filter, as in :class:`PerceptronEnsembleClassifier`.
    guide : {"perceptrons", "walk"}, default="perceptrons"
        Balanced perceptrons, as in the thesis, or the uniform samples of :class:`BayesPointClassifier`.
    init : {"mean", "random"}, default="mean"
        Start at the guide's mean, or as a perceptron does. Upper bounds are not convex, so a random start
        can end far from the guide.
    keep_history : bool, default=False
        Keep the plane of every cut, for drawing.
    kernel, gamma, degree, soft_margin, learning_rate, max_epochs, categorical_features, random_state
        As in :class:`PerceptronClassifier`. ``max_epochs`` also sets how finely it cuts.

    Attributes
    ----------
    solutions_ : list of Solution
        For each two-class problem, the guide in ``members`` and the history in ``cuts``.
    coef_, intercept_, margin_ : arrays

    Notes
    -----
    Each cut costs at least one pass over the rows, so the time grows with the square of their number or more.
    Kernels and the soft margin are future work in the thesis.

    References
    ----------
    K. B. Enes, MSc dissertation, Universidade Federal de Juiz de Fora, 2016, chapter 4.

    Examples
    --------
    >>> X, y = [[0, 0], [1, 0], [3, 2], [2, 3]], ["a", "a", "b", "b"]
    >>> VersionSpaceReductionClassifier(random_state=0).fit(X, y).score(X, y)
    1.0
    """

    def __init__(
        self,
        *,
        n_estimators: int = 11,
        dissimilarity: float | str = 0.0,
        guide: str = "perceptrons",
        init: str = "mean",
        keep_history: bool = False,
        kernel: str = "linear",
        gamma: float | str = "scale",
        degree: int = 3,
        soft_margin: float = 0.0,
        learning_rate: float = 0.05,
        max_epochs: int = 1000,
        categorical_features: CategoricalFeatures = "from_dtype",
        random_state: Seed = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.dissimilarity = dissimilarity
        self.guide = guide
        self.init = init
        self.keep_history = keep_history
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.soft_margin = soft_margin
        self.learning_rate = learning_rate
        self.max_epochs = max_epochs
        self.categorical_features = categorical_features
        self.random_state = random_state

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_count(self.n_estimators, "n_estimators")
        check_number_or(self.dissimilarity, "dissimilarity", "auto", min_val=0)
        check_choice(self.guide, "guide", ("perceptrons", "walk"))
        check_choice(self.init, "init", ("mean", "random"))
        check_flag(self.keep_history, "keep_history")

    def _solve(self, problem: Problem, seed: int) -> Solution:
        pool = Pool.of(problem, seed, self.learning_rate, self.max_epochs)
        if self.guide == "walk":
            found = pool.members(1, 0.0)
            guide = uniform_samples(problem, found.planes, self.n_estimators, seed).normalised()
        else:
            found = pool.members(self.n_estimators, self.dissimilarity)
            guide = found.planes
        plane, cuts = reduce_version_space(
            problem,
            guide,
            self._start(problem, guide, seed),
            rate=self.learning_rate,
            max_epochs=self.max_epochs,
            keep_history=self.keep_history,
        )
        converged = len(cuts) > 0 and bool((found.epochs != CAPPED).all())
        return Solution(
            plane, converged, None, guide, found.epochs, found.n_candidates, found.filter_met, cuts
        )

    def _start(self, problem: Problem, guide: Planes, seed: int) -> Planes:
        if self.init == "mean":
            # At this length one update turns the plane by about learning_rate radians.
            return guide.mean().times(np.sqrt(problem.squares.max()))
        coef = problem.draw_starts(1, np.random.default_rng([seed, 3]))
        return problem.origin() if coef is None else problem.from_coef(coef, np.zeros(1))

    def _shortfalls(self, problem: Problem, solution: Solution) -> list[str]:
        return super()._shortfalls(problem, solution) + unmet_filter(solution, self.dissimilarity)


def reduce_version_space(
    problem: Problem, guide: Planes, start: Planes, *, rate: float, max_epochs: int, keep_history: bool
) -> tuple[Planes, Cuts]:
    """The last plane that met all bounds, normalised, and the cuts. With no such plane, the guide's mean."""
    targets = np.median(guide.margins, axis=0)
    lower, upper = np.zeros(len(problem)), np.full(len(problem), np.inf)
    seeker = MarginSeeker(problem, start, rate, max_epochs)
    bounds: list[float] = []
    raised: list[bool] = []
    points: list[Floats] = []
    while len(bounds) < MOST_CUTS_PER_ROW * len(problem) and seeker.seek(lower, upper) != CAPPED:
        if not keep_history:
            points.clear()
        points.append(seeker.point.copy())
        row = len(bounds) % len(problem)
        margin = seeker.margin(row)
        raised.append(bool(targets[row] >= margin))
        bounds.append(margin * (1 + NUDGE if raised[-1] else 1 - NUDGE))
        (lower if raised[-1] else upper)[row] = bounds[-1]
    cuts = Cuts(
        np.arange(len(bounds)) % len(problem), np.array(bounds), np.array(raised, bool), targets, None
    )
    if not points:
        return guide.mean(), cuts
    path = seeker.planes(np.array(points)).normalised()
    return path[-1], replace(cuts, planes=path if keep_history else None)
