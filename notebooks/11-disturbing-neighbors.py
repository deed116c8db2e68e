# %% [markdown]
# # 11. Disturbing Neighbors
#
# *Can ten random rows improve any ensemble?*
#
# An ensemble gains only if its members disagree. Trees disagree easily, but a linear SVM moves far less when
# its rows are resampled, so fifty bagged SVMs are little better than one. Maudes, Rodríguez and García-Osorio
# (2009) wanted a source of disagreement that would suit any classifier, inside any ensemble. Their answer was
# to give each member a few extra columns, made from a handful of rows drawn at random.
#
# **You will learn**
#
# - why Bagging can do little for a stable classifier;
# - how Disturbing Neighbors (DN) builds its columns, in a dozen lines;
# - why they turn an ensemble of hyperplanes into something like a kernel machine;
# - how much DN adds on real data, and when something simpler does as well.
#
# **Read first**: chapters 09 and 09b for ensembles, 02b for the SVM, and 01 for the tests.

# %% tags=["helper"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from committee import (
    BaggingClassifier,
    C45Classifier,
    DisturbingNeighborsClassifier,
    PairwiseLinearSVC,
    datasets,
    plots,
    stats,
)
from committee.replication import claims, published
from committee.replication.figures import main_effects
from committee.replication.maudes import printed, tables
from committee.replication.maudes.figures import regions
from committee.replication.maudes.figures.rankings import datasets_won
from committee.replication.maudes.figures.sweeps import method_curves, scores_along_a_line
from committee.replication.runs import Runs
from committee.workbook import check, checking, exhibit, expect, explore, quiz, require, say, setup, show

setup()

# %% [markdown]
# ## Fifty copies of one opinion
#
# <!-- slide: An ensemble can gain only where it overrules its members
# - A stable classifier is seldom overruled, so Bagging has little to offer it.
# show: formula -->
# How much better than one of its members can an ensemble be? On a row where the two give the same label, both
# are right or both are wrong. So the whole gain must come from the rows on which the ensemble *overrules* the
# member:
#
# $$\text{member's error} - \text{ensemble's error} \;\le\; \text{share of rows overruled}$$
#
# A **stable classifier** is one whose answers hardly change when its training rows change a little. Bagging
# makes just such changes, so the members stay alike and are seldom overruled. A tree is unstable: let another
# test win at the root, and everything below it changes. A linear SVM can only tilt and shift its hyperplane.

# %% tags=["choices"]
bagged_dataset, bagged_seed = "vehicle", 0


# %% [markdown]
# <!-- slide: Bagged SVMs are overruled less often than bagged trees
# - 50 members, trained on half of the vehicle silhouettes and tested on the other half. -->
# We bag 50 of each kind on half of the vehicle silhouettes, and test them on the other half.


# %%
def room_to_gain(member, dataset, seed):
    X, y = datasets.load(dataset)
    X, X_test, y, y_test = train_test_split(X, y, test_size=0.5, random_state=seed)
    ensemble = BaggingClassifier(member, random_state=seed).fit(X, y)
    alone = ensemble.member_predictions(X_test)  # members × rows
    together = ensemble.predict(X_test)
    return {
        "member's error": np.mean(alone != y_test.to_numpy()),
        "ensemble's error": np.mean(together != y_test.to_numpy()),
        "overruled": np.mean(alone != together),
    }


of_trees = room_to_gain(C45Classifier(pruned=False), bagged_dataset, bagged_seed)
of_svms = room_to_gain(PairwiseLinearSVC(), bagged_dataset, bagged_seed)

# %% tags=["helper"]
room = pd.DataFrame([of_trees, of_svms], ["unpruned trees", "linear SVMs"])
gain = room["member's error"] - room["ensemble's error"]
with expect("The gain is at most the share overruled, and both are larger for trees."):
    assert (gain <= room["overruled"]).all()
    assert gain.idxmax() == room["overruled"].idxmax() == "unpruned trees"
(100 * room.assign(gain=gain)).round(1).rename_axis(columns="%")

# %% [markdown]
# The SVMs have less room to gain, and they gain less. Random Subspaces pushes them apart by taking columns
# away, but throws information out with them. Maudes goes the other way and *adds* columns. An added column
# should differ from member to member, should say something about the class, and should be cheap to compute
# for any new row.
#
# He found all three in the **nearest-neighbour classifier** (1-NN), which gives a row the class of the
# training row nearest to it. Ordinarily it keeps the whole training set. His keeps only a few rows, drawn at
# random.
#
# ## Five rows and two neighbours
#
# <!-- slide: Each row learns which of a few random rows is nearest
# - 1-NN gives a row the class of its nearest training row.
# - Five rows on a line. The rows at 2 and at 10 are drawn as neighbours. -->
# Five rows lie on a line, at 0, 2, 5, 7 and 10. We draw the rows at 2 and at 10, and call them the
# *neighbours*. Their midpoint is 6, so the first three rows are nearer to the first neighbour and the other
# two to the second. Each row now gets new columns: the class of its nearest neighbour, and one true-or-false
# column per neighbour.

# %%
five, five_labels = pd.DataFrame({"x": [0, 2, 5, 7, 10]}), list("aabbb")
tiny = DisturbingNeighborsClassifier(n_neighbors=2, random_state=9)  # draws 2 and 10
tiny.fit(five, five_labels).disturb(five).assign(true_class=five_labels)

