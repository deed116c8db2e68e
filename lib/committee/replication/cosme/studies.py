"""The two studies of Cosme (2011). The noise is the thesis's; data, budget and fold count are ours."""

from sklearn.base import BaseEstimator

from committee.evolution import EvolvedSVC
from committee.experiments.plan import Method, Study
from committee.preprocessing.noise import KINDS
from committee.replication.cosme import problems
from committee.replication.cosme.baseline import GridSVC
from committee.replication.cosme.protocol import Rotation

DE, HYBRID, RANDOM, GRID = "SVM+DE", "SVM+DE+LS", "Random search", "Grid SVC"
DROP_AFTER, DROP_NEVER = "SVM+DE, dropping afterwards", "SVM+DE, no dropping"
FIXED_SCALE, DUAL = "SVM+DE, fixed factors", "SVM+DE, dual multipliers"
CLEAN, SHUFFLED = "clean", "shuffled labels"
LEVELS = (0.1, 0.5)
BUDGET = 2000
#: A search on 50 features is slow, so the digits get one kind of feature noise, and label noise.
DIGIT_NOISE = "CD"

METHODS: dict[str, BaseEstimator] = {
    DE: EvolvedSVC(local_search=False, max_evaluations=BUDGET),
    HYBRID: EvolvedSVC(local_search=True, max_evaluations=BUDGET),
    RANDOM: EvolvedSVC(strategy="random", local_search=False, max_evaluations=BUDGET),
    GRID: GridSVC(),
}
#: One change each to SVM+DE, on clean data, for the claims about its parts.
VARIANTS = {
    DROP_AFTER: EvolvedSVC(local_search=False, max_evaluations=BUDGET, feature_dropping="after"),
    DROP_NEVER: EvolvedSVC(local_search=False, max_evaluations=BUDGET, feature_dropping="never"),
    FIXED_SCALE: EvolvedSVC(local_search=False, max_evaluations=BUDGET, scale=0.8),
}


def setting(kind: str, level: float) -> str:
    """The label of a noise setting in the results, such as "C 50%"."""
    return f"{kind} {level:.0%}" if level else CLEAN


def _under_noise(kinds: str) -> list[Method]:
    protocols = {CLEAN: Rotation()} | {
        setting(kind, level): Rotation(noise=kind, level=level) for kind in kinds for level in LEVELS
    }
    return [
        Method(name, estimator, protocol, label)
        for label, protocol in protocols.items()
        for name, estimator in METHODS.items()
    ]


def _noise_methods(problem: str) -> list[Method]:
    methods = _under_noise("".join(KINDS))
    methods += [Method(name, estimator, Rotation(), CLEAN) for name, estimator in VARIANTS.items()]
    if problem == "heart-statlog":
        methods += [Method(name, model, Rotation(shuffled=True), SHUFFLED) for name, model in METHODS.items()]
        dual = EvolvedSVC(alpha="dual", local_search=False, max_evaluations=BUDGET)
        methods.append(Method(DUAL, dual, Rotation(), CLEAN))
    return methods


def _tolerance(problem: str, method: Method) -> float | None:
    # A search sees only counts of errors, so rounding changes its path only if a decision falls within about
    # 1e-12 of zero. libsvm stops at a tolerance of 1e-3, so there rounding can move a row, and a fold of iris
    # has 15. A search that runs on libsvm can then take another path altogether.
    return {GRID: 1 / 15 + 1e-9, DUAL: None}.get(method.name, 1e-9)


STUDIES = [
    Study(
        "cosme-noise",
        "Evolved SVMs on heart, breast cancer and iris, clean and under noise A to G",
        problems.UCI,
        problems.load,
        _noise_methods,
        repeats=1,
        tolerance=_tolerance,
    ),
    Study(
        "cosme-digits",
        "Evolved SVMs on zoned handwritten digits, each against the rest, as noise grows",
        problems.DIGITS,
        problems.load,
        lambda problem: _under_noise(DIGIT_NOISE),
        repeats=1,
        tolerance=_tolerance,
    ),
]
