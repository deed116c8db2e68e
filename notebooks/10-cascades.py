# %% [markdown]
# # 10. Cascades for nominal data
#
# *A linear SVM needs numbers, and our columns hold words. Can a tree translate for it?*
#
# A *nominal* column holds names, such as a colour or a party, with no order among them. Trees read such
# columns as they are. A support vector machine (SVM) cannot. Chapter 3 of Maudes (2010) tries 57 ways to
# bridge the gap, and recommends a *cascade*: let a tree speak first, and give its opinion to the SVM.
#
# **You will learn**
#
# - two ways to turn words into numbers, and six rows on which both fail;
# - how Cascading, Stacking and Grading let one classifier learn from another;
# - how much of the thesis's result we reproduce, and how little separates its best methods.
#
# **Read first**: chapter 01 for the tests, and chapter 08 for C4.5.

# %%
import numpy as np
import pandas as pd
from sklearn.model_selection import cross_val_predict

from committee import (
    C45Classifier,
    CascadeClassifier,
    GradingClassifier,
    NominalToBinary,
    PairwiseLinearSVC,
    StackingClassifier,
    ValueDifferenceEncoder,
    datasets,
    plots,
    stats,
)
from committee.plots import two_level
from committee.replication.maudes import agreement, cascades, claims_cascades, printed, tables
from committee.replication.maudes.configurations import EQUIVALENT_PAIRS, Configuration, candidates
from committee.replication.maudes.evidence import evidence
from committee.replication.maudes.folds import ThesisFolds
from committee.workbook import check, exhibit, say, say_verdicts, setup

setup()

# %% [markdown]
# ## Six rows that no hyperplane separates
#
# The usual way to make numbers of words gives each value a column of its own, holding 1 where a row has that
# value and 0 elsewhere. The thesis calls this *nominal to binary*; you may know it as one-hot encoding. Here
# are its six rows, with two columns of three values each.

# %%
six = pd.DataFrame({"a": ["a1", "a1", "a2", "a3", "a3", "a2"], "b": ["b1", "b2", "b2", "b1", "b3", "b3"]})
classes = pd.Series(["c1", "c2"] * 3, name="class")
binary = NominalToBinary().set_output(transform="pandas").fit_transform(six).astype(int)

caption = "Six nominal rows, their classes and their binary columns."
exhibit("maudes", "Table 3.1", pd.concat([six, classes, binary], axis=1), caption=caption)

# %% [markdown]
# A linear classifier gives each column a weight, and predicts c1 where $w \cdot x + k > 0$. Now add up the
# three rows of each class.

# %%
totals = binary.groupby(classes).sum()
assert (totals == 1).all(axis=None)
totals

# %% [markdown]
# Each class holds each value once. So the three scores of c1 add up to $w_1 + \dots + w_6 + 3k$, and so do
# the three scores of c2. That one sum would have to be both positive and negative. No weights can do it.
#
# ## Value differences
#
# The second way asks what a value says about the class. The *Value Difference Metric* (VDM) replaces a value
# $v$ by $C$ numbers, one per class: the shares of the classes among the training rows that have $v$.
#
# $$P(c \mid v) = \frac{\text{rows with value } v \text{ and class } c}{\text{rows with value } v}$$
#
# Values that point to the same classes end up close together. On our six rows every share is ½, so all six
# fall on one point. To have something to look at, let us make some rows more common than others: 8 copies of
# the first, 7 of the second, down to 3. The same six points are still there, so no hyperplane separates them.

# %%
assert (ValueDifferenceEncoder().fit_transform(six, classes) == 0.5).all()
copies = six.index.repeat([8, 7, 6, 5, 4, 3])
X, y = six.loc[copies].reset_index(drop=True), classes[copies].reset_index(drop=True)

shares = pd.crosstab(X["a"], y, normalize="index")
encoder = ValueDifferenceEncoder().set_output(transform="pandas").fit(X, y)
assert np.allclose(encoder.shares_["a"], shares)
shares.round(2)

# %% [markdown]
# Fifteen rows have a1, and 8 of them are c1: 8/15 = 0.53. The encoder reads the labels, so it must be fitted
# to the training rows alone, like a classifier.
#
# Can VDM separate what the binary columns cannot? No. A linear score of VDM columns is still one number for
# the value of `a` plus one for the value of `b`, and the binary columns can already give any such score. VDM
# changes which hyperplane the SVM prefers, but offers no new one. What is missing is a column that depends
# on `a` and `b` *together*.
#
# ## Cascading
#
# A tree's prediction is such a column. A cascade fits a *base* classifier, adds its $C$ class probabilities
# to each row, and fits a *meta* classifier to the longer rows.

