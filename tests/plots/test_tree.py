from itertools import combinations

import matplotlib.pyplot as plt
import pandas as pd
import pytest

from committee import BaggingClassifier, C45Classifier, RandomTreeClassifier, datasets, plots


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.mark.parametrize("name", ["labor", "zoo", "glass"])
def test_every_node_and_branch_is_labelled_and_no_labels_overlap(name):
    tree = C45Classifier(pruned=False).fit(*datasets.load(name))
    ax = plots.plot_tree(tree)
    ax.figure.canvas.draw()
    assert len(ax.texts) == 2 * tree.n_nodes_ - 1
    assert not any(a.overlaps(b) for a, b in combinations([t.get_window_extent() for t in ax.texts], 2))


def test_dollars_stay_text():
    tree = C45Classifier().fit(pd.DataFrame({r"$\nonsense$": [0, 0, 1, 1]}), ["$a", "$a", "b$", "b$"])
    ax = plots.plot_tree(tree)
    ax.figure.canvas.draw()
    assert ax.texts[0].get_text() == r"\$\nonsense\$"


def test_a_large_tree_asks_for_a_depth():
    tree = RandomTreeClassifier(random_state=0).fit(*datasets.load("credit-g"))
    with pytest.raises(ValueError, match="max_depth"):
        plots.plot_tree(tree)
    assert len(plots.plot_tree(tree, max_depth=0).texts) == 1


def test_an_ensemble_is_refused():
    with pytest.raises(TypeError, match="BaggingClassifier"):
        plots.plot_tree(BaggingClassifier())
