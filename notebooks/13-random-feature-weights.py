# %% [markdown]
# # 13. Random Feature Weights
#
# *Can trees that all see the same rows and the same columns still disagree?*
#
# The ensembles of chapter 09 get their diversity by changing the data that each member sees. In chapter 5 of
# his thesis, Maudes (2010) leaves the data alone and changes the tree. His method adds one multiplication to
# C4.5, and it came first among the 23 ensembles that he compared.
#
# **You will learn**
#
# - how a random weight for each column changes the tree that C4.5 grows;
# - exactly what the exponent $p$ does to a weak column's chances, and what goes wrong when it is huge;
# - which ensembles the method beats, and which Random Forest it does not.
#
# **Read first**: chapters 01, 08, 09 and 09b.

# %% tags=["helper"]
from functools import cache

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from committee import (
    BaggingClassifier,
    C45Classifier,
    RandomFeatureWeightsClassifier,
    RandomForestClassifier,
    RandomSubspacesClassifier,
    WeightedFeatureTreeClassifier,
    datasets,
    stats,
)
from committee.replication import claims
from committee.replication.figures import main_effects, residuals
from committee.replication.maudes import agreement, printed, tables
from committee.replication.maudes.figures import feature_weights as draw
from committee.replication.maudes.measured import generated_data
from committee.replication.maudes.methods import thesis_estimator
from committee.replication.maudes.protocol import ThesisCrossValidation
from committee.replication.runs import Runs
from committee.workbook import check, checking, exhibit, expect, explore, quiz, say, setup, show

setup()

# %% [markdown]
# ## One dataset, many trees
#
# <!-- slide: Together, fifty trees beat the best of them
# - All learn from the same half of `vehicle`. Each prefers other columns. -->
# Chapter 09b asked two things of an ensemble's members: that each be accurate, and that their errors differ.
# Bagging gets the second by showing each tree only about two thirds of the rows, and Random Subspaces by
# hiding columns. Can we vary a tree without hiding anything?
#
# We can, because C4.5 is greedy. At each node it takes the column that looks best *now*, and never goes back
# on that choice. Had it asked its questions in another order, it would have cut the same rows into other
# boxes. Putting chance into the learner, and not into its data, is called **randomisation**.
#
# Below, 50 trees learn from the same half of the `vehicle` silhouettes, each with a taste of its own for some
# of the 18 columns. They are tested on the other half.


# %% tags=["helper"]
# Scores each tree, their running average and a plain tree, on ten random splits.
def accuracies(split):
    seen, unseen, known, unknown = train_test_split(*vehicle, test_size=0.5, random_state=split)
    forest = RandomFeatureWeightsClassifier(random_state=split).fit(seen, known)
    members = 100 * (forest.member_predictions(unseen) == unknown.to_numpy()).mean(axis=1)
    average = 100 * np.array([np.mean(answers == unknown) for answers in forest.staged_predict(unseen)])
    return members, average, 100 * C45Classifier(pruned=False).fit(seen, known).score(unseen, unknown)


vehicle = datasets.load("vehicle")
by_split = [accuracies(split) for split in range(10)]
with expect("On all ten splits the typical tree trails C4.5, and the average beats every tree and C4.5."):
    assert all(each.mean() < plain < vote[-1] and each.max() < vote[-1] for each, vote, plain in by_split)
with expect("On the first split the trees score 65%, C4.5 69% and the average 75%."):
    assert np.round([by_split[0][0].mean(), by_split[0][2], by_split[0][1][-1]]).tolist() == [65, 69, 75]
show(
    draw.members_and_average(*by_split[0]),
    "Fifty dots scatter around 65%, under a line at 69% for C4.5. The curve of their average climbs to 75%.",
)

# %% [markdown]
# A typical tree scores 65%, so it does pay for its taste: plain C4.5 scores 69%. But the trees go wrong on
# different rows, and the average of their probabilities scores 75%, well above the best of them. We drew ten
# random splits and show the first; the three scores come in the same order in all ten. Nor is `vehicle` a
# lucky choice: the gain over one tree is close to its median on the thesis's 62 datasets.

