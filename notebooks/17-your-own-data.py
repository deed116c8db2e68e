# %% [markdown]
# # 17. Your own data, your own method
#
# *Which of these methods suits my data? And is my new classifier better than the published ones?*
#
# The other chapters answer the theses' questions. This one answers yours, with one command and one call.
#
# **You will learn**
#
# - how to go from a spreadsheet to a ranked table and a report;
# - two mistakes that make a comparison lie, and the options that avoid them;
# - how to rank a classifier of your own among our results, on the thesis's very folds.
#
# **Read first**: chapter 01, for the tests.

# %%
import contextlib
import shlex
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from committee import cli, compare, datasets
from committee.workbook import check, exhibit, say, setup

setup()

# %% [markdown]
# ## From a spreadsheet to a ranking
#
# We need a file as people really save them. So we take the Cleveland heart data and export it as a
# spreadsheet in Spain or Brazil would: semicolons, decimal commas and a title on top. We also invent a
# column of patient numbers, and blank two diagnoses.

# %%
X, y = datasets.load("heart-c")
sheet = X[["age", "gender", "chest pain", "max HR", "ST by exercise", "major vessels colored", "thal"]]
sheet = sheet.assign(Outcome=y.cat.rename_categories(["well", "ill"]).mask(y.index.isin([7, 70])))
sheet.insert(0, "patient", [f"P{number:03}" for number in range(len(sheet))])
text = "Heart clinic\n\n" + sheet.to_csv(
    sep=";", decimal=",", float_format="%g", index=False, lineterminator="\n"
)

folder = tempfile.TemporaryDirectory()
Path(folder.name, "patients.csv").write_text(text)
print(*text.splitlines()[:6], sep="\n")

# %% [markdown]
# In a terminal, `committee compare patients.csv --target outcome --report report.html` is all it takes. That
# runs sixteen methods on 10×10 folds. To keep this chapter quick we name seven and ask for three repetitions.
# The small function below stands in for the terminal.


# %% tags=["helper"]
def terminal(command):
    with contextlib.chdir(folder.name), contextlib.redirect_stderr(sys.stdout):
        return cli.main(shlex.split(command)[1:])


status = terminal(
    "committee compare patients.csv --target outcome --drop patient --report report.html --csv table.csv "
    "--methods C4.5 Bagging RFW LinearSVM Perceptrons Logistic Majority --repeats 3 --quiet"
)
verdicts = pd.read_csv(Path(folder.name, "table.csv"), index_col="method")["verdict"]
assert status == 0 and verdicts["Majority"] == "significantly worse"
assert (verdicts == "not significantly worse").sum() >= 4

# %% [markdown]
# Read the top first. It says what was skipped, and which columns were taken as numbers. A wrong guess there
# spoils everything below it.
#
# Then read the verdicts, not the ranks. Each method is tested against the best with the corrected t-test of
# chapter 01. Six tests give six chances of a false alarm, so the p-values carry *Holm's adjustment*: the
# smallest is multiplied by 6, the next by 5, and so on. Always answering "well" is clearly worse, but most
# methods cannot be told from the best. That is usual on 300 rows. Choose among them by cost, or by how well
# you can explain the model.
#
# `report.html` holds the same table with a plot, a drawn tree, the seeds and the versions. It is one file, so
# you can mail it.
#
# When the file is doubtful, the command says so instead of guessing. Here are three slips: a word among the
# ages, a measurement as the target, and the patient numbers left in.

# %%
Path(folder.name, "typo.csv").write_text(text.replace("P001;67", "P001;sixty-seven"))
assert terminal("committee compare typo.csv") == 1

# %%
assert terminal("committee compare patients.csv --target 'max HR'") == 1

# %%
from committee.datasets.review import concerns

(warning,) = concerns(sheet.drop(columns="Outcome"), y)
print(warning)

# %% [markdown]
# ## Two ways to fool yourself
#
# In Python, `datasets.read(path, target)` gives `X, y`, and `compare` takes any scikit-learn classifiers. It
# encodes nominal columns and fills gaps for those that need it, from each fold's training rows alone.
#
# ### One patient on both sides
#
# Suppose that each patient came three times, with slightly different measurements. We simulate that. The
# file is three times as long, but it holds nothing new, so no method should get better.

# %%
from committee import C45Classifier, RandomFeatureWeightsClassifier

methods = {"C4.5": C45Classifier(), "RFW": RandomFeatureWeightsClassifier()}
patient = X.index.repeat(3)
visits = X.loc[patient].copy()
visits[["rest SBP", "max HR"]] += np.random.default_rng(0).normal(0, 3, (len(visits), 2))