# %%
caption = "A cascade with a tree below an SVM. Training rows and new rows take the same path."
exhibit("maudes", "Figure 2.4", two_level.cascade_flow(), caption=caption)

# %% [markdown]
# The whole method is two fits.


# %%
def cascade(base, meta, X, y, new):
    """Fit both levels to X and y, and predict the classes of the new rows."""
    base.fit(X, y)

    def longer(rows):
        opinions = pd.DataFrame(base.predict_proba(rows), rows.index, base.classes_)
        return opinions.add_prefix("P of ").join(rows)

    return meta.fit(longer(X), y).predict(longer(new))


# %%
tree, svm = C45Classifier(binary_splits=True), PairwiseLinearSVC()
model = CascadeClassifier(base=tree, meta=svm).fit(X, y)
assert (cascade(tree, svm, X, y, six) == model.predict(six)).all()

right = {"SVM": svm.fit(X, y).score(six, classes), "cascade": model.score(six, classes)}
print(", ".join(f"{name}: {6 * share:.0f} of the six right" for name, share in right.items()))

# %%
encoded = encoder.transform(six)
views = {
    "As words": six,
    "After VDM": encoded[["P(c1|a)", "P(c1|b)"]],
    "With the tree's opinion": pd.concat([encoded["P(c1|a)"], model.extend(six)["base_P(c1)"]], axis=1),
}
caption = "The six rows in three pairs of columns. Only in the last can a straight line part the classes."
exhibit("maudes", "six-rows-three-ways", two_level.views_of_rows(views, classes), caption=caption)

# %% [markdown]
# In the middle panel VDM has only reordered and respaced the grid. In the right one the tree has lifted c1
# clear of c2.
#
# The uneven copies were needed for this too. On the six rows alone no single test gains any information, so
# C4.5 stays a leaf and has nothing to pass on. A cascade is only as helpful as its base.

# %%
assert CascadeClassifier(tree, svm).fit(six, classes).bases_[0].n_leaves_ == 1

# %% [markdown]
# ### Which tree?
#
# Plain C4.5 gives a nominal test one branch per value, which soon spreads the rows thin. There are two ways
# to get two branches instead. *Binary splits* test one value against the rest. And after VDM every column is
# a number, so a test is a threshold, which parts one group of values from another. The thesis tries all
# three.
#
# ### Does the SVM do anything?
#
# The SVM trains on rows that the tree has already seen, where the tree looks better than it is. Let us count,
# in one 10-fold cross-validation, how often the cascade merely repeats the tree.

# %%
rows = {}
for name in ["monks-2", "tic-tac-toe", "promoters"]:
    data, labels = datasets.load(name)
    models = {"SVM": svm, "tree": tree, "cascade": CascadeClassifier(tree, svm)}
    said = {
        key: cross_val_predict(each, data, labels.cat.codes, cv=ThesisFolds(n_repeats=1))
        for key, each in models.items()
    }
    rows[name] = {f"{key} right": np.mean(guess == labels.cat.codes) for key, guess in said.items()}
    rows[name]["cascade repeats tree"] = np.mean(said["cascade"] == said["tree"])

live = 100 * pd.DataFrame(rows).T
assert (live["cascade repeats tree"][:2] > 97).all() and live.loc["promoters", "cascade repeats tree"] < 90
assert live["SVM right"].gt(live["cascade right"])["tic-tac-toe"]
live.round().astype(int)

# %% [markdown]
# The numbers are percentages. On monks-2 the SVM alone is lost, and the tree rescues it. On tic-tac-toe the
# SVM alone is the best of the three, but in the cascade it follows the tree and loses that lead. On
# promoters, with 57 columns and only 106 rows, the SVM keeps a mind of its own.
#
# ## Stacking
#
# Stacking shows the meta level how the base does on rows that it has *not* seen. It cross-validates the base
# inside the training set, and the meta level learns from those probabilities alone, without the original
# columns.

# %%
diagram = two_level.inner_folds_flow("its probabilities", "n rows of C\nprobabilities,\nwith the classes")
caption = "Training the meta level of Stacking. Three inner folds are drawn; the thesis uses ten."
exhibit("maudes", "Figure 2.5", diagram, caption=caption)

# %% [markdown]
# The copies fitted to the folds are then thrown away, and the base is fitted once more to all the rows. With
# ten folds that makes twelve fits, against a cascade's two. There may be several bases.

