# %% [markdown]
# # 09. Bagging, subspaces, forests and boosting
#
# *One tree is unreliable. Why should fifty unreliable trees be any better?*
#
# An ensemble trains $T$ classifiers, its members, and combines their answers. Between 1996 and 2001, five
# ways were published to get many different trees out of one training set, and Maudes measures his own methods
# against them. We build all five, and the diagram with which he compares them. Chapter 09b asks why they
# work.
#
# **You will learn**
#
# - why a vote helps only if the members disagree;
# - how Bagging, Random Subspaces and Random Forest make members differ by chance;
# - how a forest measures its own error, and the worth of each column;
# - how every formula of AdaBoost follows from one loss;
# - how to read a kappa-error diagram.
#
# **Read first**: chapter 08. Everything runs live, except the last figure.

# %% tags=["helper"]
# Imports.
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import expit, xlogy
from scipy.stats import binom
from sklearn.base import clone
from sklearn.datasets import make_moons
from sklearn.model_selection import cross_val_predict, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from committee import (
    AdaBoostM1Classifier,
    BaggingClassifier,
    C45Classifier,
    MultiBoostClassifier,
    RandomForestClassifier,
    RandomSubspacesClassifier,
    RandomTreeClassifier,
    datasets,
    plots,
    stats,
)
from committee.ensembles.resampling import draw_counts
from committee.replication.figures import residuals
from committee.replication.maudes import agreement
from committee.replication.maudes.figures.curves import curves
from committee.replication.maudes.figures.regions import two_class_regions
from committee.replication.runs import Runs
from committee.workbook import check, checking, exhibit, expect, explore, quiz, require, say, setup, show

setup()

# %% [markdown]
# ## Why vote?
#
# <!-- slide: Independent members outvote their mistakes, if they beat a coin
# - Each of the $T$ members has the error rate $\varepsilon$
# -->
#
# Three members are each wrong on 30% of the rows, and there are two classes. The majority is wrong when all
# three are, or when exactly two are. If their mistakes are *independent*, that happens with probability
# $0.3^3 + 3 \cdot 0.3^2 \cdot 0.7 = 0.216$. The committee is better than any of its members.
#
# With $T$ members of error $\varepsilon$, the number $E$ who are wrong is binomial, and the majority fails
# when it passes half:
#
# $$P(\text{majority wrong}) = \sum_{E > T/2} \binom{T}{E} \varepsilon^E (1 - \varepsilon)^{T - E}.$$

