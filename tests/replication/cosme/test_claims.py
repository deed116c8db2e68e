from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from committee.replication import published
from committee.replication.claims import judge, weigh
from committee.replication.cosme import claims, optimisers, tables
from committee.replication.cosme.evidence import Evidence, Interval
from committee.replication.cosme.studies import (
    DE,
    DROP_AFTER,
    DROP_NEVER,
    HYBRID,
    NEAREST,
    ONE_GENOME,
    STUDIES,
)
from committee.replication.runs import Runs
from committee.stats import bootstrap, corrected_t_test
from tests.replication import claim_properties as properties


def made_up(score, repeats=1, n_folds=10):
    """Results for every method of every study, with ``score(method, setting)`` plus a little jitter."""
    rows = [
        (problem, method.name, method.setting, repeat, fold, score(method.name, method.setting))
        for study in STUDIES
        for problem in study.datasets
        for method, repeat, fold in product(study.methods(problem), range(repeats), range(n_folds))
    ]
    folds = pd.DataFrame(rows, columns=["dataset", "method", "setting", "repeat", "fold", "accuracy"])
    folds["accuracy"] += np.random.default_rng(0).normal(0, 0.001, len(folds))
    return folds.assign(guiding=folds["accuracy"])


def as_claimed(method, setting):
    return {HYBRID: 0.98, DE: 0.95, DROP_AFTER: 0.9, DROP_NEVER: 0.9}.get(method, 0.6)


def evidence_of(score):
    folds = made_up(score, repeats=2, n_folds=1)
    is_hybrid = folds["method"] == HYBRID
    return Evidence(
        folds.assign(kept=np.where(is_hybrid, 0.3, 0.8), kept_extra=np.where(is_hybrid, 0.1, 0.8))
    )


@cache
def model(study):
    if study != optimisers.STUDY:
        runs = evidence_of(as_claimed).runs(study)
        # Below the best score's mirror image, so that reversed results fall short of any majority rate.
        lowest = runs.folds["method"].str.startswith(ONE_GENOME)
        return replace(runs, folds=runs.folds.assign(accuracy=runs.folds["accuracy"].mask(lowest, 10)))
    variants = product(optimisers.FUNCTIONS, optimisers.STRATEGIES, optimisers.SCALES, optimisers.VARIATIONS)
    rows = [
        (
            function,
            optimisers.name(how, scale, variation),
            seed,
            0,
            (how == "neighbourhood") + (scale != "fixed"),
        )
        for (function, how, scale, variation), seed in product(variants, range(2))
    ]
    folds = pd.DataFrame(rows, columns=["dataset", "method", "repeat", "fold", "accuracy"])
    return Runs(study, folds.astype({"accuracy": float}))


@pytest.mark.parametrize("rule", claims.RULES, ids=lambda rule: rule.number)
@pytest.mark.parametrize(
    "check",
    [
        properties.check_true_results_hold,
        properties.check_reversed_results_confirm_no_direction,
        properties.check_equal_results_confirm_no_difference,
        properties.check_a_larger_effect_never_hurts,
        properties.check_no_results_test_nothing,
    ],
)
def test_properties(rule, check):
    check(rule, model)


@pytest.mark.parametrize("number", [3, 5])
def test_a_planted_loss_contradicts_each_variation_of_no_loss(number):
    rule = claims.RULES[number - 1]
    every = [replace(each, alternatives=()) for f in rule.findings for each in (f, *f.alternatives)]
    properties.check_a_planted_difference_contradicts_sameness(replace(rule, findings=tuple(every)), model)


def verdict(number, score):
    return claims.claim(number, evidence_of(score)).verdict


def test_a_search_that_adds_nothing_to_a_random_genome_does_not_pass():
    assert verdict(1, lambda method, _: 0.96 if method != DE else 0.95) == "partly holds"


def test_noise_that_hurts_every_classifier_alike_is_not_held_against_the_method():
    def score(hybrid_loss):
        return lambda method, noise: 0.9 - ("50%" in noise) * (hybrid_loss if method == HYBRID else 0.2)

    assert [verdict(3, score(loss)) for loss in (0.2, 0.23)] == ["holds", "does not hold"]


def test_a_variation_that_disagrees_leaves_the_claim_open():
    def score(method, setting):
        return 0.9 if method == HYBRID and "step 0.3" in setting else as_claimed(method, setting)

    assert verdict(2, score) == "inconclusive"


def test_effects_are_in_points():
    effects = [[each.effect for each in judge(claims.RULES[at], model).findings] for at in (1, 5)]
    assert effects == [pytest.approx([3, 3], abs=0.05), pytest.approx([20, 20])]