# %% tags=["helper"]
# Compares the gain on vehicle with that on the other datasets, in the stored results.
stored = Runs.load("rfw-exponent").ours
with expect("The gain on vehicle is within a point of the median gain."):
    gains = stored["RFW3(U)"] - stored["RFW0(U)"]
    assert len(gains) == 62 and abs(gains["vehicle"] - gains.median()) < 1

# %% [markdown]
# ## A weight for each column
#
# <!-- slide: Each gain ratio gets a random weight
# - Column $j$ has the gain ratio $g_j$, and a draw $u_j$ between 0 and 1.
# - Its weight $\omega_j$ is kept for the whole tree. The exponent is $p$.
# - Each node tests the column with the largest merit:
# show: formula -->
# At each node, C4.5 takes the column $j$ with the best gain ratio $g_j$. A tree of **Random Feature Weights**
# (RFW) first draws a number $u_j$ for each column, uniformly between 0 and 1, and makes from it a **feature
# weight** $\omega_j$. At every node it then takes the column with the largest **merit**,
#
# $$\omega_j \, g_j, \qquad \text{where } \omega_j = u_j^{\,p}.$$
#
# The weights stay the same through the whole tree, and the **exponent** $p$ sets how unequal they are. Since
# the weight multiplies, a column that gains nothing is never chosen, however heavy it is.
#
# <!-- slide: The weights change which column comes first
# - The root of a tree on `car`. C4.5 would test `safety`; this tree tests `buying`. -->
# To follow this by hand we need a few nominal columns with no missing values, so we turn to the 1,728 cars of
# the `car` data. We picked a seed whose tree overrules C4.5.


# %%
def entropy(labels):
    shares = labels.value_counts(normalize=True)
    return -(shares * np.log2(shares)).sum()


def gain_ratio(column, labels):
    remaining = sum(len(part) * entropy(part) for _, part in labels.groupby(column))
    return (entropy(labels) - remaining / len(labels)) / entropy(column)


cars, ratings = (part.astype(str) for part in datasets.load("car"))
g = cars.apply(gain_ratio, labels=ratings)
omega = np.random.default_rng(4).random(len(g)) ** 3
pd.DataFrame({"gain ratio": g, "weight": omega, "merit": omega * g}).round(3)

# %% tags=["helper"]
# Checks the table against the library's trees.
car_tree = WeightedFeatureTreeClassifier(exponent=3, pruned=False, random_state=4).fit(cars, ratings)
with expect("C4.5 starts with safety. This tree starts with the price, and asks about safety later."):
    assert np.allclose(car_tree.feature_weights_, omega)
    assert g.idxmax() == C45Classifier().fit(cars, ratings).nodes()[0].column == "safety"
    assert (omega * g).idxmax() == car_tree.nodes()[0].column == "buying"
    assert "safety" in {node.column for node in car_tree.nodes()}

# %% [markdown]
# C4.5 would start with the car's safety. This tree drew a low weight for that column, so it starts with the
# price, `buying`. Yet further down, when the heavier ones have little left to say, the tree asks about safety
# after all. Random Subspaces, whose weights are in effect 0 or 1, cannot do that.
#
# <!-- slide: The method is C4.5 with one multiplication
# show: code -->
# Here is the method for such columns. A tree is a label, or a column with a subtree for each of its values.
# As in chapter 08, a test needs two branches of at least two rows.


# %%
def grow(X, y, omega):
    admissible = [j for j in X if (X[j].value_counts() >= 2).sum() >= 2]
    merit = {j: omega[j] * gain_ratio(X[j], y) for j in admissible}
    if y.nunique() == 1 or max(merit.values(), default=0) < 1e-6:
        return y.mode()[0]
    best = max(merit, key=merit.get)
    branches = X.groupby(best)
    return best, {value: grow(rows, y[rows.index], omega) for value, rows in branches}


def rfw_tree(X, y, p, rng):
    u = pd.Series(rng.random(X.shape[1]), index=X.columns)
    return grow(X, y, u**p)


