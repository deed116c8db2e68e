# %% [markdown]
# # 07. Noisy data and handwritten digits
#
# *Does an evolved SVM stand up to noise, and does local search help it?*
#
# Those are the two promises of Cosme (2011). The thesis tests them on UCI data under seven kinds of noise,
# and on handwritten digits. Our copy ends on page 39, just after it describes the noise. Of the results we
# have **only the titles** of the tables and figures. This chapter rebuilds them from those titles, with our
# own numbers. There is nothing published to compare them with.
#
# **You will learn**
#
# - seven ways to spoil a data set, and which of them hurt;
# - how an image of a digit becomes 50 numbers;
# - which of the thesis's claims survive on rows that the search never saw.
#
# **Read first**: chapters 05 and 06. The examples run live. The accuracies are stored results of
# `committee run cosme-noise` and `committee run cosme-digits`.

# %%
import numpy as np
import pandas as pd

from committee import ZoningFeatures, stats
from committee.plots import evolution_digits, evolution_noise, resampling
from committee.preprocessing import noise
from committee.replication import published
from committee.replication.cosme import claims, problems, tables
from committee.replication.cosme.evidence import Evidence
from committee.replication.cosme.studies import DE, GRID, HYBRID, RANDOM
from committee.workbook import check, exhibit, say, say_verdicts, setup

setup()
evidence = Evidence()
REBUILT = "Rebuilt from its title alone."

# %% [markdown]
# ## Seven kinds of noise
#
# To *perturb* a table at level 10%, go through its columns. In each, pick a tenth of the rows and add a
# standard normal number. The thesis shows five such cells for each feature of iris. Here they are, beside
# five of ours.

# %%
flowers = problems.load("iris-0")[0].to_numpy()
perturbed = noise.perturb(flowers, 0.1, random_state=0)
assert ((perturbed != flowers).sum(axis=0) == 15).all()

printed = published.table("cosme", "table_6_1_noise_example").set_index(["feature", "draw"]).sort_index()
cells = [(row, k) for k in range(4) for row in np.flatnonzero(perturbed[:, k] != flowers[:, k])[::3]]
ours = [(flowers[cell], perturbed[cell]) for cell in cells]
sides = {
    "published": printed[["original", "perturbed"]],
    "ours": pd.DataFrame(ours, index=printed.index, columns=["original", "perturbed"]).round(1),
}
caption = "Five perturbed values of each iris feature, in centimetres. The two sides are separate draws."
exhibit("cosme", "Table 6.1", pd.concat(sides, axis=1), caption=caption)

# %% [markdown]
# The noise is added before scaling, in each column's own units. So one level means very different things: a
# centimetre is a lot for a petal, and one unit is nothing for cholesterol.

# %%
lowest, highest = problems.load("heart-statlog")[0].std().agg(["min", "max"])
assert lowest < 0.5 and highest > 50
print(f"standard deviations: iris {flowers.std(axis=0).round(1)}, heart {lowest:.1f} to {highest:.1f}")

# %% [markdown]
# The seven kinds differ in what is spoiled, and where. *Held-out* rows are the guiding and the untouched
# ones.
#
# | What is spoiled | Training rows | Held-out rows | Both |
# |---|---|---|---|
# | The features are perturbed | A | B | C |
# | That share of the labels is drawn anew | D | | |
# | $2d$ columns of zeros are added, and perturbed | E | F | G |
#
# A label that is drawn anew comes back the same half the time, so D at 50% flips about a quarter.

# %%
labels = np.arange(len(flowers)) % 2
_, redrawn, _ = noise.add_noise("D", 0.5, flowers, labels, random_state=0)
training, _, (held_out,) = noise.add_noise(
    "E", 0.5, flowers[:100], labels[:100], [flowers[100:]], random_state=0
)

assert 0.2 < np.mean(redrawn != labels) < 0.3
assert training.shape == (100, 12) and np.mean(training[:, 4:] != 0) == 0.5 and not held_out[:, 4:].any()

# %% [markdown]
# ## The experiment
#
# | | From the thesis | Ours |
# |---|---|---|
# | Data | heart, breast cancer and iris from UCI; handwritten digits | which versions; MNIST for the digits |
# | More than two classes | each class against the rest | |
# | Noise | A to G, at 10% and 50% | untouched rows get the noise of guiding rows |
# | Folds | cross-validation | ten folds, run once; an untouched fold (chapter 06) |
# | Methods | SVM+DE and SVM+DE+LS | 2,000 evaluations each; random search and a grid SVC beside them |
#
# All methods get the same folds and the same noise. The three searches also share a seed, and stop early only
# when they make no error on the guiding fold.

# %%
caption = f"The two-class problems. {REBUILT} Breast cancer is the complete rows of the Wisconsin set."
exhibit("cosme", "Table 6.2", tables.data_sets(), caption=caption)

