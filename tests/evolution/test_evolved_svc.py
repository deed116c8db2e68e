import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, make_moons
from sklearn.linear_model import LogisticRegression

from committee import EvolvedSVC, datasets
from tests.conformance import contract_checks, estimator_checks

SMALL = [EvolvedSVC(max_evaluations=300), EvolvedSVC(alpha="dual", max_evaluations=25)]
test_sklearn = estimator_checks(SMALL)
test_contract = contract_checks(SMALL)


@pytest.mark.parametrize(
    "options", [{}, {"alpha": "dual"}, {"strategy": "random"}, {"strategy": "rand/1", "scale": 0.8}]
)
def test_learns_a_curved_boundary(options):
    X, y = make_moons(600, noise=0.15, random_state=0)
    models = [EvolvedSVC(max_evaluations=200, random_state=seed, **options) for seed in range(5)]
    scores = [model.fit(X[:200], y[:200]).score(X[200:], y[200:]) for model in models]
    assert np.mean(scores) > LogisticRegression().fit(X[:200], y[:200]).score(X[200:], y[200:]) + 0.05


def test_shuffled_labels_lift_the_guiding_score_but_not_the_untouched_one():
    X, y = datasets.load("heart-statlog")
    guiding, untouched = [], []
    for seed in range(5):
        labels = np.random.default_rng(seed).permutation(y)
        model = EvolvedSVC(max_evaluations=1000, random_state=seed).fit(X[:100], labels[:100])
        guiding.append(model.validation_score_)
        untouched.append(model.score(X[100:], labels[100:]))
    assert np.mean(guiding) > 0.75
    assert 0.44 < np.mean(untouched) < 0.57


def test_the_mask_decides_which_rows_guide_and_which_train():
    X, y = datasets.load("heart-statlog")
    mask = np.arange(len(y)) % 3 == 0
    model = EvolvedSVC(max_evaluations=333, random_state=0).fit(X, y, validation_mask=mask)
    (search,) = model.searches_
    assert (search.n_evaluations, len(search.x)) == (333, 1 + 2 * 13 + 180)
    assert model.validation_score_ == model.score(X[mask], y[mask]) == pytest.approx(1 - search.fun)
    np.testing.assert_array_equal(model.kept_features_, search.x[14:27] > 0.5)
    for bad in (mask[1:], mask.astype(int), mask & False, mask | True, y == "present"):
        with pytest.raises(ValueError, match="validation_mask"):
            model.fit(X, y, validation_mask=bad)


def test_dropping_afterwards_changes_the_machine_but_not_the_search():
    X, y = datasets.load("heart-statlog")
    after, never = (
        EvolvedSVC(feature_dropping=when, max_evaluations=60, random_state=0).fit(X, y)
        for when in ("after", "never")
    )
    np.testing.assert_array_equal(after.searches_[0].x, never.searches_[0].x)
    assert after.kept_features_.sum() < never.kept_features_.sum() == 13


def test_kept_features_are_the_columns_that_matter_to_predictions():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.random((80, 5))).rename(columns=str)
    X.insert(1, "colour", random.choice(["red", "green", "blue"], 80))
    for seed in range(6):
        model = EvolvedSVC(max_evaluations=20, random_state=seed).fit(X, random.integers(2, size=80))
        decisions = model.decision_function(X)
        matters = [(model.decision_function(X.assign(**{c: np.roll(X[c], 1)})) != decisions).any() for c in X]
        assert matters == model.kept_features_.tolist()


def test_one_machine_per_class_against_the_rest():
    X, y = load_iris(return_X_y=True)
    model = EvolvedSVC(random_state=0).fit(X, y)
    assert np.bincount(y[model.validation_mask_]).tolist() == [15, 15, 15]
    assert np.mean((model.decision_function(X) > 0) == np.eye(3)[y], axis=0).min() > 0.85


def test_a_budget_below_the_population_tries_that_many_genomes():
    X, y = datasets.load("heart-statlog")
    assert EvolvedSVC(max_evaluations=3, random_state=0).fit(X, y).searches_[0].n_evaluations == 3


def test_too_many_rows_are_refused():
    with pytest.raises(ValueError, match="14,000 training rows.*limit is 10,000"):
        EvolvedSVC().fit(np.zeros((20_000, 1)), np.arange(20_000) % 2)


def test_rows_far_outside_the_training_range_get_the_bias():
    X, y = make_moons(60, random_state=0)
    model = EvolvedSVC(max_evaluations=50, random_state=0).fit(X, y)
    far = model.decision_function([[1e308, -1e308], [50, 50]])
    np.testing.assert_allclose(far, model.machines_[0].bias, atol=1e-20)