# %% tags=["helper"]
# Compares the listing with the library.
def answer(tree, row):
    return tree if isinstance(tree, str) else answer(tree[1][row[tree[0]]], row)


exhibit("maudes", "Figure 5.1", [rfw_tree, grow])
few_cars, few_ratings = cars[::9], ratings[::9]
by_hand = rfw_tree(few_cars, few_ratings, 3, np.random.default_rng(4))
library = WeightedFeatureTreeClassifier(exponent=3, pruned=False, random_state=4).fit(few_cars, few_ratings)
same = library.predict(few_cars) == [answer(by_hand, row) for _, row in few_cars.iterrows()]
with expect("The library's tree gives the same labels."):
    assert same.all()
say(f"Given the same weights, the library's tree gives the same label to {same.sum()} of {len(same)} cars.")

# %% [markdown]
# The listing lacks C4.5's average-gain filter, which would throw out a weak column before its weight could
# speak for it. The thesis does not mention dropping the filter, but its accuracies come back only without it.
# Chapter 16 measures how much that matters.
#
# The ensemble averages the probabilities of 50 such trees. Its name gives the exponent and says whether they
# are pruned (P) or unpruned (U), as in RFW3(U).
#
# ## The exponent
#
# <!-- slide: A larger exponent leaves a few heavy columns -->
# With plain uniform weights, several trees of a forest often came out identical, so Maudes added the exponent
# to pull the weights apart. A weight $u^p$ is below some level $z$ just when $u$ is below $z^{1/p}$, and
# since $u$ is uniform,
#
# $$P(\omega < z) = z^{1/p}.$$
#
# With $p = 1$, a tenth of the weights are below 0.1. With $p = 4$ it is $0.1^{1/4}$, or 56% of them.

# %% tags=["helper"]
uniform = np.random.default_rng(0).random(100_000)
with expect("The share of weights below 0.1 follows the formula."):
    assert all(abs(np.mean(uniform**p < 0.1) - 0.1 ** (1 / p)) < 0.005 for p in (1, 2, 3, 4))
exhibit(
    "maudes",
    "Figure 5.2",
    draw.weight_histograms(uniform, (1, 2, 3, 4)),
    alt="Four histograms of weights. The first is flat, and the others pile up more and more near zero.",
)

# %% [markdown]
# ### A weak column's chances
#
# <!-- slide: We can compute a weak column's chances
# - Two columns have the gain ratios $g_1 > g_2$, and the exponent is $p$.
# - The probability $P$ is near 0 for a small $p$, and near a half for a large one.
# show: formula 2 -->
# A node only compares merits. How often does a weak column beat a strong one? Let their gain ratios be
# $g_1 > g_2$. The weak one wins if $u_2^{\,p} g_2 > u_1^{\,p} g_1$. Take the $p$-th root of both sides, and
# that becomes
#
# $$u_1 < s \, u_2, \qquad \text{where } s = \left( \frac{g_2}{g_1} \right)^{1/p} < 1.$$
#
# Now picture the pair $(u_2, u_1)$ as a random point in the unit square. The weak column wins when the point
# lies under a line of slope $s$, in a triangle of base 1 and height $s$. Its area is the chance that we want:
#
# $$P(\text{the weak column wins}) = \frac{1}{2} \left( \frac{g_2}{g_1} \right)^{1/p}$$
#
# <!-- slide: The weak column wins in a triangle that grows with p
# - Each dot is one draw of the two weights. -->
# Each dot below is one draw. The triangle grows with $p$, and with the weak column's `ratio` $g_2 / g_1$.

# %% tags=["helper"]
pair_draws = np.random.default_rng(0).random((200_000, 2))


def share_won(p, ratio):
    return np.mean(ratio * pair_draws[:, 0] ** p > pair_draws[:, 1] ** p)


def duel(p=1, ratio=0.25):
    line = f"With {ratio:.0%} of its rival's gain ratio, at p = {p:g} the weak column wins "
    return draw.upsets(pair_draws[:400], ratio=ratio, p=p), line + f"{share_won(p, ratio):.0%} of the draws."


