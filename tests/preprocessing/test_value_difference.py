import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import TargetEncoder

from committee import (
    BaggingClassifier,
    C45Classifier,
    PairwiseLinearSVC,
    RandomSubspacesClassifier,
    ValueDifferenceEncoder,
    datasets,
)
from committee.ensembles.value_difference import ValueDifferenceClassifier
from tests.conformance import contract_checks, estimator_checks, messy_frame

ESTIMATORS = [ValueDifferenceEncoder(), ValueDifferenceClassifier()]
test_sklearn = estimator_checks(ESTIMATORS)
test_contract = contract_checks(ESTIMATORS)

WEATHER = pd.DataFrame({"sky": ["sun", "sun", "sun", "rain", None], "wind": [1.0, 2.0, np.nan, 4.0, 5.0]})
PLAY = ["yes", "yes", "no", "no", "yes"]


def test_a_worked_example():
    encoder = ValueDifferenceEncoder().set_output(transform="pandas")
    expected = {
        "P(no|sky)": [1 / 3, 1 / 3, 1 / 3, 1, np.nan],
        "P(yes|sky)": [2 / 3, 2 / 3, 2 / 3, 0, np.nan],
        "wind": WEATHER["wind"],
    }
    pd.testing.assert_frame_equal(encoder.fit_transform(WEATHER, PLAY), pd.DataFrame(expected))
    assert encoder.shares_["sky"].to_dict("index") == {
        "rain": {"no": 1, "yes": 0},
        "sun": {"no": 1 / 3, "yes": 2 / 3},
    }


def test_a_weight_counts_as_copies():
    encoder = ValueDifferenceEncoder().fit(WEATHER, PLAY, sample_weight=[1, 0, 3, 1, 1])
    assert encoder.shares_["sky"].loc["sun"].tolist() == [0.75, 0.25]


@pytest.mark.parametrize("dtype", [object, pd.CategoricalDtype(["snow", "sun", "rain"])])
@pytest.mark.parametrize("given_as", [pd.DataFrame, lambda frame: frame.to_numpy().tolist()])
def test_a_new_value_gives_zeros_and_a_gap_stays_a_gap(dtype, given_as):
    encoder = ValueDifferenceEncoder().fit(given_as(WEATHER.astype({"sky": dtype})), PLAY)
    new = pd.DataFrame({"sky": ["snow", None], "wind": [np.nan, 7]})
    np.testing.assert_array_equal(encoder.transform(given_as(new)), [[0, 0, np.nan], [np.nan, np.nan, 7]])


def test_shares_are_those_of_an_unsmoothed_target_encoder():
    X, y = datasets.load("car")
    expected = TargetEncoder(smooth=0.0).fit(X, y.astype(str)).transform(X)
    np.testing.assert_allclose(ValueDifferenceEncoder().fit_transform(X, y), expected, atol=1e-12)


@pytest.mark.parametrize("member", [C45Classifier(pruned=False), PairwiseLinearSVC()], ids=["tree", "svm"])
@pytest.mark.parametrize("name", ["breast-y", "horse-colic", "iris", "zoo"])
def test_the_classifier_is_the_pipeline(name, member):
    X, y = datasets.load(name)
    slow = make_pipeline(ValueDifferenceEncoder(), clone(member)).fit(X[::2], y[::2])
    fast = ValueDifferenceClassifier(member).fit(X[::2], y[::2])
    np.testing.assert_allclose(fast.predict_proba(X), slow.predict_proba(X), atol=1e-12)


@pytest.mark.parametrize("ensemble", [BaggingClassifier, RandomSubspacesClassifier])
def test_a_member_learns_its_shares_from_its_own_rows_and_columns(ensemble):
    X, y = datasets.load("horse-colic")
    members = ValueDifferenceClassifier(), make_pipeline(ValueDifferenceEncoder(), C45Classifier())
    fast, slow = (ensemble(member, n_estimators=3, random_state=0).fit(X, y) for member in members)
    np.testing.assert_allclose(fast.predict_proba(X), slow.predict_proba(X), atol=1e-12)


def test_a_foreign_classifier_gets_named_numeric_columns():
    X, y = messy_frame()
    model = ValueDifferenceClassifier(LogisticRegression()).fit(X[["count", "ripe"]], y)
    assert model.estimator_.estimator_.feature_names_in_.tolist() == [
        "count",
        "P(apple|ripe)",
        "P(pear|ripe)",
    ]
