# %% [markdown]
# # 13. Random Feature Weights
#
# *Can trees that all see the same rows and the same columns still disagree?*
#
# The ensembles of chapter 09 get their diversity by hiding something from each member. Random Feature Weights
# (RFW), from chapter 5 of Maudes's thesis, hides nothing. It gives each tree a *taste*: a random liking for
# some columns over others. It takes one line to add to C4.5, and it came first in the thesis's comparison.
#
# **You will learn**
#
# - how a weight per column changes the tree that C4.5 grows;
# - what the exponent $p$ does;
# - how we get the accuracies printed in 2010 to both decimals, and where we do not;
# - whether the thesis's two claims for RFW hold.
#
# **Read first**: chapters 01, 08 and 09.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from committee import (
    C45Classifier,
    RandomFeatureWeightsClassifier,
    WeightedFeatureTreeClassifier,
    datasets,
    plots,
    stats,
)
from committee.plots.style import method_style
from committee.workbook import check, exhibit, say, say_verdicts, setup

setup()

# %% [markdown]
# ## One tree with a taste
#
# At each node, C4.5 takes the column with the best gain ratio. An RFW tree first draws one weight for each
# column $j$,
#
# $$w_j = u_j^{\,p}, \qquad u_j \text{ uniform between 0 and 1},$$
#
# and then takes the best $w_j \times \text{gain ratio}_j$ at every node. The weights stay the same through
# the whole tree. Take the 1,728 cars of the `car` data, whose six columns are all nominal.


# %%
def entropy(labels):
    shares = labels.value_counts(normalize=True)
    return -(shares * np.log2(shares)).sum()


def gain_ratio(branches, labels):
    remaining = sum(len(part) * entropy(part) for _, part in labels.groupby(branches)) / len(labels)
    return (entropy(labels) - remaining) / entropy(branches)


X, y = datasets.load("car")
X, y = X.astype(str), y.astype(str)
tree = WeightedFeatureTreeClassifier(exponent=3, pruned=False, random_state=4).fit(X, y)

root = pd.DataFrame({"gain ratio": X.apply(gain_ratio, labels=y), "weight": tree.feature_weights_})
root["product"] = root.prod(axis=1)
assert root["gain ratio"].idxmax() == C45Classifier().fit(X, y).nodes()[0].column == "safety"
assert root["product"].idxmax() == tree.nodes()[0].column == "buying"
root.round(3)

# %% [markdown]
# C4.5 would start with the car's safety. This tree drew a low weight for that column, so it starts with the
# price, `buying`. It has not lost the column: further down, when its favourites have nothing more to say,
# it will ask about safety after all. Random Subspaces, whose weights are in effect 0 or 1, cannot do that.

# %%
assert "safety" in {node.column for node in tree.nodes()}

# %% [markdown]
# Here is the whole method for nominal columns without gaps. A tree is a label, or a column with a subtree for
# each of its values.


# %%
def grow(X, y, weights):
    admissible = [name for name in X if (X[name].value_counts() >= 2).sum() >= 2]
    merit = {name: weights[name] * gain_ratio(X[name], y) for name in admissible}
    if y.nunique() == 1 or max(merit.values(), default=0) < 1e-6:
        return y.mode()[0]
    best = max(merit, key=merit.get)
    return best, {value: grow(rows, y[rows.index], weights) for value, rows in X.groupby(best)}


def rfw_tree(X, y, p, rng):
    return grow(X, y, pd.Series(rng.random(X.shape[1]) ** p, index=X.columns))


exhibit("maudes", "Figure 5.1", [rfw_tree, grow])


# %% tags=["helper"]
def answer(tree, row):
    return tree if isinstance(tree, str) else answer(tree[1][row[tree[0]]], row)


few, labels = X[::9], y[::9]
ours = rfw_tree(few, labels, 3, np.random.default_rng(4))
assert [answer(ours, row) for _, row in few.iterrows()] == tree.fit(few, labels).predict(few).tolist()

# %% [markdown]
# Given the same weights, the library's tree gives the same labels. Notice what the listing lacks: C4.5's
# average-gain filter, which would throw out a weak column before its weight could speak for it. The thesis
# does not mention dropping the filter, but its accuracies come back only without it.
#
# The ensemble RFW$p$ averages the probabilities of 50 such trees, pruned (P) or unpruned (U).
#
# ## The exponent
#
# With $p = 1$ all weights are equally likely. A larger $p$ pushes most of them towards zero and leaves a few
# favourites.

# %%
uniform = np.random.default_rng(0).random(100_000)
figure, axes = plt.subplots(1, 4, figsize=(11, 2.6), sharey=True)
for p, ax in enumerate(axes, start=1):
    share = np.full(len(uniform), 100 / len(uniform))
    ax.hist(
        uniform**p, bins=10, range=(0, 1), weights=share, color=method_style(f"RFW{p}")["color"], rwidth=0.9
    )
    ax.set(title=f"p = {p}", xlabel="Weight", ylabel="Share of weights (%)" if p == 1 else "")
