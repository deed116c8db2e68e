# %% [markdown]
# # 16. Beyond the theses
#
# *Which of these results depend on a detail of the set-up, and what should you use today?*
#
# Reproducing Maudes's digits turned up three details that the thesis does not discuss: its Bagging does not
# draw a bootstrap sample, its Random Feature Weights (RFW) tree drops one of C4.5's rules, and its label
# noise reaches the test rows. We change each in turn. Then we take up the thesis's own open question, why RFW
# works, and race the best methods of all three theses against scikit-learn's.
#
# **You will learn**
#
# - how to find out whether a result rests on one detail, by changing that detail alone;
# - how to measure bias and variance on real data;
# - which method to reach for first, and what it costs.
#
# **Read first**: chapters 01, 09, 11, 13 and 14.

# %%
import numpy as np
import pandas as pd

from committee import datasets, plots, stats
from committee.plots import tradeoffs
from committee.replication.beyond.evidence import Evidence, in_words
from committee.replication.beyond.studies import EXPONENTS, smaller_half
from committee.workbook import check, exhibit, say, setup

setup()

# %% [markdown]
# ## The set-up
#
# All five studies use the smaller half of Maudes's 62 datasets, by rows times columns, and the thesis's
# folds. Size alone chose them, to keep the cost down. Ensembles of C4.5 have $T = 50$ members; (P) marks
# pruned trees and (U) unpruned ones. The small examples run now, and the tables come from stored results.

# %%
rows = datasets.catalogue().set_index("key").loc[list(smaller_half()), "rows"]
say(f"The {len(rows)} datasets have {rows.min()} to {rows.max()} rows: {', '.join(rows.index)}.")

# %% [markdown]
# Two cautions. Small datasets are noisy, so real differences can fail a test. And a few are close relatives
# (crx and credit-a, voting and vote1, the heart sets), so the sign test counts some evidence twice.
#
# Each table of duels reads alike. *Mean lead* is in points of accuracy. *Win-tie-loss* counts datasets, and
# the sign test judges that record at 5%. The last two columns count the datasets where the corrected t-test
# finds a difference.
#
# ## 1. Do the leads survive a true bootstrap?
#
# A bootstrap sample holds about 63% of the distinct rows. The thesis's resampler holds about 75% (chapter
# 09). Its bagged trees are therefore more alike than Breiman's, and Bagging may have been too easy to beat.

# %%
from committee import BaggingClassifier, C45Classifier

X, y = datasets.load("pima")
agreement = {}
for resampler in ("thesis", "bootstrap"):
    bagging = BaggingClassifier(C45Classifier(pruned=False), resampler=resampler, random_state=0)
    votes = bagging.fit(X[::2], y[::2]).member_predictions(X[1::2])
    agreement[resampler] = np.mean([stats.kappa(a, b) for a, b in zip(votes[:-1], votes[1:], strict=True)])
assert agreement["thesis"] > agreement["bootstrap"]
print("mean kappa between trees on pima:", {name: f"{kappa:.2f}" for name, kappa in agreement.items()})

# %% [markdown]
# The bootstrap's trees do agree less. Now the study. RFW draws no sample, so only its opponent changes.
# Disturbing Neighbors (DN) sits inside Bagging, so both sides change together.

# %%
sampling = Evidence.of("beyond-bootstrap")
pairs = [(f"{name}, bootstrap", f"{name}, thesis") for name in ("Bagging(P)", "Bagging(U)")]
pairs += [("RFW3(U), thesis", f"Bagging(U), {sample}") for sample in ("thesis", "bootstrap")]
pairs += [(f"DN-Bagging, {sample}", f"Bagging(P), {sample}") for sample in ("thesis", "bootstrap")]
duels = sampling.duels(pairs)
caption = f"The thesis's resampler and a true bootstrap: {sampling.protocol()}."
exhibit("workbook", "bootstrap-duels", duels.round(2), caption=caption)

# %%
_, bagging_gain, rfw_before, rfw_after, dn_before, dn_after = (duel for _, duel in duels.iterrows())
say(f"""
With a bootstrap, unpruned Bagging is {in_words(bagging_gain)} compared with the thesis's.

- RFW3(U) was {in_words(rfw_before)}. Against the bootstrap it is {in_words(rfw_after)}.
- DN-Bagging was {in_words(dn_before)}. With the bootstrap it is {in_words(dn_after)}.
""")
for before, after in ((rfw_before, rfw_after), (dn_before, dn_after)):
    assert 0.3 < after["mean lead"] / before["mean lead"] < 0.7