# %% [markdown]
# ## Accuracy under noise
#
# In each table, *guiding* is the score that the thesis's protocol would report, as we read it. *Untouched* is
# the one to believe. For the grid SVC, *guiding* is the score of its own inner cross-validation; under noise
# D that is measured against spoiled labels, and so is too low.

# %% tags=["helper"]
heart = tables.by_setting(evidence, ["heart-statlog"])
assert (heart[HYBRID, "guiding"] > heart[HYBRID, "untouched"] + 8).all()
caption = f"Accuracy (%) on heart. {REBUILT} {evidence.protocol(['heart-statlog'])}"
exhibit("cosme", "Table 6.3", heart, caption=caption)


def in_a_sentence(table):
    means = table.mean()
    honest = means.xs("untouched", level=1)
    say(
        f"Over these rows, SVM+DE+LS averages {means[HYBRID, 'guiding']:.1f}% on the guiding fold and "
        f"{honest[HYBRID]:.1f}% on untouched rows. There SVM+DE has {honest[DE]:.1f}%, "
        f"random search {honest[RANDOM]:.1f}% and the grid SVC {honest[GRID]:.1f}%."
    )


in_a_sentence(heart)

# %% [markdown]
# Breast cancer is easier, and each fold has 68 rows instead of 27. Both leave less room for optimism.

# %%
breast = tables.by_setting(evidence, ["breast-w"])
assert (breast[HYBRID, "guiding"] - breast[HYBRID, "untouched"]).between(0, 8).all()
caption = f"Accuracy (%) on breast cancer. {REBUILT} {evidence.protocol(['breast-w'])}"
exhibit("cosme", "Table 6.4", breast, caption=caption)
in_a_sentence(breast)

# %% [markdown]
# A fold of iris has only 15 rows. A search often gets them all right within a few genomes, and then has
# nothing more to go on.

# %%
IRIS = ["iris-0", "iris-1", "iris-2"]
iris = pd.concat({name: tables.by_setting(evidence, [name]) for name in IRIS}, names=["problem"])
caption = f"Accuracy (%) on each iris class against the rest. {REBUILT} {evidence.protocol(IRIS)}"
exhibit("cosme", "Table 6.5", iris, caption=caption, folded=True)
in_a_sentence(iris)

# %% [markdown]
# Which noise hurts? Here is what the 50% level costs, as a mean over the five problems.

# %%
losses = pd.concat({name: tables.losses(evidence, name, 0.5) for name in (HYBRID, GRID)}, axis=1)
assert {kind[0] for kind in losses[HYBRID, "untouched"].nsmallest(2).index} == {"B", "C"}
assert (losses[HYBRID, "guiding"] > losses[HYBRID, "untouched"] / 2).iloc[1:3].all()
caption = f"Change in accuracy from clean data, in points, at 50% noise. {evidence.protocol()}"
exhibit("cosme", "cost-of-noise", losses, caption=caption)

# %% [markdown]
# B and C hurt most. They spoil the very rows that are to be classified, and no classifier can undo that. The
# guiding score shows less than half of that loss, which makes the method look more robust than it is.
#
# ## The bootstrap, as noise grows
#
# The thesis's missing figures show "bootstrap values of the objective as noise grows". It explains the
# bootstrap with a sample of ten values, whose mean it prints as 9.946.


# %%
def bootstrap_means(sample, resamples, random):
    return [random.choice(sample, size=len(sample), replace=True).mean() for _ in range(resamples)]


exhibit("cosme", "Algorithm 6.1", bootstrap_means, caption="The bootstrap of a mean, from scratch.")

# %%
sample = published.table("cosme", "bootstrap_example")["sample"].to_numpy()
resampled = stats.bootstrap(sample, n_resamples=1000)
by_hand = bootstrap_means(sample, 1000, np.random.default_rng(0))
assert np.isclose(resampled.estimate, 9.946) and abs(np.std(by_hand) - resampled.standard_error) < 0.15

caption = f"The means of 1,000 resamples of the thesis's ten values, and their middle 95%. {REBUILT}"
exhibit("cosme", "Figure 6.2", resampling.bootstrap_histogram(resampled), caption=caption)

# %% [markdown]
# We do the same with the ten fold scores of each method. Our guess at those figures is a panel for each
# kind of noise; we draw accuracy where the thesis's objective is its inverse. The bars only describe how the
# folds scatter. Folds share training rows, so the bars are too short for a test (chapter 01), and the
# verdicts below use the corrected t interval.


# %%
def as_noise_grows(name, title, on):
    figure = evolution_noise.noise_panels(
        tables.noise_intervals(evidence, on), tables.NOISE_TITLES, title=title
    )
    caption = f"Mean fold accuracy with 95% bootstrap intervals. {REBUILT} {evidence.protocol(on)}"
    exhibit("cosme", name, figure, caption=caption)