assert np.mean(uniform**4 < 0.1) > 0.5
exhibit("maudes", "Figure 5.2", figure)

# %% [markdown]
# At $p = 4$ more than half of the weights are below 0.1. The stronger the taste, the less the data decides,
# so the trees should differ more and each should be worse. We measure both on `vehicle`, training on one half
# and testing on the other.

# %%
from sklearn.model_selection import cross_val_score, train_test_split

X, y = datasets.load("vehicle")
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.5, stratify=y, random_state=0)

sweep = {}
for p in (0, 1, 3, 10):
    forest = RandomFeatureWeightsClassifier(exponent=p, random_state=0).fit(X_train, y_train)
    cloud = stats.kappa_error_points(forest.member_predictions(X_test), y_test)
    sweep[p] = [*cloud.mean(axis=0), 1 - forest.score(X_test, y_test)]
sweep = pd.DataFrame(sweep, index=["kappa", "member error", "ensemble error"]).T.rename_axis("p")
assert sweep.loc[0, "kappa"] == 1 and sweep["kappa"].is_monotonic_decreasing
assert sweep.loc[1:, "member error"].is_monotonic_increasing and sweep["ensemble error"].idxmax() == 0
sweep.round(2)

# %% [markdown]
# At $p = 0$ every weight is 1 and the 50 trees are one tree. Any taste at all improves on that. The thesis
# tries $p = 1$ to 4 and recommends 3; chapter 14 sweeps the exponent on many datasets.
#
# ## To the published digits
#
# An accuracy depends on the folds and on the random weights, so a replication can usually only come close.
# Here we can do better. The thesis's folds and weights came from Java's standard generator with default
# seeds, and `replication` draws the same numbers. This cell trains 15,000 trees: 50 on each fold of a 10×10
# cross-validation, on three datasets.

# %%
from committee.replication.maudes import printed
from committee.replication.maudes.methods import thesis_estimator
from committee.replication.maudes.protocol import ThesisCrossValidation

live = {}
for name in ("glass", "iris", "labor"):
    live[name] = {
        "published": printed.accuracies("rfw").loc[name, "RFW3(U)"],
        "ours": ThesisCrossValidation().accuracy(thesis_estimator("RFW3(U)"), name),
    }
live = pd.DataFrame(live).T.round(2)
assert live["ours"].equals(live["published"])
live

# %% [markdown]
# ## The study
#
# The thesis compares 23 ensembles on 62 datasets: RFW1 to RFW4 and seven ensembles of chapter 09, each pruned
# and unpruned, and Random Forest. That is over seven million trees, so the rest of this chapter reads stored
# results. `committee run rfw` computes them again.

# %%
from committee.replication import results
from committee.replication.maudes import agreement, claims, tables
from committee.replication.maudes.evidence import evidence

ran = evidence("rfw")
cells = agreement.cells(ran).query("repeats == 10")
cells["family"] = cells["method"].str.extract("^(RFW|[A-Za-z]+)")
say(f"From {results.source()}. {ran.sentence()}")

caption = "The study `rfw`: every accuracy that we ran at 10×10, against the published one."
exhibit(
    "workbook",
    "rfw-against-published",
    plots.published_against_ours(cells, ours="ours", by="family"),
    caption=caption,
)

# %%
by_family = pd.DataFrame(
    {name: agreement.summarise(own) for name, own in cells.groupby("family", sort=False)}
)
by_family = by_family.T.iloc[:, :5].convert_dtypes()
exhibit("workbook", "rfw-agreement", by_family, caption="The same cells by family. Gaps are in points.")

recovered = cells[cells["tolerance"] == agreement.EXACT]
say(
    f"Where we have both the thesis's file and its random numbers, {recovered['equal'].sum():,} of "
    f"{len(recovered):,} accuracies equal the published ones to both decimals."
)

# %% [markdown]
# The tolerance for those cells is 0.01 points. It is 0.3 for boosting, and 2 for Random Forest and for files
# known to differ from the thesis's. These cells miss it:

# %%
misses = agreement.misses(ran)
caption = f"The {len(misses)} cells of {len(cells):,} that miss their tolerance; ours minus published."
exhibit("workbook", "rfw-misses", misses, caption=caption, folded=True)
misses.groupby("cause").agg(
    cells=("difference", "size"), largest=("difference", lambda gaps: gaps.abs().max())
).reset_index()

# %% [markdown]
# The large gaps are on generated data, where our rows are not the thesis's. Boosting misses for another
# reason. When two probabilities or two gains are equal, rounding decides between them, and with that every
# later member. Reversing the training rows changes nothing but the rounding, and here is what it does on
# `labor`.

# %%
from committee import AdaBoostM1Classifier
from committee.replication.maudes.folds import ThesisFolds

