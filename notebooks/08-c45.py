# %% [markdown]
# # 08. C4.5
#
# *Fourteen days, four facts about each. Which question should a tree ask first?*
#
# Every ensemble of Part III is built from one decision tree: Quinlan's C4.5, as WEKA runs it under the name
# J48. It is not scikit-learn's tree. It takes words and gaps as they come, chooses its questions differently
# and prunes itself. The later methods each change one of these details, so we go through them once.
#
# **You will learn**
#
# - how gain and gain ratio choose a test, on nominal and on numeric columns;
# - what becomes of a row with a missing value;
# - how C4.5 prunes without a validation set;
# - why a tree is unstable, which is what makes it a good member of an ensemble.
#
# **Read first**: chapters 00 and 01.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from committee import C45Classifier, datasets, plots
from committee.workbook import check, exhibit, setup

setup()

# %% [markdown]
# ## Choosing a test
#
# Here is Quinlan's own example. On nine of these fourteen days someone played outside.

# %%
days = pd.DataFrame(
    {
        "outlook": ["sunny"] * 5 + ["overcast"] * 4 + ["rainy"] * 5,
        "temperature": [85, 80, 72, 69, 75, 83, 64, 72, 81, 70, 68, 65, 75, 71],
        "humidity": [85, 90, 95, 70, 70, 86, 65, 90, 75, 96, 80, 70, 80, 91],
        "windy": np.array([0, 1, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 0, 1], dtype=bool),
    }
)
play = pd.Series(["no"] * 3 + ["yes"] * 8 + ["no", "yes", "no"], name="play")
days.assign(play=play).T

# %% [markdown]
# The *entropy* of a set of labels says how unsure we are about one of them, in bits. If class $c$ has the
# share $p_c$, it is $H = -\sum_c p_c \log_2 p_c$: zero when all labels agree, one for a fair coin.
#
# A *test* sends each row down one branch. Its *gain* is the entropy that it removes, where branch $b$ gets
# $n_b$ of the $n$ rows and has entropy $H_b$:
#
# $$\text{gain} = H - \sum_b \frac{n_b}{n} H_b$$


# %%
def entropy(labels):
    shares = labels.value_counts(normalize=True)
    return float(-(shares * np.log2(shares)).sum())


def gain(branches, labels):
    remaining = sum(len(part) * entropy(part) for _, part in labels.groupby(branches))
    return entropy(labels) - remaining / len(labels)


# %% [markdown]
# Gain has a weakness. A test on the date would put every day in a branch of its own, remove all the entropy
# and teach us nothing. C4.5 therefore divides the gain by the entropy of the *branches*, which grows with
# their number. The result is the *gain ratio*.


# %%
def gain_ratio(branches, labels):
    return gain(branches, labels) / entropy(branches)


tests = {"outlook": days["outlook"], "windy": days["windy"], "date": pd.Series(range(14))}
scores = pd.DataFrame({name: [gain(t, play), gain_ratio(t, play)] for name, t in tests.items()})
scores = scores.set_axis(["gain", "gain ratio"]).T
assert np.allclose(scores.loc["outlook"], [0.246750, 0.156428], atol=1e-6)
assert scores["gain"].idxmax() == scores["gain ratio"].idxmax() == "date"
scores.round(3)

# %% [markdown]
# The ratio cuts the date's lead from almost four times to about one and a half, but on so few rows the date
# still wins. Two more rules complete the choice.
#
# - A test is *admissible* only if at least two branches get two rows or more. That rules out the date.
# - A test that splits off a few rows has a tiny denominator, and so a large ratio for little gain. The
#   *average-gain filter* keeps only the admissible tests with at least their average gain. Among those, the
#   best ratio wins.
#
# ## Numeric columns
#
# A numeric column offers tests of the form $x \le t$. C4.5 takes the cut with the best gain. The best of many
# cuts looks good by luck alone, so the column pays a fee: with $k$ possible cuts, its gain falls by
# $\log_2(k) / n$. If nothing is left, the column is not admissible.


# %%
def best_cut(values, labels):
    cuts = [t for t in np.unique(values) if 2 <= (values <= t).sum() <= len(values) - 2]
    best = max(cuts, key=lambda t: gain(values <= t, labels))
    return {"cut": best, "gain": gain(values <= best, labels), "fee": np.log2(len(cuts)) / len(values)}


sunny = days["outlook"] == "sunny"
offers = pd.DataFrame(
    {
        "temperature, all days": best_cut(days["temperature"], play),
        "humidity, all days": best_cut(days["humidity"], play),
        "humidity, sunny days": best_cut(days["humidity"][sunny], play[sunny]),
    }
).T
assert (offers["gain"] > offers["fee"]).tolist() == [False, False, True]
offers.round(3)

# %% [markdown]
# Neither number can pay its fee at the root, so the first question is the outlook. Among the sunny days,
# humidity can. Growing is this choice repeated in every branch, until the rows agree or no test is
# admissible. The library does just that.

# %%
tree = C45Classifier().fit(days, play)
assert tree.nodes()[0].column == "outlook" and "humidity <= 75: yes (2)" in tree.to_text()
exhibit("workbook", "weather-tree", plots.plot_tree(tree), caption="C4.5 on the fourteen days.")

