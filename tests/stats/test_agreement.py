from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from committee import stats


def test_worked_value():
    assert stats.kappa_of_table([[4, 1], [2, 3]]) == pytest.approx(0.4)
    assert stats.kappa(list("aaaaabbbbb"), list("aaaabaabbb")) == pytest.approx(0.4)


def test_two_members_that_always_say_the_same_class_agree_fully():
    assert stats.kappa([1, 1, 1], [1, 1, 1]) == 1
    assert stats.kappa([1, 1, 1], [2, 2, 2]) == 0


@pytest.mark.parametrize("classes", [[0, 1], ["a", "bb", "c", "d"]])
def test_points_are_scikit_learns_kappas_and_the_mean_errors(classes):
    y, *members = np.random.default_rng(0).choice(classes, size=(7, 40))
    expected = [
        (cohen_kappa_score(a, b), (np.mean(a != y) + np.mean(b != y)) / 2)
        for a, b in combinations(members, 2)
    ]
    np.testing.assert_allclose(stats.kappa_error_points(members, y), expected, atol=1e-12)


def test_one_member_has_no_pairs():
    assert stats.kappa_error_points([[0, 1]], [0, 1]).shape == (0, 2)


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="members x rows"):
        stats.kappa_error_points(np.zeros((5, 3)), np.zeros(5))
    with pytest.raises(ValueError, match="missing"):
        stats.kappa([0, np.nan], [0, 1])
    with pytest.raises(ValueError, match="square"):
        stats.kappa_of_table([[1, 2, 3]])
