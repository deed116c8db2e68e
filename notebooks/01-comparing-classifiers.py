# %% [markdown]
# # 01. Comparing classifiers
#
# *One method scores 74% and another 71%. Is the first one better?*
#
# All three theses end in tables of accuracies and in claims that one method beats another. This chapter
# builds the tests behind those claims, and checks each against a number that a thesis prints.
#
# **You will learn**
#
# - why the ordinary t-test raises false alarms on cross-validation scores, and how to correct it;
# - how to compare two methods over many datasets (the sign test) and many methods (Friedman, Nemenyi);
# - what the bootstrap says about a mean, and what it cannot say.
#
# **Read first**: chapter 00. The classifiers here are black boxes; later chapters open them.

# %%
import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_score

from committee import C45Classifier, datasets, plots, stats
from committee.plots import resampling
from committee.replication import published
from committee.workbook import check, exhibit, setup

setup()

# %% [markdown]
# ## Cross-validation
#
# A classifier must be scored on rows that it has not seen. *Cross-validation* cuts the rows into folds,
# tests on each fold in turn and trains on the others. It is *stratified* if every fold keeps the classes in
# proportion. Here are five folds of 30 rows, of which the first 20 are one class and the last 10 another.

# %%
labels = np.repeat([0, 1], [20, 10])
splits = list(StratifiedKFold(5, shuffle=True, random_state=0).split(labels, labels))
assert all(np.bincount(labels[test]).tolist() == [4, 2] for _, test in splits)
assert len(np.intersect1d(splits[0][0], splits[1][0])) == 18

exhibit(
    "workbook",
    "cross-validation-folds",
    resampling.fold_grid(splits),
    caption="Stratified 5-fold cross-validation.",
)

# %% [markdown]
# Each row is tested once, and each fold tests four rows of one class and two of the other. Look at the light
# cells too: two folds share 18 of their 24 training rows. That overlap will matter.
#
# The score depends on how the rows were shuffled, so Maudes repeats 10-fold cross-validation ten times and
# averages the 100 scores. We write that as 10×10. Let us run it now for two kinds of decision tree on the
# Ljubljana breast cancer data. `ThesisFolds` cuts the folds as the thesis did.

# %%
from committee.replication.maudes.folds import ThesisFolds

X, y = datasets.load("breast-y", prepared_for="maudes")
# The thesis breaks ties in the order in which the file declares the classes, and codes keep that order.
y = y.cat.codes
trees = {"J.48(x)": C45Classifier(), "J.48bin(x)": C45Classifier(binary_splits=True)}
scores = pd.DataFrame(
    {name: 100 * cross_val_score(tree, X, y, cv=ThesisFolds()) for name, tree in trees.items()}
)

printed_cells = published.table("maudes", "accuracy")
in_thesis = printed_cells.query("table == '3.6' and dataset == 'breast-y'").set_index("method")["accuracy"]
summary = pd.DataFrame({"our mean": scores.mean(), "published mean": in_thesis[list(trees)]})
assert np.allclose(summary["our mean"], summary["published mean"], atol=0.005)
summary.assign(**{"our worst fold": scores.min(), "our best fold": scores.max()}).round(2)

# %% [markdown]
# Both means equal those of the thesis's Table 3.6. The first tree leads by almost four points, but single
# folds range over more than twenty. Is the lead more than noise?
#
# ## Two methods, one dataset: the corrected t-test
#
# Both trees saw the same folds, so take the $m = 100$ differences, with mean $\bar\delta$ and variance $s^2$.
# The ordinary paired t-test divides $\bar\delta$ by its standard error $\sqrt{s^2/m}$. That is right for
# independent differences. Ours come from the same rows used again and again: with enough repetitions $s^2/m$
# goes to zero, although we have learnt nothing new about the world.
#
# Nadeau and Bengio (2003) add a term that repetition cannot shrink:
#
# $$t = \frac{\bar\delta}{\sqrt{\left(\dfrac{1}{m} + \dfrac{n_\text{test}}{n_\text{train}}\right) s^2}}$$
#
# With ten folds the ratio is 1/9. The result is compared with Student's t with $m - 1$ degrees of freedom.

# %%
differences = scores["J.48(x)"] - scores["J.48bin(x)"]
by_hand = differences.mean() / np.sqrt((1 / 100 + 1 / 9) * differences.var(ddof=1))