# %% tags=["helper"]
with expect("The neighbours are the rows at 2 and 10."):
    assert tiny.neighbors_.ravel().tolist() == [2, 10] and tiny.apply(five).tolist() == [0, 0, 0, 1, 1]

# %% [markdown]
# The column `nearest_class` is a poor classifier, since it is wrong about the row at 5. But it is right often
# enough that a learner will use it, and another draw would be wrong somewhere else. The neighbours *disturb*
# the answers that the learner would have given, and the method takes its name from that.
#
# ## The method
#
# <!-- slide: Each member gets new columns from its own neighbours
# - Draw $m = 10$ training rows, and just over half of the columns (A).
# - Add the class of each row's nearest neighbour (P).
# - Add one column per neighbour, which says who is nearest (V).
# - Train on the new columns and all the old ones.
# show: none -->
# **Disturbing Neighbors** (DN) does this for each member of an ensemble:
#
# 1. Draw $m = 10$ of its training rows as neighbours.
# 2. Draw a *mask* of just over half of the $d$ columns. Distances use only these (part A).
# 3. Add to each row the class of its nearest neighbour (part P), and $m$ columns that say which neighbour
#    that is (part V).
# 4. Train the member on the new columns and all the old ones.
#
# The letters are the thesis's, from the Spanish for random (*aleatoria*), prediction and neighbour
# (*vecino*). A test row gets its columns from the same neighbours and mask. The distance is Euclidean, after
# each column is divided by its span in the training rows, so that no column rules by its units alone.


# %%
def nearest_neighbour(X, neighbours, mask, spans):
    distances = []
    for neighbour in neighbours:
        steps = (X[:, mask] - neighbour[mask]) / spans[mask]
        distances.append((steps**2).sum(axis=1))
    return np.argmin(distances, axis=0)


# %% tags=["helper"]
exhibit("maudes", "Figure 4.2", nearest_neighbour)

# %% [markdown]
# <!-- slide: One disturbed member takes a dozen lines
# show: code -->
# The listing numbers the $L$ classes from 0, and one-hot encodes both P and V. Row $j$ of `np.eye(m)`, all
# zeros but for a 1 in place $j$, is the V of a row whose nearest neighbour is $j$.


