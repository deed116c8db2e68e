# %% [markdown]
# # 05. Differential evolution and local search
#
# *How do you minimise a function that has no useful slope?*
#
# The error rate of a classifier is such a function. Nudge a parameter and nothing happens; nudge it further
# and one row changes sides. Cosme (2011) minimises it with differential evolution, and calls a local search
# when evolution gets stuck. This chapter builds both on landscapes that we can see. Chapter 06 puts them to
# work on a support vector machine.
#
# **You will learn**
#
# - how a population finds its own step size from the differences between its members;
# - what a ring of neighbours and random scale factors add, and when they do not help;
# - how Nelder-Mead and tabu search work, and how the thesis joins all three;
# - why searches must be compared at equal numbers of evaluations.
#
# **Read first**: chapter 00. Everything here runs live, except one stored result in claim 7.

# %%
from itertools import pairwise

import numpy as np
import pandas as pd

from committee import evolution, plots
from committee.evolution.landscapes import rastrigin, rosenbrock, sphere
from committee.plots import evolution_search as draw
from committee.replication.cosme import claims, optimisers
from committee.workbook import check, exhibit, say_verdicts, setup

setup()

# %% [markdown]
# Our copy of the thesis ends on page 39, before its results. So Part II has **no published number to match**,
# and several settings had to be chosen by us:
#
# | | From the thesis | Ours |
# |---|---|---|
# | Evolution | the four mutations, crossover, selection | 20 members, crossover rate 0.9, reflecting walls |
# | Neighbours | a ring; radius 2 in its drawing | equal weight for the local and the global step |
# | Scale factors | Laplace(0, 1) | their absolute value; 0.8 when fixed |
# | Local search | tabu search around Nelder-Mead, after 10 idle generations | every size and step |
# | Stopping | | a budget of evaluations |
#
# ## Going downhill is not enough
#
# Rastrigin's function is a bowl with a dent near every whole-number point. Only the dent at the origin
# reaches 0. The simplest search tries a neighbour and moves there if it is lower.

# %%
descent_listing = """
x <- a starting point
while the budget lasts:
    x' <- a random neighbour of x
    if f(x') < f(x):  x <- x'
return x
"""
exhibit("cosme", "Algorithm 4.1", descent_listing, caption="Plain descent, in our words.")

# %%
box, corner = [(-3.5, 3.5)] * 2, (2.7, -2.2)
shared = {"max_evaluations": 600, "keep_points": True, "random_state": 0}
searches = {
    "Descent": evolution.descent(rastrigin, box, start=corner, step=0.05, **shared),
    "Random search": evolution.random_search(rastrigin, box, **shared),
    "Evolution": evolution.differential_evolution(rastrigin, box, **shared),
}
assert np.allclose(searches["Descent"].x, (3, -2), atol=0.1)
assert searches["Evolution"].fun < searches["Random search"].fun < searches["Descent"].fun
caption = (
    "Three searches on Rastrigin's function, 600 evaluations each. Dark is low; titles give the best value."
)
exhibit("cosme", "three-searches", draw.trails(rastrigin, box, searches), caption=caption)

# %% [markdown]
# Descent polishes the first dent that it falls into. Random search looks everywhere and polishes nothing. We
# want big steps at first and small ones later, without having to say when.
#
# ## One step of differential evolution
#
# Storn and Price (1997) keep a *population* of points and use the difference between two members as a step.
# While the members are scattered, the steps are large. As they gather, the steps shrink by themselves.
#
# Each member $x_i$ faces one challenger per generation:
#
# 1. **Mutation.** Pick three other members and form the mutant $v = x_{r1} + F\,(x_{r2} - x_{r3})$.
# 2. **Crossover.** The trial $u$ takes each coordinate from $v$ with probability $C_r$, and otherwise from
#    $x_i$. One coordinate always comes from $v$.
# 3. **Selection.** If $f(u) \le f(x_i)$, the trial takes the member's place.
#
# Work one step by hand on the sphere function $x_1^2 + x_2^2$, with $F = 0.5$. Suppose that crossover takes
# only the first coordinate from the mutant.

