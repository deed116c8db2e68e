# %% [markdown]
# # 11. Disturbing Neighbors
#
# *Can ten random rows improve any ensemble?*
#
# An ensemble gains only if its members disagree. Trees disagree easily, but a linear SVM hardly moves when
# its rows are resampled, so fifty bagged SVMs are nearly one SVM. Maudes's remedy works for any classifier:
# give each member a few extra columns, made from a handful of rows drawn at random.
#
# **You will learn**
#
# - how Disturbing Neighbors (DN) builds its columns, in a dozen lines;
# - what those columns do to a hyperplane and to a tree;
# - whether DN improves ensembles of SVMs and of trees, as the thesis claims.
#
# **Read first**: chapter 09 for the ensembles, and chapter 01 for the tests.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from committee import (
    BaggingClassifier,
    C45Classifier,
    DisturbingNeighborsClassifier,
    PairwiseLinearSVC,
    datasets,
    plots,
    stats,
)
from committee.plots import regions
from committee.replication import published
from committee.workbook import check, exhibit, say, say_verdicts, setup

setup()

# %% [markdown]
# ## Five rows and two neighbours
#
# Five rows lie on a line, at 0, 2, 5, 7 and 10. Suppose that we draw the rows at 2 and at 10 and call them
# the *neighbours*. The midpoint is 6, so the first three rows are nearer to the first neighbour and the other
# two to the second. Each row now gets new columns: the class of its nearest neighbour, and one true-or-false
# column per neighbour.

# %%
line, sides = pd.DataFrame({"x": [0, 2, 5, 7, 10]}), list("aabbb")
tiny = DisturbingNeighborsClassifier(n_neighbors=2, random_state=9).fit(line, sides)
assert tiny.neighbors_.ravel().tolist() == [2, 10] and tiny.apply(line).tolist() == [0, 0, 0, 1, 1]
tiny.disturb(line).assign(**{"true class": sides})

# %% [markdown]
# The column `nearest_class` is a poor classifier: it is wrong about the row at 5. But it is right often
# enough that a learner will use it, and another draw gives another column. That is the whole idea.
#
# ## The method
#
# For each member of the ensemble:
#
# 1. Draw $m = 10$ of its training rows.
# 2. Draw a *mask* of just over half of the $d$ columns. Distances use only these (the thesis's part **A**).
# 3. Add to each row the class of its nearest neighbour (part **P**), and $m$ columns that say which
#    neighbour that is (part **V**).
# 4. Train the member on the new columns and all the old ones.
#
# A test row gets its columns from the same neighbours and mask. The distance is Euclidean, after each column
# is scaled by its training range.


# %%
def nearest_neighbour(X, neighbours, mask, spans):
    gaps = (X[:, None, mask] - neighbours[None, :, mask]) / spans[mask]
    return (gaps**2).sum(axis=2).argmin(axis=1)


exhibit("maudes", "Figure 4.2", nearest_neighbour)


