# %% [markdown]
# # 00. Start here
#
# *A thesis printed the number 78.41 in 2010. Can you get it back in a minute?*
#
# This workbook teaches the classifiers of three theses and runs their experiments again. Each chapter
# explains a method, builds it in a few lines, and then sets our results beside the published ones. The
# methods also work on your own data, as scikit-learn estimators.
#
# **You will learn**
#
# - how to load a dataset, fit a classifier and compare it with others;
# - what is where in the book;
# - the notation, and how to tell our numbers from published ones.
#
# **Read first**: nothing. You need NumPy and one course in machine learning.

# %%
from committee import C45Classifier, RandomFeatureWeightsClassifier, compare, datasets, plots
from committee.workbook import check, exhibit, setup

setup()

# %% [markdown]
# ## A first classifier
#
# A dataset is a table `X`, with one row per example, and a label `y` for each row. Here are 435 members of
# the United States Congress of 1984, with their votes on 16 bills. The label is their party.

# %%
X, y = datasets.load("voting")
assert X.shape == (435, 16)
X.iloc[:5, :5].assign(party=y)

# %% [markdown]
# The cells are words, and some are missing. This library's classifiers take both as they come. The first fit
# on a new machine compiles some loops, which takes about half a minute; after that they start at once.

# %%
tree = C45Classifier().fit(X, y)
assert tree.nodes()[0].column == "physician-fee-freeze" and tree.score(X, y) > 0.95
caption = "A C4.5 tree. Each leaf shows its class and (rows/errors)."
exhibit("workbook", "voting-tree", plots.plot_tree(tree), caption=caption)

# %% [markdown]
# One vote, on freezing physicians' fees, tells almost everything.
#
# ## A committee
#
# Harder problems need more than one tree. `glass` has 214 fragments from six kinds of glass, each described
# by its chemistry. We compare one tree with a committee of fifty, by a method from one of the theses.
# `compare` tests each on rows that it has not seen, 100 times over.

# %%
methods = {"One tree": C45Classifier(), "Fifty trees": RandomFeatureWeightsClassifier(random_state=0)}
comparison = compare(methods, "glass")
accuracy = comparison.scores.groupby("method")["accuracy"].mean().mul(100).round(1)
assert accuracy["Fifty trees"] > accuracy["One tree"] + 7
accuracy.to_frame("accuracy (%)")

# %% [markdown]
# The committee is far better than one tree. Most of this book is about how to build one: its members must be
# good, and they must disagree.
#
# ## The published number
#
# Maudes reports 78.41% for this method on `glass`. Ours is near, but we used other folds and other random
# numbers. With the thesis's own:

# %%
from committee.replication.maudes import printed
from committee.replication.maudes.methods import thesis_estimator
from committee.replication.maudes.protocol import ThesisCrossValidation

ours = ThesisCrossValidation().accuracy(thesis_estimator("RFW3(U)"), "glass")
published = printed.accuracies("rfw").loc["glass", "RFW3(U)"]
assert round(ours, 2) == published == 78.41 and abs(accuracy["Fifty trees"] - published) < 1.5
print(f"ours {ours:.2f}, published {published:.2f}")

# %% [markdown]
# Five thousand trees, grown by new code in another language, made exactly as many mistakes. Not everything
# comes back so well. Chapter 15 keeps the score.
#
# ## The map
#
# | Part | Chapters | Question | Thesis |
# |---|---|---|---|
# | | 01 | Is one classifier really better than another? | all three |
# | I | 02, 03, 04 | Can a committee of perceptrons match a support vector machine? | Enes (2016) |
# | II | 05, 06, 07 | Can evolution train a support vector machine that withstands noise? | Cosme (2011) |
# | III | 08, 09 | How do decision trees and the classic ensembles work? | Maudes (2010) |
# | | 10 | How can a linear classifier use nominal data? | |
# | | 11, 12 | Can ten random neighbours improve any ensemble? | |
# | | 13, 14 | Can trees that see the same data still disagree? | |
# | IV | 15, 16 | What replicates, and what should you use today? | |
# | | 17 | What suits your data? How good is your method? | |
# | | 18 | The tables, dataset by dataset | |
#
# Read chapter 01 next. After it, Parts I, II and III can be read in any order. If you have a spreadsheet
# waiting, go to chapter 17.
#
# ## How to read a chapter
#
# - **Live and stored results.** Each chapter runs a small experiment as you read. The full studies take
#   hours, so their results are stored with the book, and `committee run` computes them again. A table says
#   how much of the thesis's protocol we ran.
# - **Ours and published.** A number copied from a thesis is always labelled *published*. Every other number
#   comes from this library.
# - **Asserts.** What the text says about a result is checked by an `assert` next to it, or written by the
#   code. If you change a cell and an assert fails, the text no longer describes your run.
# - **Exhibits.** `exhibit(...)` shows a figure or table. "After Maudes, Figure 5.2" marks our version of that
#   item of the thesis. `make figures` writes them all to `figures/`.
#
# ## Notation
#
# | Symbol or word | Meaning |
# |---|---|
# | $n$, $d$, $C$ | the numbers of rows, columns and classes |
# | $x_i$, $y_i$ | row $i$ and its label |
# | $T$ | the number of *members* of an ensemble |
# | nominal column | one whose values are names with no order |
# | 10×10 | ten repetitions of 10-fold cross-validation |
# | points | a difference of percentages: 80% is two points above 78% |
#
# The theses say *instance* or *sample* for a row, and *attribute* or *feature* for a column.
#
# ## Summary
#
# `datasets.load` gives a table and its labels, the classifiers follow scikit-learn's `fit` and `predict`, and
# `compare` scores them on the same folds.
#
# ## Exercises
#
# **1. By hand.** Follow the voting tree for a member who voted for the fee freeze and against the synfuels
# cutback. Which party does it predict? Why is the number of rows in that leaf not a whole number?

# %% [markdown] tags=["solution"]
# Republican. Some members missed one of the two votes, and C4.5 divides such a row between the branches
# (chapter 08).

# %% tags=["solution"]
X, y = datasets.load("voting")
member = X[(X["physician-fee-freeze"] == "y") & (X["synfuels-corporation-cutback"] == "n")]
assert set(tree.predict(member)) == {"republican"}

# %% [markdown]
# **2. To code.** Write `tree_size(name)`: the number of nodes, `n_nodes_`, of a C4.5 tree fitted to the whole
# of the named dataset.


# %% tags=["exercise"]
def tree_size(name):
    return None


# %% tags=["solution"]
def tree_size(name):
    return C45Classifier().fit(*datasets.load(name)).n_nodes_


# %% tags=["check"]
check([tree_size("iris"), tree_size("soybean")], [9, 93])

# %% [markdown]
# **3. Open.** Is a committee always better? Repeat the comparison on `voting`, and explain what you find.

# %% tags=["solution"]
on_voting = compare(methods, "voting", repeats=2).scores.groupby("method")["accuracy"].mean()
assert abs(on_voting["Fifty trees"] - on_voting["One tree"]) < 0.01

# %% [markdown] tags=["solution"]
# The two are within a point of each other. One column nearly settles the party, so every sensible tree makes
# the same few mistakes, and there is nothing to outvote.