def test_the_control_fails_the_rule_on_noise():
    runs = Evidence().runs
    assert weigh(replace(claims.loses_no_more(NEAREST, "D"), alternatives=()), runs).effect < -5


def test_intervals_agree_with_the_t_tests():
    values = np.random.default_rng(0).normal(1, 2, 10)
    mean, margin = Interval.of(values)
    assert (mean - margin, mean + margin) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())
    mean, margin = Interval.of(values, 1 / 8)
    at_the_edge = corrected_t_test(values, [mean - margin] * 10, test_train_ratio=1 / 8)
    assert at_the_edge.pvalue == pytest.approx(0.05)


def test_tables_put_each_score_in_its_place():
    folds = made_up(lambda method, setting: 0.7 if (method, setting) == (HYBRID, "C 50%") else 0.9)
    evidence = Evidence(folds.assign(guiding=0.99))
    table = tables.by_setting(evidence, ["breast-w"])
    assert table.shape == (15, 8)
    assert table.loc["C 50%", HYBRID].tolist() == pytest.approx([99, 70], abs=0.2)
    losses = tables.losses(evidence, HYBRID, 0.5)
    assert losses["untouched"].tolist() == pytest.approx([0, 0, -20, 0, 0, 0, 0], abs=0.2)
    assert not losses["guiding"].any()
    low = tables.noise_intervals(evidence, ["breast-w"]).query("high < 80")
    assert low[["kind", "level", "method", "rows"]].to_numpy().tolist() == [["C", 50, HYBRID, "untouched"]]


def test_tables_compare_methods_on_the_same_repetitions():
    folds = made_up(lambda *_: 0.9, repeats=2, n_folds=2)
    later = folds["repeat"] == 1
    evidence = Evidence(
        folds.assign(accuracy=folds["accuracy"].mask(later, 0))[~later | (folds["method"] == DE)]
    )
    assert tables.by_setting(evidence, ["breast-w"])[DE, "untouched"].min() > 89
    assert tables.by_method(evidence, ["breast-w"], [DE, HYBRID])["untouched"].min() > 89


def test_a_table_of_fewer_methods_keeps_the_noises_that_only_they_ran():
    folds = made_up(lambda _, setting: 0.7 if setting == "D 50%" else 0.9, repeats=1, n_folds=2)
    evidence = Evidence(folds[(folds["method"] != DE) | (folds["setting"] != "D 50%")])
    assert "D 50%" not in tables.by_setting(evidence, ["breast-w"]).index
    alone = tables.by_setting(evidence, ["breast-w"], methods=[HYBRID])
    assert alone.columns.unique(0).tolist() == [HYBRID]
    assert alone.loc["D 50%", (HYBRID, "untouched")] == pytest.approx(70, abs=0.5)


def test_the_change_under_noise_is_that_of_the_chosen_problems():
    folds = made_up(lambda *_: 0.9, repeats=1, n_folds=2)
    folds.loc[(folds["dataset"] == "breast-w") & (folds["setting"] == "D 50%"), "accuracy"] -= 0.2
    evidence = Evidence(folds)
    assert evidence.change(HYBRID, "D 50%", on=["breast-w"]).mean == pytest.approx(-20, abs=0.5)
    assert evidence.change(HYBRID, "D 50%").mean == pytest.approx(-4, abs=0.5)


def test_a_problem_with_more_repetitions_counts_no_more_than_the_others():
    folds = made_up(lambda *_: 0.9, repeats=2, n_folds=2)
    is_heart = folds["dataset"] == "heart-statlog"
    folds.loc[is_heart & (folds["method"] == DE), "accuracy"] -= 0.5
    evidence = Evidence(folds[is_heart | (folds["repeat"] == 0)])
    assert evidence.lead(HYBRID, DE).mean == pytest.approx(10, abs=0.2)


def test_each_variation_shows_its_own_effect_and_outcome():
    evidence = evidence_of(lambda method, setting: 0.8 if method == DROP_AFTER and "500" in setting else 0.9)
    (entries,) = tables.under_variations(evidence, claims.RULES[4].findings).to_dict("records")
    assert float(entries["budget 500"][:-2]) == pytest.approx(-10, abs=0.5)
    assert [name for name, entry in entries.items() if not entry.endswith("✓")] == ["budget 500"]


def test_the_printed_bootstrap_sample():
    resampled = bootstrap(published.table("cosme", "bootstrap_example")["sample"], n_resamples=10_000)
    assert resampled.estimate == pytest.approx(9.946)
    assert resampled.standard_error == pytest.approx(1.727, abs=0.04)