runs = {
    "one row per patient": compare(methods, (X, y), repeats=1),
    "three rows, ordinary folds": compare(methods, (visits, y[patient]), repeats=1),
    "three rows, grouped folds": compare(methods, (visits, y[patient]), groups=patient, repeats=1),
}
leak = pd.DataFrame({name: 100 * run.means().iloc[0] for name, run in runs.items()}).T
honest, leaky, grouped = leak["RFW"]
assert leaky > 98 and abs(grouped - honest) < 4
caption = "Accuracy (%) on the heart data with simulated repeat visits, 1×10 folds."
exhibit("workbook", "leak-between-visits", leak.round(1), caption=caption)

# %% [markdown]
# With ordinary folds the forest looks all but perfect. It has seen each test patient's other visits, and
# simply remembers them. `groups=` (or `--groups patient`) keeps a patient's rows in one fold, and the score
# falls back to where it belongs. Use it whenever rows share a person, a site, a machine or a day.
#
# ### A rare class
#
# Now keep all the healthy patients and only 20 of the ill ones. *Balanced accuracy* is the mean of the
# accuracies within each class, so the rare class counts as much as the common one.

# %%
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB

kept = (y == "0") | ((y == "1").cumsum() <= 20)
methods = {
    "Majority": DummyClassifier(),
    "RFW": RandomFeatureWeightsClassifier(),
    "Naive Bayes": GaussianNB(),
}
rare = pd.DataFrame(
    {
        score: 100 * compare(methods, (X[kept], y[kept]), scoring=score, repeats=2).means().iloc[0]
        for score in ("accuracy", "balanced_accuracy")
    }
)
assert rare["accuracy"].idxmin() == rare["balanced_accuracy"].idxmax() == "Naive Bayes"
assert rare.loc["Majority", "accuracy"] > 89 and rare.loc["Majority", "balanced_accuracy"] == 50
caption = "Two scores (%) on 164 healthy and 20 ill patients, 2×10 folds."
exhibit("workbook", "rare-class", rare.round(1), caption=caption)

# %% [markdown]
# Calling everyone healthy is right 89% of the time, and finds nobody. Naive Bayes is last by one score and
# first by the other. Decide which mistake matters *before* you look, and say so with `scoring=` or
# `--scoring`.
#
# ## Your own method against the published ones
#
# Here is a new classifier. It fits one linear function per class by least squares, aiming at 1 for the rows
# of that class and 0 for the others. With the standardised rows in $Z$, the aims in $Y$ and a penalty
# $\lambda$, its weights are $(Z^T Z + \lambda I)^{-1} Z^T Y$.

# %%
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import StandardScaler


class LeastSquares(ClassifierMixin, BaseEstimator):
    version = 1

    def __init__(self, penalty=10.0):
        self.penalty = penalty

    def fit(self, X, y):
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.scaler_ = StandardScaler().fit(X)
        Z, Y = self.scaler_.transform(X), np.eye(len(self.classes_))[labels]
        self.weights_ = np.linalg.solve(Z.T @ Z + self.penalty * np.eye(Z.shape[1]), Z.T @ Y)
        self.shares_ = Y.mean(axis=0)
        return self

    def predict(self, X):
        return self.classes_[(self.scaler_.transform(X) @ self.weights_ + self.shares_).argmax(axis=1)]


# %% [markdown]
# `challenge` runs it on the datasets and folds of one of our studies. The rivals are not run again: their
# accuracy on every fold ships with the workbook. By default it takes all the rivals and every dataset at
# hand. We take six rivals, one repetition, and the sets of up to 500 rows that need no download.

# %%
from committee.replication.challenger import challenge

catalogue = datasets.catalogue().set_index("key").loc[datasets.names("maudes62")]
small = list(catalogue.query("rows <= 500 and shipped and exact_file == ''").index)
rivals = ["RFW3(U)", "RandomForest", "MultiBoost(S)(P)", "AdaBoost(W)(P)", "Bagging(P)", "Subspaces(50%)(P)"]

race = challenge(LeastSquares(), "rfw", rivals=rivals, datasets=small, repeats=1)
say("\n".join(f"- {label}: {line}." for label, line in race.protocol.items()) + "\n\n" + race.conclusion())
caption = "A least-squares classifier, run now, among stored results of the `rfw` study."
exhibit("workbook", "challenger-ranks", race.plot(), caption=caption)

# %% [markdown]
# The diagram compares everyone with everyone. Our question is narrower, and we asked it in advance: how does
# *this* method fare against each rival? `against` answers it with the sign test.

# %%
record = race.against("LeastSquares")
assert (record["verdict"] == "no significant difference").all() and (record["won"] >= 3).all()
caption = "Datasets that the new method won, tied and lost, and its mean difference in accuracy."
exhibit("workbook", "challenger-record", record.round(3), caption=caption)