# %% [markdown]
# Both methods stay ahead on average, but by less. Part of each published lead over Bagging is the weakness of
# that Bagging. A baseline deserves as much care as the new method.
#
# ## 2. How much of RFW's gain comes from dropping the filter?
#
# C4.5 takes the test with the best gain ratio, *among those whose gain is at least average*. RFW multiplies
# each ratio by a random weight $u^p$, and drops that filter (chapter 13). That is two changes. To credit
# each, try all four combinations. With the filter, a column of low gain cannot be chosen, however heavy its
# weight. So count how many different columns reach the root of 50 trees.

# %%
from committee.replication.beyond.variants import FilteredRandomFeatureWeights
from committee.replication.maudes.streams import ThesisRandomFeatureWeights

X, y = datasets.load("heart-statlog")
forests = {"filter": FilteredRandomFeatureWeights(), "no filter": ThesisRandomFeatureWeights()}
roots = {
    name: len({tree.to_text().split()[0] for tree in forest.fit(X, y).estimators_})
    for name, forest in forests.items()
}
assert roots["filter"] < roots["no filter"]
print(f"columns at the root, of {X.shape[1]}:", roots)

# %% [markdown]
# The same weights reach more columns without the filter. In the study, a single C4.5 tree stands for "no
# weights", because 50 trees without weights would all be the same. Bagging is a control: its trees differ by
# their rows, so the filter should not matter to it.

# %%
filtering = Evidence.of("beyond-filter")
names = ("C4.5(U)", "Bagging(U)", "RFW1(U)", "RFW3(U)")
filter_duels = filtering.duels((f"{name}, no filter", f"{name}, filter") for name in names)
caption = f"Dropping the average-gain filter: {filtering.protocol()}."
exhibit("workbook", "filter-duels", filter_duels.round(2), caption=caption)

# %%
mean = filtering.table().mean()
tree_duel, bagging_duel, _, rfw_duel = (duel for _, duel in filter_duels.iterrows())
over_tree, over_bagging = (mean["RFW3(U), no filter"] - mean[f"{name}, filter"] for name in names[:2])
from_filter = rfw_duel["mean lead"]
assert max(abs(tree_duel["mean lead"]), abs(bagging_duel["mean lead"])) < from_filter / 3
say(f"""
Without the filter, RFW3(U) is {in_words(rfw_duel)}. That is {from_filter / over_tree:.0%} of its
{over_tree:.1f}-point gain over one tree, and {from_filter / over_bagging:.0%} of its {over_bagging:.1f}-point
lead over the thesis's Bagging.
""")

# %% [markdown]
# By itself, dropping the filter does next to nothing for a tree or for Bagging. It matters only together with
# the weights, which it would otherwise hold back. Anyone who builds RFW from the thesis's text, filter
# included, gets a weaker method.
#
# ## 3. Do the label-noise results hold on clean test labels?
#
# The thesis changes labels before it cuts the folds, so a method is also scored on wrong labels. By the
# formula of chapter 14, that should keep the order of the methods, shrink the gaps between them and add luck.
# We take 11 of the thesis's 23 ensembles, with every family among them, and rank them twice: as the thesis
# did, and with noise in each fold's training labels only.

# %% tags=["helper"]
from committee.replication.beyond.studies import UNDER_NOISE

noise = Evidence.of("beyond-clean-test")
accuracy = noise.table()


def under(level, test):
    """Datasets × methods at one level of noise, scored on "noisy" or "clean" test labels."""
    return pd.DataFrame({name: accuracy[f"{name}, {level}, {test} test"] for name in UNDER_NOISE})


ranks = {
    level: pd.DataFrame(
        {f"{test} test labels": stats.average_ranks(under(level, test)) for test in ("noisy", "clean")}
    )
    for level in ("10%", "20%")
}
figure = tradeoffs.rank_shifts({f"{level} label noise": table for level, table in ranks.items()})
exhibit("workbook", "clean-test-ranks", figure, caption=f"Ranks under label noise: {noise.protocol()}.")

# %% [markdown]
# A short line means that the test labels made little difference to a method's place. The thesis's main
# conclusions were that pruning helps RFW under noise, and that RFW then beats boosting. We test both on clean
# labels, and add Bagging and Random Forest.