as_noise_grows("Figure 6.3", "Heart", ["heart-statlog"])

# %% [markdown]
# Look at the gap between dashed and solid lines. It is far wider than that between the two evolved methods,
# and wider than the effect of any noise. The axis of the next figure spans only a few points.

# %%
assert (heart[HYBRID, "guiding"] - heart[HYBRID, "untouched"]).mean() > np.ptp(heart[HYBRID, "untouched"])
as_noise_grows("Figure 6.4", "Breast cancer", ["breast-w"])

# %% [markdown]
# Its features run from 1 to 10, and most of them tell the same story, so one unit of noise does little harm.
# On iris the same noise is as large as the features' own spread. Panels B and C show it.

# %%
for name in IRIS[1:]:
    assert iris.loc[name][HYBRID, "untouched"].idxmin() in ("B 50%", "C 50%")
as_noise_grows("Figure 6.5", "Iris class 0, setosa", ["iris-0"])
as_noise_grows("Figure 6.6", "Iris class 1, versicolor", ["iris-1"])
as_noise_grows("Figure 6.7", "Iris class 2, virginica", ["iris-2"])

# %% [markdown]
# ## From grey to bits to zones
#
# The second case study is missing altogether. The thesis's list of symbols names a grey matrix, a binary
# matrix and "ICZ-ZCZ", a known way to describe handwriting. The rest is ours:
#
# 1. A pixel is ink if it is more than half dark. The box around the ink is stretched to 20 × 20 pixels.
# 2. The image is cut into 5 × 5 zones.
# 3. A zone's **ICZ** (image centroid and zone) is the mean distance of its ink to the centroid of all ink.
# 4. Its **ZCZ** (zone centroid and zone) is the mean distance to the centroid of its own ink.
#
# An empty zone gives 0. Take a 4 × 4 image with ink at (0, 0), (0, 1) and (3, 3), cut into four zones. The
# centroid of all ink is (1, 4/3). The first zone's pixels are 1.67 and 1.05 from it, so its ICZ is 1.36. They
# are half a pixel from their own centroid, so its ZCZ is 0.5.

# %%
tiny = np.zeros((1, 4, 4))
tiny[0, [0, 0, 3], [0, 1, 3]] = 1
icz, zcz = ZoningFeatures(n_zones=2, size=4).fit_transform(tiny).reshape(2, 4)
assert np.allclose(icz, [1.3604, 0, 0, 2.6034], atol=1e-4) and zcz.tolist() == [0.5, 0, 0, 0]

# %% [markdown]
# Now a real digit. The star is the centroid of all ink, and the dots are those of the zones.

# %%
pixels, digits = problems.digit_images()
images = pixels.to_numpy().reshape(-1, 28, 28)
zoning = ZoningFeatures().fit(images)
three = images[digits.cat.codes == 3][0]

caption = f"An MNIST digit on its way to 50 features. {REBUILT}"
exhibit("cosme", "Figure 6.8", evolution_digits.grey_to_zones(zoning, three), caption=caption)

# %%
bits = zoning.stretch([three])[0]
assert bits.shape == (20, 20) and all(edge.any() for edge in (bits[0], bits[-1], bits[:, 0], bits[:, -1]))
caption = f"The same digit as a binary matrix, cropped and stretched. {REBUILT}"
exhibit("cosme", "Figure 6.9", evolution_digits.bit_matrix(bits), caption=caption)

# %% [markdown]
# Each digit is then one problem, against the other nine. Always answering "no" scores 90%, so that is the
# floor against which to read this table.

# %%
by_digit = tables.by_problem(evidence, problems.DIGITS)
assert (
    by_digit[HYBRID, "guiding"].mean()
    > by_digit[GRID, "untouched"].mean()
    > by_digit[HYBRID, "untouched"].mean()
)
caption = f"Accuracy (%) on clean digits. {REBUILT} {evidence.protocol(problems.DIGITS)}"
exhibit("cosme", "Table 6.7", by_digit, caption=caption)
in_a_sentence(by_digit)

# %% [markdown]
# By its guiding score the evolved SVM beats the grid; on untouched rows it is behind. For the digits we ran
# only two kinds of noise, C on the 50 features and D on the labels, since a search on 150 columns is slow.

# %%
as_noise_grows("Figure 6.10", "Digits, mean of ten problems", problems.DIGITS)

# %% [markdown]
# ## What it costs
#
# The thesis's table of running times is missing too. These were recorded on one core when the results were
# computed, so read them as proportions. Searches that stop early bring the means below 2,000 evaluations.

# %%
caption = (
    f"The mean cost of one fit, over all noise settings. {REBUILT} {evidence.protocol(claims.EVERY_PROBLEM)}"
)
exhibit("cosme", "Table 6.6", tables.running_times(evidence), caption=caption)