# %%
member, partners = np.array([4.0, 1.0]), np.array([[3.0, 3.5], [2.0, 5.0], [5.0, 6.0]])
mutant = partners[0] + 0.5 * (partners[1] - partners[2])
trial = np.where([True, False], mutant, member)
assert mutant.tolist() == [1.5, 3.0] and (sphere(trial), sphere(member)) == (3.25, 17)

caption = "One step. The red arrow is half the grey one; the dotted circles are levels of the function."
exhibit("cosme", "Figure 3.1", draw.one_step(member, partners, 0.5, trial), caption=caption)

# %% [markdown]
# Crossover can reach any corner of the dashed box except the member's own. This trial scores 3.25 against
# the member's 17, so it takes over. Repeat that for every member and you have the whole algorithm. It is
# called rand/1: a random base, and one difference.


# %%
def rand_1(f, low, high, d, generations, random, size=20, F=0.8, Cr=0.9):
    population = random.uniform(low, high, (size, d))
    values = f(population)
    for _ in range(generations):
        others = [random.choice(np.delete(np.arange(size), i), 3, replace=False) for i in range(size)]
        base, head, tail = population[np.transpose(others)]
        mutants = np.clip(base + F * (head - tail), low, high)
        from_mutant = random.random((size, d)) < Cr
        from_mutant[np.arange(size), random.integers(d, size=size)] = True
        trials = np.where(from_mutant, mutants, population)
        trial_values = f(trials)
        wins = trial_values <= values
        population[wins], values[wins] = trials[wins], trial_values[wins]
    return values.min()


exhibit("cosme", "Algorithm 3.1", rand_1, caption="Differential evolution, rand/1, from scratch.")

# %% [markdown]
# The library's version does the same, but reflects a mutant at the walls where this one clips it. SciPy has
# a third. Their random numbers differ, so they can agree only on average. Give each 20 members and 49
# generations, which is 1,000 evaluations, on a sphere in five dimensions.

# %%
from scipy import optimize

cube, ends = [(-5, 5)] * 5, []
for seed in range(15):
    random = np.random.default_rng(seed)
    ours = evolution.differential_evolution(
        sphere, cube, strategy="rand/1", scale=0.8, max_evaluations=1000, random_state=seed
    )
    alike = {"mutation": 0.8, "recombination": 0.9, "updating": "deferred", "polish": False, "tol": 0}
    scipys = optimize.differential_evolution(
        sphere,
        cube,
        strategy="rand1bin",
        init=random.uniform(-5, 5, (20, 5)),
        maxiter=49,
        rng=random,
        **alike,
    )
    assert ours.n_evaluations == scipys.nfev == 1000
    ends.append({"scratch": rand_1(sphere, -5, 5, 5, 49, random), "library": ours.fun, "SciPy": scipys.fun})

quartiles = pd.DataFrame(ends).quantile([0.25, 0.5, 0.75]).rename_axis("quantile of 15 runs")
assert quartiles.loc[0.25].max() < quartiles.loc[0.75].min()
quartiles.round(3)

# %% [markdown]
# The three ranges overlap. Now watch a population. These are generations of the run in the first figure; a
# line shows where a member has just come from, and the star is the best.

# %%
run = searches["Evolution"]
spread = [population.std(axis=0).mean() for population in run.populations]
assert spread[-1] < spread[0] / 2
stills = draw.generations(rastrigin, box, run, [0, 2, 5, 10, 18, 29])
exhibit("cosme", "population-stills", stills, caption="A population of 20 on Rastrigin's function.")

# %% [markdown]
# The members first drop into dents. A difference between two dents is then just the step that leads to a
# third, so they hop from dent to dent towards the middle. In a live notebook, move the slider.

# %% tags=["nbval-ignore-output"]
import matplotlib.pyplot as plt
from ipywidgets import IntSlider, interactive


def show_generation(number):
    draw.generation(rastrigin, box, run, number)
    plt.show()


interactive(show_generation, number=IntSlider(0, max=len(run.populations) - 1, continuous_update=False))