with expect("The weak column wins as often as the formula says."):
    assert all(abs(share_won(p, 0.25) - 0.25 ** (1 / p) / 2) < 0.005 for p in (0.5, 1, 3, 10))
explore(
    duel,
    "Random points in a unit square. Those in a shaded triangle along its base are the weak column's wins.",
    p=[0.5, 1, 2, 3, 10],
    ratio=[0.05, 0.25, 0.9],
    stills=[(1, 0.25), (3, 0.25)],
)

# %% [markdown]
# By the formula, a column with nine tenths of the best gain ratio wins 45% of the time even at $p = 1$, and
# one with a twentieth only 2.5%. So the trees differ first where the data has the least to say.
#
# <!-- slide: The exponent spreads the root over more columns
# - At a huge exponent, many trees shrink to a single leaf. -->
# The same step works for many columns. The largest $u_j^{\,p} g_j$ is also the largest $u_j \, g_j^{1/p}$, so
# raising the weights to the power $p$ is the same as *flattening the gain ratios* by the $p$-th root. Here is
# what that predicts for the root of the car trees, beside the roots of 200 real ones.


# %% tags=["helper"]
@cache
def root_shares(p):
    columns = g.sort_values(ascending=False).index
    forest = RandomFeatureWeightsClassifier(n_estimators=200, exponent=p, random_state=0).fit(cars, ratings)
    grown = [tree.nodes()[0].column for tree in forest.estimators_]
    flattened = np.random.default_rng(0).random((50_000, len(g))) * g.to_numpy() ** (1 / p)
    return draw.root_shares(grown, columns), draw.root_shares(g.index[flattened.argmax(axis=1)], columns)


def roots_at(p=3):
    grown, predicted = root_shares(p)
    strong, leaves = grown.iloc[:2].sum(), grown[draw.SINGLE_LEAF]
    line = f"At p = {p:g}, {strong:.0f}% of the trees start with safety or persons"
    return draw.roots(grown, predicted), f"{line}, and {leaves:.0f}% are a single leaf."


with expect("The trees' roots follow the formula, until at p = 20 about half of them are a single leaf."):
    assert all((root_shares(p)[0] - root_shares(p)[1]).iloc[:-1].abs().max() < 10 for p in (1, 3, 10))
    assert root_shares(3)[0][draw.SINGLE_LEAF] == 0 and 45 < root_shares(20)[0][draw.SINGLE_LEAF] < 55
with expect("No one column changes the majority, and with no weight under 0.001 no tree is a single leaf."):
    assert all((pd.crosstab(cars[j], ratings).idxmax(axis=1) == ratings.mode()[0]).all() for j in cars)
    lifted = RandomFeatureWeightsClassifier(
        n_estimators=200,
        feature_weights=lambda rng, d: np.maximum(rng.random(d) ** 20, 0.001),
        random_state=0,
    )
    assert all(tree.n_nodes_ > 1 for tree in lifted.fit(cars, ratings).estimators_)
explore(
    roots_at,
    "Bars of the share of roots for each column, and a last bar for the trees that are a single leaf.",
    p=[1, 2, 3, 5, 10, 15, 20],
    stills=[1, 3, 10, 20],
)

# %% [markdown]
# At $p = 1$ the two strong columns take nearly every root, and as $p$ grows the others get their turn. But at
# $p = 20$ the prediction fails, for half of the trees test nothing at all. Two rules bring that about. First,
# a merit below the listing's `1e-6` counts as zero, and so large an exponent may leave a tree only one or two
# columns above it. Second, even unpruned C4.5 removes tests that correct no training row, a step that the
# listing omits. Among the cars no column can correct one alone, since all its branches have the same
# commonest rating. As a check we kept every weight above 0.001, and then no tree shrank to a leaf.
#
# ### What the members pay
#
# The larger the exponent, the less the data decides, so the trees should differ more and each should be
# worse. The centre of the kappa-error cloud (chapter 09) measures both: kappa is how much two trees agree,
# and the member error is how often one tree alone is wrong.

# %% tags=["choices"]
dataset, exponents, seed = "vehicle", (0, 1, 3, 10), 0