# %%
def train_disturbed(learner, X, y, rng, m=10):
    n, d = X.shape
    drawn = rng.choice(n, m, replace=False)
    mask = np.sort(rng.permutation(d)[: d // 2 + 1])
    classes = np.eye(y.max() + 1)[y[drawn]]

    def disturb(rows):
        nearest = nearest_neighbour(rows, X[drawn], mask, np.ptp(X, axis=0))
        return np.hstack([classes[nearest], np.eye(m)[nearest], rows])

    learner.fit(disturb(X), y)
    return lambda rows: learner.predict(disturb(rows))


exhibit("maudes", "Figure 4.1", train_disturbed)

# %% [markdown]
# Given the same random numbers, the library's class gives the same labels.

# %%
X, y = datasets.load("vehicle")
X, y = X.to_numpy(), y.cat.codes.to_numpy()
predict = train_disturbed(PairwiseLinearSVC(), X[::2], y[::2], np.random.default_rng(0))
library = DisturbingNeighborsClassifier(PairwiseLinearSVC(), random_state=0).fit(X[::2], y[::2])
assert np.array_equal(predict(X[1::2]), library.predict(X[1::2]))

# %% [markdown]
# The library also takes nominal columns, where two different values are 1 apart, and gaps, which count as
# far away. The thesis leaves a few details open. It says only that the mask has more than half of the
# columns; we take $\lfloor d/2 \rfloor + 1$. We draw the neighbours without replacement, ignoring row
# weights.
#
# Here is what one member sees of `iris`, with T for true.

# %%
iris, species = datasets.load("iris", prepared_for="maudes")
species = species.cat.rename_categories(lambda name: name.removeprefix("Iris-"))
dn_svm = DisturbingNeighborsClassifier(PairwiseLinearSVC(), random_state=0).fit(iris, species)

seen = dn_svm.disturb(iris).assign(species=species).iloc[[0, 1, 2, 50, 51, 52, 100, 101, 102]]
flags = [f"nearest_{number}" for number in range(1, 11)]
assert (seen[flags].astype(bool).sum(axis=1) == 1).all()
seen[flags] = np.where(seen[flags].astype(bool), "T", "·")
seen.columns = seen.columns.str.replace(r"nearest_(?=\d)", "", regex=True)
caption = "Three rows of each species, with the columns that our own draw adds. 1 to 10 are the neighbours."
exhibit("maudes", "Table 4.1", seen, caption=caption)

# %% [markdown]
# ## The cells
#
# The points nearest to one neighbour form its *Voronoi cell*, so the V columns tell the member which cell a
# row is in. The thesis draws this for Kuncheva's conus-torus data. We do not have that file, and generate a
# stand-in: a cone, half a ring, and scattered points around them.

# %%
rng = np.random.default_rng(0)
height = np.sqrt(rng.random(100))
cone = np.column_stack([rng.uniform(-1, 1, 100) * height * 0.45, 0.35 - 1.2 * height])
angle, radius = rng.uniform(0, np.pi, 100), rng.normal(0.7, 0.06, 100)
ring = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
plane = pd.DataFrame(np.vstack([cone, ring, rng.uniform(-1.2, 1.2, (200, 2))]), columns=["x", "y"])
shapes = np.repeat(["cone", "ring", "scatter"], [100, 100, 200])

figure, axes = plt.subplots(1, 3, figsize=(11, 3.7), sharex=True, sharey=True)
regions.labelled_points(plane, shapes, ax=axes[0]).set_title("Generated stand-in")
for seed, (ax, title) in enumerate(zip(axes[1:], ["One member", "Another member"], strict=True)):
    member = DisturbingNeighborsClassifier(random_state=seed).fit(plane, shapes)
    regions.voronoi_cells(member, plane, shapes, ax=ax).set(title=title, ylabel="")
axes[2].legend(loc="center left", bbox_to_anchor=(1, 0.5), markerscale=1.3)
caption = (
    "A generated stand-in for conus-torus, not the thesis's data, and the cells of two draws of ten rows."
)
exhibit("maudes", "Figure 4.3", figure, caption=caption)

# %% [markdown]
# Each cell is tinted with its neighbour's class, which is the P column. Both maps are crude, and they are
# crude in different places. Move the slider: more neighbours make a finer map, which follows stray rows as
# well as shapes.

# %% tags=["nbval-ignore-output"]
from ipywidgets import interact


@interact(m=(1, 100), seed=(0, 20))
def show_cells(m=10, seed=0):
    member = DisturbingNeighborsClassifier(n_neighbors=m, random_state=seed).fit(plane, shapes)
    regions.voronoi_cells(member, plane, shapes).set_title(f"m = {m}")
    plt.show()


# %% [markdown]
# ## What it does to a linear SVM
#
# A linear SVM separates two classes by the hyperplane $w \cdot x = b$ that minimises
#
# $$\frac{1}{2} \lVert w \rVert^2 + \sum_i \max(0,\ 1 - y_i (w \cdot x_i - b))$$
#
# where $y_i$ is −1 or +1. The first term widens the margin; the second charges for rows inside it. The
# thesis calls this classifier SMO, after its solver. `PairwiseLinearSVC` scales the columns to [0, 1], fits
# one hyperplane per pair of classes, and lets the pairs vote.
#
# The table has the three hyperplanes of `iris`. As in the thesis, each is scaled so that the weights of the
# four measurements have length 1.


# %% tags=["helper"]
def unit_hyperplanes(svm):
    planes = svm.hyperplanes()
    planes = planes.div(np.linalg.norm(planes[iris.columns], axis=1), axis=0)
    planes["b"] = -planes.pop("bias")
    return planes.set_axis(planes.index.map("-".join)).T.rename(lambda term: term.removesuffix("=True"))


ours = {
    "SMO": unit_hyperplanes(PairwiseLinearSVC().fit(iris, species)),
    "DN-SMO": unit_hyperplanes(dn_svm.estimator_),
}
coefficients = published.table("maudes", "iris_hyperplanes")
coefficients["term"] = coefficients["term"].replace({"intercept": "b"}).str.replace("al_", "al")
theirs = coefficients.pivot(index="term", columns=["method", "classes"], values="coefficient")

blocks = {}
for method, planes in ours.items():
    blocks[f"our {method}"], blocks[f"published {method}"] = planes, theirs[method]
table = pd.concat(blocks, axis=1).reindex(ours["DN-SMO"].index).rename_axis(columns=[None, None])
assert (table["our SMO"] - table["published SMO"]).abs().max(axis=None) < 0.006
pairs = list(ours["SMO"])
table = table.swaplevel(axis=1)[pairs].round(2) + 0.0
caption = (
    "Hyperplanes on all 150 rows of iris. Our neighbours are not the thesis's, so the DN columns differ."
)
exhibit("maudes", "Table 4.2", table, caption=caption)

# %% [markdown]
# The plain hyperplanes agree with the published ones to the rounding. With DN two things change. The weights
# of the measurements move, so the hyperplane tilts. And since exactly one V column is 1 for any row, its
# weight acts as a bias of that cell alone: the same hyperplane is shifted by a different amount in every
# cell.
#
# So a DN-SVM is no longer linear, and an ensemble of them can draw curves.

# %%
svm = PairwiseLinearSVC()
models = {
    "SMO": svm,
    "Bagging": BaggingClassifier(svm, random_state=0),
    "DN-SMO": DisturbingNeighborsClassifier(svm, random_state=0),
    "DN-Bagging": BaggingClassifier(DisturbingNeighborsClassifier(svm), random_state=0),
}
figure, axes = plt.subplots(1, 4, figsize=(11.5, 3.3), sharey=True)
scores = {}
for (name, model), ax in zip(models.items(), axes, strict=True):
    scores[name] = model.fit(plane[::2], shapes[::2]).score(plane[1::2], shapes[1::2])
    regions.decision_regions(model, plane[1::2], shapes[1::2], ax=ax).set_title(f"{name}: {scores[name]:.0%}")
    ax.label_outer()
assert scores["DN-Bagging"] > scores["Bagging"] + 0.05
caption = (
    "Linear SVMs trained on half of the stand-in, with the other half and the accuracy on it. 50 members."
)
exhibit("workbook", "dn-svm-regions", figure, caption=caption)

# %% [markdown]
# Bagging alone changes little. One DN-SVM is a patchwork, and fifty of them begin to follow the shapes. This
# data was made to defeat straight lines, so it flatters DN; the study below uses real data.
#
# ## What it does to a tree
#
# A tree can already draw any shape. But it tests one column at a time, while a new column sums up several. A
# useful one gets picked near the root, and then everything below it changes.

# %%
tree = C45Classifier().fit(iris, species)
dn_trees = [
    DisturbingNeighborsClassifier(random_state=seed).fit(iris, species).estimator_ for seed in range(50)
]
disturbed = [one for one in dn_trees if any(str(node.column).startswith("nearest") for node in one.nodes())]

figure, axes = plt.subplots(1, 2, figsize=(11.5, 4.6))
plots.plot_tree(tree, ax=axes[0]).set_title("C4.5")
plots.plot_tree(disturbed[0], ax=axes[1]).set_title("DN-C4.5")
caption = (
    f"Of 50 draws on iris, {len(disturbed)} give a tree that uses a new column. This is the first of them."
)
exhibit("maudes", "Figure 4.4", figure, caption=caption)

# %% [markdown]
# ## The two studies
#
# The thesis takes the ensembles of chapter 09, with 50 members, and runs each with and without DN: first with
# SVMs as members, then with trees. It adds three more:
#
# - **DN-Ensemble**, 50 DN members that all see every row, so that DN is the only source of diversity;
# - **1-NN** and **k-NN**, to check that the gain is not just that of nearest neighbours. k-NN picks its $k$
#   from 1 to 15 by leave-one-out error (`NearestNeighborsClassifier("auto")`).

# %%
listed = published.table("maudes", "datasets").query("table == '4.3'").set_index("dataset")
sizes = {
    "instances": "rows",
    "numeric_attributes": "numeric",
    "nominal_attributes": "nominal",
    "classes": "classes",
}
listed = listed[list(sizes)].rename(columns=sizes).sort_index()
files = datasets.catalogue().set_index("key").loc[listed.index, listed.columns]
caption = (
    "The 62 datasets: our files, and the sizes that the thesis prints. We count only classes that occur."
)
both = pd.concat({"ours": files, "published": listed.astype("Int64")}, axis=1).rename_axis("dataset")
exhibit("maudes", "Table 4.3", both, caption=caption, folded=True)

# %% [markdown]
# That is about ten million members in all, so the rest of this chapter reads stored results.
# `committee run dn-svm` and `committee run dn-trees` compute them again.
#
# ### How close are we?
#
# We have the thesis's folds, but not the random numbers that drew its neighbours. So the plain methods can
# agree to the digit, and DN only statistically: within 0.75 points on average, and 2 on any dataset.

# %%
from committee.replication import results
from committee.replication.maudes import agreement, claims, tables
from committee.replication.maudes.evidence import evidence

studies = {"SVMs": evidence("dn-svm"), "trees": evidence("dn-trees")}
say(f"From {results.source()}. " + " ".join(f"With {name}: {ran.extent()}." for name, ran in studies.items()))

cells = pd.concat({name: agreement.cells(ran) for name, ran in studies.items()}, names=["study", None])
full = cells.query("repeats == 10").reset_index("study")
full["kind"] = np.where(full["method"].str.startswith("DN"), "with DN", "without DN")
caption = "Every accuracy of the two studies that we ran at 10×10, against the published one."
exhibit(
    "workbook",
    "dn-against-published",
    plots.published_against_ours(full, ours="ours", by="kind"),
    caption=caption,
)

# %%
closeness = pd.concat({name: agreement.agreement(ran) for name, ran in studies.items()}, names=["study"])
closeness = closeness[closeness["cells at 10×10"] > 0].iloc[:, :6]
caption = "The same cells by method. Gaps and tolerances are in points."
exhibit("workbook", "dn-agreement", closeness, caption=caption, folded=len(closeness) > 20)

gaps = full.groupby("kind")["difference"].agg(lambda gaps: gaps.abs().mean())
assert gaps["with DN"] < agreement.STATISTICAL_MEAN
say(f"The mean gap is {gaps['with DN']:.2f} points with DN and {gaps['without DN']:.2f} without it.")

# %% [markdown]
# Two things stand between us and equal digits for the plain methods. The thesis's k-NN widened each column's
# range with every test row that it saw. We copy that here, though the library's own classifier does not. And
# WEKA's SMO now and then stops short of the optimum, where ours goes on. That moves a label here and there,
# and boosting, whose next weights depend on every label, magnifies it.

# %%
misses = pd.concat([agreement.misses(ran).assign(study=name) for name, ran in studies.items()]).set_index(
    "study"
)
caption = f"The {len(misses)} cells of {len(full):,} that miss their tolerance; ours minus published."
exhibit("workbook", "dn-misses", misses, caption=caption, folded=len(misses) > 20)

# %% [markdown]
# ## Ensembles of SVMs
#
# The plainest question is whether an ensemble does better with DN than without. Each point is a dataset.

# %%
ran = studies["SVMs"].comparable(["Bagging", "DN-Bagging"])
figure, axes = plt.subplots(1, 2, figsize=(9, 4.4), sharex=True, sharey=True)
regions.head_to_head(ran.ours, "Bagging", "DN-Bagging", ax=axes[0]).set_title("Ours")
regions.head_to_head(ran.published, "Bagging", "DN-Bagging", ax=axes[1]).set_title("Published, same datasets")
exhibit("maudes", "Figure 4.5", figure, caption=ran.sentence())

lead = ran.ours["DN-Bagging"] - ran.ours["Bagging"]
say(
    f"The median gain is {lead.median():.1f} points. The largest is {lead.max():.1f}, on `{lead.idxmax()}`, "
    f"and the worst result is {lead.min():+.1f}, on `{lead.idxmin()}`."
)

# %% [markdown]
# Table 4.8 counts wins and losses for every ensemble. Where we ran fewer datasets than the thesis, the tables
# also recompute its numbers on ours, so that like stands beside like. Its last row is the control: one SVM
# with DN against one without. If DN simply made better members, it would win there too.


# %%
def thesis_table(number, folded=False):
    exhibit("maudes", f"Table {number}", tables.table(number), caption=tables.protocol(number), folded=folded)


thesis_table("4.8")

# %% [markdown]
# Table 4.4 ranks all 19 methods on each dataset and averages the ranks; lower is better.

# %%
thesis_table("4.4")


# %% tags=["helper"]
def say_ranks(ran):
    ranks = stats.average_ranks(ran.comparable().ours)
    plain = [name for name in ranks.index if f"DN-{name}" in ranks and name != "SMO"]
    helped = sum(ranks[f"DN-{name}"] < ranks[name] for name in plain)
    say(
        f"{ranks.index[0]} ranks first in our run. DN improves the rank of {helped} of {len(plain)} "
        f"ensembles. DN-Ensemble is in place {ranks.rank()['DN-Ensemble']:g} of {len(ranks)}."
    )


say_ranks(studies["SVMs"])

# %% [markdown]
# The other tables view the same runs from other sides. Table 4.6 orders the methods by significant wins minus
# losses. Tables 4.5 and 4.7 give each ensemble's place in the two orders, with DN and without. Tables 4.9 and
# 4.10 set the DN methods against 1-NN and k-NN.

# %%
for number in ("4.5", "4.6", "4.7", "4.9", "4.10"):
    thesis_table(number, folded=True)

# %% [markdown]
# ## Ensembles of trees
#
# Trees are diverse already, so DN has less to add. The tables are the same seven, with Random Forest in the
# place of the single SVM.

# %%
thesis_table("4.15")

# %%
thesis_table("4.11")
say_ranks(studies["trees"])

# %%
for number in ("4.12", "4.13", "4.14", "4.16", "4.17"):
    thesis_table(number, folded=True)

# %% [markdown]
# ## Verdict
#
# The sign test needs many datasets, and a single repetition is noisy. Where a claim holds only partly, see
# whether the published accuracies do better on the same datasets: the verdict says so when they do not.

# %%
say_verdicts(claims.judged(rule) for rule in claims.RULES if 5 <= rule.number <= 10)

# %% [markdown]
# ## Summary
#
# - DN gives each member the class and the Voronoi cell of the nearest of ten random rows, measured on a
#   random half of the columns.
# - It wraps a member, so it fits inside any ensemble and around any classifier:
#   `BaggingClassifier(DisturbingNeighborsClassifier(PairwiseLinearSVC()))`.
# - A linear SVM gets one bias per cell, which makes it both unstable and non-linear.
# - Chapter 12 measures the diversity that DN adds, and takes the method apart to see which part matters.
#
# ## Exercises
#
# **1. By hand.** A DN-SVM on the five rows above says "b" when $x + 3 V_1 - 4 V_2 > 6$, where $V_j$ is 1 in
# the cell of neighbour $j$. Which values of $x$ get "b"? Could a plain linear SVM do that?

# %% [markdown] tags=["solution"]
# The first cell is $x \le 6$, and there the rule is $x > 3$. In the second it is $x > 10$. So "b" is given
# from 3 to 6 and again above 10. A plain linear SVM on one column has a single threshold.

# %% tags=["solution"]
x = pd.DataFrame({"x": [2.9, 3.1, 5.9, 6.1, 9.9, 10.1]})
says_b = x["x"] + np.array([3, -4])[tiny.apply(x)] > 6
assert says_b.tolist() == [False, True, True, False, False, True]

# %% [markdown]
# **2. To code.** Write `disagreement(ensemble, X)`: the share of rows on which two members give different
# labels, averaged over all pairs of members. Use `ensemble.member_predictions(X)`. Compare Bagging with
# DN-Bagging on the stand-in.


# %% tags=["exercise"]
def disagreement(ensemble, X):
    return None


# %% tags=["solution"]
def disagreement(ensemble, X):
    labels = ensemble.member_predictions(X)
    first, second = np.triu_indices(len(labels), k=1)
    return np.mean(labels[first] != labels[second])


{name: round(float(disagreement(models[name], plane[1::2])), 2) for name in ("Bagging", "DN-Bagging")}

# %% tags=["check"]
votes = pd.DataFrame(models["DN-Bagging"].member_predictions(plane)).apply(pd.Series.value_counts)
check(disagreement(models["DN-Bagging"], plane), 1 - (votes * (votes - 1)).sum().mean() / (50 * 49))

# %% [markdown]
# **3. Open.** The thesis fixes $m = 10$. Try other values in DN-Bagging of SVMs on `vehicle` and on `pima`.
# What happens to the members, and to the ensemble?

# %% tags=["solution"]
sweep = {}
for name in ("vehicle", "pima"):
    X, y = datasets.load(name)
    for m in (1, 3, 10, 30, 100):
        member = DisturbingNeighborsClassifier(PairwiseLinearSVC(), n_neighbors=m)
        model = BaggingClassifier(member, random_state=0).fit(X[::2], y[::2])
        sweep[name, m] = {
            "member accuracy": np.mean(model.member_predictions(X[1::2]) == y[1::2].to_numpy()),
            "disagreement": disagreement(model, X[1::2]),
            "ensemble accuracy": model.score(X[1::2], y[1::2]),
        }
sweep = pd.DataFrame(sweep).T.rename_axis(["dataset", "m"])
for _, own in sweep.groupby("dataset"):
    assert own["member accuracy"].is_monotonic_decreasing and own["disagreement"].is_monotonic_increasing
    assert np.ptp(own["ensemble accuracy"]) < 0.03
sweep.round(2)

# %% [markdown] tags=["solution"]
# With more neighbours the members get worse, since each cell's bias is learnt from fewer rows, and they
# disagree more. On these two datasets the effects cancel: the ensemble moves by less than one split can
# measure. So $m$ is not critical here. Expect it to matter where the boundary is curved, as on the stand-in.
