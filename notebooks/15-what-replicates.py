# %% [markdown]
# # 15. What replicates: the scorecard and the errata
#
# *We rebuilt three theses from their descriptions. Do their numbers come back, and do their conclusions?*
#
# Those are two questions. A number can come back to the last digit while the conclusion drawn from it is too
# strong, and a conclusion can hold although every number moves. This chapter answers both. Each count and
# verdict in it is computed from our stored results, so it changes when more of them are run.
#
# **You will learn**
#
# - which claims of the theses hold, by rules that you can read and change;
# - how close our accuracies are to the published ones, and what is known of the misses;
# - where the printed text and tables differ from what was evidently run;
# - how much of the experiments we have not run, and what the rest would cost.
#
# **Read first**: chapter 01, and the chapters of any thesis whose claims you want to follow.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from committee import datasets, plots, stats
from committee.replication import published, results, scorecard
from committee.replication.verdicts import Verdict
from committee.workbook import check, exhibit, say, setup

setup()
pd.set_option("display.max_colwidth", None)

claims, cells = scorecard.claims(), scorecard.compared_cells()
assert len(claims) == 38
say(f"**{scorecard.headline(claims, cells)}** Our numbers in this chapter come from {results.source()}.")
exhibit("workbook", "verdicts-by-thesis", scorecard.tally(claims), caption="Claims by verdict.")

# %% [markdown]
# ## The claims
#
# We put each claim in our own words and gave it a rule. Most rules have several parts. A claim **holds** if
# all its parts do, **partly holds** if some do, and **does not hold** if none does. It is **not tested** if
# we have run too little. The rules were fixed before the full runs, but not blindly: pilot runs informed
# them.
#
# Read a verdict together with the protocol beside it. A test on fewer datasets or repetitions than the
# thesis's has less power, so a true claim can miss its rule. For Maudes's claims 5 to 10 and 12 to 16 we
# therefore apply the rule to the *published* accuracies of the datasets that we ran, and say so if it fails
# there too. Our copy of Cosme's thesis ends before its results, so its claims are those of its first five
# chapters, tested on data and budgets of our choosing.

# %%
table = scorecard.claim_table(claims)
exhibit("workbook", "scorecard-in-brief", table[["claim", "verdict"]], caption="The verdict on each claim.")

# %% [markdown]
# The full scorecard adds the evidence on both sides, the rule and the protocol that we ran.

# %%
exhibit("workbook", "scorecard", table, caption="Each claim with its evidence and rule.", folded=True)

# %% [markdown]
# These are the claims that our results do not fully bear out, with what we found.

# %%
doubtful = [claim for claim in claims if claim.verdict in (Verdict.PARTLY, Verdict.FAILS)]
say(
    "\n".join(
        f"- **{claim.thesis.title()} {claim.number} {claim.verdict}.** *{claim.statement}* "
        f"Ours: {claim.ours.rstrip('.')}."
        for claim in doubtful
    )
    or "There are none."
)

# %% [markdown]
# ## The numbers
#
# A *cell* is one method's accuracy on one dataset, and a *gap* its distance from the published value, in
# points. Maudes's folds and most of his random streams have been recovered, so at his 10×10 cross-validation
# our cells can equal his to both decimals. A shorter run is a sample of his folds and can only come close.
# Enes's partitions are unknown, so there too closeness is all that can be asked. Cosme has no published cell.
#
# The rank correlation compares our order of the methods with the published order on the same datasets.

# %%
caption = "Our accuracies against the published ones, study by study."
exhibit("workbook", "agreement-by-study", scorecard.study_agreement(cells), caption=caption)