# %% [markdown]
# ## Other ways to make a mutant
#
# | Strategy | Mutant | Temper |
# |---|---|---|
# | rand/1 | $x_{r1} + F\,(x_{r2} - x_{r3})$ | cautious |
# | rand/2 | $x_{r1} + F_1 (x_{r2} - x_{r3}) + F_2 (x_{r4} - x_{r5})$ | more so |
# | best/1 | $x_\text{best} + F\,(x_{r1} - x_{r2})$ | greedy |
# | neighbourhood | $w\,G + (1 - w)\,L$ | meant to be both |
#
# The last is that of Das, Abraham, Chakraborty and Konar (2009). The members sit on a ring, by their number
# and not by their position. The *global* vector $G$ pulls a member towards the best of all, and the *local*
# vector $L$ towards the best of its neighbours; $p$ and $q$ are two of those neighbours.
#
# $$G = x_i + A\,(x_\text{best} - x_i) + B\,(x_{r1} - x_{r2})$$
#
# $$L = x_i + A\,(x_\text{best neighbour} - x_i) + B\,(x_p - x_q)$$

# %%
from committee.evolution.mutation import ring_neighbours

assert ring_neighbours(12, radius=2)[1].tolist() == [11, 0, 1, 2, 3]
exhibit("cosme", "Figure 3.2", draw.ring(12, member=1, radius=2), caption="A neighbourhood of radius 2.")

# %% [markdown]
# Through $L$, news of a good point travels only two seats per generation, so the far side of the ring keeps
# exploring for a while.
#
# The thesis makes one more change. It draws the scale factors afresh from a Laplace distribution, so that
# most steps are short and a few are very long. We use the size of the draw, since a negative $A$ would flee
# from the best member. Which variant the thesis ran is not stated in our pages. Its local search needs $L$,
# so we take neighbourhood mutation with Laplace factors as the default. Are the two changes worth having?

# %%
variants = [(name, scale) for name in ("rand/1", "best/1", "neighbourhood") for scale in optimisers.SCALES]
curves = {
    f: {variant: optimisers.progress(f, *variant) for variant in variants} for f in optimisers.FUNCTIONS
}
final = pd.DataFrame({f: {v: np.median(runs[:, -1]) for v, runs in curves[f].items()} for f in curves})

assert final["sphere"].idxmax() == ("neighbourhood", "fixed")
assert final["sphere"]["neighbourhood", "Laplace"] < 1e-12
assert final["Rastrigin"]["best/1"].min() > 1.5 * final["Rastrigin"]["neighbourhood"].max()
assert final["sphere"]["best/1", "Laplace"] > final["sphere"]["best/1", "fixed"]
caption = f"Six variants of differential evolution: {optimisers.PROTOCOL}."
exhibit("cosme", "mutation-strategies", draw.median_progress(curves), caption=caption)

# %% [markdown]
# Mind the two scales. On the sphere, neighbourhood mutation with fixed factors stalls: its pull gathers the
# members before they reach the bottom, and then no difference is left to move them. The occasional long
# Laplace step cures that. On Rastrigin's function the greedy best/1 ends about twice as high as the ring.
# Random factors are no cure-all: they slow best/1 down on the sphere.
#
# These are two of the eight claims that we find in the thesis. In their rules, "clearly" means that the 95%
# interval of a paired difference lies above 0.

# %%
say_verdicts([claims.claim(7), claims.claim(8)])

# %% [markdown]
# ## Nelder-Mead: a triangle that tumbles downhill
#
# Evolution finds a good region quickly and its bottom slowly. Nelder and Mead (1965) search one region with
# a *simplex*: $D + 1$ points in $D$ dimensions, so a triangle in the plane.

# %%
simplex_listing = """
repeat:
    h <- the worst vertex;  l <- the best;  c <- the centroid of all but h
    r <- c + (c - h)                                      reflect
    if f(r) < f(l):
        e <- c + 2 (c - h)                                expand
        h <- e if f(e) < f(l), otherwise r
    else if r is no worse than the second-worst vertex:
        h <- r
    else:
        h <- the better of h and r
        s <- (h + c) / 2                                  contract
        if f(s) <= f(h):  h <- s
        else:  move every vertex halfway to l             shrink
"""
caption = (
    "Nelder-Mead, in our words. The coefficients are the usual ones: the thesis puts all three between "
    "0 and 1, where an expansion could not expand."
)
exhibit("cosme", "Algorithm 4.3", simplex_listing, caption=caption)

