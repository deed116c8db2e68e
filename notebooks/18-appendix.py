# %% [markdown]
# # 18. Appendix: the per-dataset tables
#
# *What did each method score on each dataset, for the authors and for us?*
#
# The earlier chapters show ranks and counts. These are the cells behind them: the appendices of Enes and of
# Maudes, with our numbers beside the published ones. Nothing is fitted here. Each table is folded under its
# caption, and `make figures` writes it to `figures/` as CSV.
#
# **You will learn**
#
# - where to look up any single published accuracy and ours;
# - how to get these tables as DataFrames for your own analysis.
#
# **Read first**: chapter 15, which sums these tables up.

# %%
from committee import stats
from committee.replication import results
from committee.replication.enes import tables as enes_tables
from committee.replication.maudes import printed, tables
from committee.workbook import check, exhibit, say, setup

setup()
say(f"Our numbers come from {results.source()}. An empty cell of ours has not been run.")

# %% [markdown]
# ## Enes: error at each kernel width
#
# Test error in percent. The width is the thesis's σ, which acts as γ (chapter 15).

# %%
for number in enes_tables.APPENDIX:
    exhibit(
        "enes", f"Table {number}", enes_tables.table(number), caption=enes_tables.caption(number), folded=True
    )

# %% [markdown]
# ## Maudes: how to read the tables
#
# Accuracy in percent. "Our repetitions" counts the 10-fold cross-validations behind our cells in that row.
# The thesis always ran ten, so only rows with ten can equal its digits. (W) and (S) mean boosting by
# reweighting and by resampling, (P) and (U) pruned and unpruned trees. Here are the first rows of one table.

# %%
tables.table("A.23").head()


# %%
def appendix_of(study):
    for number in printed.numbers(study):
        if number.startswith("A."):
            caption = f"{printed.description(number)}. {tables.protocol(number)}"
            exhibit("maudes", f"Table {number}", tables.table(number), caption=caption, folded=True)


# %% [markdown]
# ## Disturbing Neighbors with SVMs (chapter 11)

# %%
appendix_of("dn-svm")

# %% [markdown]
# ## Disturbing Neighbors with trees (chapter 11)

# %%
appendix_of("dn-trees")

# %% [markdown]
# ## Disturbing Neighbors with parts left out (chapter 12)
#
# A variant keeps the parts that it names: the neighbour's class (P), the Voronoi cells (V), the attribute
# mask (A). Plain DN has all three.

# %%
appendix_of("dn-lesion")

# %% [markdown]
# ## Random Feature Weights (chapter 13)

# %%
appendix_of("rfw")

# %% [markdown]
# ## Random Feature Weights with 10% and 20% label noise (chapter 14)
#
# As in the thesis, the test labels are noisy too.

# %%
appendix_of("rfw-noise-10")
appendix_of("rfw-noise-20")

# %% [markdown]
# ## Random Feature Weights inside other ensembles (chapter 14)

# %%
appendix_of("rfw-in-ensembles")

# %% [markdown]
# ## Summary
#
# `tables.table(number)` gives any result table of Maudes, and `printed.accuracies(study)` all his published
# cells of a study. `results.load(study)` has our score on every single fold.
#
# ## Exercises
#
# **1. By hand.** Iris has 150 rows, so each of the 100 test folds has 15. By how much does the accuracy in
# these tables move if one prediction changes? What does it mean, then, that two cells agree to two decimals?

# %% [markdown] tags=["solution"]
# There are 1,500 predictions, so one is worth 0.067 points. Equal digits mean exactly as many errors. On one
# small dataset that can happen by luck; on dozens of datasets at once it cannot.

# %% [markdown]
# **2. To code.** Write `widest_spread(table)`: the dataset on which the best and the worst method are
# furthest apart. Apply it to the published accuracies of the RFW study.


# %% tags=["exercise"]
def widest_spread(table):
    return None


# %% tags=["solution"]
def widest_spread(table):
    return (table.max(axis=1) - table.min(axis=1)).idxmax()


# %% tags=["check"]
check(widest_spread(printed.accuracies("rfw")), "krk")

# %% [markdown]
# **3. Open.** The tests of chapter 01 treat the 62 datasets as independent, but several are versions of one
# another. Find them, keep one of each, and rank the published accuracies again. Does the leader change?

# %% tags=["solution"]
relatives = ["crx", "dna", "heart-statlog", "soybean-small", "vote1", "vowel-nocontext"]
everything = printed.accuracies("rfw")
leaders = [stats.average_ranks(table).index[0] for table in (everything, everything.drop(relatives))]
assert leaders == ["RFW3(U)", "RFW3(U)"]

# %% [markdown] tags=["solution"]
# These six repeat or derive from credit-a, splice, heart-c, soybean, voting and vowel-context. Without them
# RFW3(U) still leads. Relatives count one problem twice, so they make any test a little too confident.
