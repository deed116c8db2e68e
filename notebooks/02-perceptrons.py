# %% [markdown]
# # 02. Perceptrons
#
# *A perceptron stops at the first line that separates the classes. Can one cheap step make it a better line?*
#
# Enes (2016) builds everything from the oldest learning algorithm there is. This chapter builds it too, adds
# the thesis's balancing step and a kernel, and walks into four traps that shaped the published numbers.
#
# **You will learn**
#
# - how a perceptron learns, what its margin is, and how balancing widens it;
# - how to train on the products of rows alone, which gives both speed and curved boundaries;
# - what to do when no boundary separates the classes;
# - why a two-class error can be 100%, and why the features matter more than the method.
#
# **Read first**: chapter 01.

# %%
from itertools import product

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_predict, cross_val_score

from committee import FixedMarginPerceptron, HardMarginSVC, PerceptronClassifier, datasets
from committee.plots import perceptron_diagrams as diagrams
from committee.plots import perceptron_lines as draw
from committee.replication.enes import claims, printed, problems, tables
from committee.replication.enes.evidence import Evidence
from committee.workbook import check, exhibit, say, say_verdicts, setup

setup()

# %% [markdown]
# ## Learning from mistakes
#
# We have $n$ rows $x_i$ of $d$ numbers each, with labels $y_i$ of −1 or +1. A perceptron gives a row the
# *score* $f(x) = \langle w, x \rangle + b$ and answers with its sign. The rows that score zero form a line,
# or in more dimensions a plane. The *weights* $w$ set its direction, and the *bias* $b$ shifts it.

# %%
exhibit("enes", "Figure 2.1", diagrams.neuron(), caption="A perceptron with three inputs.")

# %% [markdown]
# A row is right when $y_i f(x_i) > 0$. When it is not, the perceptron adds a little of the row to $w$:
#
# $$w \leftarrow w + \eta\, y_i x_i, \qquad b \leftarrow b + \eta\, y_i.$$
#
# That moves the row's score towards its label. The *learning rate* $\eta$ sets how far. One pass over the
# rows is an *epoch*, and an epoch without a mistake ends the training. This version yields every line on the
# way.


# %%
def perceptron(X, y, w, b=0.0, rate=0.05):
    while (y * (X @ w + b) <= 0).any():
        for row in range(len(X)):
            if y[row] * (X[row] @ w + b) <= 0:
                w, b = w + rate * y[row] * X[row], b + rate * y[row]
                yield row, w, b


exhibit("enes", "Algorithm 2.1", perceptron, caption="The perceptron.")

# %% [markdown]
# Try it by hand with $\eta = 1$. Start at $w = (1, -1)$ and $b = 0$. The positive row $(1, 2)$ scores −1,
# which is wrong, so $w$ becomes $(2, 1)$ and $b$ becomes 1. Now that row scores 5. The negative row $(-1, 0)$
# scores −1, which is right, so we are done.

# %%
[(row, w, b)] = perceptron(np.array([[1, 2], [-1, 0]]), np.array([1, -1]), w=np.array([1, -1]), rate=1)
assert (row, *w, b) == (0, 2, 1, 1)

# %% [markdown]
# Here it is on eight made-up points, which stay with us until chapter 04. Blue circles are positive.

# %%
X, y = problems.plane_problem(8)
start = np.array([-0.8, 0.3])
path = list(perceptron(X, y, start, rate=0.4))
lines = [[*start, 0]] + [[*w, b] for _, w, b in path]
exhibit(
    "enes",
    "perceptron-updates",
    draw.updates(X, y, [row for row, _, _ in path], lines),
    caption="Each mistake (ringed) turns the dashed line into the solid one. The shaded side is positive.",
)

