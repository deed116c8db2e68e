"""Run several classifiers on the same folds of one dataset or more."""

import warnings
from collections.abc import Iterator, Mapping
from numbers import Integral
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import check_scalar
from sklearn.utils.multiclass import type_of_target

from committee.datasets import load
from committee.experiments.comparison import Comparison
from committee.experiments.keys import SeriesKey, fingerprint, recipe
from committee.experiments.plan import Method, Study
from committee.experiments.preparation import prepared
from committee.experiments.runner import error_message, run
from committee.experiments.scoring import class_sizes, score_name, scorer_for
from committee.experiments.splits import Design, design
from committee.experiments.store import Store
from committee.experiments.validation import CrossValidation

Dataset = tuple[Any, Any]


def compare(
    methods: Any,
    datasets: Any,
    cv: Any = None,
    groups: Any = None,
    scoring: Any = "accuracy",
    random_state: int = 0,
    n_jobs: int | None = None,
    store: str | PathLike[str] | None = None,
    *,
    repeats: int | None = None,
    prepare: bool = True,
    scheduler: Any = None,
    progress: bool = False,
) -> Comparison:
    """Score every method on the same folds of every dataset, and test the differences.

    A method that raises is left out with a warning, so that it does not cost the others' results.

    Parameters
    ----------
    methods : dict of name to classifier, or list of classifiers
    datasets : (X, y), a catalogue key, a list of these, or a dict of name to these
    cv : int, splitter or list of (train, test), default=None
        A number of stratified folds, 10 by default, or whatever scikit-learn takes as ``cv``.
    groups : array, column name, or dict of dataset name to these, default=None
        Rows of one group stay in one fold. A named column is not shown to the methods.
    scoring : str or scorer, default="accuracy"
        As in scikit-learn; higher is better. For scores such as "f1" the positive class is 1 if the other
        is 0 or -1, and otherwise the rarer one.
    random_state : int, default=0
        Seeds our folds, and each ``random_state`` that a method leaves at None.
    n_jobs : int or None, default=None
        Processes to use; -1 for all cores. It does not change the scores.
    store : path or None, default=None
        An SQLite file that keeps each fold's score, so that a later call computes only what is new.
        It notices changed data and parameters. After changing a class's *code*, give the class a new
        ``version`` attribute.
    repeats : int or None, default=None
        Repetitions when ``cv`` is a number or None; 10 by default.
    prepare : bool, default=True
        Inside each fold, turn nominal columns into indicators and fill gaps with the median, for the
        methods that cannot take them. Nothing is scaled.
    scheduler : str or dask.distributed.Client, default=None
        Run on this Dask cluster instead.
    progress : bool, default=False
        Show a progress bar.

    Examples
    --------
    >>> from committee import C45Classifier
    >>> from sklearn.dummy import DummyClassifier
    >>> result = compare({"C4.5": C45Classifier(), "Guess": DummyClassifier()}, "iris", repeats=2)
    >>> list(result.table()["verdict"])
    ['best', 'significantly worse']
    """
    check_scalar(random_state, "random_state", Integral, min_val=0, max_val=2**32 - 1)
    if repeats is not None:
        check_scalar(repeats, "repeats", Integral, min_val=1)
    estimators, score, seed = _named_methods(methods), score_name(scoring), int(random_state)
    data, cv = _named_datasets(datasets), list(cv) if isinstance(cv, Iterator) else cv
    if isinstance(groups, Mapping) and (unknown := set(groups) - set(data)):
        raise ValueError(f"groups names {sorted(unknown)}, and the datasets are {list(data)}.")
    designs: dict[str, Design] = {}
    plans: dict[str, list[Method]] = {}
    scorers = {}
    for name in data:
        try:
            X, y, its_groups = _checked(
                *data[name], groups.get(name) if isinstance(groups, Mapping) else groups
            )
            cut = designs[name] = design(X, y, cv, its_groups, repeats, seed)
            scorers[name] = scorer_for(scoring, y)
        except ValueError as error:
            raise ValueError(f"Cannot compare on {name}: {error}") from error
        data[name] = X, y
        if score != "accuracy":
            _warn_of_rare_class(name, y, cut, score)
        protocol = CrossValidation(cut.n_folds, splits=cut.splits, scorer=scorers[name], seed=seed)
        plans[name] = [
            Method(label, prepared(estimator, X) if prepare else estimator, protocol)
            for label, estimator in estimators.items()
        ]

    n_repeats = max(cut.repeats for cut in designs.values())
    study = Study("compare", "A comparison", tuple(data), data.__getitem__, plans.__getitem__, n_repeats)
    scores, failures = fold_scores(study, store, n_jobs=n_jobs, scheduler=scheduler, progress=progress)
    for label, failure in failures.items():
        warnings.warn(f"{label} is left out. It failed {failure}", stacklevel=2)
    protocol_lines = {
        "Folds": _per_dataset({name: cut.description for name, cut in designs.items()}),
        "Score": _per_dataset({name: str(scorer) for name, scorer in scorers.items()}),
        "Seed": f"{seed}, for our folds and for every random_state that a method leaves unset",
    }
    if helped := _prepared_methods(plans, estimators):
        protocol_lines["Encoded or imputed inside each fold"] = ", ".join(helped)
    return Comparison(
        scores.rename(columns={"score": score}),
        scoring=score,
        test_train_ratios={name: cut.ratio for name, cut in designs.items()},
        protocol=protocol_lines,
        methods={label: estimator for label, estimator in estimators.items() if label not in failures},
        failures=failures,
        data=data,
    )