# %%
rivals = ("RFW3(U)", "AdaBoost(S)(P)", "MultiBoost(S)(P)", "Bagging(P)", "RandomForest")
noise_duels = noise.duels(
    (f"RFW3(P), {level}, clean test", f"{rival}, {level}, clean test") for level in ranks for rival in rivals
)
noise_duels.index = pd.MultiIndex.from_product([ranks, rivals], names=["noise", "RFW3(P) against"])
caption = f"Pruned RFW3, trained on noisy labels and scored on clean ones: {noise.protocol()}."
exhibit("workbook", "clean-test-duels", noise_duels.round(2), caption=caption)

# %%
for level, table in ranks.items():
    (first_noisy, first_clean), likeness = table.idxmin(), table.corr("spearman").iloc[0, 1]
    say(
        f"At {level} noise the two rankings have a Spearman correlation of {likeness:.2f}. "
        f"{first_noisy} is first on noisy test labels, and {first_clean} on clean ones."
    )
    assert likeness > 0.7
assert (noise_duels["mean lead"] > 0).all()

# %% [markdown]
# The conclusions hold: pruned RFW leads each of these rivals on average. Only the printed accuracies mislead,
# since much of their fall under noise comes from the test labels and not from the methods.
#
# ## 4. Why does RFW work?
#
# Train an ensemble, and for one test row take its vector $f$ of class probabilities. Let $y$ be the true
# class, written as a vector of zeros with a single one. Another training sample would give another $f$; call
# their average $\bar f$. The expected squared error then has two parts:
#
# $$E\,\|f - y\|^2 = \|\bar f - y\|^2 + E\,\|f - \bar f\|^2.$$
#
# The first is the *bias*: the error that remains on average, noise in the labels included. The second is the
# *variance*: the error from having drawn this sample and not another.
#
# We have only one dataset, but its two halves are independent samples. Train on each, and get $f_1$ and
# $f_2$. Then $(f_1 - y) \cdot (f_2 - y)$ estimates the bias and $\frac{1}{2}\|f_1 - f_2\|^2$ the variance. An
# error that both make is bias; a disagreement is variance. Here is one row of class 0.

# %%
from committee.replication.beyond.bias_variance import decompose

f_1, f_2, y_true = np.array([0.9, 0.1]), np.array([0.5, 0.5]), np.array([1, 0])
bias, variance = (f_1 - y_true) @ (f_2 - y_true), ((f_1 - f_2) ** 2).sum() / 2
squared_error = (((f_1 - y_true) ** 2).sum() + ((f_2 - y_true) ** 2).sum()) / 2

library = decompose(f_1[None, None], f_2[None, None], np.array([0]))
assert np.allclose([bias + variance, library["bias"], library["variance"]], [squared_error, bias, variance])
print(f"squared error {squared_error:.2f} = bias {bias:.2f} + variance {variance:.2f}")

# %% [markdown]
# The study does this twice on every fold, for exponents from 0 (one tree) to 8. It also measures the
# *spread*: the variance of the trees around their own ensemble. A single tree pays for the spread, and the
# ensemble does not. Each fit sees only half the training rows, so accuracies are lower than elsewhere in this
# chapter.

# %%
halves = Evidence.of("beyond-bias-variance")
parts = pd.DataFrame({part: halves.table(part).mean() for part in ("bias", "variance", "spread", "accuracy")})
by_exponent = parts.loc[[f"RFW{p:g}(U)" for p in EXPONENTS]]
by_exponent.index = pd.Index([f"{p:g}" for p in EXPONENTS], name="Exponent p")
caption = f"Bias and variance of RFW: means over {halves.protocol()}."
exhibit("workbook", "bias-and-variance", tradeoffs.bias_and_variance(by_exponent), caption=caption)

# %%
assert by_exponent["bias"].is_monotonic_increasing and by_exponent["variance"].is_monotonic_decreasing
total = by_exponent["bias"] + by_exponent["variance"]
assert total.idxmin() in ("1", "2", "3")
relative = by_exponent.loc["3"] / by_exponent.loc["0"] - 1
n_fell = halves.table("variance").pipe(lambda table: (table["RFW3(U)"] < table["RFW0(U)"]).sum())
n_rose = halves.table("bias").pipe(lambda table: (table["RFW3(U)"] > table["RFW0(U)"]).sum())
say(f"""
From one tree to exponent 3, the variance falls by {-relative["variance"]:.0%}, and falls on {n_fell}
datasets. The bias rises by {relative["bias"]:.0%}, and rises on {n_rose}.
Their sum is least at exponent {total.idxmin()}.
""")