# %% [markdown]
# If some line separates the classes, the perceptron is sure to find one. But it stops at the first, however
# close that passes to a row. `PerceptronClassifier` runs the same loop, compiled, from a random start and in
# a random order of the rows.
#
# ## Margins and balancing
#
# A row's *margin* is its distance from the line, $y_i f(x_i) / \|w\|$. A line's margin is that of its nearest
# row. A wide margin leaves room for new rows that differ a little from the old.
#
# *Balancing* keeps the direction and slides the line to the middle of the gap. If $s^+$ and $s^-$ are the
# smallest $y_i f(x_i)$ in each class, then
#
# $$b \leftarrow b + \frac{s^- - s^+}{2}.$$
#
# Check the sign with a case. If the positive rows are the nearer ones, $s^+$ is small and $b$ grows. That
# raises every score, which moves the line away from them. The thesis's equation 3.2 has the opposite sign.

# %%
plain = PerceptronClassifier(random_state=0).fit(X, y)
signed = y * plain.decision_function(X)
shift = (signed[y < 0].min() - signed[y > 0].min()) / 2

balanced = PerceptronClassifier(balanced=True, random_state=0).fit(X, y)
assert np.isclose(balanced.intercept_, plain.intercept_ + shift) and balanced.margin_ > plain.margin_

shifts = {"As trained": 0, "Balanced": shift, "With the printed sign": -shift}
lines = {title: [*plain.coef_[0], plain.intercept_[0] + amount] for title, amount in shifts.items()}
caption = "One perceptron before and after balancing. Dotted lines pass through each class's nearest row."
exhibit("enes", "Figure 3.1", draw.class_margins(X, y, lines), caption=caption)

# %% [markdown]
# Balancing makes the two margins equal. The printed sign doubles their difference, and here it runs
# the line into a training row. We will see below that the thesis's numbers came from the right sign.
#
# ### Asking for a margin
#
# Balancing cannot turn the line. The *fixed-margin perceptron* can: it counts a row as a mistake until its
# margin exceeds a number $\rho$ that we choose. Before each update it also shortens $w$, because a long $w$
# barely turns when a row is added.


# %%
def fixed_margin_update(w, b, x, label, margin, rate=0.05):
    length = np.linalg.norm(w)
    if label * (x @ w + b) > margin * length:
        return w, b
    shrunk = w * (1 - rate * margin / length) if length else w
    return shrunk + rate * label * x, b + rate * label


caption = "The fixed-margin perceptron's step. Start at zero, and repeat until an epoch changes nothing."
exhibit("enes", "Algorithm 2.3", fixed_margin_update, caption=caption)

# %%
w, x = np.array([1.5, 2.0]), np.array([2.0, -1.0])
after, _ = fixed_margin_update(w, 0, x, 1, margin=1.5, rate=0.5)
caption = "One update, for a positive row at (2, −1) whose margin is 0.4 when 1.5 is asked for."
assert np.isclose(x @ w / np.linalg.norm(w), 0.4) and np.allclose(after, 0.7 * w + 0.5 * x)
exhibit("enes", "Figure 2.2", diagrams.margin_update(w, after - 0.5 * x, after), caption=caption)

# %% [markdown]
# No line can beat the *support vector machine* (SVM), which is by definition the line of widest margin. Let
# us ask for nine tenths of that.

# %%
widest = HardMarginSVC().fit(X, y)
asked = FixedMarginPerceptron(margin=0.9 * widest.margin_[0]).fit(X, y)

w, b = np.zeros(2), 0.0
for row in list(range(len(X))) * 1000:
    w, b = fixed_margin_update(w, b, X[row], y[row], asked.margin)
assert np.allclose(w, asked.coef_)

models = {"Perceptron": plain, "Balanced": balanced, "Fixed margin": asked, "SVM": widest}
margins = pd.Series({name: model.margin_[0] for name, model in models.items()})
assert margins.is_monotonic_increasing
margins.round(2).to_frame("margin").T

