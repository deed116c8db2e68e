"""The shared checks must accept a sound estimator and catch a faulty one."""

import numpy as np
import pytest

from committee import C45Classifier
from tests import conformance


class IgnoresWeights(C45Classifier):
    def fit(self, X, y, sample_weight=None):
        return super().fit(X, y)


class IgnoresParameters(C45Classifier):
    def fit(self, X, y, sample_weight=None):
        return C45Classifier().fit(X, y)


class GivesNaNForGaps(C45Classifier):
    def predict_proba(self, X):
        return np.where(X.isna().to_numpy().all(axis=1, keepdims=True), np.nan, super().predict_proba(X))


@pytest.mark.parametrize(
    ("check", "faulty"),
    [
        (conformance.check_bad_weights, IgnoresWeights),
        (conformance.check_bad_parameters, IgnoresParameters),
        (conformance.check_all_missing_row, GivesNaNForGaps),
    ],
)
def test_a_fault_is_caught(check, faulty):
    check(C45Classifier())
    with pytest.raises((AssertionError, pytest.fail.Exception)):
        check(faulty())