# %%
exhibit("maudes", "Figure 2.6", two_level.stacking_flow(), caption="Stacking predicts, with three bases.")

# %% [markdown]
# ## Grading
#
# Grading runs the same inner cross-validation, but keeps only a grade for each row: was the base right? The
# meta level learns to predict that grade from the original columns.

# %%
diagram = two_level.inner_folds_flow("right or wrong", "the n rows,\nwith grades in\nplace of classes")
exhibit("maudes", "Figure 2.7", diagram, caption="Training one meta classifier of Grading.")

# %% [markdown]
# Each base has a grader of its own. The bases that are expected to be right vote, each with the probability
# that it is. If none is, they all vote. A tie goes to the more frequent class.

# %%
exhibit("maudes", "Figure 2.8", two_level.grading_flow(), caption="Grading predicts, with three bases.")

# %% [markdown]
# The thesis gives both schemes a single base, which leaves them little to do. Stacking can only relabel that
# base's opinions. Grading can only fall back on the most frequent class, where it is sure that the base is
# wrong. Here are both from scratch, beside the library. One inner fold per row leaves nothing to chance.

# %%
data, labels = datasets.load("voting")
train, known, new = data[:40], labels[:40].astype(str), data[40:]
one_out = [(np.delete(np.arange(40), row), [row]) for row in range(40)]
held_out = cross_val_predict(tree, train, known, cv=one_out, method="predict_proba")
tree.fit(train, known)

stacked = svm.fit(held_out, known).predict(tree.predict_proba(new))
assert (stacked == StackingClassifier(tree, svm, n_folds=40).fit(train, known).predict(new)).all()

was_right = tree.classes_[held_out.argmax(axis=1)] == known
graded = np.where(svm.fit(train, was_right).predict(new), tree.predict(new), known.mode()[0])
assert (graded == GradingClassifier(tree, svm, n_folds=40).fit(train, known).predict(new)).all()

# %% [markdown]
# Any scikit-learn classifier or pipeline can be a level of these three classes, and `base` may be a list.
#
# ## Fifty-seven configurations
#
# The thesis names each combination by a formula, with WEKA's names for the classifiers.

# %%
exhibit("maudes", "Figure 3.1", two_level.notation(), caption="How to read the name of a configuration.")

# %% [markdown]
# An SVM without VDM gets binary columns. Many names mean the same classifier, for three reasons:
#
# 1. After VDM no column is nominal, so binary splits change nothing.
# 2. In a cascade, VDM on both levels is the same as VDM once outside. Not so in Stacking and Grading, where
#    the base's own encoder is fitted again in each inner fold.
# 3. Stacking's meta level sees only numbers, so neither VDM nor binary splits matter there.
#
# `Configuration` builds a classifier from its name, so we can try the thesis's examples.

# %% tags=["helper"]
data, labels = datasets.load("breast-y")


def probabilities(name):
    return Configuration.named(name).estimator().fit(data[::2], labels[::2]).predict_proba(data[1::2])


pairs = pd.DataFrame(EQUIVALENT_PAIRS, columns=["configuration", "its equivalent"])
pairs["same answers"] = [
    (probabilities(one) == probabilities(other)).all() for one, other in EQUIVALENT_PAIRS
]
assert pairs["same answers"].all()
caption = "Six equivalent pairs, each fitted to half of breast-y and compared on the other half."
exhibit("maudes", "Table 3.2", pairs, caption=caption)

# %% [markdown]
# Take three schemes, six ordered pairs of different classifiers and five ways to place VDM, and add the three
# classifiers alone, with and without VDM. Removing the equivalents leaves exactly the thesis's list.

# %%
distinct = {candidate.simplest() for candidate in candidates()}
assert distinct == {Configuration.named(name).simplest() for name in cascades.names()}
print(f"{len(candidates())} candidates, {len(distinct)} distinct")

# %% [markdown]
# ## The experiment
#
# The thesis runs 10×10 cross-validation on 27 datasets whose columns are all nominal. Trees are pruned, the
# SVM is linear with cost 1, and nothing is tuned. We use its own folds. The results from here on are stored
# ones, made by `committee run cascades`.

# %%
theirs = printed.rows("datasets", "3.3").set_index("dataset")[["instances", "nominal_attributes", "classes"]]
ours = datasets.catalogue().set_index("key").loc[theirs.index, ["rows", "nominal", "classes"]]
sizes = ours.add_prefix("our ").join(theirs.set_axis(ours.columns, axis=1).add_prefix("published "))
caption = "The 27 datasets: their rows, nominal columns and classes."
exhibit("maudes", "Table 3.3", sizes.rename_axis("dataset"), caption=caption, folded=True)