# %%
by_study = cells.groupby("study", sort=False)
n_lines = -(-len(by_study) // 4)
figure, axes = plt.subplots(n_lines, 4, figsize=(12, 3.1 * n_lines), squeeze=False)
for ax, (study, own) in zip(axes.flat, by_study, strict=False):
    plots.published_against_ours(own, ours="ours", ax=ax).set_title(f"{study} ({len(own):,} cells)")
for ax in axes.flat[len(by_study) :]:
    ax.remove()
exhibit("workbook", "published-against-ours", figure, caption="Every published accuracy that we ran.")

# %% [markdown]
# A point on the diagonal is a cell that came back. A cluster off it is usually one dataset. In Maudes's
# studies that is a generated one, such as threenorm or led-24, where our sample is not his.
#
# ### Maudes's cells at 10×10
#
# How close is close enough depends on the method. Trial runs set these tolerances before ours began: 0.01
# points for single trees, nearest neighbours, Bagging and Subspaces of trees, and RFW; 0.3 for SVMs and
# boosting; and 2 points for the other methods and for data known to differ from the thesis's. A cell that
# several studies share counts once here.

# %%
from committee.replication.maudes import agreement, printed

full = scorecard.distinct_full_cells(cells)
by_tolerance = pd.DataFrame({points: agreement.summarise(own) for points, own in full.groupby("tolerance")}).T
by_tolerance = by_tolerance.iloc[:, :5].rename_axis("tolerance").convert_dtypes()
exhibit("workbook", "agreement-by-tolerance", by_tolerance, caption="Maudes's cells by tolerance, in points.")

# %%
misses = pd.concat({study: agreement.misses(study) for study in printed.ACCURACY_STUDIES}, names=["study"])
misses = misses.reset_index("study").merge(full[["study", "dataset", "method"]])
unexplained = misses[misses["cause"] == agreement.UNKNOWN_CAUSE]
say(
    f"{len(misses)} of the {len(full):,} cells miss their tolerance."
    + (
        f" For {len(unexplained)} of them we know no cause; the largest gap among those is "
        f"{unexplained['difference'].abs().max():.2f} points."
        if len(unexplained)
        else ""
    )
)
causes = misses.assign(gap=misses["difference"].abs()).groupby("cause")
summary = causes.agg(cells=("gap", "size"), largest=("gap", "max"), datasets=("dataset", "unique"))
summary["datasets"] = summary["datasets"].map(", ".join)
exhibit("workbook", "misses-by-cause", summary, caption="The cells outside their tolerance, by cause.")
exhibit(
    "workbook", "misses", misses, caption="Every miss; the difference is ours minus published.", folded=True
)

# %% [markdown]
# ### Enes's cells
#
# Here are the gaps by kernel width. At large widths the kernel values underflow and rounding decides the
# labels, so that is where gaps should be expected (chapter 03).

# %%
kernel = cells[cells["study"] == "enes-kernel"]
gaps = kernel["difference"].abs().groupby(kernel["setting"], sort=False)
gaps.agg(**{"cells": "size", "median gap": "median", "largest gap": "max"}).round(2)

# %% [markdown]
# ## What was run, and what was written
#
# A thesis describes in a few pages what thousands of lines of code did, much of it inside libraries that the
# author had good reason to trust. Some differences are to be expected. We could find these only because the
# authors printed their results in such detail.
#
# **Maudes: Bagging's samples were not bootstrap samples.** The sampler of the day drew running sums of
# uniform numbers, which keeps about 75% of the distinct rows instead of 63%. Run now, at 10×10 on the
# thesis's folds, only that sampler gives the published digits.

# %%
from sklearn.model_selection import cross_val_score

from committee.replication.maudes.folds import ThesisFolds
from committee.replication.maudes.streams import ThesisBagging

X, y = datasets.load("iris", prepared_for="maudes")
bagging = {"published": printed.accuracies("rfw").loc["iris", "Bagging(P)"]}
for resampler in ("thesis", "bootstrap"):
    scores = cross_val_score(ThesisBagging(resampler=resampler), X, y.cat.codes, cv=ThesisFolds())
    bagging[f"ours, {resampler} sampler"] = round(100 * scores.mean(), 2)
assert bagging["ours, thesis sampler"] == bagging["published"] != bagging["ours, bootstrap sampler"]
pd.DataFrame(bagging, index=["Bagging(P) on iris"])

# %% [markdown]
# **Maudes: the label noise reached the test rows.** The text speaks of noisy training data. But on mushroom,
# which every good method gets right, the best *published* accuracy falls by exactly the noise rate. That is
# the ceiling if the test labels are noisy too. All methods faced the same labels, so the comparison is fair.

# %%
noise_studies = {"0%": "rfw", "10%": "rfw-noise-10", "20%": "rfw-noise-20"}
ceiling = {noise: printed.accuracies(study).loc["mushroom"].max() for noise, study in noise_studies.items()}
assert np.allclose(list(ceiling.values()), [100, 90, 80], atol=0.02)
pd.DataFrame(ceiling, index=["best published accuracy on mushroom"])

# %% [markdown]
# **Maudes: three smaller differences.** The RFW tree drops C4.5's rule that an attribute needs at least the
# average gain, which the text does not mention. MultiBoost stops as AdaBoost does, without the restarts of
# its pseudocode. Bagging averages probabilities where the text says votes. Our code follows these readings,
# and the evidence is the number of published cells that it then matches to both decimals.

# %%
readings = {"RFW": r"RFW\d", "MultiBoost": "MultiBoost", "Bagging": "Bagging"}
trees = full[full["study"] != "dn-svm"]
matched = {name: trees.loc[trees["method"].str.match(pattern), "equal"] for name, pattern in readings.items()}
pd.DataFrame(
    {name: {"cells at 10×10": len(own), "equal digits": own.sum()} for name, own in matched.items()}
).T

# %% [markdown]
# **Enes: σ was used as γ.** Equation 2.10 defines the kernel as $\exp(-\|x - z\|^2 / 2\sigma^2)$, but the
# tables follow $\exp(-\sigma \|x - z\|^2)$. Here is a hard-margin SVM on sonar under both readings, run now
# with one 10-fold cross-validation, beside the published errors.

# %% tags=["helper"]
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

X, y = datasets.load("sonar", prepared_for="enes")
folds = StratifiedKFold(10, shuffle=True, random_state=0)


def svm_error(gamma):
    return 100 * (1 - cross_val_score(SVC(C=1e6, gamma=gamma), X.to_numpy(), y, cv=folds).mean())


row = published.table("enes", "errors").query("table == 'A.7' and dataset == 'sonar'")
sigmas = row["sigma"].astype(float)
errors = {
    "published": row["error_mean"],
    "ours, σ as γ": sigmas.map(svm_error),
    "ours, equation 2.10": (1 / (2 * sigmas**2)).map(svm_error),
}
errors = pd.DataFrame(errors).set_axis(row["sigma"])
distance = errors.sub(errors["published"], axis=0).abs().mean()
assert distance["ours, σ as γ"] < 3 and distance["ours, equation 2.10"] > 15
errors.T.round(0).astype(int)

# %% [markdown]
# **Enes: a score of exactly zero was counted as an error.** Some published errors on two-class problems are
# far above 50%, worse than a coin. Apart from BreastII, whose serial number makes every distance huge, they
# all occur at σ = 10 or 100, where every kernel value underflows to zero and the perceptron has no opinion.
# The thesis puts them down to overfitting.

# %%
beyond_chance = published.table("enes", "errors").query("error_mean > 60 and printed_name != 'BreastII'")
assert (beyond_chance["sigma"].astype(float) >= 10).all() and beyond_chance["error_mean"].max() == 100
print(
    f"{len(beyond_chance)} other published errors are above 60%, on",
    ", ".join(beyond_chance["printed_name"].unique()),
)

# %% [markdown]
# **Enes: two signs.** As printed, equation 3.2 moves the bias away from the middle of the margin, and
# equation 4.5 climbs its loss instead of descending it. Chapters 02 and 04 use the opposite signs.
#
# ## Errata in the tables
#
# These slips are found from the printed numbers alone, by recomputing each summary from the table behind it.

# %%
from committee.replication.errata import errata

exhibit("workbook", "errata", errata().set_index(["thesis", "where"]), caption="Slips in the printed tables.")

# %% [markdown]
# ## What is left to run
#
# The runner records the CPU time of every fold. The hours to finish are those times multiplied out where a
# method has been timed on a dataset, and extrapolated by the dataset's size where it has not, so take them as
# a rough guide. Folds that two studies share are computed once but counted in both.

# %%
cost = scorecard.cost()
exhibit(
    "workbook", "cost-of-finishing", cost, caption="How much of each study we ran, in folds and CPU hours."
)
untimed = cost.index[cost["hours to finish"].isna()]
say(
    f"We have run {cost['folds run'].sum():,} of {cost['folds planned'].sum():,} folds, cheapest first, in "
    f"{cost['hours spent'].sum():.1f} CPU hours. "
    f"The rest would take about {cost['hours to finish'].sum():,.0f}."
    + (f" That leaves out {', '.join(untimed)}, not yet timed." if len(untimed) else "")
)

# %% [markdown]
# To add to a study, run `committee run STUDY --skip-shipped`, then `committee export` and `make notebooks`.
#
# ## Summary

# %%
say(scorecard.headline(claims, cells))

# %% [markdown]
# Equal digits show that we ran the same algorithm on the same folds. They say nothing about whether a
# conclusion would hold on other data; that is what the tests of chapter 01 estimate, and what chapter 17 lets
# you try. Datasets were run from the cheapest upward, so a verdict on part of them leans on the smaller ones.
#
# ## Exercises
#
# **1. By hand.** A method wins on 65% of datasets and never ties. The sign test needs $N/2 + 0.98\sqrt{N}$
# wins. How many datasets does it take before a replication can expect to reach that?

# %% [markdown] tags=["solution"]
# It needs $0.15 N \ge 0.98 \sqrt{N}$, so $N \ge 42.7$. With 43 datasets a replication of a true claim still
# fails about half the time, because the share of wins varies. "Partly holds" on few datasets is weak
# evidence.

# %% tags=["solution"]
assert stats.sign_test(43, 0, 0).threshold < 0.65 * 43 and stats.sign_test(42, 0, 0).threshold > 0.65 * 42

# %% [markdown]
# **2. To code.** Write `smallest_prefix(table, method, opponent)`: going through the rows in order, the
# number of datasets, ten or more, after which the sign test first finds `method` better. Try it on the
# published accuracies of RFW3(U) and Random Forest.


# %% tags=["exercise"]
def smallest_prefix(table, method, opponent):
    return None


# %% tags=["solution"]
def smallest_prefix(table, method, opponent):
    for n in range(10, len(table) + 1):
        if stats.sign_test(*stats.win_tie_loss(table[method][:n], table[opponent][:n])).outcome > 0:
            return n
    return None


# %% tags=["check"]
check(smallest_prefix(printed.accuracies("rfw"), "RFW3(U)", "RandomForest"), 11)

# %% [markdown]
# **3. Open.** Exercise 2 stops as soon as the test is significant. Why would that be a poor way to run a
# replication? Then pick a rule of the scorecard that you find too strict or too kind, and write a better one.

# %% [markdown] tags=["solution"]
# Each look is another chance of a false alarm, so stopping at the first success inflates the 5% level. Our
# runs stop when the computing budget ends, whatever the verdicts. As for the rules, those that ask for "all
# eight" are strict: eight tests that each pass nine times in ten all pass less than half the time. A kinder
# rule could ask that our records lie within sampling error of the published ones. Choosing it after seeing
# the verdicts would repeat the first mistake, so test it on a study that has not been run.