# %%
valley = [(-2, 2)] * 2
tumble = evolution.nelder_mead(
    rosenbrock, valley, start=(-1.2, 1), max_evaluations=400, keep_points=True, random_state=0
)
assert tumble.fun < 1e-6 and np.allclose(tumble.x, (1, 1), atol=0.01)
caption = "Nelder-Mead in Rosenbrock's valley, whose lowest point is (1, 1)."
exhibit("cosme", "simplex-in-a-valley", draw.simplexes(rosenbrock, valley, tumble), caption=caption)

# %% [markdown]
# The triangle stretches along the valley, follows the bend and shrinks onto the minimum. But it is still a
# descent, and stays in the valley that it finds.
#
# ## Tabu search: allowed to go uphill
#
# Glover's (1986) tabu search always moves to the best *new* point nearby, even if that is worse. A short
# memory of recent points keeps it from settling where it has just been. In the thesis, a short run of
# Nelder-Mead supplies the nearby points.

# %%
tabu_listing = """
current <- best <- the start;  recent <- [the start]      recent holds 7 points
for each move:
    candidate <- the best new point of a short Nelder-Mead run around current
    if f(candidate) < f(best):  best <- candidate         a record is never tabu
    else if candidate is within 0.01 of a recent point:
        current <- best;  go to the next move             tabu
    current <- candidate;  add it to recent
return best
"""
caption = (
    "Tabu search, in our words and with our sizes. The thesis also keeps a long-term list of records, "
    "but reads only its last entry, which is `best`."
)
exhibit("cosme", "Algorithm 4.2", tabu_listing, caption=caption)

# %% [markdown]
# Start it 20 times in the corner where descent was trapped, with neighbours as far away as descent's, and
# then with twice and four times the reach.

# %%
short = {"start": corner, "max_evaluations": 300}
escapes = pd.DataFrame(
    {
        search.__name__: {
            step: np.median(
                [search(rastrigin, box, step=step, random_state=s, **short).fun for s in range(20)]
            )
            for step in (0.05, 0.1, 0.2)
        }
        for search in (evolution.descent, evolution.tabu_search)
    }
).rename_axis("reach, as a share of the box")
assert (escapes.loc[0.05] > 12).all() and (escapes.loc[0.2] < 3).all()
assert (escapes["descent"] - escapes["tabu_search"]).abs().max() < 1
escapes.round(1)

# %% [markdown]
# The table gives the median of the lowest values found. Reach decides who escapes, and the tabu rule hardly
# matters. The best of some twenty nearby points is seldom far up the slope, so the walk stays in its dent
# until a neighbour happens to land in a better one. Do not expect miracles from this local search.
#
# ## The hybrid
#
# The thesis runs evolution until the best value has not improved for ten generations. It then starts tabu
# search, from the best member or from a local vector $L$, each with probability ½. We allow five moves, and
# let the result replace the member that it came from if it is no worse.
#
# The thesis's figure of this step shows four stages, which seem to be those of its source (Mashinchi, Orgun
# and Pedrycz, 2011) and come with no settings. Its text describes the simpler nesting, which is what we run.

# %%
boxes = {
    "figure": (0, 0, "The thesis's\nfigure", "note"),
    "partition": (1, 0, "Partition\nthe space"),
    "diversify": (2, 0, "Diversify:\ntabu search"),
    "narrow": (3, 0, "Narrow down:\ntabu search"),
    "intensify": (4, 0, "Intensify:\nNelder-Mead"),
    "text": (0, 1.3, "Its text,\nand our code", "note"),
    "start": (1, 1.3, "Best member or\na local vector", "data"),
    "simplex": (2, 1.3, "Nelder-Mead\naround the point", "accent"),
    "move": (3, 1.3, "Move, unless\nit is tabu", "accent"),
    "end": (4, 1.3, "Best point returns\nto the population", "data"),
}
stages, steps = ["partition", "diversify", "narrow", "intensify"], ["start", "simplex", "move", "end"]
arrows = [*pairwise(stages), *pairwise(steps), ("move", "simplex", "five moves", 0.7)]
exhibit("cosme", "Figure 5.3", plots.flow(boxes, arrows), caption="The stages of the local search.")