# %% [markdown]
# A leaf shows its class and its number of training rows. We found the cut at 70, and the tree says 75. The
# next sunny humidity is 85, so both divide these days alike. C4.5 prints the largest value in the *whole*
# training set that does not pass the midpoint, 77.5.
#
# ## Missing values
#
# A row that cannot answer a question goes down *every* branch, in proportion to the training rows that did.
# Take a humid, windy day whose outlook nobody wrote down. It is 5/14 sunny, and then "no"; 4/14 overcast,
# "yes"; and 5/14 rainy, "no".

# %%
unknown = pd.DataFrame([{"outlook": None, "temperature": 70, "humidity": 90, "windy": True}])
chances = pd.Series(tree.predict_proba(unknown)[0], index=tree.classes_)
assert np.isclose(chances["yes"], 4 / 14)
chances.round(3).to_frame("probability").T

# %% [markdown]
# Training rows are divided in the same way, so a leaf can hold a fraction of a row. A column's gain is
# measured on the rows that have it, and multiplied by their share. The `labor` data, 57 wage agreements, has
# a gap in about a third of its cells. After the slash comes the weight of the rows that the leaf gets wrong.

# %%
X, y = datasets.load("labor")
assert 0.3 < X.isna().mean(axis=None) < 0.37
pruned = C45Classifier().fit(X, y)
print(pruned.to_text())

# %% [markdown]
# ## Pruning
#
# That tree has been pruned. This is how it grew:

# %%
grown = C45Classifier(pruned=False).fit(X, y)
assert (grown.n_nodes_, pruned.n_nodes_) == (22, 5)
exhibit("workbook", "labor-tree", plots.plot_tree(grown), caption="The unpruned tree of `labor`.")

# %% [markdown]
# A leaf's training error flatters it, and the smaller the leaf, the more. C4.5 replaces that error by a
# pessimistic one. A leaf with $n$ rows and $e$ errors is given the highest error rate at which so few errors
# would still turn up one time in four. For $e = 0$ that rate $r$ solves $(1 - r)^n = 0.25$.
#
# Suppose that a test splits 16 rows into three pure leaves of 6, 9 and 1 rows, the last of another class.

# %%
from scipy.stats import beta


def pessimistic_errors(n, e, confidence=0.25):
    return n * beta.ppf(1 - confidence, e + 1, n - e)


as_three_leaves, as_one_leaf = sum(pessimistic_errors(n, 0) for n in (6, 9, 1)), pessimistic_errors(16, 1)
print(f"expected errors: {as_three_leaves:.2f} with the test, {as_one_leaf:.2f} without")

rows, labels = np.repeat(["a", "b", "c"], [6, 9, 1])[:, None], ["x"] * 15 + ["y"]
assert as_one_leaf < as_three_leaves
assert [C45Classifier(pruned=flag).fit(rows, labels).n_nodes_ for flag in (False, True)] == [4, 1]

# %% [markdown]
# The test makes no training error and is still expected to do worse, so it goes. C4.5 makes this comparison
# at every node from the leaves upward, with a normal approximation in place of our exact bound. It also tries
# a third option, *subtree raising*, in which the node's largest branch takes its place.
#
# The one in four is the parameter `confidence`. A smaller value is more pessimistic and prunes more. Here is
# its effect on 1,000 loan applications, by one 10-fold cross-validation run now.

# %%
from sklearn.model_selection import StratifiedKFold, cross_val_score

X, y = datasets.load("credit-g")
folds = StratifiedKFold(10, shuffle=True, random_state=0)
trees = {"unpruned": C45Classifier(pruned=False)}
trees |= {f"confidence {value}": C45Classifier(confidence=value) for value in (0.5, 0.25, 0.1, 0.01)}
effect = pd.DataFrame(
    {
        "nodes": {name: tree.fit(X, y).n_nodes_ for name, tree in trees.items()},
        "training accuracy": {name: 100 * tree.score(X, y) for name, tree in trees.items()},
        "test accuracy": {n: 100 * cross_val_score(tree, X, y, cv=folds).mean() for n, tree in trees.items()},
    }
)
assert effect["nodes"].is_monotonic_decreasing and effect["training accuracy"].is_monotonic_decreasing
assert effect["test accuracy"].idxmin() == "unpruned"
effect.round(1)

# %% [markdown]
# The unpruned tree is the best on its training rows and the worst on new ones.
#
# ## One branch per value, or two?
#
# A nominal test has one branch per value, which uses the rows up quickly. With `binary_splits=True` it asks
# "this value or not?" instead, and may ask about the column again further down. The thesis calls the two
# trees J.48 and J.48bin, and prints their accuracy at 10×10 cross-validation. We run the same folds now.

# %%
from committee.replication.maudes import printed
from committee.replication.maudes.folds import ThesisFolds