# %% [markdown]
# ### Published against reproduced
#
# Accuracies are printed for a shortlist of 12: seven cascades and the five single classifiers.

# %%
caption = f"Accuracy (%) of six cascades. {tables.protocol('3.5')}"
exhibit("maudes", "Table 3.5", tables.table("3.5"), caption=caption, folded=True)
caption = f"Accuracy (%) of the seventh cascade and the single classifiers. {tables.protocol('3.6')}"
exhibit("maudes", "Table 3.6", tables.table("3.6"), caption=caption, folded=True)

# %% [markdown]
# How close are we? A method made of trees should match to 0.01 points. One with an SVM gets 0.3, because two
# solvers stop at slightly different hyperplanes, and a row close to the boundary can fall on either side.

# %%
shortlist = evidence("cascades").only(cascades.shortlist())
columns = ["tolerance", "cells at 10×10", "equal digits", "within tolerance", "mean gap", "largest gap"]
closeness = agreement.agreement(shortlist)[columns]
caption = f"Our accuracies against the published ones, in points. {shortlist.sentence()}"
exhibit("maudes", "cascades-agreement", closeness, caption=caption)

# %%
missed = agreement.misses(shortlist)
n_cells, n_equal = closeness[["cells at 10×10", "equal digits"]].sum()
say(
    f"Of the {n_cells} accuracies that we ran at 10×10, {n_equal} equal the published ones to both decimals. "
    f"Here are the {len(missed)} outside their tolerance."
)
exhibit("maudes", "cascades-misses", missed, caption="Every miss, and what we know of it.")

# %% [markdown]
# One detail had to be found by trial. The thesis does not say where a cascade puts the new columns. It
# matters when the meta level is a tree, which gives a tie to the earlier column. With the probabilities
# last, several datasets missed by up to 0.3 points. With them first, they match.
#
# ### Which method is best?

# %%
caption = f"The 12 by significant wins minus losses. {tables.protocol('3.7')}"
exhibit("maudes", "Table 3.7", tables.table("3.7"), caption=caption)
exhibit(
    "maudes", "Table 3.8", tables.table("3.8"), caption=f"The 12 by average rank. {tables.protocol('3.8')}"
)

# %% [markdown]
# Twelve equally good methods would all have an average rank near 6.5, and these are not far from it. The
# thesis does not test the ranking as a whole, so let us.

# %%
accuracies = {"ours": shortlist.comparable().ours, "published": printed.accuracies("cascades").dropna(axis=1)}
p_values = {source: stats.friedman(table).pvalue for source, table in accuracies.items()}
assert min(p_values.values()) > 0.05
say(f"Friedman's test: p = {p_values['ours']:.2f} for ours, {p_values['published']:.2f} for the published.")

diagram = plots.critical_difference(accuracies["ours"])
caption = f"Our average ranks of the 12. {tables.protocol('3.8')}"
exhibit("maudes", "cascades-critical-difference", diagram, caption=caption)

# %% [markdown]
# By ranks, then, neither the thesis's accuracies nor ours show that any of the 12 is better than another.
# The count of significant wins separates them more, because it ignores the many datasets on which all do
# about equally well, and counts the few, such as monks-2, on which some fail badly.
#
# ### All 57
#
# For the other 45 the thesis prints only ranks and counts.

# %%
everything = tables.table("3.4")
exhibit("maudes", "Table 3.4", everything, caption=f"All 57 methods. {tables.protocol('3.4')}", folded=True)

# %%
ranks = {"Ours": everything["our rank"].dropna(), "Published": everything["published rank, all 27"]}
kinds = claims_cascades.groups(everything.index)
groups = (kinds["scheme"] + ", base " + kinds["base"]).str.replace("Single, base", "Single")
caption = f"The 57 average ranks by family; a bar marks each family's mean. {tables.protocol('3.4')}"
exhibit("maudes", "cascades-families", two_level.ranks_by_group(ranks, groups), caption=caption)

# %% [markdown]
# Look at the three published dots far to the right among the cascades over a tree. They are the three with
# VDM on the base level alone. The thesis places them 52nd, 53rd and 57th by average rank, but among the
# first 16 by significant wins. Here they are beside our ranks.

# %%
odd = ranks["Published"][groups == "Cascading, base tree"].nlargest(3).index
assert all(Configuration.named(name).base.vdm for name in odd)
places = pd.DataFrame({f"{source.lower()}: place": rank.rank() for source, rank in ranks.items()})
places.loc[odd]