# %% [markdown]
# <!-- slide: A larger exponent buys more diversity with worse members
# - 50 unpruned trees, on one split of `vehicle`. -->
# Three ensembles of chapter 09 come along for comparison. Each has 50 unpruned trees.

# %%
X, y = datasets.load(dataset)
train, test, y_train, y_test = train_test_split(X, y, test_size=0.5, random_state=seed)

ensembles = {f"RFW{p}": RandomFeatureWeightsClassifier(exponent=p) for p in exponents}
ensembles["Bagging"] = BaggingClassifier(C45Classifier(pruned=False))
ensembles["Subspaces"] = RandomSubspacesClassifier(C45Classifier(pruned=False))
ensembles["Random Forest"] = RandomForestClassifier()

measured = pd.DataFrame(columns=["kappa", "member error", "error", "single leaves"])
for name, ensemble in ensembles.items():
    ensemble.set_params(random_state=seed).fit(train, y_train)
    cloud = stats.kappa_error_points(ensemble.member_predictions(test), y_test)
    n_single = sum(tree.n_nodes_ == 1 for tree in ensemble.estimators_)
    measured.loc[name] = [*cloud.mean(axis=0), 1 - ensemble.score(test, y_test), n_single]
measured.round(2).astype({"single leaves": int})

# %% tags=["helper"]
swept = measured.filter(like="RFW", axis=0)
with expect("A larger exponent makes the trees worse and more varied, and any exponent beats 0."):
    assert swept["member error"].is_monotonic_increasing
    assert swept["kappa"].is_monotonic_decreasing and swept["error"].idxmax() == "RFW0"
with expect("No tree is a single leaf."):
    assert not measured["single leaves"].any()

# %% [markdown]
# At $p = 0$ every weight is 1, and the 50 trees are one tree. From there $\kappa$ falls and the members get
# worse, although with 18 columns none shrinks to a leaf. Every one of these forests improves on the one tree,
# but a single split cannot rank them. That takes the thesis's study.
#
# ## The thesis's study
#
# <!-- slide: With the thesis's random numbers, we get its digits
# - Accuracy (%) of RFW3(U): 50 trees, 10×10 cross-validation. -->
# An accuracy depends on the folds and the random weights, so a replication usually only comes close. Here we
# draw the very numbers that Maudes drew (chapter 15 tells how). This is RFW3(U) on three small datasets, run
# now with 10×10 cross-validation.

# %% tags=["helper"]
digits = printed.accuracies("rfw").loc[["glass", "iris", "labor"], "RFW3(U)"].to_frame("published")
digits["ours"] = [
    ThesisCrossValidation().accuracy(thesis_estimator("RFW3(U)"), name) for name in digits.index
]
with expect("Our accuracies equal the published ones to both decimals."):
    assert digits["ours"].round(2).equals(digits["published"])
digits.round(2)

# %% [markdown]
# The whole study has 23 ensembles on 62 datasets: RFW1 to RFW4 and seven ensembles of chapter 09, each pruned
# and unpruned, and Random Forest. That is over seven million trees, so from here on we read stored results.
# Most of our accuracies equal the published ones. The large differences are mostly on generated datasets,
# whose rows we had to draw afresh.

# %% tags=["helper", "no-slide"]
ran = Runs.load("rfw")
compared = agreement.entries(ran).query("repeats == 10")
generated = compared["dataset"].isin(generated_data())
with expect("The misses of over a point are mostly on generated datasets."):
    assert generated[compared["difference"].abs() > 1].mean() > 0.5
exhibit(
    "workbook",
    "rfw-against-published",
    residuals({"Datasets from files": compared[~generated], "Generated datasets": compared[generated]}),
    caption="How far our accuracies are from the published ones, wherever we ran all of 10×10 "
    f"cross-validation. Both decimals agree in {compared['equal'].sum():,} of the {len(compared):,}.",
    alt="Our accuracy minus the published one. The points lie on zero, but for the generated datasets.",
)