# %% [markdown]
# So RFW works by cutting variance. Which column wins a node is often an accident of the sample. The weights
# let each tree have another accident, and the average forgets them all. A larger exponent removes more
# variance, but forces more trees onto poor columns, and the bias grows. Accuracy suffers less from that than
# the squared error does: a timid probability is still right as long as the true class leads.
#
# Do Bagging and Random Forest make the same trade?

# %%
shown = parts.loc[["RFW0(U)", "Bagging(U)", "RFW1(U)", "RFW3(U)", "RandomForest"]]
shown = shown.rename(index={"RFW0(U)": "One tree"}).round(3).round({"accuracy": 1})
assert (parts["spread"]["RFW3(U)"] < parts["spread"][["Bagging(U)", "RandomForest"]]).all()
assert parts["variance"]["RFW3(U)"] < parts["variance"]["Bagging(U)"]
caption = f"The same parts for other ensembles, with a true bootstrap: {halves.protocol()}."
exhibit("workbook", "bias-and-variance-of-ensembles", shown, caption=caption)

# %% [markdown]
# They do. RFW3 removes more variance than Bagging, and needs less spread to do it than either rival, because
# every one of its trees sees all the rows.
#
# ## 5. What should you use today?
#
# We race the winners of the three theses against scikit-learn. Nothing is tuned: each method runs with its
# defaults, through `fit` and `predict`, on one thread.
#
# | From | Method | What it is |
# |---|---|---|
# | Maudes | RFW3(U), RFW-MultiBoost, DN-MultiBoost | first in Tables 5.5, 5.21 and 4.11 |
# | Maudes | Cascade | first in Table 3.4: a binary C4.5 under a linear SVM |
# | Enes | m-EBPK | the mean of 11 balanced perceptrons with a Gaussian kernel, on standardised columns |
# | Cosme | SVM+DE+LS | the evolved SVM with local search, 2,000 evaluations per class |
# | scikit-learn | Random Forest, Extra Trees | 100 trees, with nominal columns as indicators |
# | scikit-learn | Gradient boosting | `HistGradientBoostingClassifier`, which reads nominal columns itself |
# | scikit-learn | SVC | Gaussian kernel, on standardised columns: the peer of the two kernel methods |
#
# This is Maudes's home ground, and the others are guests. The cascade was made for purely nominal data.
# Enes's perceptrons need classes that can be separated, so here they get a soft margin of 1. We leave out
# version-space reduction, which the thesis tests only on microarrays.

# %%
today = Evidence.of("beyond-today")
scores, seconds = today.table(), today.seconds()
caption = f"The theses' best methods and scikit-learn's: {today.protocol()}."
exhibit("workbook", "today-critical-difference", plots.critical_difference(scores), caption=caption)

# %% [markdown]
# Accuracy is half of the choice; time is the other. These times were stored with the results, and all come
# from one machine. We take the geometric mean over the datasets, so that the largest does not decide.

# %%
average_rank, typical_time = stats.average_ranks(scores), np.exp(np.log(seconds).mean())
gap = stats.critical_difference(scores.shape[1], len(scores))
ax = tradeoffs.rank_against_time(average_rank, typical_time, gap=gap)
exhibit("workbook", "today-rank-and-time", ax, caption=f"Rank against stored time: {today.protocol()}.")

# %%
others = average_rank.index.drop("Random Forest")
against_forest = today.duels((name, "Random Forest") for name in others).droplevel("against")
against_forest["time"] = (typical_time / typical_time["Random Forest"]).map("{:.2f}×".format)
caption = f"Each method against scikit-learn's Random Forest: {today.protocol()}."
exhibit("workbook", "today-against-random-forest", against_forest.round(2), caption=caption)

assert average_rank.index[0] == "Random Forest" and set(average_rank.index[-2:]) == {"Cascade", "SVM+DE+LS"}
assert against_forest.loc["RFW3(U)", "sign test"] == "not separated"
assert against_forest.loc["SVC", "t-test wins"] > 0
assert typical_time["RFW3(U)"] < typical_time["Random Forest"] / 5