corrected = stats.corrected_t_test(scores["J.48(x)"], scores["J.48bin(x)"])
ordinary = stats.corrected_t_test(scores["J.48(x)"], scores["J.48bin(x)"], test_train_ratio=0)
assert np.isclose(by_hand, corrected.statistic)
assert 3.5 < corrected.difference < 4 and (scores.max() - scores.min() > 20).all()
assert ordinary.pvalue < 1e-6 and corrected.pvalue > 0.05
print(f"ordinary:  t = {ordinary.statistic:.2f}, p = {ordinary.pvalue:.0e}")
print(f"corrected: t = {corrected.statistic:.2f}, p = {corrected.pvalue:.2f}")

# %% [markdown]
# The ordinary test is certain; the corrected one is not convinced. To see which to believe, build a case
# where we know the answer. Two attributes are equally informative. One classifier reads only the first, the
# other only the second, and each picks the class whose mean is nearer. Neither is better, so a test at the 5%
# level should raise an alarm on one dataset in twenty.


# %%
def scores_of_two_equal_methods(random, n=200):
    """10×10 accuracies, one column per method, on a freshly drawn dataset."""
    y = np.arange(n) % 2
    X = y[:, None] + random.normal(size=(n, 2))
    accuracies = []
    for _ in range(10):
        # Shuffling each class by itself keeps the folds stratified.
        fold_of = np.column_stack([random.permutation(n // 2) % 10 for _ in range(2)]).ravel()
        for fold in range(10):
            test = fold_of == fold
            mean_0, mean_1 = (X[~test & (y == label)].mean(axis=0) for label in (0, 1))
            guess = abs(X[test] - mean_1) < abs(X[test] - mean_0)
            accuracies.append((guess == y[test, None]).mean(axis=0))
    return np.array(accuracies)


random = np.random.default_rng(0)
worlds = [scores_of_two_equal_methods(random) for _ in range(300)]
tests = {
    name: [stats.corrected_t_test(*world.T, test_train_ratio=ratio) for world in worlds]
    for name, ratio in [("ordinary", 0), ("corrected", 1 / 9)]
}
false_alarms = {name: np.mean([test.pvalue < 0.05 for test in found]) for name, found in tests.items()}
assert false_alarms["ordinary"] > 0.4 and false_alarms["corrected"] < 0.1
print({name: f"{share:.0%}" for name, share in false_alarms.items()})

statistics = {name: [test.statistic for test in found] for name, found in tests.items()}
caption = "Two t-tests on 300 generated datasets where neither method is better."
exhibit("workbook", "false-alarms", resampling.t_statistics(statistics, df=99), caption=caption)

# %% [markdown]
# Everything outside the dashed lines is a false alarm. The ordinary test raises one about half the time; the
# corrected test stays near its promise. It is the only t-test that this book uses from here on.
#
# Fewer repetitions cost it some power. At 1×10 the factor under the root grows from 0.12 to 0.21 and the
# critical value from 1.98 to 2.26, so a difference must be half as large again to count. Remember this when a
# table sets our t-tests on a shorter run beside the thesis's.

# %%
from scipy.stats import t as student

needed = {m: student.ppf(0.975, m - 1) * np.sqrt(1 / m + 1 / 9) for m in (10, 100)}
assert round(needed[10] / needed[100], 1) == 1.5

# %% [markdown]
# ## Two methods, many datasets: the sign test
#
# A point of accuracy means much on one dataset and little on another, so across datasets we only count who
# won. If two methods were equal, each of $N$ datasets would be a coin toss: $N/2$ wins, with a standard
# deviation of $\sqrt{N}/2$. A method is significantly better when its wins, a tie counting as half, reach
#
# $$\frac{N}{2} + 1.96\,\frac{\sqrt{N}}{2}.$$
#
# The rest of this chapter works on **published** accuracies, to check our statistics against the theses' own.
# These are Maudes's 23 ensembles on 62 datasets, from Tables A.20 to A.25.

# %%
ensembles = printed_cells.query("study == 'rfw' and label_noise == 0")
ensembles = ensembles.pivot(index="dataset", columns="method", values="accuracy")
table_5_2 = published.table("maudes", "win_tie_loss").query("table == '5.2' and method == 'RFW3(U)'")

outcomes = []
for opponent in ["Bagging(U)", "MultiBoost(S)(U)"]:
    record = stats.win_tie_loss(ensembles["RFW3(U)"], ensembles[opponent])
    assert record == tuple(table_5_2.set_index("opponent").loc[opponent, ["wins", "ties", "losses"]])
    test = stats.sign_test(*record)
    outcomes.append(test.significant)
    print(
        f"RFW3(U) against {opponent}: {record}, so {test.statistic:g} wins; {test.threshold:.2f} are needed"
    )
assert outcomes == [True, False]

# %% [markdown]
# Both win-tie-loss records are those of the thesis's Table 5.2. Only the first is significant.
#
# ## Many methods: ranks, Friedman and Nemenyi
#
# Twenty-three methods make 253 pairs, and at 5% a dozen of them could look different by luck. Demšar (2006)
# recommends ranking the $k$ methods on each dataset (1 is best, ties share their ranks) and averaging the
# ranks. Here are four methods on four datasets.

# %%
corner = ensembles.loc[
    ["glass", "iris", "labor", "sonar"], ["RFW3(U)", "RandomForest", "Bagging(U)", "RFW1(U)"]
]
pd.concat({"published accuracy": corner, "rank": stats.ranks(corner)}, axis=1)

# %% [markdown]
# If all methods were alike, every average rank $R_j$ would be near $(k+1)/2$. **Friedman's test** measures
# how far they stray:
#
# $$\chi^2 = \frac{12N}{k(k+1)} \sum_j \left(R_j - \frac{k+1}{2}\right)^2$$
#
# Iman and Davenport's version turns this into an F statistic, which is less conservative.

# %%
N, k = ensembles.shape
R = ensembles.rank(axis=1, ascending=False).mean()
chi_square = 12 * N / (k * (k + 1)) * ((R - (k + 1) / 2) ** 2).sum()

table_5_5 = published.table("maudes", "ranks").query("table == '5.5'").set_index("method")["average_rank"]
assert (stats.average_ranks(ensembles) - table_5_5).abs().max() < 0.0051
assert np.isclose(chi_square, stats.friedman(ensembles).statistic)
assert stats.iman_davenport(ensembles).pvalue < stats.friedman(ensembles).pvalue < 1e-10
print(f"chi-square = {chi_square:.1f}, p = {stats.friedman(ensembles).pvalue:.0e}")

# %% [markdown]
# All 23 average ranks are those of the thesis's Table 5.5, and the methods are clearly not all alike.
# **Nemenyi's test** then says which differ: two average ranks must be at least a *critical difference* apart,
#
# $$CD = q \sqrt{\frac{k(k+1)}{6N}},$$
#
# where $q$ grows with $k$ to pay for the number of pairs. In the diagram, better methods are on the left and
# a thick bar joins those that the test cannot tell apart.

# %%
gap = stats.critical_difference(k, N)
assert abs(gap - 4.405) < 0.002  # as printed in the thesis
assert R["Bagging(U)"] - R["RFW3(U)"] > gap > R["RandomForest"] - R["RFW3(U)"] > 0

ax = plots.critical_difference(ensembles)
ax.figure.suptitle("From the accuracies published by Maudes")
exhibit("workbook", "critical-difference", ax, caption="Nemenyi's test on the published ranks of Table 5.5.")

# %% [markdown]
# RFW3(U) is first and well clear of Bagging, but it shares a bar with Random Forest. Sharing a bar does not
# show that two methods are equal, only that these data do not separate them.
#
# Run Friedman's test before you read a ranking. Maudes's Table 3.8 ranks twelve methods on 27 datasets, and
# some method has to come first:

# %%
cascades = printed_cells.query("study == 'cascades'").pivot(
    index="dataset", columns="method", values="accuracy"
)
test = stats.iman_davenport(cascades)
assert cascades.shape == (27, 12) and test.pvalue > 0.5
print(f"F = {test.statistic:.2f}, p = {test.pvalue:.2f}")

# %% [markdown]
# Twelve equal methods would usually spread at least this much. Chapter 10 comes back to that table.
#
# Ties shrink the spread of the ranks. Enes corrects for them, as SciPy does, and Maudes's formula does not;
# `stats.friedman(table, tie_correction=True)` gives the first. For a table of errors, pass
# `higher_is_better=False` to the functions that rank.
#
# ## The bootstrap
#
# How far might a sample's mean be from the truth? The bootstrap treats the sample as if it were the
# population: draw a new sample of the same size from it, with replacement, take the mean, and repeat. Cosme
# explains it with these ten values.

# %%
sample = published.table("cosme", "bootstrap_example")["sample"].to_numpy()
means = np.random.default_rng(0).choice(sample, size=(5000, len(sample))).mean(axis=1)

result = stats.bootstrap(sample, n_resamples=5000)
assert np.isclose(result.estimate, 9.946)  # as printed in the thesis
assert np.allclose([means.std(), result.standard_error], sample.std() / np.sqrt(len(sample)), rtol=0.05)
print(sample)
print(f"mean {result.estimate:.3f}, 95% interval {result.low:.1f} to {result.high:.1f}")
caption = "The means of 5,000 resamples of ten values."
exhibit("workbook", "bootstrap-of-a-mean", resampling.bootstrap_histogram(result), caption=caption)

# %% [markdown]
# The middle 95% of the resampled means is the interval. It needs no formula, so it works for a median or any
# other statistic. It does need independent values. On our 100 fold differences it repeats the ordinary
# t-test's mistake, and puts zero far outside:

# %%
overconfident = stats.bootstrap(differences)
assert overconfident.low > 2
print(f"{overconfident.low:.1f} to {overconfident.high:.1f} points")

# %% [markdown]
# ## Summary
#
# | Question | Tool | In `committee.stats` |
# |---|---|---|
# | Two methods, one dataset | corrected resampled t-test | `corrected_t_test` |
# | Every pair on every dataset, added up | wins minus losses | `pairwise_t_tests`, `wins_minus_losses` |
# | Two methods, many datasets | sign test | `win_tie_loss`, `sign_test` |
# | Many methods: do any differ? | Friedman, Iman–Davenport | `average_ranks`, `friedman`, `iman_davenport` |
# | Which ones? | Nemenyi | `nemenyi`, `critical_difference` |
# | How uncertain is a mean of independent values? | bootstrap | `bootstrap` |
#
# Give all methods the same folds, never treat fold scores as independent, and do not read "not significant"
# as "equal". `committee.compare` runs the cross-validation and these tests in one call (chapter 17).
#
# ## Exercises
#
# **1. By hand.** On 25 datasets a method wins 16, ties 2 and loses 7. Is it better by the sign test? What if
# it had the same shares of 100 datasets?

# %% [markdown] tags=["solution"]
# It has 16 + 1 = 17 wins and needs 12.5 + 1.96 × 2.5 = 17.4, so no. On 100 datasets it has 68 and needs 59.8,
# so yes. The same advantage can be significant on 62 datasets and not on a third of them.

# %% tags=["solution"]
assert not stats.sign_test(16, 2, 7).significant and stats.sign_test(64, 8, 28).significant

# %% [markdown]
# **2. To code.** Write `datasets_needed(k, gap)`: the smallest number of datasets on which Nemenyi's test
# separates two of `k` methods whose average ranks are `gap` apart. How many does it take to see a gap of one
# rank among ten methods?


# %% tags=["exercise"]
def datasets_needed(k, gap):
    return None


# %% tags=["solution"]
def datasets_needed(k, gap):
    # The critical difference shrinks with the square root of the number of datasets.
    return int(np.ceil((stats.critical_difference(k, 1) / gap) ** 2))


assert stats.critical_difference(10, datasets_needed(10, 1)) <= 1 < stats.critical_difference(10, 183)

# %% tags=["check"]
check(datasets_needed(10, 1), 184)

# %% [markdown]
# **3. Open.** Nemenyi's test did not separate RFW3(U) from Random Forest. Drop every other method from the
# table and test again. Should a verdict on two methods depend on who else was in the race?

# %% tags=["solution"]
pair = ["RFW3(U)", "RandomForest"]
among_all, alone = (stats.nemenyi(table).loc[*pair] for table in (ensembles, ensembles[pair]))
assert alone < 0.05 < among_all
print(f"p = {among_all:.2f} among 23 methods, p = {alone:.3f} alone")

# %% [markdown] tags=["solution"]
# Alone, the difference is significant. Part of the change is fair: a pair picked from 253 after seeing the
# results needs stronger evidence than a pair named in advance. Part is not: the gap between two average ranks
# also depends on how many other methods happen to fall between them. If you care about one pair, say so
# before the experiment and use the sign test on it.