# %% [markdown]
# ## Products are enough
#
# From a start at zero, $w$ is a sum of rows: $w = \sum_j a_j x_j$, where the *multiplier* $a_j$ counts the
# mistakes on row $j$, with its sign. So a score needs only the products between rows,
#
# $$f(x_i) = \sum_j a_j \langle x_j, x_i \rangle + b,$$
#
# and all of those fit in one $n \times n$ table, the *Gram matrix* $K$. If we keep every training score up to
# date, checking a row costs nothing and an update adds one row of $K$.


# %%
def kernel_perceptron(K, y):
    a, scores = np.zeros(len(y)), np.zeros(len(y))
    while (y * scores <= 0).any():
        for row in range(len(y)):
            if y[row] * scores[row] <= 0:
                a[row] += y[row]
                scores += y[row] * (K[row] + 1)  # the 1 is the bias's share
    return a, a.sum()


exhibit("enes", "Algorithm 2.2", kernel_perceptron, caption="The perceptron on a Gram matrix.")

# %% [markdown]
# This pays when columns outnumber rows, as in the thesis's *microarrays*, which measure thousands of genes in
# a few dozen patients. Those have to be downloaded, so here is a synthetic set of the same shape. Both forms
# give the same plane, but an update touches 60 numbers instead of 1,000.

# %%
wide_X, wide_y = problems.synthetic_wide()
a, b = kernel_perceptron(wide_X @ wide_X.T, wide_y)
*_, (_, w, same_b) = perceptron(wide_X, wide_y, np.zeros(1000), rate=1)
assert wide_X.shape == (60, 1000) and np.array_equal(a @ wide_X, w) and b == same_b

# %% [markdown]
# The library picks the cheaper form by itself. The second gain is larger. We may fill $K$ with another
# measure of likeness, a *kernel*, and the same loop then draws curves. The Gaussian kernel is
#
# $$k(x, z) = \exp(-\gamma \|x - z\|^2).$$
#
# It is 1 for equal rows and fades with distance, the faster the larger $\gamma$ is. The thesis calls this
# number σ and prints another formula, but its tables follow this one (chapter 15).

# %%
from sklearn.datasets import make_moons

moon_X, moon_y = make_moons(40, noise=0.12, random_state=0)
curved = {
    f"γ = {gamma}": PerceptronClassifier(kernel="rbf", gamma=gamma, random_state=0).fit(moon_X, moon_y)
    for gamma in (1, 30, 10_000)
}
assert all(model.score(moon_X, moon_y) == 1 for model in curved.values())
assert curved["γ = 10000"].decision_function([[2, 1.5]]) == 0
caption = "Kernel perceptrons on made-up points. In the white area the score is exactly zero."
exhibit("enes", "kernel-widths", draw.regions(moon_X, moon_y, curved), caption=caption)

# %% [markdown]
# All three are perfect on the training rows. The last knows nothing else: a step away from them, every kernel
# value is too small for a computer to tell from zero.
#
# ## The thesis's data
#
# The thesis uses linear perceptrons on six microarrays, and Gaussian ones on nine sets from the UCI
# repository. Two of the nine, Bupa and Live, have the same shape, classes and nearly the same SVM errors. We
# take them to be the same liver data, and run it once. No feature is scaled.

# %%
caption = "The datasets. The last column counts the features and the two classes in the files that we ship."
exhibit("enes", "Table 5.1", tables.table("5.1"), caption=caption)

# %% [markdown]
# ## Four traps
#
# Each of these runs now, with one 10-fold cross-validation. Errors are in percent.

# %% tags=["helper"]
folds = StratifiedKFold(10, shuffle=True, random_state=0)


def load(name):
    X, y = datasets.load(name, prepared_for="enes")
    return X.to_numpy(), y.to_numpy()


def gaussian(gamma, **settings):
    return PerceptronClassifier(kernel="rbf", gamma=gamma, random_state=0, **settings)


def error(model, X, y):
    return 100 * (1 - cross_val_score(model, X, y, cv=folds).mean())


def published(dataset, method, gamma):
    cells = printed.cells("enes-kernel").set_index(["dataset", "method", "setting"])
    return cells.loc[(dataset, method, printed.at_gamma(gamma)), "error_mean"]