# %% [markdown]
# Every optimiser in `committee.evolution` counts evaluations, not generations. Otherwise the hybrid would get
# its local searches for free and win any comparison. Here is where its budget goes on Rastrigin's function
# in ten dimensions.

# %%
wide = [(-5.12, 5.12)] * 10
hybrid = evolution.differential_evolution(rastrigin, wide, local_search=True, random_state=0)
spent = sum(map(len, hybrid.local_searches))
assert hybrid.n_evaluations == 2000 and spent > 0
print(f"local searches: {len(hybrid.local_searches)}, which took {spent} of 2,000 evaluations")
exhibit("cosme", "hybrid-timeline", draw.timeline(hybrid), caption="One run of the hybrid.")

# %% [markdown]
# One run proves nothing. Exercise 3 compares many, and chapter 07 asks whether local search pays on the
# problem that the thesis cares about.
#
# ## Summary
#
# - Differential evolution steps by differences between members, so its steps shrink as the members gather.
#   It needs only to compare values, and no slope.
# - The ring and the random factors work best together. Neither wins everywhere.
# - Nelder-Mead refines; tabu search may go uphill; the hybrid calls them after ten idle generations.
# - Compare searches at equal evaluations. `committee.evolution` takes any function on a box, and spends
#   exactly the budget that you give it.
#
# ## Exercises
#
# **1. By hand.** On the sphere function, a simplex has the vertices (1, 0), (0, 2) and (2, 2). Which vertex
# does Nelder-Mead replace, and with what?

# %% [markdown] tags=["solution"]
# The values are 1, 4 and 8, so (2, 2) goes. The centroid of the others is (0.5, 1), and the reflection is
# (−1, 0), with value 1. That is not below the best, so there is no expansion. It is no worse than the
# second-worst, so (−1, 0) is the new vertex.

# %% tags=["solution"]
triangle = np.array([[1, 0], [0, 2], [2, 2]])
reflected = 2 * triangle[:2].mean(axis=0) - triangle[2]
assert sphere(triangle).tolist() == [1, 4, 8] and reflected.tolist() == [-1, 0]

# %% [markdown]
# **2. To code.** The library's searches work in the unit cube, whose walls are mirrors: −0.2 becomes 0.2, and
# 1.3 becomes 0.7. Write `mirror(u)` for an array. A long Laplace step may cross the cube several times.


# %% tags=["exercise"]
def mirror(u):
    return None


# %% tags=["solution"]
def mirror(u):
    # The pattern repeats every two units: up from 0 to 1, then down again.
    return 1 - np.abs(u % 2 - 1)


# %% tags=["check"]
check(mirror(np.array([-0.2, 0.5, 1.3, 2.4, -3.1])), [0.2, 0.5, 0.7, 0.4, 0.9])

# %% [markdown]
# **3. Open.** Does local search help on Rastrigin's function in ten dimensions, at equal budget? Use several
# seeds, and give an interval.

# %% tags=["solution"]
from committee.replication.cosme.evidence import Interval


def lowest(seed, **options):
    return evolution.differential_evolution(
        rastrigin, wide, vectorized=True, random_state=seed, **options
    ).fun


gain = Interval.of([lowest(seed) - lowest(seed, local_search=True) for seed in range(30)])
assert gain.mean + gain.margin < 0
print(f"plain minus hybrid: {gain}")

# %% [markdown] tags=["solution"]
# It hurts: plain evolution ends clearly lower. The timeline above hints at why. A reach of a tenth of the box
# is a whole dent's width, in all ten coordinates at once, so the local search tries points that are no better
# than those of a young population. That reach is our choice, and the thesis may have had a better one. Run
# `evolution.tabu_search` from the end of a short evolution, with smaller values of `step`, to find out.