# %% [markdown]
# No method of the theses beats scikit-learn's Random Forest. RFW is level with it by the sign test, and here
# it takes a small part of the time, with half as many trees. Gradient boosting's defaults, such as 20 rows
# per leaf, are meant for larger data than ours. So, for a table of up to about a thousand rows:
#
# - **Start with a Random Forest.** It ranks first, and needs no tuning.
# - **Take RFW** if you want speed, or a DataFrame of words and gaps with no preparation. Prune it if the
#   labels may be wrong.
# - **Try a Gaussian `SVC` beside it**, on standardised columns. It is cheap, and on a few datasets clearly
#   better than the forest. The perceptron ensemble gives no reason to switch from it.
# - **Keep the cascade** for purely nominal data, and **the evolved SVM** for teaching.
#
# Then let your own data decide, as chapter 17 shows.

# %% [markdown]
# ## Summary
#
# 1. With a true bootstrap, Bagging closes about half of its gap to RFW and to Disturbing Neighbors.
# 2. Dropping C4.5's filter is part of RFW: the weights need it in order to act.
# 3. The label-noise results hold on clean test labels.
# 4. RFW works by cutting variance, at a small cost in bias that grows with the exponent.
# 5. On small tables, RFW is about as accurate as today's Random Forest, and much faster.
#
# ## Exercises
#
# **1. By hand.** For a row of class 0, the two halves give $f_1 = (0.8, 0.2)$ and $f_2 = (0.2, 0.8)$. Find
# the bias and the variance. How much of each does the average of the two keep?

# %% [markdown] tags=["solution"]
# The errors are (−0.2, 0.2) and (−0.8, 0.8), whose product is a bias of 0.32. The variance is
# (0.36 + 0.36) / 2 = 0.36. Their sum, 0.68, is the mean squared error. The average, (0.5, 0.5), has a squared
# error of 0.5: all of the bias, and half of the variance.

# %% tags=["solution"]
found = decompose(np.array([[[0.8, 0.2]]]), np.array([[[0.2, 0.8]]]), np.array([0]))
assert np.allclose([found["bias"], found["variance"]], [0.32, 0.36])

# %% [markdown]
# **2. To code.** Write `spread(members)`. It takes the probabilities that $T$ members give to one row, as a
# $T \times C$ array, and returns their mean squared distance from their average. Check on paper that it is
# exactly what averaging saves: the members' mean squared error minus the ensemble's.


# %% tags=["exercise"]
def spread(members):
    return None


# %% tags=["solution"]
def spread(members):
    return ((members - members.mean(axis=0)) ** 2).sum(axis=1).mean()


members = np.random.default_rng(0).dirichlet([1, 1], size=50)
saved = ((members - y_true) ** 2).sum(axis=1).mean() - ((members.mean(axis=0) - y_true) ** 2).sum()
assert np.isclose(spread(members), saved)

# %% tags=["check"]
check(spread(np.array([[1.0, 0.0], [1.0, 0.0], [0.0, 1.0], [0.4, 0.6]])), 0.36)

# %% [markdown]
# **3. Open.** We chose small datasets to save time. Could that choice have favoured RFW? Use the thesis's
# published accuracies to compare its lead on the smaller half with its lead on the larger half.

# %% tags=["solution"]
from committee.replication.maudes import printed

in_thesis = printed.accuracies("rfw")
half = np.where(in_thesis.index.isin(smaller_half()), "smaller half", "larger half")
records = {
    name: {
        f"RFW3(U) against {rival}": str(stats.win_tie_loss(table["RFW3(U)"], table[rival]))
        for rival in ("Bagging(U)", "RandomForest", "MultiBoost(S)(P)")
    }
    for name, table in in_thesis.groupby(half)
}
assert [list(found.values()) for found in records.values()] == [
    ["27-1-3", "21-2-8", "15-2-14"],
    ["24-0-7", "19-1-11", "21-0-10"],
]
pd.DataFrame(records).rename_axis(columns="published win-tie-loss")

# %% [markdown] tags=["solution"]
# Against Bagging and Random Forest the published records are, if anything, a little worse on the smaller
# half, so our choice did not flatter RFW there. Against MultiBoost it did: boosting catches up on the larger
# datasets. Expect the same of gradient boosting, which was built for far more rows than these. One function,
# `smaller_half`, chooses the studies' datasets; change it and run them again to find out.