# %%
lead = 100 * (race.means()["LeastSquares"] - race.means()["RFW3(U)"])
say(
    f"No difference is significant, yet the methods are far from equal. Against RFW3(U), the new one "
    f"gains {lead.max():.1f} points on `{lead.idxmax()}` and loses {-lead.min():.1f} on `{lead.idxmin()}`. "
    f"{len(lead)} small datasets are too few for a verdict: run all of them before you claim one."
)
assert lead.max() > 0 and lead.min() < -10

# %% [markdown]
# For a paper, `to_latex` and `to_csv` give the ranked table, and `to_html` the whole report. Each also takes
# a file name.

# %%
print(race.to_latex())

# %% [markdown]
# ### Keeping results, and throwing them away
#
# With `store="cells.sqlite"`, `compare` and `challenge` keep every fold's score and compute only what is new.
# A score is filed under the data, the folds, the class's name and all its parameters. So a changed parameter
# never gets an old score. Changed *code* would, because the store cannot see it. That is what `version` is
# for: raise it after each edit, or delete the store.


# %% tags=["helper"]
def accuracy(classifier):
    store = Path(folder.name, "cells.sqlite")
    return compare([classifier], "wine", repeats=1, store=store).means().iloc[0, 0]


first = accuracy(LeastSquares())
assert accuracy(LeastSquares(penalty=5000)) != first

working = LeastSquares.predict
LeastSquares.predict = lambda self, X: np.full(len(X), self.classes_[0])  # an edit that ruins it
stale = accuracy(LeastSquares())
LeastSquares.version = 2
fresh = accuracy(LeastSquares())
LeastSquares.predict, LeastSquares.version = working, 3
folder.cleanup()

assert stale == first > 0.9 and fresh < 0.4
print(f"before the edit {first:.3f}, after it {stale:.3f} (stale), with a new version {fresh:.3f}")

# %% [markdown]
# ## Summary
#
# | You have | Use |
# |---|---|
# | A spreadsheet | `committee compare FILE --target COLUMN --report report.html` |
# | Several rows per patient, site or day | `--groups COLUMN` |
# | A rare class | `--scoring balanced_accuracy`, `f1` or `roc_auc` |
# | Classifiers of your choice | `compare(methods, datasets.read(FILE, COLUMN))` |
# | A new classifier | `challenge(classifier, study)` |
#
# Check what was read before you read the ranking. Choose the score and the rivals before you see the results.
# The page "Your data" of the manual lists the formats, limits and options.
#
# ## Exercises
#
# **1. By hand.** Three methods are tested against the best, with p-values 0.012, 0.030 and 0.040. Which are
# significantly worse at 5% after Holm's adjustment? An adjusted value is never below an earlier one.

# %% [markdown] tags=["solution"]
# They become 3 × 0.012 = 0.036, 2 × 0.030 = 0.060, and 0.040 raised to 0.060. Only the first is significant,
# although each was below 0.05 alone.

# %% tags=["solution"]
assert np.allclose(np.maximum.accumulate(np.array([0.012, 0.03, 0.04]) * [3, 2, 1]), [0.036, 0.06, 0.06])

# %% [markdown]
# **2. To code.** Write `contenders(result)`: the set of methods that a comparison does *not* find
# significantly worse than the best. Look at `result.table()`.


# %% tags=["exercise"]
def contenders(result):
    return None


# %% tags=["solution"]
def contenders(result):
    verdicts = result.table()["verdict"]
    return set(verdicts.index[verdicts != "significantly worse"])


assert contenders(race) == set(race.means())

# %% tags=["check"]
on_iris = compare(
    {"Guess": DummyClassifier(), "C4.5": C45Classifier(), "Bayes": GaussianNB()}, "iris", repeats=1
)
check(contenders(on_iris), {"C4.5", "Bayes"})

# %% [markdown]
# **3. Open.** You try several penalties, run `challenge` with each, and report the best. What is wrong with
# that, and how would you tune the penalty fairly?

# %% tags=["solution"]
from sklearn.model_selection import GridSearchCV

tuned = GridSearchCV(LeastSquares(), {"penalty": [1, 30, 1000]}, cv=3)
fair = challenge(tuned, name="Tuned", rivals="RFW3(U)", datasets=["iris", "sonar"], repeats=1)
assert fair.means().shape == (2, 2)
(100 * fair.means()).round(1)

# %% [markdown] tags=["solution"]
# The test folds would have chosen the penalty, so they would no longer be unseen. The rivals had no such
# help. Put the search *inside* the classifier, as above: each fold then picks its penalty from its own
# training rows. Say so when you report it, since the thesis's ensembles ran with fixed settings.
