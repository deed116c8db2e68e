"""The three studies of Enes (2016), with the thesis's thresholds and one seed per fold."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sklearn.base import BaseEstimator

from committee.experiments.plan import Method, Study
from committee.perceptrons import (
    BayesPointClassifier,
    BoostedPerceptronClassifier,
    HardMarginSVC,
    PerceptronClassifier,
    PerceptronEnsembleClassifier,
    VersionSpaceReductionClassifier,
)
from committee.replication.enes import printed, problems
from committee.replication.enes.problems import MICROARRAYS, SYNTHETIC, UCI
from committee.replication.enes.protocol import Partitions

#: Not in the thesis's tables.
MEAN_START, MARGIN_VOTE, BAYES_POINT = "VSRM, mean start", "Margin vote", "Bayes point"
LONE_GUIDE = "VSRM, guide of one"
#: The thesis gives no cap. At its smallest gamma, Sonar and Ionosphere need several thousand epochs.
_SLOW_GAMMA, _SLOW_EPOCHS = 0.01, 100_000
#: Beyond these gammas, and on the other sets, kernel values vanish beside 1 or tie exactly. The last bit of a
#: sum then decides what is a mistake, and processors differ in it.
_FIRM_UP_TO = {"sonar": 1.0, "ionosphere": 0.1}

Estimators = dict[tuple[str, str], BaseEstimator]


def _threshold(dataset: str, n_members: int) -> float | str:
    return "auto" if dataset == SYNTHETIC else printed.threshold(dataset, n_members)


def _mean_and_vote(family: str, **parameters: Any) -> dict[str, BaseEstimator]:
    return {
        f"m-{family}": PerceptronEnsembleClassifier(combine="mean", **parameters),
        f"v-{family}": PerceptronEnsembleClassifier(combine="vote", **parameters),
    }


def _linear(dataset: str) -> Estimators:
    threshold = _threshold(dataset, 11)
    guide = PerceptronEnsembleClassifier(dissimilarity=threshold)
    methods = {
        "Perceptron": PerceptronClassifier(),
        "PB": PerceptronClassifier(balanced=True),
        **_mean_and_vote("EBP"),
        **_mean_and_vote("EBPd", dissimilarity=threshold),
        "VSRM": VersionSpaceReductionClassifier(guide, init="random"),
        "SVM": HardMarginSVC(),
        "AdaBoost": BoostedPerceptronClassifier(),
        MEAN_START: VersionSpaceReductionClassifier(guide),
        LONE_GUIDE: VersionSpaceReductionClassifier(
            PerceptronEnsembleClassifier(n_estimators=1), init="random"
        ),
        MARGIN_VOTE: PerceptronEnsembleClassifier(combine="margin"),
        BAYES_POINT: BayesPointClassifier(),
    }
    return {(name, printed.LINEAR): estimator for name, estimator in methods.items()}


def _kernel(dataset: str) -> Estimators:
    estimators: Estimators = {}
    for gamma in printed.GAMMAS:
        shared: dict[str, Any] = {"kernel": "rbf", "gamma": gamma}
        if gamma == _SLOW_GAMMA:
            shared["max_epochs"] = _SLOW_EPOCHS
        methods = {
            "PK": PerceptronClassifier(**shared),
            "PKB": PerceptronClassifier(balanced=True, **shared),
            **_mean_and_vote("EBPK", **shared),
            **_mean_and_vote("EBPKd", dissimilarity=printed.threshold(dataset, 11, gamma), **shared),
            "SVM": HardMarginSVC(**shared),
            "AdaBoost": BoostedPerceptronClassifier(**shared),
        }
        estimators |= {(name, printed.at_gamma(gamma)): estimator for name, estimator in methods.items()}
    return estimators


def _size(dataset: str) -> Estimators:
    family, shared = ("EBPKd", {"kernel": "rbf", "gamma": 1.0}) if dataset in UCI else ("EBPd", {})
    return {
        (name, printed.of_size(size)): estimator
        for size in printed.SIZES.values()
        for name, estimator in _mean_and_vote(
            family, n_estimators=size, dissimilarity=_threshold(dataset, size), **shared
        ).items()
    }


def _tolerance(dataset: str, method: Method) -> float | None:
    if method.name.startswith("VSRM"):
        # A bisection ends where rounding decides, so another processor may stop some cuts sooner or later.
        return None
    if dataset in UCI and method.estimator.gamma > _FIRM_UP_TO.get(dataset, 0):
        return None
    # libsvm stops at a tolerance, so rounding can move a row; the smallest fold has two.
    return {"SVM": 0.5 if dataset == "breast-microarray" else 0.2}.get(method.name, 1e-9)


def _study(
    name: str, title: str, names: tuple[str, ...], estimators: Callable[[str], Estimators], n_seeds: int = 1
) -> Study:
    protocol = Partitions(n_seeds=n_seeds)
    return Study(
        name,
        title,
        names,
        problems.load,
        lambda dataset: [
            Method(method, estimator, protocol, setting)
            for (method, setting), estimator in estimators(dataset).items()
        ],
        published=partial(printed.cells, name),
        at_hand=problems.at_hand,
        check_only=(SYNTHETIC,) if SYNTHETIC in names else (),
        tolerance=_tolerance,
        with_seeds=partial(_study, name, title, names, estimators),
    )


STUDIES = [
    _study(
        "enes-linear", "Linear ensembles and the VSRM on six microarrays", (*MICROARRAYS, SYNTHETIC), _linear
    ),
    _study("enes-kernel", "Kernel ensembles on eight UCI sets at five values of gamma", UCI, _kernel),
    _study("enes-size", "Filtered ensembles of 11, 101 and 1001 members", (*MICROARRAYS, *UCI), _size),
]