# %%
alike = pd.DataFrame(ranks).drop(odd).corr("spearman").iloc[0, 1]
say(f"Over the other 54 methods, our order and the published one correlate at {alike:.2f} (Spearman).")

# %% [markdown]
# Their accuracies were never printed, so we cannot tell what happened in the thesis's run.
#
# ## Verdict

# %%
say_verdicts(claims_cascades.claims())

# %% [markdown]
# Read these with the Friedman test in mind. The first three claims order methods whose average ranks are a
# few tenths apart, and a handful of test rows can swap two of them.
#
# ## Summary
#
# | Scheme | The meta level sees | It learns | Fits, with one base |
# |---|---|---|---|
# | `CascadeClassifier` | the base's probabilities and the row | the class | 2 |
# | `StackingClassifier` | the base's held-out probabilities | the class | 12 |
# | `GradingClassifier` | the row | whether the base is right | 12 |
#
# - Binary columns and VDM both encode one column at a time, so neither lets a linear model see two columns
#   together. A tree's probabilities do.
# - A cascade often repeats its base. That rescues an SVM that is lost, and can hold back one that is not.
# - `CascadeClassifier()` with no arguments is the thesis's choice: an SVM with VDM over a binary tree. It is
#   a sound default for nominal data, but on these datasets it is not shown to outrank a single tree.
#
# ## Exercises
#
# **1. By hand.** A column holds red, red, red, blue, blue and a gap. The classes are yes, yes, no, no, no and
# yes. What does VDM make of red, of blue, of the gap, and of green in a new row?

# %% [markdown] tags=["solution"]
# In the order (no, yes), red becomes (⅓, ⅔) and blue (1, 0). The gap is left out of the counts and stays a
# gap. No training row is green, so there is nothing to count, and it gets (0, 0).

# %% tags=["solution"]
colours = pd.DataFrame({"colour": ["red", "red", "red", "blue", "blue", None]})
fitted = ValueDifferenceEncoder().fit(colours, ["yes", "yes", "no", "no", "no", "yes"])
asked = fitted.transform(pd.DataFrame({"colour": ["red", "blue", None, "green"]}))
assert np.allclose(asked, [[1 / 3, 2 / 3], [1, 0], [np.nan, np.nan], [0, 0]], equal_nan=True)

# %% [markdown]
# **2. To code.** Below, each row has a name of its own and a random class, so nothing can beat 50%. Encoding
# first and cross-validating afterwards scores 100%. Write `honest_score(X, y)`, the mean 5-fold accuracy of
# VDM and C4.5 with no such leak.

# %%
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

names = pd.DataFrame({"name": [f"row {number}" for number in range(100)]})
coins = np.random.default_rng(0).permutation([0, 1] * 50)
leaked = ValueDifferenceEncoder().fit_transform(names, coins)
assert cross_val_score(C45Classifier(), leaked, coins).mean() == 1


# %% tags=["exercise"]
def honest_score(X, y):
    return None


# %% tags=["solution"]
def honest_score(X, y):
    # In a pipeline the encoder is fitted again to the training rows of each fold.
    return cross_val_score(make_pipeline(ValueDifferenceEncoder(), C45Classifier()), X, y).mean()


# %% tags=["check"]
check(honest_score(names, coins), 0.5)

# %% [markdown]
# **3. Open.** On tic-tac-toe the cascade followed its tree and lost to the SVM alone. Can you get the SVM's
# accuracy back without giving up what the tree gains on monks-2?

# %% tags=["solution"]
candidates_to_try = {
    "cascade": CascadeClassifier(tree, svm),
    "cascade, coarser tree": CascadeClassifier(C45Classifier(binary_splits=True, min_leaf_weight=20), svm),
    "Stacking of both": StackingClassifier([tree, svm], svm, n_folds=5, random_state=0),
}
tried = pd.DataFrame(
    {
        name: {
            key: 100 * cross_val_score(each, *datasets.load(name), cv=ThesisFolds(5, 1)).mean()
            for key, each in candidates_to_try.items()
        }
        for name in ["tic-tac-toe", "monks-2"]
    }
)
assert tried.loc["Stacking of both", "tic-tac-toe"] > 97 and tried.loc["Stacking of both", "monks-2"] > 80
tried.round().astype(int)

# %% [markdown] tags=["solution"]
# A coarser tree overfits less, so the SVM trusts it less, but it is too coarse for monks-2. Stacking with
# *both* classifiers as bases sees how each does on unseen rows, and follows the better one on each dataset.
# That is the use that Stacking was made for, and one that the thesis, with its single base, does not try.