hybrid = evidence.folds[
    (evidence.folds["method"] == HYBRID) & (evidence.folds["setting"] != "shuffled labels")
]
say(
    f"Local search took {hybrid['local_evaluations'].sum() / hybrid['evaluations'].sum():.0%} of the "
    f"hybrid's evaluations. In {hybrid['local_evaluations'].isna().mean():.0%} of the fits it never "
    "started, and then SVM+DE+LS is SVM+DE."
)

# %% [markdown]
# ## Verdicts
#
# "Clearly" means that the 95% interval of a paired difference lies above 0. Noise settings reuse the same
# rows, so we average over them within each fold and count only ten samples.

# %%
judged = claims.claims(evidence)
say_verdicts(claim for claim in judged if claim.number in (2, 3, 4, 6))

# %% [markdown]
# Local search changes almost nothing, and the interval is narrow enough to say so. Its task is to lower the
# error on the guiding fold, and differential evolution alone brings that close to zero. What limits the
# method is the few guiding rows, not the search.
#
# Here are all eight claims. Chapters 05 and 06 give the evidence for the other four.

# %%
verdicts = pd.DataFrame(
    [(claim.number, claim.statement, str(claim.verdict)) for claim in judged],
    columns=["number", "claim", "verdict"],
)
exhibit("cosme", "verdicts", verdicts.set_index("number"), caption="Cosme's claims, judged by our results.")

# %% [markdown]
# These verdicts are on our reconstruction. The population, the budget and the sizes of the local search are
# our choices, and the thesis may have made better ones.
#
# ## Summary
#
# - Noise in the rows to be classified hurts most, and a tuned score hides much of the loss.
# - At equal budget, we find no gain from local search.
# - An ordinary grid SVC is hard to beat on untouched rows.
# - Zoning turns an image into distances to centroids. `ZoningFeatures` does it inside any pipeline.
#
# ## Exercises
#
# **1. By hand.** Heart has 13 features, and 216 rows train in each round. How many genes has a genome under
# noise G? How many guiding rows are there to choose them by?

# %% [markdown] tags=["solution"]
# G triples the columns to 39, so there are 1 + 2 × 39 + 216 = 295 genes. They are chosen by 27 rows, whose
# error can take only 28 values.

# %% tags=["solution"]
from committee import EvolvedSVC
from committee.replication.cosme.protocol import Rotation

rotation = Rotation(noise="G", level=0.5)
rows = rotation.cut(rotation.prepare(*problems.load("heart-statlog")), repeat=0, fold=0)
model = EvolvedSVC(max_evaluations=1, random_state=0).fit(rows.X, rows.y, validation_mask=rows.guides)
assert (len(model.searches_[0].x), rows.guides.sum()) == (295, 27)

# %% [markdown]
# **2. To code.** Write `mean_distance(ink, centre)`, where `ink` has a row and a column number for each
# pixel. The check uses it to compute the ICZ of the middle zone of our digit.


# %% tags=["exercise"]
def mean_distance(ink, centre):
    return None


# %% tags=["solution"]
def mean_distance(ink, centre):
    return np.linalg.norm(ink - centre, axis=1).mean()


# %% tags=["check"]
ink = np.argwhere(bits)
in_the_middle = (ink // 4 == 2).all(axis=1)
check(mean_distance(ink[in_the_middle], ink.mean(axis=0)), zoning.transform([three])[0, 12])

# %% [markdown]
# **3. Open.** How much do the 50 features keep of the 784 pixels? Cross-validate an ordinary `SVC` on all ten
# digits, with the bits, with both halves of the features, and with each half alone.

# %% tags=["solution"]
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

features = zoning.transform(images)
inputs = {
    "784 bits": zoning.binarize(images).reshape(len(images), -1),
    "ICZ and ZCZ": features,
    "the same, scaled": minmax_scale(features),
    "ICZ": features[:, :25],
    "ZCZ": features[:, 25:],
}
scores = {name: 100 * cross_val_score(SVC(C=10), X, digits.cat.codes).mean() for name, X in inputs.items()}
assert scores["784 bits"] - 5 < scores["ZCZ"] and scores["ICZ"] + 5 < scores["ZCZ"]
assert scores["ICZ and ZCZ"] + 5 < scores["the same, scaled"]
pd.Series(scores, name="accuracy (%), 5 folds").round().astype(int).to_frame()

# %% [markdown] tags=["solution"]
# The 25 ZCZ numbers do nearly as well as all 784 bits, since they grow with the ink in a zone. ICZ does
# worse: it mostly says whether a zone has any ink at all. Unscaled, its larger numbers drown ZCZ's, so scale
# the columns, as `EvolvedSVC` does.