# %%
def train_disturbed(learner, X, y, rng, m=10):
    n, d = X.shape
    L, spans = y.max() + 1, np.ptp(X, axis=0)
    drawn = rng.choice(n, m, replace=False)
    mask = np.sort(rng.permutation(d)[: d // 2 + 1])

    def disturb(rows):
        nearest = nearest_neighbour(rows, X[drawn], mask, spans)
        P = np.eye(L)[y[drawn][nearest]]
        V = np.eye(m)[nearest]
        return np.hstack([P, V, rows])

    learner.fit(disturb(X), y)
    return lambda rows: learner.predict(disturb(rows))


# %% tags=["helper"]
# Files the listing, and compares it with the library's class.
exhibit("maudes", "Figure 4.1", train_disturbed)
outlines, vehicles = datasets.load("vehicle")
outlines, vehicles = outlines.to_numpy(), vehicles.cat.codes.to_numpy()
predict = train_disturbed(PairwiseLinearSVC(), outlines[::2], vehicles[::2], np.random.default_rng(0))
library = DisturbingNeighborsClassifier(PairwiseLinearSVC(), random_state=0).fit(outlines[::2], vehicles[::2])
same = predict(outlines[1::2]) == library.predict(outlines[1::2])
with expect("The library gives the same labels."):
    assert same.all()
say(
    "Given the same random numbers, the library's `DisturbingNeighborsClassifier` agrees with this listing "
    f"on {same.sum()} of the {len(same)} test rows of `vehicle`."
)

# %% [markdown]
# The library also takes nominal columns, where two different values are 1 apart, and missing values, which
# count as far away. Where the thesis is silent we had to choose: the mask has $\lfloor d/2 \rfloor + 1$
# columns, and the neighbours are drawn without replacement, ignoring row weights.
#
# Here is what one member sees of `iris`, the thesis's own example. T stands for true.

# %% tags=["helper"]
iris, species = datasets.load("iris", prepared_for="maudes")
species = species.cat.rename_categories(lambda name: name.removeprefix("Iris-"))
dn_svm = DisturbingNeighborsClassifier(PairwiseLinearSVC(), random_state=0).fit(iris, species)

seen = dn_svm.disturb(iris).assign(species=species).iloc[[0, 1, 2, 50, 51, 52, 100, 101, 102]]
flags = [f"nearest_{number}" for number in range(1, 11)]
with expect("Every row has one nearest neighbour."):
    assert (seen[flags].astype(bool).sum(axis=1) == 1).all()
seen[flags] = np.where(seen[flags].astype(bool), "T", "·")
seen.columns = seen.columns.str.replace(r"nearest_(?=\d)", "", regex=True)
caption = "Three rows of each species, with the columns that our own draw adds. 1 to 10 are the neighbours."
exhibit("maudes", "Table 4.1", seen, caption=caption)

# %% [markdown]
# ## Voronoi cells
#
# <!-- slide: Each draw cuts the space into other Voronoi cells -->
# The points that are nearer to one neighbour than to any other form its **Voronoi cell**, so the V columns
# tell the member which cell a row is in. The thesis draws this for Kuncheva's conus-torus data. We do not
# have that file, and generate a stand-in: a cone, half a ring, and scattered points around them.


# %% tags=["helper"]
def cone_and_ring(rng):
    height = np.sqrt(rng.random(100))
    cone = np.column_stack([rng.uniform(-1, 1, 100) * height * 0.45, 0.35 - 1.2 * height])
    angle, radius = rng.uniform(0, np.pi, 100), rng.normal(0.7, 0.06, 100)
    ring = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    points = pd.DataFrame(np.vstack([cone, ring, rng.uniform(-1.2, 1.2, (200, 2))]), columns=["x", "y"])
    return points, np.repeat(["cone", "ring", "scatter"], [100, 100, 200])


def draw_cells(m, seed, ax=None):
    member = DisturbingNeighborsClassifier(n_neighbors=m, random_state=seed).fit(plane, shapes)
    return regions.voronoi_cells(member, plane, shapes, ax=ax)


plane, shapes = cone_and_ring(np.random.default_rng(0))
figure, axes = plt.subplots(1, 3, figsize=(7.5, 3.2), sharex=True, sharey=True)
regions.labelled_points(plane, shapes, ax=axes[0]).set_title("Generated stand-in")
draw_cells(10, 0, axes[1]).set(title="One member", ylabel="")
draw_cells(10, 1, axes[2]).set(title="Another member", ylabel="")
figure.legend(*axes[2].get_legend_handles_labels(), loc="outside lower center", ncols=4, markerscale=1.3)
exhibit(
    "maudes",
    "Figure 4.3",
    figure,
    caption="Two members' ten random neighbours (stars) and their Voronoi cells, each tinted with its "
    "neighbour's class. The data are a generated stand-in for the thesis's conus-torus.",
    alt="Three classes in a plane, and two different divisions of that plane into ten polygons.",
)

# %% [markdown]
# Each cell is tinted with its neighbour's class, which is the P column. Both maps are crude, and they are
# crude in different places. Thirty neighbours or more make a finer map, but one that follows stray rows as
# well as shapes.


# %% tags=["helper"]
def cells_of(m=30):
    member = DisturbingNeighborsClassifier(n_neighbors=m, random_state=0).fit(plane, shapes)
    ax = regions.voronoi_cells(member, plane, shapes)
    ax.lines[-1].set(markersize=10, markeredgewidth=0.3)
    ax.set(xlim=(-1.3, 1.3), ylim=(-1.3, 1.3))
    right = np.mean(member.neighbor_labels_[member.apply(plane)] == shapes)
    return ax, f"The P column is right on {right:.0%} of the rows."


alt = "The plane divided into Voronoi cells, which shrink as neighbours are added."
explore(cells_of, alt, m=[2, 3, 5, 10, 20, 30, 50, 100], stills=[30, 100])

# %% [markdown]
# ## What it does to a linear SVM
#
# <!-- slide: A disturbed hyperplane is shifted in each cell
# - The score $f$ is the dot product $\langle w, x \rangle$ of weights and row, plus the bias $b$.
# - Neighbour $j$ adds the column $V_j$, with the weight $\beta_j$.
# - Only the column of the row's own cell is 1.
# show: formula -->
# Give the old columns the weights $w$, and the V column of neighbour $j$ the weight $\beta_j$. Only one V
# column is 1, that of the cell which holds $x$, so the sum over them has a single term:
#
# $$f(x) = \langle w, x \rangle + b + \sum_{j=1}^{m} \beta_j V_j(x)
# = \langle w, x \rangle + b + \beta_{\text{cell}(x)}$$
#
# The P columns are constant within a cell too, so their weights only add to its $\beta$. A DN-SVM is
# therefore one hyperplane, *shifted by a different amount in every cell*.
#
# The thesis shows this with the three hyperplanes of `iris`, one for each pair of classes. It calls the
# linear SVM SMO, after its solver, and scales each hyperplane so that the weights of the four measurements
# have length 1. Its $b$ is subtracted where ours is added, and the table follows its sign.


# %% tags=["helper"]
def unit_hyperplanes(svm):
    planes = svm.hyperplanes()
    planes = planes.div(np.linalg.norm(planes[iris.columns], axis=1), axis=0)
    planes["b"] = -planes.pop("bias")
    return planes.set_axis(planes.index.map("-".join)).T.rename(lambda term: term.removesuffix("=True"))


our_planes = {
    "SMO": unit_hyperplanes(PairwiseLinearSVC().fit(iris, species)),
    "DN-SMO": unit_hyperplanes(dn_svm.estimator_),
}
coefficients = published.table("maudes", "iris_hyperplanes")
coefficients["term"] = coefficients["term"].replace({"intercept": "b"}).str.replace("al_", "al")
their_planes = coefficients.pivot(index="term", columns=["method", "classes"], values="coefficient")

blocks = {}
for method, planes in our_planes.items():
    blocks[method, "ours"], blocks[method, "thesis"] = planes, their_planes[method]
weights = pd.concat(blocks, axis=1).reindex(our_planes["DN-SMO"].index).rename_axis(columns=[None] * 3)
with expect("The plain hyperplanes agree with the published ones."):
    assert (weights["SMO"]["ours"] - weights["SMO"]["thesis"]).abs().max(axis=None) < 0.006
with expect("Our member uses the new columns for the pairs with setosa, and not for the third."):
    largest = weights["DN-SMO"]["ours"].filter(like="nearest", axis=0).abs().max()
    assert largest.iloc[:2].min() > 1 and largest.iloc[2] < 0.05
exhibit(
    "maudes",
    "Table 4.2",
    weights.reorder_levels([2, 0, 1], axis=1)[list(our_planes["SMO"])].round(2) + 0.0,
    caption="Hyperplanes on all 150 rows of iris. Ours stand beside those published in the thesis. Our "
    "neighbours are not the thesis's, so the DN columns differ.",
)

# %% [markdown]
# The plain hyperplanes agree with the published ones to the rounding. The rows `nearest_1` to `nearest_10`
# are the weights $\beta_j$, and the three above them are those of P. For the two pairs with setosa the shifts
# are large, while for the last pair the SVM finds no use for our draw and gives it next to no weight.
#
# ### Why many crude shifts make one good curve
#
# <!-- slide: Averaged over the members, the shifts become a kernel
# - A line $f_0$ leaves each row $x_i$ the residual $r_i$.
# - Member $f_t$ adds the mean residual of the $n_t$ rows in the cell of $x$.
# - Over $T$ members, $K$ is large for two points that often share a cell.
# show: formula -->
# What does the average of $T$ such members look like? An SVM's shifts have no formula, so let us take a
# simpler member of the same form. With the classes written as $y_i = \pm 1$, it first fits a line $f_0$ by
# least squares. The line misses each row by some amount, its residual $r_i = y_i - f_0(x_i)$. The member then
# shifts each cell by the mean residual of the rows in it. If member $t$ has $n_t(x)$ rows in the cell of $x$,
#
# $$f_t(x) = f_0(x) + \sum_i \frac{[\,\text{cell}_t(x_i) = \text{cell}_t(x)\,]}{n_t(x)} \, r_i,$$
#
# where the brackets are 1 if the statement inside is true, and 0 if not. Now average over the members. They
# all have the same line and the same residuals, so the average acts on the fractions alone:
#
# $$\overline{f}(x) = f_0(x) + \sum_i K(x, x_i) \, r_i, \qquad
# K(x, x_i) = \frac{1}{T} \sum_{t=1}^{T} \frac{[\,\text{cell}_t(x_i) = \text{cell}_t(x)\,]}{n_t(x)}$$
#
# Two points that are close share a cell in most draws, and two that are far apart in hardly any. So $K$ falls
# gradually with distance, although every single member has hard edges. You met a sum of this shape in chapter
# 02b, as the score of a kernel machine. We build it on one column, along which the classes alternate.

# %% tags=["choices"]
n_members, line_seed = 200, 0

# %% tags=["helper"]
# Makes 120 rows x with their classes y, and a grid of points at which to draw.
line_rng = np.random.default_rng(line_seed)
x = np.sort(line_rng.uniform(0, 10, 120))
y = np.where(np.sin(x - 1) + 0.15 * (x - 5) + line_rng.normal(0, 0.3, 120) > 0, 1, -1)
grid = np.linspace(0, 10, 401)

# %% [markdown]
# Here `x` holds 120 rows, `y` their classes, and `grid` the points at which we want the score.

# %%
f_0 = np.polynomial.Polynomial.fit(x, y, deg=1)
r = y - f_0(x)


def fractions(m, rng):
    """One member's fractions, as grid points × rows."""
    neighbours = rng.choice(x, m, replace=False)
    cell_of_point = np.abs(grid[:, None] - neighbours).argmin(axis=1)
    cell_of_row = np.abs(x[:, None] - neighbours).argmin(axis=1)
    shared = cell_of_point[:, None] == cell_of_row
    return shared / shared.sum(axis=1, keepdims=True)


def K(m):
    rng = np.random.default_rng(line_seed)
    return sum(fractions(m, rng) for t in range(n_members)) / n_members


def mean_score(m):
    return f_0(grid) + K(m) @ r


# %% [markdown]
# <!-- slide: One member is a staircase, and their average is a smooth curve -->
# A score above zero means class +1. The line misses whole stretches of each class. One member with $m = 6$
# repairs some of them, but its steps fall wherever its neighbours happened to be. In the mean those accidents
# cancel, and what the members have in common remains.


# %% tags=["helper"]
def scores_with(m=6):
    curves = {
        "The line alone": f_0(grid),
        "One member": f_0(grid) + fractions(m, np.random.default_rng(line_seed)) @ r,
        f"The mean of {n_members} members": mean_score(m),
    }
    figure = scores_along_a_line(x, y, pd.DataFrame(curves, grid))
    figure.axes[0].set_ylim(-1.8, 1.8)
    right = (np.mean(np.sign(np.interp(x, grid, score)) == y) for score in curves.values())
    return figure, "The three get {:.0%}, {:.0%} and {:.0%} of these rows right.".format(*right)


draws = np.random.default_rng(line_seed)
member_scores = [f_0(grid) + fractions(6, draws) @ r for _ in range(n_members)]
with expect("The members' mean is the line plus the kernel's average of the residuals."):
    assert np.allclose(np.mean(member_scores, axis=0), mean_score(6))
with expect("With one neighbour only the line is left."):
    assert np.allclose(mean_score(1), f_0(grid))
alt = "A straight score, a broken one, and a smooth wave that follows the classes."
explore(scores_with, alt, m=[1, 2, 3, 6, 10, 20, 40, 80], stills=[6, 80])

# %% [markdown]
# <!-- slide: The number of neighbours sets the kernel's width -->
# With one neighbour there is one cell, and only the line is left. With 80 neighbours, the curve chases single
# rows. So $m$ plays the part of a Gaussian kernel's $\gamma$, as we can see by drawing the kernel itself: the
# weight that each training row gets in the score at $x = 5$.

# %% tags=["helper"]
around_five = pd.DataFrame({f"m = {m}": K(m)[200] for m in (3, 10, 30)}, pd.Index(x, name="x of the row"))
with expect("The weights add up to 1, and more neighbours gather them closer."):
    assert np.allclose(around_five.sum(), 1)
    assert (np.abs(x - 5) @ around_five).is_monotonic_decreasing
show(method_curves(around_five, ylabel="Weight K(5, row)"), "Three bumps around 5, narrower as m grows.")

# %% [markdown]
# <!-- slide: Many disturbed hyperplanes can draw curves -->
# DN thus does two things for a linear model. It makes the members differ, as intended, and it lets their
# average bend, which lowers the bias of chapter 09b. Real SVMs behave in the same way on the stand-in. A
# prefix marks disturbed members, as in DN-Bagging, and a *DN-Ensemble* is a plain average of such members
# that all see every row.

# %% tags=["helper"]
on_plane = {
    "SMO": PairwiseLinearSVC(),
    "Bagging": BaggingClassifier(PairwiseLinearSVC(), random_state=0),
    "DN-SMO": DisturbingNeighborsClassifier(PairwiseLinearSVC(), random_state=0),
    "DN-Bagging": BaggingClassifier(DisturbingNeighborsClassifier(PairwiseLinearSVC()), random_state=0),
}
figure, axes = plt.subplots(2, 2, figsize=(4.4, 4.5))
right = {}
for (name, model), ax in zip(on_plane.items(), axes.flat, strict=True):
    right[name] = model.fit(plane[::2], shapes[::2]).score(plane[1::2], shapes[1::2])
    regions.decision_regions(model, plane[1::2], shapes[1::2], ax=ax).set_title(f"{name}: {right[name]:.0%}")
    ax.set(xticks=[], yticks=[], xlabel="", ylabel="")
with expect("DN-Bagging is well ahead of Bagging."):
    assert right["DN-Bagging"] > right["Bagging"] + 0.05
exhibit(
    "workbook",
    "dn-svm-regions",
    figure,
    caption="The regions of linear SVMs, alone and bagged, with and without DN. They were trained on half of "
    "the stand-in; the points and the accuracies are those of the other half.",
    alt="Four maps of predicted classes: blank for SMO and Bagging, patchy for DN-SMO, curved "
    "for DN-Bagging.",
)

# %% [markdown]
# No straight line helps here, so the SVM says "scatter" everywhere, and Bagging changes nothing. One DN-SVM
# is a patchwork, but fifty of them begin to follow the shapes. These data were made to defeat straight lines,
# so they flatter DN. And if DN works by imitating a kernel, it should have less to offer an SVM that has one
# already. Chapter 16 takes up that question.
#
# ## What it does to a tree
#
# <!-- slide: One test on a new column asks about slanted walls -->
# A tree can already draw any shape, but it tests one column at a time, and so needs a staircase of tests to
# follow a slanted boundary. The walls of a cell are slanted, and one test on a new column asks about them
# all. When a draw fits the classes the tree picks such a column, and everything below it changes. When it
# does not, the tree can pass it over.

# %% tags=["helper"]
dn_trees = [
    DisturbingNeighborsClassifier(random_state=seed).fit(iris, species).estimator_ for seed in range(50)
]
disturbed = [one for one in dn_trees if any(str(node.column).startswith("nearest") for node in one.nodes())]

figure, axes = plt.subplots(1, 2, figsize=(7.4, 4.4), width_ratios=(3, 4))
plots.plot_tree(C45Classifier().fit(iris, species), ax=axes[0]).set_title("C4.5")
plots.plot_tree(disturbed[0], ax=axes[1]).set_title("DN-C4.5")
exhibit(
    "maudes",
    "Figure 4.4",
    figure,
    caption=f"A C4.5 tree for iris, without and with DN. Of 50 draws, {len(disturbed)} give a tree that "
    "tests a new column, and this is the first of them.",
    alt="Two trees for iris. The second tests one of the added columns.",
)

# %% [markdown]
# Since trees are unstable and flexible already, we should expect DN to add less to them than to SVMs.
#
# ## On real data
#
# Maudes ran the ensembles of chapter 09 with and without DN, first with 50 linear SVMs as members and then
# with 50 trees. That is about ten million members, so from here on we read our own stored results, which
# `committee run dn-svm` and `committee run dn-trees` compute again. We have his folds, but not the random
# numbers that drew his neighbours, so our DN cannot match his to the digit.

# %% tags=["helper"]
svms, trees = Runs.load("dn-svm").comparable(), Runs.load("dn-trees").comparable()
OURS = f"Ours: {'; for trees, '.join(dict.fromkeys([svms.extent(), trees.extent()]))}."
hosts = ["Bagging", "Subspaces(50%)", "Subspaces(75%)"]
hosts += [f"{booster}({how})" for booster in ("AdaBoost", "MultiBoost") for how in "WS"]

# %% tags=["choices"]
plain_ensemble = "Bagging"

# %% [markdown]
# <!-- slide: DN-Bagging of SVMs never loses by much, and sometimes wins by far -->
# Does an ensemble of SVMs do better with DN than without? Each point is a dataset.

# %% tags=["helper"]
require(plain_ensemble in hosts, f"The study has no ensemble {plain_ensemble}. Try {', '.join(hosts)}.")
pair = plain_ensemble, f"DN-{plain_ensemble}"
figure, axes = plt.subplots(1, 2, figsize=(7.5, 4), sharex=True, sharey=True)
regions.head_to_head(svms.ours, *pair, ax=axes[0]).set_title("Ours")
regions.head_to_head(svms.published, *pair, ax=axes[1]).set_title("Published")
axes[1].set_ylabel("")
exhibit(
    "maudes",
    "Figure 4.5",
    figure,
    caption=f"The accuracy of {plain_ensemble} of SVMs with DN against that without, by dataset. {OURS}",
    alt=f"{pair[1]} against {pair[0]}. Most datasets lie on or just above the diagonal.",
)
lead = svms.ours[pair[1]] - svms.ours[pair[0]]
with expect("The largest gain is far larger than the typical gain and than the worst loss."):
    assert lead.max() > 3 * max(lead.median(), -lead.min()) and lead.median() > 0
say(
    f"The median gain is only {lead.median():.1f} points, and `vehicle` gains {lead['vehicle']:.1f}. But the "
    f"largest is {lead.max():.1f}, on `{lead.idxmax()}`, while the worst loss is {-lead.min():.1f}."
)

# %% [markdown]
# If the large gains come from bending, they should fall where a hyperplane is the wrong shape. We can test
# that with **k-nearest neighbours** (k-NN), which lets the $k$ nearest training rows vote and so can follow
# any curve. The thesis runs it too, with $k$ chosen by cross-validation on the training rows.

# %% tags=["helper"]
curved = svms.ours["k-NN"] > svms.ours["SMO"]
with expect("DN gains far more where k-NN beats one linear SVM."):
    assert lead[curved].mean() > 3 * lead[~curved].mean()
say(
    f"On the {curved.sum()} datasets where k-NN beats a single linear SVM, DN adds {lead[curved].mean():.1f} "
    f"points on average. On the other {(~curved).sum()} it adds {lead[~curved].mean():.1f}."
)

# %% [markdown]
# <!-- slide: With DN, most ensembles win more datasets than they lose -->
# The gains do fall mostly there. Now count the datasets won for every ensemble, where (W) and (S) mark
# boosting by reweighting and by resampling. A dot to the right of the grey band passes the sign test.

# %% tags=["helper"]
with expect("With DN, most ensembles win more datasets than they lose."):
    for ran in (svms, trees):
        assert sum((record := ran.record(f"DN-{host}", host)).wins > record.losses for host in hosts) > 4
exhibit(
    "workbook",
    "dn-datasets-won",
    datasets_won(
        {"Ensembles of SVMs": svms, "Ensembles of trees": trees},
        {host: (f"DN-{host}", host) for host in hosts},
    ),
    caption=f"The datasets on which each ensemble does better with DN; a tie counts half. {OURS}",
    alt="For seven ensembles of SVMs and of trees, our count of wins and the published one, "
    "mostly above half.",
)

# %% [markdown]
# We expected less for trees, yet their dots lie just as far to the right. A count of wins is blind to size,
# however. The sizes come at the end.
#
# <!-- slide: DN helps the ensembles, but not a single SVM
# - Datasets won, tied and lost with DN. SMO is one linear SVM.
# rows: DN-Bagging; DN-Subspaces(50%); DN-MultiBoost(S); DN-SMO
# columns: our means; published means -->
# Might DN simply make better members? Then a single SVM would gain from it too, and the last row of the
# thesis's table checks that. The columns of *means* count the datasets with the higher mean accuracy, and
# those of *t-tests* only the significant differences.

# %% tags=["helper"]
caption = f"Each method of SVMs with DN against itself without. {tables.protocol('4.8')}"
exhibit("maudes", "Table 4.8", tables.table("4.8"), caption=caption)
control = printed.rows("win_tie_loss", "4.8").query("method == 'DN-SMO' and comparison == 'mean-accuracy'")
as_printed = stats.Record(*control[["wins", "ties", "losses"]].iloc[0])
recounted = stats.win_tie_loss(*(printed.accuracies("dn-svm")[name] for name in ("DN-SMO", "SMO")))
one_svm = svms.record("DN-SMO", "SMO")
with expect("One DN-SVM is not significantly better than one SVM."):
    assert stats.sign_test(*one_svm).outcome <= 0
with expect("The printed record is a significant loss, and the recounted one is not."):
    assert (printed.sign_outcome(as_printed), stats.sign_test(*recounted, exact=False).outcome) == (-1, 0)
say(
    f"One SVM does not gain: our record is {one_svm}. (The published {as_printed} has one tie too many, "
    f"like the rest of its column. The thesis's own accuracies give {recounted}, which is not a "
    "significant loss.)"
)

# %% [markdown]
# ## Did it replicate?
#
# <!-- slide: DN's gains came back, but k-NN does as well as DN's SVMs
# - About 1.5 points with SVMs, and half a point with trees.
# - k-NN is as accurate as those ensembles of SVMs, and cheaper to train. -->
# It did, and at the published size. DN adds about 1.5 points of accuracy to an ensemble of SVMs, about half a
# point to an ensemble of trees, and nothing to a single SVM, which even loses a little. Most of its ensembles
# also beat 1-NN, so they are more than their neighbours in disguise.
#
# Maudes ends with a warning against his own method, and we find the same: no ensemble of DN-SVMs is
# significantly better than plain k-NN, and on average they are a little worse. Yet k-NN has only $k$ to
# choose, whereas DN-Bagging on `vehicle` must train 300 SVMs, one for each member and pair of classes. So try
# k-NN first, unless you have too many rows to search at each prediction. The best ensembles of DN trees do
# beat it. The [appendix](18-appendix.ipynb#Maudes:-claims) has every finding.

# %% tags=["helper"]
judged = claims.about("maudes", 5, 6, 7, 8, 10)
effects = {label: claim.effect for label, claim in judged.items()}
with expect("The gains come back at their published size: 1.5 points, half a point, and nothing."):
    assert all(claim.reproduced for claim in judged.values())
    assert all(abs(effect.ours - effect.published) < 0.1 for effect in effects.values())
    assert abs(effects["5"].ours - 1.5) < 0.1 and abs(effects["8"].ours - 0.5) < 0.1 and effects["6"].ours < 0
with expect("No ensemble of DN-SVMs beats k-NN significantly, but the best of DN trees do."):
    for host in [*hosts, "Ensemble"]:
        assert stats.sign_test(*svms.record(f"DN-{host}", "k-NN")).outcome <= 0
    assert -1 < effects["7b"].ours < 0
    for host in ("RandomForest", "MultiBoost(W)", "MultiBoost(S)"):
        assert stats.sign_test(*trees.record(f"DN-{host}", "k-NN")).outcome > 0
with expect("DN-Bagging on vehicle trains 300 SVMs."):
    assert on_plane["DN-Bagging"].n_estimators * len(library.estimator_.hyperplanes()) == 300
exhibit(
    "workbook",
    "dn-main-effects",
    main_effects(judged[label] for label in ("5", "8", "6", "7a", "10", "7b")),
    caption=f"What DN adds to ensembles and to one SVM, and how it compares with nearest neighbours. {OURS}",
    alt="Six differences in accuracy, ours on top of the published ones. Those of one SVM and against k-NN "
    "are negative.",
)

# %% [markdown]
# ## Summary
#
# <!-- slide: What to remember
# - DN adds the cell and the class of the nearest of ten random rows.
# - One disturbed hyperplane is shifted in each cell, and is no better for it.
# - Their average bends like a kernel machine, and is about as good as k-NN.
# show: none -->
# - An ensemble gains only where it overrules its members, and a stable member is seldom overruled.
# - DN gives each member the class and the Voronoi cell of the nearest of ten random rows.
# - It wraps a member, so it fits inside any ensemble and around any classifier:
#   `BaggingClassifier(DisturbingNeighborsClassifier(PairwiseLinearSVC()))`.
# - A linear SVM is shifted by another amount in each cell. The average of many such members bends like a
#   kernel machine, whose width is set by $m$.
# - The gain is real, but with SVMs it does not lift the ensemble above k-NN. Chapter 12 asks where it comes
#   from.
#
# ## Terms
#
# **stable classifier**, **nearest-neighbour classifier** (1-NN), **Disturbing Neighbors** (DN),
# **Voronoi cell**, **k-nearest neighbours** (k-NN)
#
# ## Quiz

# %% tags=["quiz"]
quiz(
    (
        "Fifty members each err on 20% of the rows, and are overruled on 3%. How low can the "
        "ensemble's error be?",
        {
            "17%": "At best, every row on which a member is overruled turns from wrong to right.",
            "3%": "That is the most that it can gain, not the error that is left.",
            "0%": "On 97% of the rows it repeats the member, mistakes included.",
        },
    ),
    (
        "What does the weight of a V column do in a linear SVM?",
        {
            "It shifts the hyperplane within one cell": "The column is 1 in that cell and 0 elsewhere.",
            "It turns the hyperplane within one cell": "All cells share the weights of the old columns.",
            "It makes the neighbour a support vector": "The neighbour only defines a column.",
        },
    ),
    (
        "All 50 members of a DN-Ensemble get the same neighbours and mask by mistake. What happens?",
        {
            "It becomes a single DN member": "They see the same rows and the same columns, so they are one.",
            "It becomes one plain member": "The added columns are still there, and still used.",
            "Nothing, since each is still disturbed": "The gain comes from averaging *different* maps.",
        },
    ),
    (
        "Raising the number of neighbours is most like which change to a Gaussian SVM?",
        {
            "A narrower kernel": "Cells get smaller, so only close rows often share one.",
            "A wider kernel": "That is what fewer neighbours do. One neighbour leaves only the hyperplane.",
            "More training rows": "The neighbours are drawn from the rows that it already has.",
        },
    ),
    (
        "Why does the thesis compare one DN-SVM with one SVM?",
        {
            "To see if DN just makes better members": "If it did, the gain would say nothing of diversity.",
            "To choose the best number of neighbours": "That is fixed at ten throughout.",
            "To show that DN costs little extra time": "The table counts accuracy, not time.",
        },
    ),
)

# %% [markdown]
# ## Exercises
#
# **1. By hand.** A DN-SVM on the five rows above says "b" when $x + 3 V_1 - 4 V_2 > 6$, where $V_j$ is 1 in
# the cell of neighbour $j$. Which values of $x$ get "b"? Could a plain linear SVM do that?

# %% [markdown] tags=["solution"]
# The first cell is $x \le 6$, and there the rule is $x > 3$. In the second it is $x > 10$. So "b" is given
# from 3 to 6 and again above 10. A plain linear SVM on one column has a single threshold.

# %% tags=["solution"]
probes = pd.DataFrame({"x": [2.9, 3.1, 5.9, 6.1, 9.9, 10.1]})
with expect("The rule says b from 3 to 6, and above 10."):
    says_b = probes["x"] + np.array([3, -4])[tiny.apply(probes)] > 6
    assert says_b.tolist() == [False, True, True, False, False, True]

# %% [markdown]
# **2. To code.** Write `disagreement(labels)`. It takes the members' labels as an array of members × rows,
# and returns the share of rows on which two different members disagree, averaged over all pairs. Then compare
# the `member_predictions` of `on_plane["Bagging"]` and `on_plane["DN-Bagging"]`, the two ensembles that we
# drew, on the stand-in's test rows, `plane[1::2]`.


# %% tags=["exercise"]
def disagreement(labels):
    return None


# %% tags=["solution"]
def disagreement(labels):
    first, second = np.triu_indices(len(labels), k=1)
    return np.mean(labels[first] != labels[second])


for name in ("Bagging", "DN-Bagging"):
    said = on_plane[name].member_predictions(plane[1::2])
    print(f"{name}: {disagreement(said):.2f}")

# %% tags=["check"]
with checking("disagreement"):
    check(
        disagreement(np.array([list("aaaaa"), list("aaabb"), list("aaabc")])),
        1 / 3,
        mistakes={
            "leave out the pair of a member with itself": 2 / 9,
            "that is how often two members agree": 2 / 3,
            "compare the members two at a time, not all at once": 0.4,
        },
    )

# %% [markdown]
# **3. To code.** Write `same_cell(cells)`. It takes each row's cell under each member, as an array of members
# × rows, and returns a matrix of rows × rows: the share of the members under which two rows share a cell. It
# is a valid kernel, since it is the dot product of two rows' V columns, averaged over the members.


# %% tags=["exercise"]
def same_cell(cells):
    return None


# %% tags=["solution"]
def same_cell(cells):
    return (cells[:, :, None] == cells[:, None, :]).mean(axis=0)


# %% tags=["check"]
with checking("same_cell"):
    check(
        same_cell(np.array([[0, 0, 1], [0, 1, 1]])),
        [[1, 0.5, 0], [0.5, 1, 0.5], [0, 0.5, 1]],
        mistakes={
            "divide the counts by the number of members": [[2, 1, 0], [1, 2, 1], [0, 1, 2]],
            "compare rows with rows, not members with members": [[1, 2 / 3], [2 / 3, 1]],
        },
    )

# %% [markdown]
# **4. By hand.** Four rows lie at 0, 1, 3 and 7, and two of them are drawn as neighbours. In how many of the
# six draws do the rows at 0 and 1 share a cell? And those at 1 and 3? And those at 3 and 7?

# %% [markdown] tags=["solution"]
# The wall between two cells is the neighbours' midpoint: 0.5, 1.5, 3.5, 2, 4 or 5. One of these falls between
# 0 and 1, two between 1 and 3, and three between 3 and 7. So the pairs share a cell in five, four and three
# of the six draws. The further apart two rows are, the likelier a wall between them.

# %% [markdown]
# **5. Open.** The thesis fixes $m = 10$. Try other values in Bagging of DN-SVMs, on `vehicle` and on
# `vowel-nocontext`, where DN gained most. What happens to the members, and to the ensemble?

# %% tags=["solution"]
sweep = {}
for name in ("vehicle", "vowel-nocontext"):
    for m in (1, 10, 100):
        member = DisturbingNeighborsClassifier(PairwiseLinearSVC(), n_neighbors=m)
        sweep[name, m] = room_to_gain(member, name, 0)
sweep = pd.DataFrame(sweep).T.rename_axis(["dataset", "m"])
on_vehicle, on_vowel = sweep.loc["vehicle"], sweep.loc["vowel-nocontext"]
with expect("On vehicle: worse members, overruled more often, and much the same ensemble."):
    assert on_vehicle["member's error"].is_monotonic_increasing
    assert on_vehicle["overruled"].is_monotonic_increasing
    assert np.ptp(on_vehicle["ensemble's error"]) < 0.04
with expect("On the vowels, 100 neighbours halve the ensemble's error."):
    assert on_vowel.loc[100, "ensemble's error"] < on_vowel.loc[10, "ensemble's error"] / 2
(100 * sweep).round().astype(int).rename_axis(columns="%")

# %% [markdown] tags=["solution"]
# On `vehicle`, more neighbours make worse members, which are overruled more often, and the two effects about
# cancel. On the vowels, going from 10 neighbours to 100 more than halves the ensemble's error. So $m$ is a
# hyperparameter like $\gamma$, and is worth tuning where the boundary is curved.

# %% [markdown]
# ## Further reading
#
# - Maudes, Rodríguez and García-Osorio (2009) is the paper on DN with linear SVMs.
# - Breiman (1996) explains why Bagging needs an unstable learner, and shows it doing nothing for nearest
#   neighbours.
# - Qin, Ting, Zhu and Lee (2019) use the chance that two rows share a random Voronoi cell as a similarity in
#   its own right, now known as the *isolation kernel*.