# %% [markdown]
# ### 1. The printed sign
#
# A formula in print need not be the one that ran. The thesis calls the kernel perceptron PK and the balanced
# one PKB. On Ionosphere at $\gamma = 1$ it reports that balancing halves the error. Which sign does that?

# %%
X, y = load("ionosphere")
before, after = (
    cross_val_predict(gaussian(1, balanced=balance), X, y, cv=folds, method="decision_function")
    for balance in (False, True)
)
scores = {"PK": before, "PKB": after, "PKB, printed sign": before - (after - before)}
signs = pd.DataFrame({"ours": {name: 100 * np.mean(y * own <= 0) for name, own in scores.items()}})
signs["published"] = pd.Series({name: published("ionosphere", name, 1) for name in ("PK", "PKB")})
assert signs["ours"].idxmin() == "PKB" and signs["ours"].idxmax() == "PKB, printed sign"
signs.round(1)

# %% [markdown]
# Only the corrected sign helps. The slip is in the text, not in the experiment.
#
# ### 2. A score of zero
#
# Guessing is wrong half the time, yet the thesis reports an error of 100% on Heart at $\gamma = 100$, and
# puts it down to overfitting. A classifier that is always wrong would be as useful as one that is always
# right. Look at the scores instead.

# %%
X, y = load("heart-statlog")
scores = cross_val_predict(gaussian(100), X, y, cv=folds, method="decision_function")
outcomes = {"right sign": y * scores > 0, "wrong sign": y * scores < 0, "exactly zero": scores == 0}
assert outcomes["exactly zero"].mean() > 0.99 and published("heart-statlog", "PK", 100) == 100
pd.DataFrame(outcomes).mean().mul(100).round().astype(int).to_frame("% of test rows").T

# %% [markdown]
# The test rows lie in the white area of the last figure. The perceptron has no opinion, and the test
# $y f(x) \le 0$ counts that as a mistake. Our `predict` gives such a row the positive class. Our studies
# count it as wrong, so that they can be compared with the thesis, and record both numbers.
#
# ### 3. An identifier among the features
#
# On BreastII the thesis's best error is about 34%, hardly better than always answering "benign". Yet this
# breast cancer data is known to be easy. Its first column shows why.

# %%
frame, _ = datasets.load("breastii", prepared_for="enes")
frame.iloc[:4, :4].astype(int)

# %% [markdown]
# That is the sample's serial number. It differs by thousands between rows while the real features run from 1
# to 10, so it alone decides the distances.

# %%
X, y = load("breastii")
model = gaussian(0.1, balanced=True)
with_serial, without = error(model, X, y), error(model, X[:, 1:], y)
assert with_serial > 30 and without < 7
say(
    f"PKB at γ = 0.1 is wrong on {with_serial:.0f}% of the rows with that column (published: "
    f"{published('breastii', 'PKB', 0.1):.0f}%) and on {without:.0f}% without it."
)

# %% [markdown]
# ### 4. Unscaled features, and classes that overlap
#
# The same thing happens more quietly whenever columns have different units. *Standardising* gives each a mean
# of 0 and a standard deviation of 1, learnt from the training rows.
#
# There is a second problem. Real classes overlap, and a perceptron never rests until every row is right. A
# linear one would run for ever, so ours stops at `max_epochs` and warns. A Gaussian one bends round each odd
# row. The cure for both is a *soft margin*: add a number $\lambda$ to the diagonal of $K$. Each training row
# can then put itself right without moving the boundary much. The thesis leaves this as future work.

# %%
import warnings

from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

recipes = {
    "raw": gaussian(0.1, balanced=True),
    "standardised": make_pipeline(StandardScaler(), gaussian(0.1, balanced=True)),
    "and a soft margin": make_pipeline(StandardScaler(), gaussian(0.1, balanced=True, soft_margin=1.0)),
}
names = ["wine", "heart-statlog", "pima"]
errors, capped = {}, set()
for name, step in product(names, recipes):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        errors[name, step] = error(recipes[step], *load(name))
    if caught:
        capped.add((name, step))