in_thesis, accuracy = printed.accuracies("cascades"), {}
for name in ("breast-y", "promoters", "soybean", "tic-tac-toe", "voting"):
    X, y = datasets.load(name, prepared_for="maudes")
    accuracy[name] = {}
    for method, binary in (("J.48", False), ("J.48bin", True)):
        scores = cross_val_score(C45Classifier(binary_splits=binary), X, y.cat.codes, cv=ThesisFolds())
        accuracy[name][method, "ours"] = round(100 * scores.mean(), 2)
        accuracy[name][method, "published"] = in_thesis.loc[name, f"{method}(x)"]
accuracy = pd.DataFrame(accuracy).T
assert accuracy.xs("ours", axis=1, level=1).equals(accuracy.xs("published", axis=1, level=1))
assert (accuracy["J.48bin", "ours"] - accuracy["J.48", "ours"]).agg(["idxmax", "idxmin"]).tolist() == [
    "tic-tac-toe",
    "breast-y",
]
accuracy

# %% [markdown]
# All ten numbers equal those of the thesis's Table 3.6. Neither kind of split is always better: binary ones
# help most on tic-tac-toe and hurt on breast-y. Chapter 10 comes back to this.
#
# ## Trees are unstable
#
# An early choice between two nearly equal tests changes everything below it. Here are three trees, each grown
# on a random nine tenths of the same 208 sonar echoes.

# %%
X, y = datasets.load("sonar")
samples = [train for train, _ in folds.split(X, y)][:3]
siblings = [C45Classifier().fit(X.iloc[rows], y.iloc[rows]) for rows in samples]

figure, axes = plt.subplots(1, 3, figsize=(13, 3))
for ax, sibling in zip(axes, siblings, strict=True):
    plots.plot_tree(sibling, max_depth=2, ax=ax)
exhibit(
    "workbook", "unstable-trees", figure, caption="The tops of three trees grown on almost the same rows."
)

asked = [{node.column for node in sibling.nodes()} - {None} for sibling in siblings]
everywhere, anywhere = set.intersection(*asked), set.union(*asked)
assert len(everywhere) < len(anywhere) / 4
print(f"{len(anywhere)} columns are tested in some tree, {len(everywhere)} in all three")

# %% [markdown]
# For one tree this is a fault. For an ensemble it is the raw material, because members that err on different
# rows can outvote each other. That is the subject of chapter 09.
#
# ## Summary
#
# | | C4.5 | scikit-learn's tree |
# |---|---|---|
# | Chooses a test by | gain ratio, among tests of at least average gain | gain or Gini impurity |
# | Nominal column | one branch per value, or one value against the rest | you encode it as numbers |
# | Missing value | goes down every branch in fractions | goes down one branch |
# | Pruning | by a pessimistic estimate, by default | by cost and complexity, on request |
#
# `C45Classifier` builds the same trees as WEKA's J48; the tests compare the two on 20 datasets.
# [docs/trees.md](../docs/trees.md) lists every rule, down to the ties.
#
# ## Exercises
#
# **1. By hand.** A node has four rows of each of two classes. One test splits it into (4, 0) and (0, 4),
# another into (2, 0), (2, 0), (0, 2) and (0, 2). Find the gain and the gain ratio of each.

# %% [markdown] tags=["solution"]
# Both leave pure branches, so both gain the full bit. Two equal branches have an entropy of one bit and four
# have two, so the ratios are 1 and 1/2. C4.5 prefers the test that gets there with fewer branches.

# %% tags=["solution"]
labels, halves, quarters = (pd.Series(np.arange(8) // size) for size in (4, 4, 2))
assert [gain(halves, labels), gain(quarters, labels)] == [1, 1]
assert [gain_ratio(halves, labels), gain_ratio(quarters, labels)] == [1, 0.5]

# %% [markdown]
# **2. To code.** Write `root_test(X, y)` for nominal columns without gaps: the name of the column with the
# best gain ratio among those with at least the average gain. The check compares it with the library.


# %% tags=["exercise"]
def root_test(X, y):
    return None


# %% tags=["solution"]
def root_test(X, y):
    gains = X.apply(gain, labels=y)
    return X.loc[:, gains >= gains.mean()].apply(gain_ratio, labels=y).idxmax()


# %% tags=["check"]
problems = [datasets.load(name) for name in ("promoters", "tic-tac-toe", "car")]
problems = [(X.astype(str), y.astype(str)) for X, y in problems]
roots = [C45Classifier(pruned=False).fit(X, y).nodes()[0].column for X, y in problems]
check([root_test(X, y) for X, y in problems], roots)

# %% [markdown]
# **3. Open.** Make a dataset whose class is the exclusive or of two yes-or-no columns, with the four
# combinations equally often. What does C4.5 grow? What would help?

# %% tags=["solution"]
switches = pd.DataFrame([[False, False], [False, True], [True, False], [True, True]] * 25, columns=["a", "b"])
assert C45Classifier(pruned=False).fit(switches, switches["a"] ^ switches["b"]).n_nodes_ == 1

# %% [markdown] tags=["solution"]
# A single leaf. Each column alone has a gain of zero, and C4.5 looks only one test ahead. It would help to
# upset the balance, as a random sample of the rows does (chapter 09), or to add a column that depends on both
# at once, as Disturbing Neighbors does (chapter 11).