# %% tags=["helper"]
# Draws that sum for four error rates.
odd = np.arange(1, 102, 2)
majority_error = pd.DataFrame({f"ε = {e}": binom.sf(odd // 2, odd, e) for e in (0.55, 0.45, 0.4, 0.3)}, odd)
with expect("Three members of error 0.3 give 0.216, and 51 give less than 0.002."):
    assert np.isclose(majority_error.loc[3, "ε = 0.3"], 0.216) and majority_error.loc[51, "ε = 0.3"] < 0.002
show(
    curves(majority_error, "Members", "Error of the majority"),
    "The majority's error falls towards zero with more members when each has an error below one half, and "
    "rises when it is above.",
)

# %% [markdown]
# Any error below one half is driven to zero, and any above it gets worse. But the promise rests on
# independence. Fifty-one copies of *one* member would still be wrong on 30%. Real members learn from the same
# rows and find the same rows hard, so real ensembles lie between these extremes. Each method below is a way
# to get **diversity**: to make members disagree, without making them much worse.
#
# ## Bagging
#
# Fifty fresh training sets would give fifty different trees, but we have only one set. Leo Breiman, one of
# the authors of CART, imitated fresh ones with the bootstrap of chapter 01. In **Bagging**, short for
# bootstrap aggregating (Breiman, 1996), each member gets $n$ rows drawn with replacement from the $n$
# training rows. In such a **bag** some rows come twice and others not at all, and chapter 08 showed that a
# smaller change than that can upset a tree. The algorithm that makes the members, here C4.5, is called the
# **base learner**.
#
# We try it on two interleaved half-moons, which have only two columns, so that we can see the result.

# %% tags=["choices"]
n_moons, noise, moons_seed = 150, 0.3, 0

# %% [markdown]
# <!-- slide: Bagging: a bootstrap sample for each member, then the mean
# show: code
# -->
#
# The ensemble averages its members' probabilities, and answers with the likeliest class.


# %%
def bagged_trees(X, y, T, random):
    bags = [random.integers(len(X), size=len(X)) for _ in range(T)]
    return [C45Classifier().fit(X[bag], y[bag]) for bag in bags]


def mean_probabilities(members, X):
    return np.mean([h.predict_proba(X) for h in members], axis=0)


# %%
moons, side = make_moons(n_moons, noise=noise, random_state=moons_seed)
new_moons, new_side = make_moons(5000, noise=noise, random_state=moons_seed + 1)

bagged = bagged_trees(moons, side, 50, np.random.default_rng(moons_seed))
together = mean_probabilities(bagged, new_moons).argmax(axis=1)
alone = np.mean([h.score(new_moons, new_side) for h in bagged])
print(f"average member {alone:.1%}, ensemble {np.mean(together == new_side):.1%}")

# %% [markdown]
# <!-- slide: Hard boxes average into a soft boundary -->
#
# On new rows the ensemble is several points better than its average member. Here are three members of the
# library's `BaggingClassifier`, and all fifty together.

# %% tags=["helper"]
# Draws three members and the ensemble.
bagging = BaggingClassifier(random_state=moons_seed).fit(moons, side)
with expect("The ensemble beats its average member, and mostly agrees with the library's."):
    assert np.mean(together == new_side) > alone + 0.03
    assert np.mean(together == bagging.predict(new_moons)) > 0.95  # other bags, so not quite the same

figure, grid = plt.subplots(2, 2, figsize=(7, 4.6))
axes = grid.ravel()
for number, ax in enumerate(axes[:3]):
    two_class_regions(bagging.estimators_[number], moons, side, title=f"Member {number + 1}", ax=ax)
two_class_regions(bagging, moons, side, title="Mean of 50 members", ax=axes[3])
exhibit(
    "workbook",
    "bagging-regions",
    figure,
    caption="The regions of three bagged trees on two half-moons, and of the whole ensemble.",
    alt="Three trees divide two half-moons into different rectangles. Their mean has a soft boundary that "
    "follows the moons.",
)

# %% [markdown]
# Each tree draws a few hard-edged boxes, and each draws different ones. Their mean is sure where they agree
# and pale where they do not.
#
# <!-- slide: A bag leaves out about 37% of the rows
# - A bag is $n$ draws, with replacement, from $n$ rows
# - One draw misses a given row with probability $1 - 1/n$
# show: formula
# -->
#
# How different are two bags? One draw misses a given row with probability $1 - 1/n$, so all $n$ draws miss it
# with probability
#
# $$\left(1 - \frac{1}{n}\right)^n \approx \exp(-1) = 0.37.$$
#
# So 63% of the rows appear in a bag. The software behind the thesis spread its draws more evenly, so that 75%
# appear, and the members differ less. We reproduce Maudes's results with that sampler, `resampler="thesis"`.

# %% tags=["helper"]
# Checks the text.
with expect("A bootstrap sample holds 63% of the rows, and the thesis's 75%."):
    held = [
        draw_counts(np.ones(100_000), 100_000, kind, np.random.default_rng(0)).astype(bool).mean()
        for kind in ("bootstrap", "thesis")
    ]
    assert np.allclose(held, [1 - np.exp(-1), 0.75], atol=0.005)

# %% [markdown]
# ## Random Subspaces and Random Forest
#
# <!-- slide: Hide columns, and the trees must find other ways
# - Random Subspaces: each member gets a part of the $d$ columns
# - Random Forest: each node gets $k$ columns, and each tree a bag
# - The table counts the different root columns of 50 trees
# -->
#
# Bagging has a limit. If one column is clearly the best, nearly every bag puts it at the root, and the trees
# end up alike. Two more methods force them apart by hiding columns.
#
# - **Random Subspaces**, by Tin Kam Ho (1998), gives each member all the rows but a random part of the $d$
#   columns. The thesis tries 50% and 75%.
# - **Random Forest** (Breiman, 2001) is Bagging of **random trees**, in which every node draws $k$ columns
#   afresh and may test only those. The thesis and our library follow Breiman, with
#   $k = \lfloor \log_2 d \rfloor + 1$; scikit-learn draws $\sqrt d$.
#
# Let us count the different columns that 50 members test at their roots.

# %% tags=["choices"]
roots_datasets, roots_seed = ("vehicle", "sonar"), 0

# %%
by_chance = {
    "Bagging": BaggingClassifier,
    "Subspaces(50%)": RandomSubspacesClassifier,
    "RandomForest": RandomForestClassifier,
}
roots = pd.DataFrame(0, list(roots_datasets), list(by_chance))
for name in roots_datasets:
    for method, kind in by_chance.items():
        members = kind(random_state=roots_seed).fit(*datasets.load(name)).estimators_
        roots.loc[name, method] = len({h.nodes()[0].column for h in members} - {None})
roots

# %% tags=["helper"]
# Checks the text.
with expect(
    "The forest's trees start in the most ways. Subspaces beat Bagging on vehicle, but not on sonar."
):
    assert (roots.idxmax(axis=1) == "RandomForest").all()
    assert roots.idxmin(axis=1).to_dict() == {"vehicle": "Bagging", "sonar": "Subspaces(50%)"}

# %% [markdown]
# The forest's trees start in the most ways. Subspaces vary more than bags on `vehicle`, but less on `sonar`.
# Their trees all see the same rows, so each picks the best column that it is given, and a random half nearly
# always holds one of the best few.
#
# ### A forest from scratch
#
# A random tree is much simpler than C4.5. It takes the best information gain, with no ratio, filter or MDL
# correction, and grows until its leaves are pure. Nothing is pruned: we trust the average to smooth out what
# a single tree overdoes.
#
# We write it for numeric columns. `Y` has a column per class, with a 1 under each row's own, like the weights
# of chapter 08. The best gain is the least entropy left over, with each branch counted by its size. For a
# branch of $n$ rows, $n_c$ of them in class $c$, size times entropy is
#
# $$n H = \sum_c n_c \log \frac{n}{n_c} = n \log n - \sum_c n_c \log n_c,$$
#
# which NumPy can find for every cut at once. SciPy's `xlogy(n, n)` is $n \log n$, with $0 \log 0 = 0$. The
# base of the logarithm does not change which cut is best.


# %%
def total_entropy(sizes):
    """Size times entropy, for each line of class sizes."""
    n = sizes.sum(axis=-1)
    return xlogy(n, n) - xlogy(sizes, sizes).sum(axis=-1)


def best_cut(x, Y):
    """The least total entropy that a cut of the values x can leave, and that cut."""
    order = np.argsort(x)
    x, left = x[order], np.cumsum(Y[order], axis=0)[:-1]
    left_over = total_entropy(left) + total_entropy(Y.sum(axis=0) - left)
    left_over[x[:-1] == x[1:]] = np.inf  # no cut between equal values
    i = left_over.round(6).argmin()  # rounded, so that a tie goes to the first
    return left_over[i].round(6), (x[i] + x[i + 1]) / 2


# %% [markdown]
# <!-- slide: A random tree draws k columns afresh at every node
# show: code
# -->
#
# A tree is either a leaf's class shares, or a column, a cut and two smaller trees.


# %%
def random_tree(X, Y, k, random):
    if Y.any(axis=0).sum() > 1:  # more than one class is left
        drawn = np.sort(random.permutation(X.shape[1])[:k])
        offers = {j: best_cut(X[:, j], Y) for j in drawn}
        column = min(offers, key=lambda j: offers[j][0])
        left_over, cut = offers[column]
        if left_over < total_entropy(Y.sum(axis=0)) - 1e-5:
            low = X[:, column] < cut
            below = random_tree(X[low], Y[low], k, random)
            above = random_tree(X[~low], Y[~low], k, random)
            return column, cut, below, above
    return Y.mean(axis=0)


# %%
def ask(tree, X):
    """The tree's probabilities for each row."""
    if not isinstance(tree, tuple):
        return np.tile(tree, (len(X), 1))
    column, cut, low, high = tree
    return np.where(X[:, [column]] < cut, ask(low, X), ask(high, X))


def forest(X, Y, T, k, random):
    """T pairs of a random tree and the bag that it grew on."""
    bags = [random.integers(len(X), size=len(X)) for _ in range(T)]
    return [(random_tree(X[bag], Y[bag], k, random), bag) for bag in bags]


random = np.random.default_rng(moons_seed)
moon_forest = forest(moons, np.eye(2)[side], T=50, k=1, random=random)

# %% [markdown]
# <!-- slide: Each tree is erratic, and their vote settles down -->
#
# Our tree is the library's `RandomTreeClassifier`, except that when none of the $k$ columns gains anything,
# ours stops and the library's draws more. The moons have two columns, so we offer each node just one. The
# figure follows the vote as the trees are added, for this forest and for our bagged C4.5 trees.


# %% tags=["helper"]
# Draws the newest tree, the vote so far, and the accuracy of both.
def draw_moons(probabilities, title, ax, weights=1.0):
    model = SimpleNamespace(classes_=[0, 1], predict_proba=probabilities)
    two_class_regions(model, moons, side, weights=weights, title=title, ax=ax)


voters = {
    "Random Forest": [lambda X, tree=tree: ask(tree, X) for tree, _ in moon_forest],
    "Bagging": [h.predict_proba for h in bagged],
}
progress = {}
for method, own in voters.items():
    each = np.array([voter(new_moons) for voter in own])
    stages = {"the vote": each.cumsum(axis=0), "each tree": each}
    right = {key: 100 * (stage.argmax(axis=2) == new_side).mean(axis=1) for key, stage in stages.items()}
    progress[method] = pd.DataFrame(right, range(1, len(own) + 1))


def vote_of(trees=30, method="Random Forest"):
    figure, axes = plt.subplot_mosaic("ab;cc", figsize=(7, 4.4), height_ratios=[3, 2])
    so_far, right = voters[method][:trees], progress[method].loc[:trees]
    draw_moons(so_far[-1], f"Tree {trees}", axes["a"])
    draw_moons(lambda X: sum(voter(X) for voter in so_far) / trees, f"The vote of {trees}", axes["b"])
    axes["c"].plot(right["the vote"], "-o", markersize=2.5, label="the vote")
    axes["c"].plot(right["each tree"], "x", color="grey", markersize=4, label="each tree")
    reach = pd.concat(progress).to_numpy()
    axes["c"].set(
        xlim=(0, 51), ylim=(reach.min() - 2, reach.max() + 2), xlabel="Trees", ylabel="Accuracy (%)"
    )
    axes["c"].legend(loc="center left", bbox_to_anchor=(1, 0.5))
    vote, newest = right.loc[trees]
    return figure, f"On new rows, the newest tree alone gets {newest:.1f}% right, and the vote {vote:.1f}%."


with expect("With every column on offer nothing is random, and the tree is the library's."):
    every_column = random_tree(moons, np.eye(2)[side], 2, np.random.default_rng(0))
    library_tree = RandomTreeClassifier(max_features=2).fit(moons, side)
    assert np.allclose(ask(every_column, new_moons), library_tree.predict_proba(new_moons))
with expect("The forest's vote levels off after some thirty trees, above every one of them."):
    vote, single = progress["Random Forest"]["the vote"], progress["Random Forest"]["each tree"]
    assert np.ptp(vote.loc[35:]) < 1 and vote[20] < vote[50] - 1 and vote[50] > single.max()
with expect("Bagging's trees are better, and so is their vote."):
    assert (progress["Bagging"].mean() > progress["Random Forest"].mean() + 2).all()
explore(
    vote_of,
    "One tree's ragged boxes on the moons, beside the smoother vote of all the trees so far. Below them, the "
    "vote's accuracy climbs above that of the single trees and levels off.",
    trees=[1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50],
    method=list(voters),
    play=True,
    stills=[(50, "Random Forest"), (50, "Bagging")],
)

# %% [markdown]
# The trees learn nothing from one another, so one is better than the next only by luck. But each puts its
# stray boxes somewhere else, where the others outvote it. The forest's vote climbs unevenly for some thirty
# trees, and then levels off above every one of them. Bagging does better still on the moons: its trees are
# more accurate, and the forest's variety does not make up for that.
#
# Now a real problem, whose columns are easier to talk about than a silhouette's: 768 women of the Pima
# people, tested for diabetes, which we load as `table` and `labels`. We train on one half and test on the
# other. For later, we add two useless columns: `noise`, a random number, and `coin`, a random 0 or 1.

# %% tags=["choices"]
forest_dataset, n_trees, forest_seed = "pima", 100, 0

# %% tags=["helper"]
# Loads the dataset as `table` and `labels`. Our tree needs numbers, and none missing.
table, labels = datasets.load(forest_dataset)
require(n_trees >= 1, "A forest needs at least one tree.")
if table.isna().any(axis=None) or len(table.select_dtypes("category").columns):
    say("Our tree needs numbers, so words become 0/1 columns, and missing values the column's mean.")
table = pd.get_dummies(table).astype(float).dropna(axis=1, how="all")
table = table.fillna(table.mean())

# %% [markdown]
# <!-- slide: The forest is far better than its trees
# - 100 trees on half of the Pima diabetes data, tested on the rest
# -->

# %%
chance, n = np.random.default_rng(forest_seed), len(table)
padded = table.assign(noise=chance.normal(size=n), coin=chance.integers(2, size=n))
known, unseen, known_y, unseen_y = train_test_split(
    padded.to_numpy(),
    labels.cat.codes.to_numpy(),
    test_size=0.5,
    random_state=forest_seed,
)
known_Y = np.eye(len(labels.cat.categories))[known_y]
k = int(np.log2(known.shape[1])) + 1
trees = forest(known, known_Y, n_trees, k, chance)
opinions = np.array([ask(tree, unseen) for tree, _ in trees])

# %% tags=["helper"]
# Scores our trees, our forest and the library's.
library_forest = RandomForestClassifier(n_estimators=n_trees, oob_score=True, random_state=forest_seed)
library_forest.fit(known, known_y)
on_test = pd.Series(
    {
        "our average tree": np.mean(opinions.argmax(axis=2) == unseen_y),
        "our forest": np.mean(opinions.mean(axis=0).argmax(axis=1) == unseen_y),
        "the library's forest": library_forest.score(unseen, unseen_y),
    }
)
with expect("The forest is over five points better than its trees, and within three of the library's."):
    assert on_test.iloc[1] > on_test.iloc[0] + 0.05 and abs(on_test.iloc[1] - on_test.iloc[2]) < 0.03
(100 * on_test).round(1).to_frame("test accuracy (%)")

# %% [markdown]
# ### A test set for free
#
# <!-- slide: Trees that never saw a row can test it, for free
# - Out of bag: ask each row only of the trees whose bags lack it
# -->
#
# Every row is missing from about 37% of the bags, and to those trees it is a new row. So classify each
# training row by *only the trees that never saw it*. The share that comes out right is the **out-of-bag**
# (OOB) accuracy, and it costs no rows and no further training. A row that is in every bag has no such tree,
# and must be left out of the count.


# %%
def out_of_bag(trees, X, y):
    """The accuracy on the rows that some bag lacks, by the trees of those bags."""
    total = 0
    for tree, bag in trees:
        left_out = ~np.isin(np.arange(len(X)), bag)
        total = total + left_out[:, None] * ask(tree, X)
    judged = total.any(axis=1)
    return np.mean(total[judged].argmax(axis=1) == y[judged])


# %% tags=["helper"]
# Sets the estimate beside the others.
by_all_trees = sum(ask(tree, known) for tree, _ in trees).argmax(axis=1)
judges = sum(~np.isin(np.arange(len(known)), bag) for _, bag in trees)
judges = judges[judges > 0]
estimates = pd.DataFrame.from_dict(
    {
        "training rows": [100 * np.mean(by_all_trees == known_y), len(known), n_trees],
        "out of bag": [100 * out_of_bag(trees, known, known_y), len(judges), judges.mean()],
        "test rows": [100 * on_test["our forest"], len(unseen), n_trees],
    },
    orient="index",
    columns=["accuracy (%)", "rows", "trees per row"],
)
with expect(
    "The training accuracy is near 100%. Out of bag, ours and the library's are within five of the test's."
):
    seen_rows, estimate, tested = estimates["accuracy (%)"]
    assert seen_rows > 99 and max(abs(estimate - tested), abs(100 * library_forest.oob_score_ - tested)) < 5
if len(judges) < len(known):
    say(
        f"With so few trees, {len(known) - len(judges)} rows are in every bag and are left out. The others "
        f"hear {judges.mean():.1f} trees on average, so the estimate is that of a forest of this size."
    )
estimates.round(1)

# %% [markdown]
# The plain training accuracy is worthless, because most trees have learnt each row by heart. The out-of-bag
# figure, the library's `oob_score_`, is close to the test figure. Each rests on 384 rows, so even a few
# points between them could be chance. The estimate leans low when there are few trees, since only about a
# third of them judge each row.
#
# ### Which columns matter?
#
# <!-- slide: Gain gives credit even to noise; shuffling does not
# - Impurity: the entropy that a column's tests removed
# - Permutation: the accuracy lost when it is shuffled
# - The black bars are the two useless columns that we added
# -->
#
# Nobody can read a hundred trees, but we can still ask what they rely on. There are two usual answers.
#
# - **Impurity importance** adds up the entropy that each column's tests removed, over all nodes of all trees.
#   This is the library's `feature_importances_`. It is measured on the training rows, where even noise
#   removes some.
# - **Permutation importance** shuffles one column among the rows, which keeps its values and breaks their
#   link to the class. It is the fall in the out-of-bag accuracy.


# %%
def permutation_importance(trees, X, y, j, random):
    shuffled = X.copy()
    shuffled[:, j] = random.permutation(X[:, j])
    return out_of_bag(trees, X, y) - out_of_bag(trees, shuffled, y)


# %% tags=["helper"]
# Draws both measures, for the useless columns and the eight best others.
shuffler, useless = np.random.default_rng(forest_seed), ["noise", "coin"]
by_gain = pd.Series(library_forest.feature_importances_, padded.columns)
upwards = by_gain[[*by_gain.drop(useless).nlargest(8).index, *useless]].sort_values().index
by_shuffling = 100 * pd.Series(
    [
        permutation_importance(trees, known, known_y, padded.columns.get_loc(name), shuffler)
        for name in upwards
    ],
    upwards,
)

figure, axes = plt.subplots(1, 2, figsize=(7.5, 3.2), sharey=True)
tints = ["black" if name in useless else "silver" for name in upwards]
by_gain[upwards].plot.barh(ax=axes[0], color=tints, xlabel="Share of the gain", title="Impurity")
by_shuffling.plot.barh(ax=axes[1], color=tints, xlabel="Points of accuracy lost", title="Permutation")
if not by_shuffling.any():
    axes[1].text(0.5, 0.5, "No shuffle changes the accuracy.", ha="center", transform=axes[1].transAxes)
with expect(
    "Both put the same column first. The noise gets over 5% of the gain, and is worth under two points."
):
    assert by_gain.idxmax() == by_shuffling.idxmax()
    assert by_gain["noise"] > 0.05 and by_shuffling[useless].abs().max() < 2
with expect("The coin gets far less of the gain than the noise."):
    assert by_gain["coin"] < by_gain["noise"] / 3
show(
    figure,
    "Two bar charts of the columns' importance. Plasma glucose leads both. The noise column has a sizeable "
    "share of the gain but loses almost nothing when shuffled.",
)

# %% [markdown]
# Both measures put the plasma glucose, `plas`, first. By impurity, the noise (in black) looks as useful as
# several real measurements, because it offers many cuts and there is no MDL correction. The coin, just as
# useless but with a single cut, gets far less. By permutation both are worth nothing here; a bar of a point
# or two, in either direction, is chance. Permutation has its own blind spot: if two columns say the same
# thing, the trees share the work between them, and each looks less important than it would alone. Neither
# measure says that a column *causes* the class.
#
# ## AdaBoost
#
# So far the members differ by chance, and none knows of the others. **Boosting** trains them in turn, each to
# mend what the earlier ones get wrong. It began as a question of theory. Michael Kearns and Leslie Valiant
# asked whether a **weak learner**, one that is only a little better than guessing, can always be turned into
# an accurate one. Robert Schapire (1990) proved that it can, and with Yoav Freund he then found a practical
# way, **AdaBoost** (Freund and Schapire, 1996). Its formulas all come from one idea.
#
# ### One loss
#
# <!-- slide: AdaBoost is a weighted vote, built to lower one loss
# - Row $x_i$ has the label $y_i = \pm 1$, and member $t$ answers $h_t(x) = \pm 1$
# - Member $t$ has the vote $\alpha_t$, and the sign of $f$ decides
# - $\ell$ is the exponential loss
# show: formula
# -->
#
# Take two classes, written $y = -1$ and $+1$. Member $t$ answers $h_t(x) = \pm 1$, and its answer counts with
# a weight $\alpha_t$, which we call its vote. The ensemble answers with the sign of
#
# $$f(x) = \sum_t \alpha_t h_t(x).$$
#
# A row is classified rightly when $y f(x) > 0$, and the larger that product, the safer it is. We would like
# to minimise the number of mistakes, but a count is flat almost everywhere and gives no hint of which way to
# go. So AdaBoost minimises a smooth stand-in, the **exponential loss**:
#
# $$\ell = \sum_i \exp\big(-y_i f(x_i)\big).$$
#
# <!-- slide: The exponential loss lies above the count of mistakes -->

# %% tags=["helper"]
# Draws the two losses.
products = np.linspace(-1.5, 2.5, 401)
losses = pd.DataFrame({"exponential loss": np.exp(-products), "mistake": 1.0 * (products <= 0)}, products)
show(
    curves(losses, "y f(x): wrong to the left of 0, right beyond it", "Loss of a row"),
    "A step that is 1 for wrong rows and 0 for right ones, and above it an exponential curve that grows "
    "steeply for very wrong rows.",
)

# %% [markdown]
# The curve lies above the step, so a small loss means few mistakes. It also keeps falling to the right, so it
# rewards making a right answer safer.
#
# ### The next member and its vote
#
# <!-- slide: A new member multiplies the loss by a factor Z
# - The earlier members leave only a weight $D_t(i)$ on each row: its share of the loss
# - $\varepsilon_t$ is the weight of the new member's mistakes, and $Z_t$ the factor
# show: formula
# -->
#
# Suppose that some members are in place, and we add $\alpha_t h_t$ to their sum $f$. The exponential of a sum
# is a product, so each row's loss is multiplied by $\exp(-\alpha_t y_i h_t(x_i))$. Write $D_t(i)$ for row
# $i$'s share of the loss so far. The whole loss is then multiplied by
#
# $$Z_t = \sum_i D_t(i) \exp\big(-\alpha_t y_i h_t(x_i)\big), \qquad
# D_t(i) = \frac{\exp\big(-y_i f(x_i)\big)}{\ell}.$$
#
# All that the past contributes is this *weight* for each row, which is large where the ensemble is wrong so
# far. Now $y_i h_t(x_i)$ is $+1$ where the new member is right and $-1$ where it is wrong. If its mistakes
# hold the weight $\varepsilon_t$, the right rows hold $1 - \varepsilon_t$, and the sum has only two kinds of
# term:
#
# $$Z_t = (1 - \varepsilon_t) \exp(-\alpha_t) + \varepsilon_t \exp(\alpha_t).$$
#
# This tells us both things that we need. For any positive vote, $Z_t$ is smallest when $\varepsilon_t$ is, so
# we should *train the member on the weighted rows*. And the best vote is where the slope,
# $-(1 - \varepsilon_t) \exp(-\alpha_t) + \varepsilon_t \exp(\alpha_t)$, is zero.
#
# <!-- slide: The vote and the new weights both follow from the loss
# - The best vote is where the slope of $Z_t$ is zero
# - After the update, the member's mistakes hold half the weight
# show: formula
# -->
#
# That happens when $\exp(2\alpha_t) = (1 - \varepsilon_t)/\varepsilon_t$, which gives the vote. The next
# weights are the rows' shares of the new loss:
#
# $$\alpha_t = \frac12 \ln \frac{1 - \varepsilon_t}{\varepsilon_t}, \qquad
# D_{t+1}(i) = \frac{D_t(i) \exp\big(-\alpha_t y_i h_t(x_i)\big)}{Z_t}.$$
#
# <!-- slide: The better the member, the larger its best vote -->

# %% tags=["helper"]
# Draws Z against the vote.
alphas = np.linspace(0, 2, 401)
factor = pd.DataFrame(
    {f"ε = {e}": (1 - e) * np.exp(-alphas) + e * np.exp(alphas) for e in (0.4, 0.2, 0.05)}, alphas
)
ax = curves(factor, "Vote α", "Z, the factor on the loss", levels={"no change": 1})
ax.plot(factor.idxmin(), factor.min(), "ko")
ax.set_ylim(0.3, 1.6)
with expect("Each curve is lowest at half the logarithm of (1 - ε) / ε."):
    assert np.allclose(factor.idxmin(), [np.log((1 - e) / e) / 2 for e in (0.4, 0.2, 0.05)], atol=0.005)
show(
    ax,
    "Three U-shaped curves of the loss factor against the vote. The smaller the error, the deeper the "
    "minimum and the further to the right.",
)

# %% [markdown]
# A member with $\varepsilon = 0.4$ earns a small vote and barely lowers the loss. At $0.5$ it would earn
# none.
#
# At the best vote the two terms of $Z_t$ are equal, since that is what a slope of zero says. But those terms,
# divided by $Z_t$, are the total new weights of the right rows and of the wrong ones. So after the update,
# the member's mistakes hold *exactly half* the weight. To the next round it looks like a coin toss, and the
# next member gains nothing by repeating it.
#
# <!-- slide: Each round: fit, measure the error, vote, reweight
# show: code
# -->
#
# The listing is just those formulas. We hand the base learner $n D_t$, because C4.5 reads a weight as a
# number of rows. A perfect member ends the boosting, as it leaves no mistake to reweight.


# %%
def adaboost_two_classes(learner, X, y, T):
    """Yield each member h, its vote alpha and its weights D. Labels are -1 and +1."""
    n = len(y)
    D = np.full(n, 1 / n)
    for _ in range(T):
        h = clone(learner).fit(X, y, sample_weight=n * D)
        epsilon = D[h.predict(X) != y].sum()
        if not 0 < epsilon < 0.5:  # the vote would be infinite, or not positive
            return
        alpha = np.log((1 - epsilon) / epsilon) / 2
        yield h, alpha, D
        D = D * np.exp(-alpha * y * h.predict(X))
        D = D / D.sum()  # the sum is Z


stump = DecisionTreeClassifier(max_depth=1, random_state=0)
rounds = list(adaboost_two_classes(stump, moons, 2 * side - 1, T=20))

# %% tags=["helper"]
# Files the listing.
require(len(rounds) > 0, "One cut separates these moons, so there is nothing to boost. Use more rows.")
exhibit("maudes", "Figure 2.1", adaboost_two_classes)

# %% [markdown]
# <!-- slide: The rows that one round gets wrong swell in the next -->
#
# We have boosted the classic weak learner, a **decision stump**, which is a tree of a single test. In
# the figure each row is drawn as large as its weight, and the rows that one round's stump gets wrong are the
# ones that swell next. Now and then a stump names the same class on both its sides. The vote is pale where
# the stumps nearly cancel.


# %% tags=["helper"]
# Draws each round's weights and stump, and the vote so far.
def score_after(t, X):
    return sum(alpha * h.predict(X) for h, alpha, _ in rounds[:t])


def boosted_accuracy(t):
    return np.mean((score_after(t, new_moons) > 0) == new_side)


third = min(3, len(rounds))


def boosting_round(stumps=third):
    t, (h, alpha, D) = stumps, rounds[stumps - 1]
    figure, axes = plt.subplots(1, 2, figsize=(7.4, 3.2))
    draw_moons(lambda X: np.eye(2)[(h.predict(X) + 1) // 2], f"Weights and stump {t}", axes[0], len(D) * D)
    draw_moons(lambda X: expit(np.outer(score_after(t, X), [-4, 4])), f"The vote of {t}", axes[1])
    return figure, (
        f"The stump errs on {D[h.predict(moons) != 2 * side - 1].sum():.0%} of the weight, and earns a vote "
        f"of {alpha:.2f}. The ensemble gets {boosted_accuracy(t):.1%} of new rows right."
    )


with expect("The vote of twenty stumps is over five points better than the first."):
    assert boosted_accuracy(20) > boosted_accuracy(1) + 0.05
with expect("Rows that lie among the other class end with several times the average weight."):
    astray = cross_val_predict(KNeighborsClassifier(), moons, side, cv=10) != side
    assert astray.any() and len(side) * rounds[-1][2][astray].mean() > 3
explore(
    boosting_round,
    "A stump cuts the moons with one line, and rows are drawn as large as their weights. Beside it, the "
    "weighted vote of the stumps so far bends to follow the moons.",
    stumps=range(1, len(rounds) + 1),
    play=True,
    stills=sorted({min(t, len(rounds)) for t in (1, 2, 3, 20)}),
)

# %% [markdown]
# No stump can follow the moons, yet their weighted vote does. Notice where the weight ends up: on rows that
# lie among the other class. Boosting spends its effort on the noisiest rows, which is the steep left side of
# the exponential loss at work. Chapter 14 shows what that costs when labels are wrong.
#
# ### Any number of classes
#
# <!-- slide: AdaBoost.M1 asks only whether a row is right
# - So it takes any number of classes, if $\varepsilon_t < 1/2$
# show: code
# -->
#
# The update multiplies the right rows by $\exp(-\alpha_t)$ and the wrong ones by $\exp(\alpha_t)$. Multiply
# all of them by a further $\exp(\alpha_t)$, which the rescaling undoes anyway. The right rows now stay as
# they are, and the wrong ones grow by $\exp(2\alpha_t) = (1 - \varepsilon_t)/\varepsilon_t$. Doubling every
# vote changes no winner either, so the vote can be the logarithm of that same factor.
#
# This form asks only whether a row is right or wrong, so it works for any number of classes: the class with
# the most votes wins. It is called **AdaBoost.M1**, and it is what the thesis and the library run. It still
# needs $\varepsilon_t < \frac12$, which asks a lot: among ten equally common classes, guessing has an error
# of 0.9. A stump can name only two classes, and may fall short. The thesis boosts whole C4.5 trees.


# %%
def adaboost_m1(learner, X, y, T, D):
    """Yield each member h and its vote, starting from the weights D."""
    for _ in range(T):
        D = D / D.sum()
        h = clone(learner).fit(X, y, sample_weight=len(y) * D)
        wrong = h.predict(X) != y
        epsilon = D[wrong].sum()
        if not 0 < epsilon < 0.5:
            return
        odds = (1 - epsilon) / epsilon
        yield h, np.log(odds)
        D = np.where(wrong, D * odds, D)


# %% tags=["helper"]
# Files the listing, and compares the votes of the first five stumps.
exhibit("maudes", "Figure 2.2", adaboost_m1)
votes = pd.DataFrame(
    zip(
        [2 * alpha for _, alpha, _ in rounds],
        [vote for _, vote in adaboost_m1(stump, moons, side, 5, np.ones(len(side)))],
        AdaBoostM1Classifier(stump, n_estimators=5).fit(moons, side).estimator_weights_,
        strict=False,
    ),
    columns=["2α, two classes", "vote, M1", "vote, library"],
).rename(index=lambda number: f"round {number + 1}")
with expect("Both listings give the library's votes."):
    assert len(votes) == 5 and np.allclose(votes, votes[["vote, library"]])
votes.round(3)

# %% [markdown]
# The table has the votes of the first five stumps on the moons, and both listings give the library's. The
# thesis runs each booster in two ways: (W) hands the member the weights, as here, and (S) hands it a sample
# drawn by the weights (`resample=True`), which also works for members that take no weights.
#
# ## MultiBoost
#
# <!-- slide: MultiBoost is a bag of short boosting runs
# show: code
# -->
#
# Geoffrey Webb (2000) wanted the merits of Bagging and boosting in one method. His **MultiBoost** boosts for
# a few rounds, a sub-committee, then forgets the weights and starts again from random ones. Random weights
# disturb a tree much as a bag does, and using them in its place is called **wagging**. The size of a
# sub-committee is a hyperparameter, which the thesis sets to five.


# %%
def multiboost(learner, X, y, T, random, size=5):
    D = np.ones(len(y))
    for _ in range(T // size):
        subcommittee = list(adaboost_m1(learner, X, y, size, D))
        yield from subcommittee
        if len(subcommittee) < size:
            return
        D = random.exponential(size=len(y))


# %% tags=["helper"]
# Files the listing, and checks it.
exhibit("maudes", "Figure 2.3", multiboost)
with expect("Up to the first restart, the votes are the library's."):
    restarted = [vote for _, vote in multiboost(stump, moons, side, 10, np.random.default_rng(0))]
    library_votes = MultiBoostClassifier(stump, n_estimators=10).fit(moons, side).estimator_weights_
    assert np.allclose(restarted[:5], library_votes[:5])

# %% [markdown]
# If a run ends early, our listing stops altogether, as the thesis's experiments did. Its pseudocode, like
# Webb's, would go on to the next run.
#
# ## Kappa-error diagrams
#
# We have five ways to make members disagree, and no measure of disagreement yet. The share of rows on which
# two members give the same label, $\theta_1$, will not do: if nine rows in ten are of one class, any two
# members agree most of the time.
#
# <!-- slide: Kappa is agreement beyond chance
# - $\theta_1$: the share of rows on which two members agree
# - $\theta_2$: the share on which they would agree by chance
# - $\kappa$ is 1 for identical members, and 0 for chance agreement
# show: formula
# -->
#
# So compare it with chance. If one member says class $c$ on a share $P_c$ of the rows and the other on
# $P'_c$, and they spoke without looking, they would agree on $\theta_2 = \sum_c P_c P'_c$. Cohen's **kappa**
# is how much of the way from chance to full agreement they have gone:
#
# $$\kappa = \frac{\theta_1 - \theta_2}{1 - \theta_2}.$$
#
# It is 1 for identical members and 0 for members that agree only by chance. The two below agree on 7 rows of
# 10. One says `a` on five rows and the other on six, so chance gives $0.5 \times 0.6 + 0.5 \times 0.4 = 0.5$,
# and $\kappa = 0.2 / 0.5$.

# %%
print(f"kappa = {stats.kappa(list('aaaaabbbbb'), list('aaaabaabbb')):.1f}")

# %% [markdown]
# A **kappa-error diagram** (Margineantu and Dietterich, 1997) has a point for each pair of members: their
# $\kappa$, and the mean of their two errors. Fifty members give 1,225 points. We train all five ensembles of
# trees on half of the `vehicle` silhouettes, and measure on the other half.

# %% tags=["choices"]
cloud_dataset, cloud_seed = "vehicle", 0

# %%
X_train, X_test, y_train, y_test = train_test_split(
    *datasets.load(cloud_dataset), test_size=0.5, random_state=cloud_seed
)
boosters = {"AdaBoost(W)": AdaBoostM1Classifier, "MultiBoost(W)": MultiBoostClassifier}
ensembles, clouds = {}, {}
for method, kind in (by_chance | boosters).items():
    ensembles[method] = kind(random_state=cloud_seed).fit(X_train, y_train)
    predictions = ensembles[method].member_predictions(X_test)
    clouds[method] = stats.kappa_error_points(predictions, y_test)

# %% [markdown]
# <!-- slide: Members that agree less also err more
# - Each point is a pair of members
# -->
#
# We draw three of the clouds, and list the centres of all five.

# %% tags=["helper"]
# Draws three clouds, and says why if boosting stopped early.
for method in boosters:
    if len(ensembles[method].estimators_) == 1:
        right = ensembles[method].score(X_train, y_train)
        cause = {1.0: "makes no training error"}.get(
            right, "or the next has a weighted error of 0, or of half or more"
        )
        say(f"{method} stopped at one tree, since that tree {cause}. One member makes no pair.")
drawn = {
    method if len(clouds[method]) else f"{method}: one tree, no pair": clouds[method]
    for method in ("Bagging", "RandomForest", "AdaBoost(W)")
}
exhibit(
    "workbook",
    "kappa-error-clouds",
    plots.kappa_error(drawn),
    caption=f"Kappa-error clouds of three ensembles on `{cloud_dataset}`. Markers show their centres.",
    alt="Three clouds of points along a falling slope: the methods whose members agree least have the "
    "highest member error.",
)

# %% [markdown]
# <!-- slide: Each ensemble is clearly better than its members
# - Trained on half of vehicle, and tested on the rest
# -->

# %% tags=["helper"]
# Tabulates the centres of the clouds.
centres = pd.DataFrame.from_dict(
    {
        method: {
            "members": len(ensemble.estimators_),
            "kappa": clouds[method][:, 0].mean() if len(clouds[method]) else np.nan,
            "member error": np.mean(ensemble.member_predictions(X_test) != np.asarray(y_test)),
            "ensemble error": 1 - ensemble.score(X_test, y_test),
        }
        for method, ensemble in ensembles.items()
    },
    orient="index",
)
with expect("Lower kappa comes with higher member error, and every ensemble beats its average member."):
    assert centres["kappa"].corr(centres["member error"]) < -0.8
    assert (centres["ensemble error"] < centres["member error"] - 0.03).all()
centres.round(2).astype({"kappa": object}).fillna({"kappa": "no pair"})

# %% [markdown]
# The ideal, accurate members that disagree, is the bottom left corner, and no method gets there. The clouds
# lie along a slope: each buys diversity with accuracy. Yet every ensemble is clearly better than its average
# member. Chapters 12 and 14 use these diagrams to explain Maudes's own methods.
#
# ## Did it replicate?
#
# <!-- slide: Most published accuracies come back, many to the digit
# - The large differences are on generated data, where our rows are a new sample
# -->
#
# The thesis prints the accuracy of these ensembles, with pruned (P) and unpruned (U) members. Each dot below
# is one of them on one dataset, from our stored results: our accuracy minus the published one.

# %% tags=["helper"]
# Draws our stored results against the published ones.
ran = Runs.load("rfw")
classic = ran.only(method for method in ran.wanted if not method.startswith("RFW"))
entries = agreement.entries(classic).query("repeats == 10")
patterns = {"Bagging, Subspaces": "Bagging|Subspaces", "Random Forest": "Forest", "Boosting": "Boost"}
families = {title: entries[entries["method"].str.contains(pattern)] for title, pattern in patterns.items()}
with expect("The digits agree nine times in ten for Bagging and Subspaces, and less often for the others."):
    equal = [family["equal"].mean() for family in families.values()]
    assert np.allclose(equal, [0.9, 3 / 5, 2 / 3], atol=0.05)
    by_method = entries.groupby("method")[["equal", "within"]].mean()
    assert by_method["equal"].filter(regex="Bagging|Subspaces").min() > 0.7
    assert (by_method["within"] > 0.5).all()
with expect("Every miss of more than a point is on generated data."):
    missed = agreement.misses(classic)
    assert missed.loc[missed["difference"].abs() > 1, "cause"].str.startswith("generated").all()
    large = entries.loc[entries["difference"].abs() > 1, "dataset"]
    assert set(large) <= {"threenorm", "twonorm", "ringnorm", "led-24"}
exhibit(
    "workbook",
    "classic-ensembles",
    residuals(families),
    caption="Our accuracies minus Maudes's for the classic ensembles, with 50 members. Only the entries that "
    "we ran with his full 10×10 cross-validation are drawn.",
    alt="Three panels in which nearly all dots lie on the line of no difference, and a few well off it.",
)

# %% [markdown]
# For Bagging and Subspaces we get Maudes's number to both decimals about nine times in ten, for the boosters
# two times in three, and for the forest three in five. Our guess at the small misses is that rounding breaks
# a tie the other way, and changes all that follows. All the differences of more than a point are on generated
# data, where we lack his rows and had to draw our own. So the rivals that his methods face in the next
# chapters are the ones that he ran. The [appendix](18-appendix.ipynb) accounts for the misses.
#
# ## Summary
#
# <!-- slide: Five ways to make trees disagree
# - Bagging: other rows
# - Random Subspaces: other columns
# - Random Forest: other rows, and other columns at each node
# - AdaBoost: weights that follow the mistakes
# - MultiBoost: the same, with random restarts
# show: none
# -->
#
# | Method | Members differ in | They are combined by |
# |---|---|---|
# | `BaggingClassifier` | a sample of the rows | the mean probability |
# | `RandomSubspacesClassifier` | a sample of the columns | the mean probability |
# | `RandomForestClassifier` | a sample of the rows, and of the columns at each node | the mean probability |
# | `AdaBoostM1Classifier` | row weights that follow the mistakes | a weighted vote |
# | `MultiBoostClassifier` | the same, restarted at random after each sub-committee | a weighted vote |
#
# Except in the forest, any scikit-learn classifier can be the member: `BaggingClassifier(SVC())`.
#
# ## Terms
#
# **base learner**, **diversity**, **Bagging**, **bag**, **Random Subspaces**, **Random Forest**, **random
# tree**, **out-of-bag** (OOB), **impurity importance**, **permutation importance**, **boosting**, **weak
# learner**, **AdaBoost**, **exponential loss**, **decision stump**, **AdaBoost.M1**, **MultiBoost**,
# **wagging**, **kappa**, **kappa-error diagram**
#
# ## Quiz

# %% tags=["quiz"]
quiz(
    (
        "Fifty bagged trees are each wrong on 30% of the rows. What can you say of their vote?",
        {
            "Too little is known to say": (
                "If all err on the same rows, it is 30%. If they err independently, it is near zero."
            ),
            "It is wrong on under 1% of the rows": (
                "That needs independent mistakes, and bagged trees share many."
            ),
            "It is wrong on 30% of the rows": (
                "That is so for identical members. Different bags make them differ."
            ),
        },
    ),
    (
        "You let every node of a random forest see all the columns. What have you built?",
        {
            "Bagging of unpruned trees": "Only the bags are left to make the trees differ.",
            "Fifty copies of one tree": "Each tree still has its own bag.",
            "Random Subspaces": "That method keeps all the rows and hides columns.",
        },
    ),
    (
        "Why is the out-of-bag accuracy a fair estimate?",
        {
            "Each row is judged by trees that did not train on it": (
                "To those trees it is as new as a test row."
            ),
            "The forest holds 37% of the rows back from all its trees": (
                "Each tree misses other rows; the forest uses all."
            ),
            "Forests cannot overfit their training rows": "They fit them almost perfectly.",
        },
    ),
    (
        "After AdaBoost's update, what is the weighted error of the member just added?",
        {
            "Exactly one half": "The best vote makes the weights of its right and wrong rows equal.",
            "Zero": "The member is unchanged, and its mistakes now weigh more.",
            "The same as before": "Its mistakes gained weight and the other rows lost some.",
        },
    ),
    (
        "One cloud lies to the left of another, at the same height. What does that say?",
        {
            "Its members are as accurate, and disagree more": (
                "Kappa runs across and error runs up. This is the change to hope for."
            ),
            "Its members are more accurate, and agree as often": "The same height means the same error.",
            "Its ensemble is certain to make fewer mistakes": (
                "It is likely, but the diagram shows pairs, not the vote of all."
            ),
        },
    ),
)

# %% [markdown]
# ## Exercises
#
# **1. By hand.** Ten rows have equal weights, and the first member of AdaBoost.M1 gets two wrong. Find its
# vote, and the weights $D_2$ for the second round.

# %% [markdown] tags=["solution"]
# The error is 0.2, so the vote is $\ln 4 \approx 1.39$. The two mistakes grow from 0.1 to 0.4 each, which
# makes a total of 1.6. Divided by that, they weigh 1/4 each and the other eight 1/16: one half on each side.

# %% tags=["solution"]
ten_rows, ten_labels = np.repeat([["a"], ["b"]], 5, axis=0), np.array([0, 0, 0, 0, 1, 1, 1, 1, 1, 0])
with expect("The vote is ln 4."):
    assert np.isclose(AdaBoostM1Classifier().fit(ten_rows, ten_labels).estimator_weights_[0], np.log(4))

# %% [markdown]
# **2. By hand.** A table has 60 columns, and one of them is far better than the rest. What share of the roots
# will test it in Bagging, in Subspaces of 50%, and in a forest?

# %% [markdown] tags=["solution"]
# Nearly all in Bagging, which always offers it. Half in Subspaces. The forest offers
# $\lfloor \log_2 60 \rfloor + 1 = 6$ columns of the 60, so a tenth. But a tree of the forest gets another
# chance at every node, while a subspace that lacks the column never sees it.

# %% [markdown]
# **3. To code.** Write `kappa(first, second)` for two arrays of labels, from the formula above.


# %% tags=["exercise"]
def kappa(first, second):
    return None


# %% tags=["solution"]
def kappa(first, second):
    by_luck = sum(np.mean(first == c) * np.mean(second == c) for c in np.unique(first))
    return ((first == second).mean() - by_luck) / (1 - by_luck)


# %% tags=["check"]
with checking("kappa"):
    one, other = np.array(list("aaaaaabbbc")), np.array(list("aaaabbbbcc"))
    check(
        kappa(one, other),
        stats.kappa(one, other),
        mistakes={
            "that is the plain agreement; take away what chance would give": 0.7,
            "chance depends on how often each label is given, not on the number of classes": 0.55,
            "divide by the most that agreement could exceed chance": 0.32,
        },
    )

# %% [markdown]
# **4. To code.** The listings train the members but never combine them. Write `weighted_vote(said, votes)`,
# which gives AdaBoost.M1's label for each row. `said` has a line per member and a column per row, and holds
# class numbers from 0.


# %% tags=["exercise"]
def weighted_vote(said, votes):
    return None


# %% tags=["solution"]
def weighted_vote(said, votes):
    return np.array([np.bincount(row, weights=votes).argmax() for row in said.T])


# %% tags=["check"]
with checking("weighted_vote"):
    said = np.array([[0, 0, 2, 1, 0], [1, 1, 0, 2, 2], [1, 2, 0, 2, 2], [2, 1, 2, 2, 0]])
    check(
        weighted_vote(said, np.array([2.0, 1.2, 1.0, 0.3])),
        [1, 0, 2, 2, 0],
        mistakes={
            "each member counts by its vote, not once": [1, 1, 0, 2, 0],
            "several weaker members together can outvote the strongest": said[0],
            "class numbers are names and cannot be averaged; add up the votes for each class": [
                1,
                1,
                1,
                2,
                1,
            ],
        },
    )

# %% [markdown]
# **5. Open.** Bag a stable classifier, such as linear discriminant analysis, on `vehicle`. Where does its
# cloud lie, and how much does the ensemble gain over its members?

# %% tags=["solution"]
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

seen, held_out, seen_y, held_out_y = train_test_split(
    *datasets.load("vehicle"), test_size=0.5, random_state=0
)
stable = BaggingClassifier(LinearDiscriminantAnalysis(), random_state=0).fit(seen, seen_y)
cloud = stats.kappa_error_points(stable.member_predictions(held_out), held_out_y)
alike, member_error = cloud.mean(axis=0)
gained = member_error - (1 - stable.score(held_out, held_out_y))
print(f"kappa {alike:.2f}; the ensemble gains {100 * gained:.1f} points")
with expect("Its kappa is far above the trees', and it gains under three points."):
    assert alike > centres["kappa"].max() + 0.15 and gained < 0.03

# %% [markdown] tags=["solution"]
# It lies far to the right of all the trees' clouds, and the ensemble gains little. A new sample hardly moves
# a hyperplane, so there is little to average away. Disturbing Neighbors (chapter 11) was designed to make
# stable classifiers differ.

# %% [markdown]
# ## Further reading
#
# - Breiman (1996), "Bagging predictors", and Breiman (2001), "Random forests", are both easy to read. The
#   second has the out-of-bag estimate and permutation importance.
# - Friedman, Hastie and Tibshirani (2000), "Additive logistic regression: a statistical view of boosting",
#   derives AdaBoost from the exponential loss, as we did. The algorithm came first, by the road that starts
#   with Schapire (1990), "The strength of weak learnability".
# - Strobl, Boulesteix, Zeileis and Hothorn (2007), "Bias in random forest variable importance measures",
#   shows how importances mislead.
# - Dietterich (2000), "An experimental comparison of three methods for constructing ensembles of decision
#   trees", uses kappa-error diagrams to compare Bagging and boosting, with and without noise.