# %% [markdown]
# <!-- slide: RFW leads the ranking of 23 ensembles
# - Average rank, where 1 is best. (U) is unpruned, (P) pruned, and (W) boosting by reweighting.
# rows: RFW3(U); RFW4(U); RFW2(U); RFW3(P); MultiBoost(W)(P); RandomForest; RFW1(U); Bagging(U) -->
# The thesis ranks the methods on each dataset and averages the ranks, so that 1 is best. Boosting comes in
# two versions, by reweighting (W) and by resampling (S), and Subspaces with 50% or 75% of the columns.

# %% tags=["helper"]
shared = ran.comparable()
exhibit("maudes", "Table 5.5", tables.table("5.5"), caption=f"Average ranks. Ours: {shared.extent()}.")
ranks = stats.average_ranks(shared.ours)
needed, rival = stats.critical_difference(*shared.ours.shape[::-1]), ranks.filter(regex="^(?!RFW)").idxmin()
lead = ranks[rival] - ranks.iloc[0]
with expect("RFW3(U) ranks first."):
    assert ranks.index[0] == "RFW3(U)"
say(
    f"{ranks.index[0]} ranks first. The best of the classic ensembles, {rival}, is {lead:.1f} ranks behind. "
    f"With 23 methods Nemenyi's test needs {needed:.1f}, so it {'does' if lead > needed else 'does not'} "
    "separate the two."
)

# %% [markdown]
# ### Which Random Forest?
#
# <!-- slide: RFW beats the thesis's forest, but not scikit-learn's
# - RFW3(U) against each, on the same 31 small datasets. -->
# Random Forest is RFW's nearest relative, since it too overrules the best column. But it draws afresh at
# every node, and a column not drawn has no chance there. The thesis's forest is WEKA's, with 50 trees. You
# would more likely use scikit-learn's, with 100, which we ran on the 31 smaller datasets.

# %% tags=["helper"]
today = Runs.load("beyond-today")
duels = {
    "the thesis's forest": shared.ours.loc[today.ours.index, ["RFW3(U)", "RandomForest"]],
    "scikit-learn's forest": today.ours[["RFW3(U)", "Random Forest"]],
}
forests = pd.DataFrame(columns=["wins", "ties", "losses", "mean lead (points)"]).rename_axis(
    "RFW3(U) against"
)
for name, both in duels.items():
    own, other = both.to_numpy().T
    forests.loc[name] = [*stats.win_tie_loss(own, other), round(np.mean(own - other), 2)]
forests = forests.astype({"wins": int, "ties": int, "losses": int})
with expect(
    "RFW leads the thesis's forest and trails scikit-learn's. Only the lead on all 62 is significant."
):
    assert np.sign(forests["wins"] - forests["losses"]).tolist() == [1, -1]
    assert np.sign(forests["mean lead (points)"]).tolist() == [1, -1]
    assert all(stats.sign_test(*record).outcome == 0 for record in forests.iloc[:, :3].to_numpy())
    assert stats.sign_test(*shared.record("RFW3(U)", "RandomForest")).outcome > 0
exhibit(
    "workbook",
    "rfw-against-two-forests",
    forests,
    caption=f"The datasets that RFW3(U) wins, ties and loses against two forests. Ours: {today.extent()}.",
)

# %% [markdown]
# The record turns round. On so few datasets neither row passes the sign test, though the lead over the
# thesis's forest does on all 62. So RFW beats the forest of 2010, but not scikit-learn's. Chapter 16 asks
# what separates the two forests.
#
# ## Did it replicate?
#
# <!-- slide: Maudes's gains come back at their published size -->

# %% tags=["helper"]
judged = claims.about("maudes", 13, 14)
with expect("Every effect comes back at its published size: 1.7 points, 0.3 over boosting and 0.4 over RF."):
    assert all(
        each.reproduced and abs(each.effect.ours - each.effect.published) < 0.05 for each in judged.values()
    )
    assert [round(judged[label].effect.ours, 1) for label in ("13a", "13b", "13c")] == [1.7, -0.3, 0.4]
    assert judged["13c"].fragile