assert capped == {("pima", "standardised")}

scaling = pd.Series(errors).unstack().loc[names, list(recipes)]
scaling.insert(0, "published, raw", [published(name, "PKB", 0.1) for name in names])
assert (scaling["standardised"] < scaling["raw"]).all()
assert scaling["and a soft margin"].mean() < scaling["standardised"].mean()
caption = "Error of PKB at γ = 0.1, in percent. Ours are from one 10-fold cross-validation."
exhibit("enes", "scaling-and-soft-margin", scaling.rename(index=printed.names()).round(1), caption=caption)

# %% [markdown]
# On standardised Pima the hard margin runs into the cap, and the soft one does not. Keep the size of these
# gains in mind. The methods of the next two chapters differ by a point or two. Our studies still use raw
# features, the serial number and a hard margin, because their job is to repeat the thesis.
#
# ## Verdict
#
# These come from the stored studies, which chapter 03 describes. PB is the balanced linear perceptron.

# %%
say_verdicts(claims.some(1, 12, evidence=Evidence()))

# %% [markdown]
# ## Summary
#
# - A perceptron adds its mistakes to $w$ until there are none. Where it ends depends on its start and on the
#   order of the rows.
# - Balancing slides the line to the middle of the gap, at almost no cost.
# - On the Gram matrix, training does not depend on the number of columns, and a kernel bends the boundary.
# - Look at the columns and the scores before you compare methods. Drop identifiers, standardise, and use a
#   soft margin when the classes overlap.
#
# ## Exercises
#
# **1. By hand.** A line has $w = (3, 4)$ and $b = -10$. The nearest positive row is $(1, 2)$ and the nearest
# negative one is $(1, 0)$. What is the bias after balancing, and the margin before and after?

# %% [markdown] tags=["solution"]
# The scores are 1 and −7, so $s^+ = 1$ and $s^- = 7$. The bias becomes −10 + (7 − 1)/2 = −7, and the scores 4
# and −4. With $\|w\| = 5$, the margin grows from 0.2 to 0.8.

# %% tags=["solution"]
signed = np.array([1, -1]) * (np.array([[1, 2], [1, 0]]) @ [3, 4] - 7)
assert (signed / 5).tolist() == [0.8, 0.8]

# %% [markdown]
# **2. To code.** No line separates the four corners of a square when opposite corners share a class. Write
# `quadratic(X)`, the Gram matrix of the kernel $(\langle x, z \rangle + 1)^2$, and let `kernel_perceptron`
# solve it.


# %% tags=["exercise"]
def quadratic(X):
    return None


# %% tags=["solution"]
def quadratic(X):
    return (X @ X.T + 1) ** 2


# %% tags=["check"]
corners, labels = np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]]), np.array([1, 1, -1, -1])
K = quadratic(corners)
check(None if K is None else kernel_perceptron(K, labels)[0], [1, 1, -1, -1])

# %% [markdown]
# **3. Open.** How soft should the margin be? Try a linear perceptron on standardised Heart with several
# values of `soft_margin`. What does the classifier turn into as the value grows?

# %% tags=["solution"]
X, y = load("heart-statlog")
softness = {
    soft: error(make_pipeline(StandardScaler(), PerceptronClassifier(soft_margin=soft, random_state=0)), X, y)
    for soft in (10, 100, 1000, 10_000)
}
assert max(softness.values()) < 30
pd.Series(softness).round().astype(int).rename_axis("soft_margin").to_frame("error").T

# %% [markdown] tags=["solution"]
# With a very soft margin, one update puts a row right for good. Training is then a single pass in which each
# row is added at most once, and part of the random start survives. With a very hard one, the rows that
# overlap are added again and again, and they set the direction. Choose a value between by cross-validation on
# the training rows; chapter 03 shows why it must be those.