def fold_scores(
    study: Study, store: str | PathLike[str] | None, **options: Any
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Run a study. Returns a row per fold of the methods that never failed, and why the others did."""
    rows = []
    failures: dict[str, str] = {}
    with Store(store) as cells:
        report = run(study, cells, **options)
        errors = {(f.dataset, f.method): error_message(f.error) for f in reversed(report.failures)}
        for dataset in study.datasets:
            data = fingerprint(*study.load(dataset))
            for method in study.methods(dataset):
                found = [c for c in cells.cells(SeriesKey(data, recipe(method))) if c.repeat < study.repeats]
                if len(found) < study.repeats * method.protocol.n_folds:
                    cause = errors.get((dataset, method.name), "as its twin under another name did")
                    failures.setdefault(method.name, f"on {dataset}: {cause}")
                labels = {"dataset": dataset, "method": method.name}
                rows += [
                    labels | {"repeat": c.repeat, "fold": c.fold, **c.metrics, "seconds": c.seconds}
                    for c in found
                ]
    rows = [row for row in rows if row["method"] not in failures]
    if not rows:
        name, failure = next(iter(failures.items()))
        raise RuntimeError(f"No method ran to the end. {name} failed {failure}")
    return pd.DataFrame(rows), failures


def _named_methods(methods: Any) -> dict[str, BaseEstimator]:
    if isinstance(methods, Mapping):
        pairs = [(str(name), estimator) for name, estimator in methods.items()]
    else:
        listed = list(methods) if isinstance(methods, list | tuple) else [methods]
        kinds = [type(estimator).__name__ for estimator in listed]
        pairs = [
            (kind if kinds.count(kind) == 1 else " ".join(repr(estimator).split()), estimator)
            for kind, estimator in zip(kinds, listed, strict=True)
        ]
    for _, estimator in pairs:
        check_classifier(estimator)
    if not pairs or len(dict(pairs)) < len(pairs):
        raise ValueError("methods needs at least one classifier, each with its own name. Pass a dict.")
    return dict(pairs)


def check_classifier(estimator: Any) -> None:
    if isinstance(estimator, type):
        raise TypeError(f"Pass an instance, {estimator.__name__}(), not the class.")
    if not all(hasattr(estimator, name) for name in ("fit", "predict", "get_params")):
        raise TypeError(f"A method must be a scikit-learn classifier; got {estimator!r}.")


def _named_datasets(datasets: Any) -> dict[str, Dataset]:
    if isinstance(datasets, str) or _is_pair(datasets):
        datasets = {datasets if isinstance(datasets, str) else "data": datasets}
    elif isinstance(datasets, list | tuple):
        datasets = {d if isinstance(d, str) else f"data {n}": d for n, d in enumerate(datasets, start=1)}
    if not isinstance(datasets, Mapping) or not all(
        isinstance(d, str) or _is_pair(d) for d in datasets.values()
    ):
        raise TypeError("datasets must be (X, y), a key of the catalogue, or a list or dict of these.")
    if not datasets:
        raise ValueError("datasets is empty.")
    return {str(name): load(d) if isinstance(d, str) else tuple(d) for name, d in datasets.items()}


def _is_pair(value: Any) -> bool:
    return (
        isinstance(value, tuple | list)
        and len(value) == 2
        and not any(isinstance(part, str | tuple) for part in value)
    )


def _checked(X: Any, y: Any, groups: Any) -> tuple[Any, Any, Any]:
    if sparse.issparse(X):
        X = X.tocsr()
    elif not isinstance(X, pd.DataFrame | pd.Series):
        X = np.asarray(X)
    y = y if isinstance(y, pd.Series) else pd.Series(y) if isinstance(y, pd.Categorical) else np.asarray(y)
    if y.ndim != 1 or X.shape[:1] != y.shape:
        raise ValueError(
            f"y needs one label for each row of X, and their shapes are {y.shape} and {X.shape}."
        )
    if n_gaps := pd.isna(y).sum():
        raise ValueError(f"the label is missing in {n_gaps} of its rows. Drop them first.")
    if isinstance(X, pd.DataFrame) and (endless := np.isinf(X.select_dtypes("floating")).any()).any():
        raise ValueError(f"its column {endless.idxmax()!r} contains infinity. Make that a gap or a number.")
    labels = pd.unique(np.asarray(y))
    if len(labels) < 2:
        raise ValueError("it needs at least two classes.")
    if type_of_target(np.repeat(labels, 3).tolist()) == "continuous":
        raise ValueError("its target is continuous, and these methods predict classes, not quantities.")
    if isinstance(groups, str):
        if groups not in getattr(X, "columns", ()):
            raise ValueError(f"it has no column {groups!r} to take the groups from.")
        return X.drop(columns=groups), y, X[groups]
    return X, y, groups


def _warn_of_rare_class(name: str, y: Any, cut: Design, score: str) -> None:
    sizes = class_sizes(y)
    if sizes.min() < cut.n_folds:
        warnings.warn(
            f"{name}: the class {str(sizes.idxmin())!r} has fewer rows ({sizes.min()}) than there are folds "
            f"({cut.n_folds}), so some folds measure {score} without it. Use fewer folds.",
            stacklevel=3,
        )


def _prepared_methods(plans: dict[str, list[Method]], given: dict[str, BaseEstimator]) -> list[str]:
    changed = {m.name for plan in plans.values() for m in plan if m.estimator is not given[m.name]}
    return [name for name in given if name in changed]


def _per_dataset(texts: dict[str, str]) -> str:
    if len(set(texts.values())) == 1:
        return next(iter(texts.values()))
    return "; ".join(f"{name}: {text}" for name, text in texts.items())