exhibit(
    "workbook",
    "rfw-main-effects",
    main_effects(judged.values()),
    caption="RFW's leads on clean data, ours beside the published ones, from the runs of Table 5.5.",
    alt="Six effects. In each, our dot lies inside the published ring.",
)

# %% [markdown]
# Yes, and at the published size. RFW is about 1.7 points more accurate than Bagging and Subspaces, and it
# keeps up with boosting. Its lead over the thesis's forest is only 0.4 points, and on other folds it might
# fail the sign test. On clean data it is best unpruned, with an exponent of 2 to 4. The
# [appendix](18-appendix.ipynb#Maudes:-claims) has every finding.
#
# ## Summary
#
# <!-- slide: What to remember
# - RFW multiplies each gain ratio by a random weight, drawn once per tree.
# - A larger exponent gives weak columns more turns. A huge one removes columns.
# - It beats Bagging and the thesis's forest, but not scikit-learn's.
# show: none -->
# - An RFW tree sees all the data, and multiplies each gain ratio by a weight $u^p$, drawn once per tree.
# - A weaker column wins a duel with probability $\frac{1}{2} (g_2 / g_1)^{1/p}$, so a larger $p$ gives more
#   diverse and less accurate trees. A huge $p$ can leave a tree no test at all.
# - `RandomFeatureWeightsClassifier()` is the thesis's winner: $p = 3$, unpruned, 50 trees. It beats the
#   thesis's Random Forest, but not scikit-learn's.
#
# ## Terms
#
# **randomisation**, **Random Feature Weights** (RFW), **feature weight**, **merit**, **exponent**
#
# ## Quiz

# %% tags=["quiz"]
quiz(
    (
        "A tree draws a low weight for the most useful column. Can it still use that column?",
        {
            "Yes, once the others have little left to gain": "A weight lowers a column's merit, but does not "
            "remove the column.",
            "No, it is left out of this tree": "That is Random Subspaces, whose weights are 0 or 1.",
            "Yes, when the weights are drawn again at the next node": "They are drawn once for "
            "the whole tree.",
        },
    ),
    (
        "What is an RFW ensemble with p = 0?",
        {
            "Fifty copies of one tree": "Every weight is 1, and every tree sees the same rows.",
            "Bagging of fifty trees": "RFW draws no sample of the rows.",
            "Fifty trees that ask in a random order": "That is nearer to what a very large p gives.",
        },
    ),
    (
        "All of a tree's weights are doubled, and none was tiny. What happens to it?",
        {
            "It stays just as it was": "Every merit doubles, so the same column is best at each node.",
            "It is as if p had doubled": "Doubling p *squares* the weights, which changes their ratios.",
            "It grows twice as deep": "The weights choose the column, not the number of rows in a leaf.",
        },
    ),
    (
        "Two columns have the same gain ratio. How often does the second win, at p = 3?",
        {
            "Half of the time": "With equal ratios the larger weight wins, whatever p is.",
            "One time in eight": "Cubing both weights does not change which is the larger.",
            "Never, since ties go to the first": "The products are not tied.",
        },
    ),
    (
        "Which data should suit a large exponent least?",
        {
            "A few useful columns among many of noise": "Noise gains a little by chance, and a large p lets "
            "it win often. Each such test splits the rows for nothing.",
            "Many columns that are about equally useful": "There any order of asking is nearly as good.",
            "Many rows": "More rows make a wasted test easier to afford.",
        },
    ),
)

# %% [markdown]
# ## Exercises
#
# **1. By hand.** Two columns have gain ratios of 0.4 and 0.05. With $p = 1$, how often does a tree prefer the
# weaker one? Which exponent gives it one turn in four?

# %% [markdown] tags=["solution"]
# The ratio is 1/8, so at $p = 1$ it wins one time in 16. For one in four we need $(1/8)^{1/p} = 1/2$, which
# is $p = 3$. No exponent gives it more than half.

# %% tags=["solution"]
with expect("The chances are 1/16 and 1/4."):
    assert np.allclose([share_won(p, 0.05 / 0.4) for p in (1, 3)], [1 / 16, 1 / 4], atol=0.005)

