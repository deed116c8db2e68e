# %% [markdown]
# # 06. Evolving a support vector machine
#
# *A search tunes a classifier until it scores 95%. How good is the classifier?*
#
# Cosme (2011) hands every parameter of a support vector machine to differential evolution: the width of the
# kernel along each feature, which features to keep, even the weight of each training row. This chapter builds
# that classifier. It then shows why the score that the search reports cannot be believed.
#
# **You will learn**
#
# - what margins, multipliers and kernels are;
# - how a list of numbers between 0 and 1 becomes a classifier, and in what sense that is still an SVM;
# - how a tuned score can be high on pure noise, and how to get an honest one.
#
# **Read first**: chapter 05. Our copy of the thesis ends before its results, so every accuracy here is ours.

# %%
from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.svm import SVC

from committee import EvolvedSVC, plots
from committee.plots import evolution_svm as draw
from committee.replication.cosme import claims, problems, studies, tables
from committee.replication.cosme.evidence import Evidence
from committee.workbook import check, exhibit, say, say_verdicts, setup

setup()

# %% [markdown]
# ## The widest street
#
# Many lines separate two clouds of points. A support vector machine (SVM) takes the one with the widest empty
# street around it. The edges of the street are the *margins*, and the rows that touch them are the *support
# vectors*.

# %%
random = np.random.default_rng(0)
sides = np.repeat([-1, 1], 30)
clouds = random.normal(size=(60, 2)) * 0.6 + sides[:, None] * [1.3, 0.9]
street = SVC(kernel="linear", C=1000, tol=1e-6).fit(clouds, sides)
assert np.allclose(abs(street.decision_function(street.support_vectors_)), 1, atol=1e-3)

caption = "Two Gaussian classes, the line with the widest street, and its margins."
exhibit("cosme", "Figure 2.1", draw.boundary(street, clouds, sides, margins=True), caption=caption)

# %% [markdown]
# With labels $y_j = \pm 1$, the decision is a vote of the $n$ training rows. Row $j$ has a *multiplier*
# $\alpha_j$, and its vote counts more the more it resembles $x$:
#
# $$f(x) = \sum_j \alpha_j\, y_j\, K(x, x_j) + b$$
#
# The sign of $f$ is the class. For a straight line the resemblance $K$ is the dot product. The multipliers
# normally come from the *dual problem*:
#
# $$\max_\alpha \sum_j \alpha_j - \frac{1}{2} \sum_{i,j} \alpha_i \alpha_j\, y_i y_j\, K(x_i, x_j)$$
#
# subject to $0 \le \alpha_j \le C$ and $\sum_j \alpha_j y_j = 0$. The bound $C$ limits the say of any one
# row, and so lets some rows stand in the street. Only the support vectors get a multiplier above 0.

# %%
votes = clouds @ street.support_vectors_.T @ street.dual_coef_[0]
assert np.allclose(votes + street.intercept_, street.decision_function(clouds))
print(f"{len(street.support_)} of {len(clouds)} rows have a vote")

# %% [markdown]
# ## Kernels
#
# Another measure of resemblance gives a curved boundary. The Gaussian *kernel* is 1 for equal rows and fades
# with distance. Describe each row by its resemblance to a few others, and classes that no line could separate
# may come apart.

# %%
from committee.evolution.kernel import gaussian_kernel