X, y = datasets.load("labor", prepared_for="maudes")
boosted = {"published": printed.accuracies("rfw").loc["labor", "AdaBoost(W)(P)"]}
for order, step in {"ours": 1, "ours, rows reversed": -1}.items():
    folds = [(train[::step], test) for train, test in ThesisFolds().split(X, y.cat.codes)]
    boosted[order] = round(100 * cross_val_score(AdaBoostM1Classifier(), X, y, cv=folds).mean(), 2)
assert boosted["ours"] != boosted["ours, rows reversed"]
pd.DataFrame(boosted, index=["AdaBoost(W)(P)"])

# %% [markdown]
# ### Ranks
#
# The thesis ranks the 23 methods on each dataset and averages the ranks. Where we ran fewer datasets than it
# did, the tables also recompute its numbers on ours, so that like stands beside like.


# %%
def thesis_table(number, folded=False):
    exhibit("maudes", f"Table {number}", tables.table(number), caption=tables.protocol(number), folded=folded)


thesis_table("5.5")

# %%
comparable = ran.comparable().ours
caption = f"Our average ranks on {len(comparable)} datasets. A bar joins what Nemenyi's test cannot separate."
exhibit("workbook", "rfw-ranks", plots.critical_difference(comparable), caption=caption)

ranks = stats.average_ranks(comparable)
needed, rival = stats.critical_difference(*comparable.shape[::-1]), ranks.filter(regex="^(?!RFW)").idxmin()
lead = ranks[rival] - ranks.iloc[0]
say(
    f"{ranks.index[0]} ranks first. The best of the classic ensembles, {rival}, is {lead:.1f} ranks behind. "
    f"With 23 methods Nemenyi's test needs {needed:.1f}, so it {'does' if lead > needed else 'does not'} "
    "separate the two."
)

# %% [markdown]
# ### Pair by pair
#
# The thesis also sets each RFW against each rival. Tables 5.1 and 5.2 count the datasets won by mean
# accuracy, for the sign test. Tables 5.3 and 5.4 count only the wins that the corrected t-test finds
# significant, and Table 5.6 adds those up over all pairs.

# %%
for number in ("5.1", "5.2", "5.3", "5.4", "5.6"):
    thesis_table(number, folded=True)

# %% [markdown]
# ## Verdict

# %%
say_verdicts(claims.judged(rule) for rule in claims.RULES if rule.number in (13, 14))

# %% [markdown]
# ## Summary
#
# - An RFW tree multiplies each column's gain ratio by a random weight $u^p$, drawn once per tree.
# - Every tree sees all rows and columns, so the diversity costs no data.
# - A larger $p$ gives more diverse and less accurate trees.
# - `RandomFeatureWeightsClassifier()` is the thesis's recommendation: $p = 3$, unpruned, 50 trees.
#
# ## Exercises
#
# **1. By hand.** Two columns have gain ratios of 0.4 and 0.1. With $p = 1$, how often does a tree prefer the
# weaker one? And with $p = 2$?

# %% [markdown] tags=["solution"]
# The weaker wins if $0.1\,v^p > 0.4\,u^p$, that is if $u < v / 4^{1/p}$. In the unit square that is a
# triangle of area $1 / (2 \cdot 4^{1/p})$: 1/8 for $p = 1$ and 1/4 for $p = 2$. As $p$ grows it tends to a
# coin toss.

# %% tags=["solution"]
u, v = np.random.default_rng(0).random((2, 200_000))
assert np.allclose([np.mean(0.1 * v**p > 0.4 * u**p) for p in (1, 2)], [1 / 8, 1 / 4], atol=0.005)

# %% [markdown]
# **2. To code.** Write `root_counts(forest)`: a dictionary that says how many of a fitted ensemble's trees
# start with each column. Use `forest.estimators_` and `tree.nodes()[0].column`.


# %% tags=["exercise"]
def root_counts(forest):
    return None


# %% tags=["solution"]
def root_counts(forest):
    return pd.Series(tree.nodes()[0].column for tree in forest.estimators_).value_counts().to_dict()


# %% tags=["check"]
X, y = datasets.load("car")
forest = RandomFeatureWeightsClassifier(random_state=0).fit(X, y)
favourites = pd.Series((root["gain ratio"] * tree.feature_weights_).idxmax() for tree in forest.estimators_)
check(root_counts(forest), favourites.value_counts().to_dict())

# %% [markdown]
# **3. Open.** When would you expect RFW to gain nothing over one tree? Build such a dataset and check.

# %% tags=["solution"]
X, y = datasets.load("pima")
forest = RandomFeatureWeightsClassifier(random_state=0).fit(X.iloc[:, [1]], y)
assert pd.Series(tree.to_text() for tree in forest.estimators_).value_counts().max() >= 48

# %% [markdown] tags=["solution"]
# With one column there is nothing to prefer, and the trees are all the same, unless a weight is so tiny that
# no test seems to gain anything. Bagging would still vary the cuts. RFW needs several useful columns, and it
# gains little when every order of asking leads to the same leaves. Chapter 14 combines it with Bagging and
# boosting.
