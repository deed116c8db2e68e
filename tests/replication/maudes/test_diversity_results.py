"""Summaries and claims of the diversity studies, on made-up folds whose answers are known."""

import numpy as np
import pandas as pd
import pytest

from committee.replication.maudes import diversity, diversity_results, printed
from committee.replication.maudes.diversity_results import DiversityResults
from committee.replication.maudes.tables import family_ranks
from tests.replication.maudes.printed_runs import as_claimed, made_up


def test_a_repetition_counts_only_if_every_method_has_it():
    folds = made_up("kappa-rfw", as_claimed, n_datasets=2)
    later = folds.assign(repeat=1, kappa=0.0).query("dataset == 'set 0' or method != 'RFW3(U)'")
    ran = DiversityResults.of("kappa-rfw", pd.concat([folds, later], ignore_index=True))
    assert ran.centres("Bagging(U)")["kappa"].to_dict() == {"set 0": 0.45, "set 1": 0.9}
    assert ran.extent() == "2×2 cross-validation on 1 of the 62 datasets and 1×2 on 1 more"


def test_folds_without_a_pair_are_skipped():
    folds = made_up("kappa-dn-trees", as_claimed, n_datasets=2)
    stopped = folds.eval("method == 'AdaBoost(S)' and (dataset == 'set 0' or fold == 1)")
    folds.loc[stopped, ["kappa", "member_error"]] = np.nan
    counts = DiversityResults.of("kappa-dn-trees", folds).directions(diversity.DN_TREE_MOVES)
    assert counts.loc["AdaBoost(S)", "DN-AdaBoost(S)"].tolist() == [1, 1, 1, 1, -0.1, 0.01]
    assert counts.loc["Bagging", "DN-Bagging"].tolist() == [2, 2, 2, 2, -0.1, 0.01]


def test_tied_exponents_share_a_dataset():
    folds = made_up("rfw-exponent", lambda name: min(as_claimed(name), 3))
    shares = DiversityResults.of("rfw-exponent", folds).best_exponent_shares()
    assert shares.T.to_dict("list") == {1: [1, 0, 0, 0], 50: [0, 0, 0.5, 0.5]}


def test_every_named_cloud_is_shipped_whole():
    clouds = diversity_results.clouds()
    assert {dataset: tuple(found) for dataset, found in clouds.items()} == diversity.CLOUDS
    whole = {size * (size - 1) // 2 for size in range(2, 51)}
    for found in clouds.values():
        assert all(
            len(cloud) in whole if "Boost" in name else len(cloud) == 1225 for name, cloud in found.items()
        )


def test_family_ranks_give_the_printed_table():
    ranks = family_ranks(printed.accuracies("dn-lesion"))
    table = printed.rows("ranks", "4.18").set_index("method")["average_rank"]
    expected = table[["DN-Bagging", "DN_PA-Bagging", "Bagging"]].tolist()
    assert ranks.loc["Bagging", ["VPA", "PA", "none"]].tolist() == pytest.approx(expected, abs=0.006)
    assert ranks.isna().stack().loc[lambda gaps: gaps].index.tolist() == [("Ensemble", "none")]
