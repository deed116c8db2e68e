import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from committee import ZoningFeatures
from tests.conformance import estimator_checks

DIGITS = load_digits()


class AnyWidth(ZoningFeatures):
    """scikit-learn's checks feed tables of any width; read each row as an image one pixel high."""

    def _shape(self, n_pixels, stacked_shape):
        return 1, n_pixels


test_sklearn = estimator_checks([AnyWidth(n_zones=2, size=4)])


def by_loops(bits, n_zones):
    ink, side = np.argwhere(bits), len(bits) // n_zones
    icz, zcz = np.zeros((2, n_zones, n_zones))
    for zone in np.ndindex(n_zones, n_zones):
        own = ink[(ink // side == zone).all(axis=1)]
        if len(own):
            icz[zone] = np.linalg.norm(own - ink.mean(axis=0), axis=1).mean()
            zcz[zone] = np.linalg.norm(own - own.mean(axis=0), axis=1).mean()
    return np.concatenate([icz.ravel(), zcz.ravel()])


def test_worked_example():
    image = np.zeros((4, 4))
    image[[0, 0, 3], [0, 1, 3]] = 1
    features = ZoningFeatures(n_zones=2, size=4, crop=False).fit_transform([image])
    np.testing.assert_allclose(features[0], [1.3604, 0, 0, 2.6034, 0.5, 0, 0, 0], atol=5e-5)


def test_equals_plain_loops():
    images = np.random.default_rng(0).random((20, 20, 20)) < np.linspace(0.01, 0.9, 20)[:, None, None]
    features = ZoningFeatures(crop=False).fit_transform(images)
    np.testing.assert_allclose(features, [by_loops(image, 5) for image in images], atol=1e-12)


def test_position_magnification_grey_range_and_polarity_do_not_matter():
    images = DIGITS.images[:30]
    expected = ZoningFeatures().fit_transform(images)
    moved = np.pad(images.repeat(3, axis=1).repeat(2, axis=2), [(0, 0), (7, 1), (0, 9)])
    np.testing.assert_allclose(ZoningFeatures().fit_transform(moved), expected)
    np.testing.assert_allclose(ZoningFeatures().fit_transform(images / 16), expected)
    scanned = (255 - 15 * images).astype(np.uint8)
    np.testing.assert_allclose(ZoningFeatures(ink="low").fit_transform(scanned), expected)
    flat = moved.reshape(30, -1)
    np.testing.assert_allclose(ZoningFeatures(image_shape=(32, 25)).fit_transform(flat), expected)


def test_a_blank_image_gives_zeros():
    assert not ZoningFeatures().fit(DIGITS.data).transform(np.zeros((1, 64))).any()
    assert not ZoningFeatures().fit_transform(np.full((3, 64), 0.3)).any()


def test_in_a_grid_search_on_a_frame():
    X, y = pd.DataFrame(DIGITS.data[:400]).add_prefix("pixel"), DIGITS.target[:400]
    pipeline = make_pipeline(ZoningFeatures(), SVC(C=10)).set_output(transform="pandas")
    search = GridSearchCV(pipeline, {"zoningfeatures__n_zones": [1, 5]}, cv=3, error_score="raise").fit(X, y)
    assert search.best_params_ == {"zoningfeatures__n_zones": 5}
    assert search.best_score_ > 0.5  # Guessing scores 0.1.
    zoning = pickle.loads(pickle.dumps(search.best_estimator_[0]))
    assert zoning.transform(X).columns[[1, 25]].tolist() == ["icz_0_1", "zcz_0_0"]
    with pytest.raises(ValueError, match="order"):
        zoning.transform(X.iloc[:, ::-1])


@pytest.mark.parametrize("name", ZoningFeatures().get_params())
@pytest.mark.parametrize("bad", ["nonsense", -3, np.nan])
def test_bad_parameters_are_named(name, bad):
    with pytest.raises((ValueError, TypeError), match=name):
        ZoningFeatures(**{name: bad}).fit(DIGITS.data[:3])


@pytest.mark.parametrize(
    ("X", "cause"),
    [
        (np.ones((2, 10)), "image_shape"),
        (np.ones((2, 4, 4, 3)), "grey"),
        ([np.ones((4, 4)), np.ones((5, 5))], "same shape"),
        (np.full((2, 16), np.nan), "NaN"),
        (np.full((2, 16), np.inf), "infinity"),
        (np.ones((0, 4, 4)), "0 sample"),
    ],
)
def test_bad_images_are_named(X, cause):
    with pytest.raises(ValueError, match=cause):
        ZoningFeatures().fit(X)


def test_images_of_another_shape_are_refused():
    with pytest.raises(ValueError, match="fit saw"):
        ZoningFeatures().fit(DIGITS.images).transform(np.ones((1, 4, 16)))