# %% [markdown]
# **2. To code.** Write `chosen_column(g, u, p)`: the position of the column that an RFW tree tests, given
# arrays of the gain ratios and of the uniform draws.


# %% tags=["exercise"]
def chosen_column(g, u, p):
    return None


# %% tags=["solution"]
def chosen_column(g, u, p):
    return int(np.argmax(u**p * g))


# %% tags=["check"]
with checking("chosen_column"):
    check(
        chosen_column(np.array([0.9, 0.6, 0.3, 0.01]), np.array([0.2, 0.6, 0.9, 1.0]), 3),
        2,
        mistakes={
            "that is the best gain ratio, whatever its weight": 0,
            "the exponent acts on the draws alone, before they multiply the ratios": 1,
            "that is the heaviest weight, whatever its gain ratio": 3,
        },
    )

# %% [markdown]
# **3. To code.** Maudes saw Random Subspaces as a special case of RFW. The ensemble's `feature_weights=`
# takes a function of a NumPy generator and the number of columns. Write `subspace_weights(rng, d)`, which
# gives weight 1 to exactly `d // 2` random columns and 0 to the rest, and fit a forest with it.


# %% tags=["exercise"]
def subspace_weights(rng, d):
    return None


# %% tags=["solution"]
def subspace_weights(rng, d):
    omega = np.zeros(d)
    omega[rng.choice(d, size=d // 2, replace=False)] = 1
    return omega


halved = RandomFeatureWeightsClassifier(feature_weights=subspace_weights, random_state=seed)
print(f"Error: {1 - halved.fit(train, y_train).score(test, y_test):.2f}")

# %% tags=["check"]
with checking("subspace_weights"):
    drawn, again = (
        np.array([subspace_weights(np.random.default_rng(tree), 9) for tree in range(30)]) for _ in range(2)
    )
    exact = all(sorted(weights) == [0] * 5 + [1] * 4 for weights in drawn)
    check(
        [exact, len(np.unique(drawn, axis=0)) > 1, np.array_equal(drawn, again)],
        [True, True, True],
        mistakes={
            "every draw needs exactly d // 2 ones, and zeros elsewhere": [False, True, True],
            "every tree would get the same columns; choose them with rng": [True, False, True],
            "draw from rng, so that a seed gives the same forest again": [True, True, False],
        },
    )

# %% [markdown]
# **4. By hand.** Three columns have equal gain ratios, and a fourth has none. How often is each at the root
# of an RFW tree? And in Random Subspaces, where each tree gets two of the four and ties go to the earlier
# column?

# %% [markdown] tags=["solution"]
# In RFW the three take a third each by symmetry, and the fourth never wins. Subspaces has six pairs. The
# first column is in three and wins them all, the second wins two, and the third wins only beside the useless
# one. In half of the pairs the tree has a single useful column, where an RFW tree always has three.

# %% [markdown]
# **5. Open.** When would you expect RFW to gain nothing over one tree? Build such a dataset and check.

# %% tags=["solution"]
patients, diabetic = datasets.load("pima")
one_column = patients.iloc[:, [1]]
clones = RandomFeatureWeightsClassifier(random_state=0).fit(one_column, diabetic)
n_alike = pd.Series(tree.to_text() for tree in clones.estimators_).value_counts().max()
with expect("With one column, nearly all the trees are the same."):
    assert n_alike >= 48
print(f"With one column, {n_alike} of the 50 trees are the same.")

# %% [markdown] tags=["solution"]
# With one column there is nothing to prefer, so the trees are the same unless a tiny weight pushes a merit
# under `1e-6`. Bagging would still vary the cuts. Chapter 14 combines the two.

# %% [markdown]
# ## Further reading
#
# - Maudes, Rodríguez, García-Osorio and García-Pedrajas (2012) is the journal paper on RFW.
# - Dietterich (2000), in "An experimental comparison", draws each test of C4.5 from the twenty best.
# - Geurts, Ernst and Wehenkel (2006) also keep all the rows, and draw the cut points at random. These are
#   the Extra Trees. Chapter 16 races them against RFW.