spots = np.array([[-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [1.0, -1.0]])
crossed, kinds = np.repeat(spots, 20, axis=0) + 0.28 * random.normal(size=(80, 2)), np.repeat([1, -1], 40)
resemblances = gaussian_kernel(crossed, spots[:2], gamma=np.full(2, 0.4))
line = SVC(kernel="linear", C=100)
assert line.fit(crossed, kinds).score(crossed, kinds) < 0.8
assert line.fit(resemblances, kinds).score(resemblances, kinds) == 1

figure = draw.kernel_mapping(crossed, kinds, spots[:2], np.full(2, 0.4))
exhibit("cosme", "Figure 2.2", figure, caption="A kernel turns positions into resemblances.")

# %% [markdown]
# The thesis gives each of the $d$ features its own width $\sigma_k$ and weight $\beta_k$:
#
# $$K(x, z) = \exp\left(-\sum_k \gamma_k\,(x_k - z_k)^2\right), \quad \gamma_k = \frac{\beta_k}{2\sigma_k^2}$$
#
# A feature with $\beta_k \le 0.5$ is dropped: its $\gamma_k$ becomes 0. Notice that only the ratio reaches
# the kernel. A small $\beta_k$ with a small $\sigma_k$ is an important feature. That will matter for claim 5.
#
# ## A classifier as a genome
#
# That makes $1 + 2d$ settings, too many for a grid. The thesis goes further and adds the $n$ multipliers, so
# that no dual problem is solved at all. Every gene lies between 0 and 1.

# %%
exhibit("cosme", "Figure 5.1", draw.genome_strip(), caption="The genome.")

# %% [markdown]
# One number is missing, the bias $b$. In a true SVM, a row with $0 < \alpha_j < C$ lies on its margin, where
# $f(x_j) = y_j$. The thesis borrows that rule, and averages the bias that those rows ask for.


# %%
def decisions(genome, X, y, rows):
    """f(x) for each of `rows`, from a genome and the training rows X with labels y = ±1."""
    d = X.shape[1]
    C, sigma, beta, alpha = np.split(genome, [1, 1 + d, 1 + 2 * d])
    gamma = np.where(beta > 0.5, beta / (2 * sigma**2), 0)

    def vote(points):
        return np.exp(-((points[:, None] - X) ** 2) @ gamma) @ (alpha * y)

    on_margin = (alpha > 1e-5 * C) & (alpha < C - 1e-5 * C)
    bias = np.mean(y[on_margin] - vote(X[on_margin])) if on_margin.any() else 0
    return vote(rows) + bias


exhibit("cosme", "Algorithm 5.2", decisions, caption="From a genome to decisions, from scratch.")

# %% [markdown]
# Try it by hand, with one feature and two rows: class −1 at 0 and class +1 at 1. Take $C = 0.6$,
# $\sigma = 0.5$, $\beta = 1$ and $\alpha = (0.4, 0.8)$. Then $\gamma = 2$, and the rows resemble each other
# by $e^{-2} = 0.135$. Only the first multiplier is below $C$. The vote at that row is
# $-0.4 + 0.8 \times 0.135 = -0.292$ and should be −1, so $b = -0.708$. At the second row,
# $f = -0.4 \times 0.135 + 0.8 - 0.708 = 0.038$: class +1, by a whisker.

# %%
from committee.evolution.genome import GenomeProblem

two_rows, two_labels, genome = np.array([[0.0], [1.0]]), np.array([-1, 1]), np.array([0.6, 0.5, 1, 0.4, 0.8])
machine = GenomeProblem(two_rows, two_labels, two_rows, two_labels).machine(genome)
assert round(machine.bias, 3) == -0.708
assert np.allclose(machine.decide(two_rows), decisions(genome, two_rows, two_labels, two_rows))
print(machine.decide(two_rows).round(3))

# %% [markdown]
# A stronger check: fit scikit-learn's `SVC`, and write its multipliers into a genome. Kernel, signs and bias
# must all be right for the two to agree.

# %%
from sklearn.preprocessing import minmax_scale

flowers, is_versicolor = problems.load("iris-1")
flowers, signs = minmax_scale(flowers), 2 * is_versicolor.to_numpy() - 1
svc = SVC(C=0.9, gamma=1 / (2 * 0.3**2), tol=1e-9).fit(flowers, signs)

alpha = np.zeros(len(flowers))
alpha[svc.support_] = abs(svc.dual_coef_[0])
genome = np.array([0.9, *[0.3] * 4, *[1] * 4, *alpha])
assert np.allclose(decisions(genome, flowers, signs, flowers), svc.decision_function(flowers), atol=1e-5)

# %% [markdown]
# So a true SVM is one of the genomes. Nothing steers the search towards it, though: a genome is judged only
# by its errors on some rows that were set aside. We call those the *guiding* rows.

# %%
search_listing = """
error(genome):
    build the classifier from the genome and the training rows       Algorithm 5.2
    return the share of guiding rows that it gets wrong

population <- 20 random genomes
until 2,000 errors have been computed, or one of them is 0:
    for each member:
        trial <- mutation and crossover                              Algorithm 3.1
        if error(trial) <= error(member):  the trial replaces it
    if the best error has not fallen for 10 generations:             SVM+DE+LS only
        run the local search                                         Algorithms 4.2, 4.3
return the first genome that reached the lowest error
"""
caption = (
    "The search, in our words. The thesis minimises 1 / accuracy, which ranks genomes in the same order."
)
exhibit("cosme", "Algorithm 5.1", search_listing, caption=caption)

# %%
boxes = {
    "data": (0, 0, "Data set", "data"),
    "noise": (1, 0, "Add noise\n(chapter 07)"),
    "scale": (2, 0, "Scale to [0, 1]"),
    "training": (3, 0, "Training rows", "data"),
    "guiding": (2, 1, "Guiding rows", "data"),
    "build": (3, 1, "Build a classifier\nfrom each genome", "accent"),
    "score": (2.5, 2, "Count its errors", "accent"),
    "done": (1.25, 2, "Budget spent?"),
    "best": (0, 2, "Best genome", "data"),
    "stuck": (1.25, 3, "Ten idle\ngenerations?"),
    "local": (2.6, 3.8, "Local search", "accent"),
    "breed": (4, 3, "Mutation and\ncrossover", "accent"),
}
arrows = [
    *pairwise(["data", "noise", "scale", "training", "build", "score", "done"]),
    *pairwise(["scale", "guiding", "score"]),
    ("done", "best", "yes"),
    ("done", "stuck", "no"),
    ("stuck", "breed", "no"),
    ("stuck", "local", "yes"),
    *pairwise(["local", "breed", "build"]),
]
exhibit("cosme", "Figure 5.2", plots.flow(boxes, arrows), caption="From a data set to a tuned classifier.")

# %% [markdown]
# | | From the thesis | Ours |
# |---|---|---|
# | Genome | layout, genes in [0, 1], dropping at $\beta \le 0.5$ | $C$ and $\sigma$ at least 0.001 |
# | Dropping | after training, in its section 5.3 | during the search, since afterwards is costly (claim 5) |
# | Multipliers | evolved | `alpha="dual"` as an option |
# | Bias | the mean over the margin rows | 0 if there are none; the tolerance is a share of $C$ |
# | Data | scaled, then split in two | min-max scaling; a third part that stays untouched |
# | Budget | | 2,000 evaluations |
#
# ## `EvolvedSVC`
#
# The library wraps all this as a scikit-learn classifier. By default 30% of the rows guide the search. With
# `alpha="dual"` the genome stops after the $\beta$s, and the dual problem supplies the multipliers.

# %%
from sklearn.datasets import make_moons

moons, halves = make_moons(1200, noise=0.2, random_state=0)
models = {
    "One random genome": EvolvedSVC(max_evaluations=1, feature_dropping="never", random_state=0),
    "Evolved multipliers": EvolvedSVC(random_state=0),
    "Dual multipliers": EvolvedSVC(alpha="dual", max_evaluations=200, random_state=0),
}
unseen = [model.fit(moons[:200], halves[:200]).score(moons[200:], halves[200:]) for model in models.values()]
assert min(unseen[1:]) > 0.9 > unseen[0]
figure = draw.boundaries(models, moons[:200], halves[:200])
exhibit("cosme", "evolved-boundaries", figure, caption="Three classifiers fitted to 200 rows of two moons.")

# %% [markdown]
# Both searches find the bend, and get more than 90% of 1,000 new rows right. Now real data: 270 heart
# patients with 13 features. Is the winner an SVM?

# %%
X, y = problems.load("heart-statlog")
model = EvolvedSVC(random_state=0).fit(X, y)
(machine,) = model.machines_
alpha = abs(machine.weights)

assert (alpha > machine.C).any() and abs(machine.weights.sum()) > 0.1 and (alpha > 0).all()
print(f"features kept: {model.kept_features_.sum()} of {X.shape[1]}")
print(f"rows with a vote: {(alpha > 0).sum()} of {len(alpha)}")
print(f"multipliers above C = {machine.C:.2f}: {(alpha > machine.C).mean():.0%}")
print(f"sum of alpha times y: {machine.weights.sum():.1f}")
print(f"accuracy on the guiding rows: {model.validation_score_:.1%}")

# %% [markdown]
# It is not. Both constraints of the dual are broken, every row votes, and no margin was maximised. The
# classifier is a weighted kernel vote, in which $C$ only picks the rows that set the bias. That is no fault
# if it predicts well, and the last line seems to say so.
#
# ## The optimism of a tuned score
#
# The thesis cross-validates, and its diagrams show two parts: rows that train, and rows that are scored. As
# we read it, the fold that guides the search is also the fold that is reported. (The missing pages might say
# otherwise.) We add a third part. In each round one fold guides, the next stays **untouched** until the
# search is over, and eight train.

# %%
from committee.replication.cosme.protocol import Rotation

rounds = np.array([Rotation().roles(y, repeat=0, fold=fold) for fold in range(10)])
fold_by_fold = rounds[:, (rounds == 1).argmax(axis=1)]
assert (np.sort(fold_by_fold, axis=0).T == [0] * 8 + [1, 2]).all()
caption = "Ten-fold cross-validation, with the untouched fold that we add."
exhibit("cosme", "Figure 6.1", draw.rotation(fold_by_fold), caption=caption)

# %% [markdown]
# Run the ten rounds with growing budgets. Then shuffle the labels, so that there is nothing at all to learn,
# and run them again.


# %%
def both_scores(budget, shuffled=False):
    """Mean accuracy (%) of SVM+DE on heart, on the guiding fold and on the untouched one."""
    rotation = Rotation(shuffled=shuffled)
    data, scores = rotation.prepare(X, y), []
    for fold in range(10):
        rows = rotation.cut(data, repeat=0, fold=fold)
        model = EvolvedSVC(local_search=False, max_evaluations=budget, random_state=fold)
        model.fit(rows.X, rows.y, validation_mask=rows.guides)
        scores.append([model.validation_score_, model.score(rows.X_untouched, rows.y_untouched)])
    return pd.Series(100 * np.mean(scores, axis=0), index=["guiding", "untouched"])


budgets = [1, 5, 20, 100, 500, 2000]
curves = {
    title: pd.DataFrame({budget: both_scores(budget, shuffled) for budget in budgets}).T
    for title, shuffled in [("True labels", False), ("Shuffled labels", True)]
}
real, noise = curves.values()
assert real["guiding"].is_monotonic_increasing and noise["guiding"].is_monotonic_increasing
assert real.loc[2000, "guiding"] > real.loc[2000, "untouched"] + 12
assert np.ptp(real.loc[5:, "untouched"]) < 6
assert noise.loc[2000, "guiding"] > 80 and noise["untouched"].between(42, 58).all()

caption = "SVM+DE on heart as its budget grows: means of one ten-fold rotation, computed live."
exhibit("cosme", "optimism-of-a-tuned-score", draw.optimism(curves), caption=caption)
say(
    "After 2,000 evaluations the guiding fold says **{:.0f}%** and the untouched rows say **{:.0f}%**. "
    "With shuffled labels they say **{:.0f}%** and **{:.0f}%**.".format(*real.loc[2000], *noise.loc[2000])
)

# %% [markdown]
# The dashed line climbs with every extra evaluation, whether or not there is anything to learn. The solid
# line only wanders by a few points after the first five genomes. The rest of the search mostly fits the 27
# guiding rows: they have become training data. In a live notebook, try other budgets.

# %% tags=["nbval-ignore-output"]
from ipywidgets import SelectionSlider, interactive


def show_scores(budget, shuffled=False):
    print(both_scores(budget, shuffled).round(1).to_string())


interactive(show_scores, budget=SelectionSlider(options=[*budgets, 5000], value=20, continuous_update=False))

# %% [markdown]
# No cleverness is needed for this. Let 2,000 people each guess 27 coin tosses, and keep the best guesser.

# %%
from scipy.stats import binom

best_guesser = np.sum(1 - binom.cdf(np.arange(27), 27, 0.5) ** 2000) / 27
assert round(100 * best_guesser) == 82
print(f"the best of 2,000 guessers expects {best_guesser:.0%}")

# %% [markdown]
# Any score that was used to choose a model is too high, and more so with more candidates and fewer rows. So
# every table in Part II shows both scores.
#
# ## Is evolution worth it?
#
# Here are stored results for the same ten rounds. *Random search* draws 2,000 independent genomes. The *grid
# SVC* is the ordinary recipe: one width for all features, 30 pairs of $C$ and $\gamma$, three-fold
# cross-validation on the nine folds that the search may see, and a refit on them all. Its "guiding" score is
# that cross-validation's.

# %%
evidence = Evidence()
methods = [studies.DE, studies.HYBRID, studies.DUAL, studies.RANDOM, studies.GRID]
heart = tables.by_method(evidence, ["heart-statlog"], methods)
gaps = heart["guiding"] - heart["untouched"]

assert heart["guiding"].idxmin() == heart["untouched"].idxmax() == studies.GRID
assert gaps[studies.GRID] < 4 and gaps.drop(studies.GRID).min() > 10
caption = f"Accuracy (%) on heart. {evidence.protocol(['heart-statlog'])}"
exhibit("cosme", "heart-by-method", heart, caption=caption)
over_random = evidence.lead(studies.DE, studies.RANDOM, on=["heart-statlog"])
over_grid = evidence.lead(studies.DE, studies.GRID, on=["heart-statlog"])
say(
    f"On untouched rows, SVM+DE minus random search is {over_random} points, and SVM+DE minus the grid SVC "
    f"is {over_grid} (95% intervals from the corrected t-test of chapter 01)."
)

# %% [markdown]
# The method that looks worst on the left is the best on the right. The grid tries few candidates and scores
# each on many rows, so it hardly flatters itself. Ten folds of 27 rows give wide intervals, though. Chapter
# 07 adds more data sets and noise.
#
# ## Verdicts
#
# Two claims can be judged on clean data. The UCI problems are heart, breast cancer and the three iris
# classes; chapter 07 describes them and the digits. "Clearly" means that the 95% interval lies above 0.

# %%
dropping = tables.by_method(evidence, problems.UCI, [studies.DROP_NEVER, studies.DROP_AFTER, studies.DE])
assert dropping["untouched"].idxmin() == studies.DROP_AFTER
caption = (
    "When to drop features: mean accuracy (%) on the five UCI problems. The first two rows are the same "
    f"searches; plain SVM+DE drops during the search. {evidence.protocol()}"
)
exhibit("cosme", "when-to-drop-features", dropping, caption=caption)
say_verdicts([claims.claim(1), claims.claim(5)])

# %% [markdown]
# Removing features afterwards is costly because a low $\beta$ does not mean an unimportant feature, and
# because the multipliers were tuned for a kernel that no longer exists. So `EvolvedSVC` drops them during the
# search, which is the kinder reading of the thesis.
#
# ## Summary
#
# - An SVM is a vote of training rows, weighted by multipliers and by a kernel.
# - Cosme's genome holds the kernel's widths, the features to keep and the multipliers. What evolves is a
#   working classifier, but not a maximum-margin one.
# - The score that guided a search is not an estimate of accuracy. It can pass 80% on shuffled labels.
# - Keep rows that no choice has touched. Shuffling the labels is a cheap test of any protocol.
#
# ## Exercises
#
# **1. By hand.** Feature 1 has $\beta = 0.4$ and $\sigma = 0.1$. Feature 2 has $\beta = 0.9$ and
# $\sigma = 0.9$. Which one does the thesis drop? Which one matters more to the kernel before that?

# %% [markdown] tags=["solution"]
# It drops feature 1. Yet $\gamma_1 = 0.4 / 0.02 = 20$ and $\gamma_2 = 0.9 / 1.62 = 0.56$, so the dropped
# feature counted 36 times as much.

# %% tags=["solution"]
assert np.isclose((0.4 / (2 * 0.1**2)) / (0.9 / (2 * 0.9**2)), 36)

# %% [markdown]
# **2. To code.** Write `best_of(tries, rows)`: the expected accuracy of the best of `tries` coin-tossing
# classifiers on `rows` guiding rows. How much does a guiding set ten times as large help?


# %% tags=["exercise"]
def best_of(tries, rows):
    return None


# %% tags=["solution"]
def best_of(tries, rows):
    # The mean of a count is the sum, over k, of the chance that it exceeds k.
    return np.sum(1 - binom.cdf(np.arange(rows), rows, 0.5) ** tries) / rows


print(f"{best_of(2000, 27):.0%} on 27 rows, {best_of(2000, 270):.0%} on 270")

# %% tags=["check"]
check([best_of(1, 27), best_of(2, 1), best_of(2000, 270)], [0.5, 0.75, 0.604], tolerance=0.002)

# %% [markdown]
# **3. Open.** `cross_val_score` keeps its test fold away from `fit`, so it gives `EvolvedSVC` an honest
# score. Use it to see what a larger `validation_fraction` does to both scores on heart.

# %% tags=["solution"]
from sklearn.model_selection import StratifiedKFold, cross_validate

folds, found = StratifiedKFold(10, shuffle=True, random_state=0), {}
for fraction in (0.1, 0.3, 0.6):
    model = EvolvedSVC(validation_fraction=fraction, max_evaluations=1000, random_state=0)
    run = cross_validate(model, X, y, cv=folds, return_estimator=True)
    guiding = np.mean([fitted.validation_score_ for fitted in run["estimator"]])
    found[fraction] = {"guiding": 100 * guiding, "untouched": 100 * run["test_score"].mean()}
found = pd.DataFrame(found).T.rename_axis("validation_fraction")
assert (found["guiding"] - found["untouched"]).is_monotonic_decreasing
found.round(1)

# %% [markdown] tags=["solution"]
# The gap narrows as more rows guide, because they are harder to fit by luck. It does not close. The untouched
# scores are uncertain by several points, so repeat the cross-validation before you name a best fraction.
