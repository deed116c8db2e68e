import numpy as np
import pandas as pd
import pytest

from committee import stats
from committee.replication.maudes import printed, tables
from committee.replication.runs import Runs
from tests.replication.maudes.printed_runs import folds_like_printed, no_runs, runs_like_printed


def like_printed(number):
    return tables.table(number, runs_like_printed(printed.study_of(number)))


def test_the_inventory_has_92_result_tables():
    assert len(tables.numbers()) == 5 + 26 + 22 + 39


@pytest.mark.parametrize("number", tables.numbers())
def test_every_table_has_ours_beside_the_published_and_never_borrows_from_it(number):
    full, empty = like_printed(number), tables.table(number, no_runs(printed.study_of(number)))
    ours = [column for column in full if column.startswith("our ") and column != "our repetitions"]
    assert ours and full[ours].replace("", np.nan).notna().any().all()
    assert empty[ours].replace("", np.nan).isna().all(axis=None)
    as_printed = [column for column in full if column.startswith("published")]
    empty.columns = empty.columns.str.replace(r", all \d+$", "", regex=True)
    assert full.filter(like="same datasets").empty
    pd.testing.assert_frame_equal(empty[as_printed], full[as_printed], check_like=True)
    assert empty[as_printed].notna().any().all()


@pytest.mark.parametrize("number", ["3.8", "4.4", "4.11", "4.18", "4.20", "4.27", "4.29", "5.5", "5.21"])
def test_printed_accuracies_give_the_printed_ranks_and_benefits(number):
    frame = like_printed(number)
    for quantity in {"our rank", "our benefit"} & set(frame):
        as_printed = frame.filter(like=quantity.replace("our", "published")).iloc[:, 0]
        np.testing.assert_allclose(frame[quantity], as_printed, atol=0.0101)


@pytest.mark.parametrize("number", ["4.15", "4.16", "4.17", "5.1", "5.2", "5.7", "5.8", "5.19"])
def test_printed_accuracies_give_the_printed_records(number):
    frame = like_printed(number)
    assert frame["our means"].tolist() == frame["published means"].tolist()


@pytest.mark.parametrize("number", ["4.5", "4.28"])
def test_printed_accuracies_give_the_printed_places(number):
    frame = like_printed(number)
    assert (frame["our place"] - frame["published place"]).abs().max() <= 0.5


def test_t_test_marks_and_totals_follow_the_fold_scores():
    source = runs_like_printed("dn-lesion")
    frame = tables.table("A.11", source)
    wide = source.folds.pivot(index=["dataset", "fold"], columns="method", values="accuracy")
    tests = [
        stats.corrected_t_test(rows["DN-Bagging"], rows["Bagging"]) for _, rows in wide.groupby("dataset")
    ]
    letters = ["T" if test.pvalue >= 0.05 else "W" if test.difference > 0 else "L" for test in tests]
    assert frame["our t-tests"].iloc[:-1].str[-1].tolist() == letters
    assert frame["our DN-Bagging"].iloc[-1] == "-".join(str(letters.count(letter)) for letter in "WTL")


@pytest.fixture(scope="module")
def ragged():
    """Eight datasets at 2×10, but one entry is short, one is cut off and one method has barely begun."""
    folds = folds_like_printed("rfw", repeats=2)
    folds = folds[folds["dataset"].isin(["iris", "glass", "labor", "zoo", "sonar", "pima", "bupa", "car"])]
    for gone in (
        "dataset == 'iris' and method == 'RFW3(U)' and repeat == 1",
        "dataset == 'car' and method == 'Bagging(P)' and fold > 6",
        "dataset != 'zoo' and method == 'RandomForest'",
    ):
        folds = folds.query(f"not ({gone})")
    return Runs.load("rfw", folds)


def test_partial_results_are_compared_on_the_same_datasets_and_methods(ragged):
    frame = tables.table("5.5", ragged)
    shared = printed.accuracies("rfw").loc[["iris", "glass", "labor", "zoo", "sonar", "pima", "bupa"]]
    expected = shared.drop(columns="RandomForest").rank(axis=1, ascending=False).mean().round(2)
    assert frame["published rank, same datasets"].dropna().to_dict() == expected.to_dict()
    assert frame["our rank"].dropna().to_dict() == expected.to_dict()


def test_unevenly_run_datasets_are_described_together():
    folds = folds_like_printed("rfw", repeats=3).query("dataset in ['iris', 'glass', 'zoo']")
    short = "method == 'RFW3(U)' and (dataset == 'iris' and repeat > 0 or dataset == 'zoo' and repeat > 1)"
    extent = Runs.load("rfw", folds.query(f"not ({short})")).extent()
    assert extent == "3×10 cross-validation on 1 of the 62 datasets and fewer repetitions on 2 more"


def test_a_levelled_study_is_described_by_its_two_depths():
    folds = folds_like_printed("rfw", repeats=2).query("dataset not in ['letter', 'zip'] or repeat == 0")
    assert Runs.load("rfw", folds).extent() == "2×10 cross-validation on 60 datasets and 1×10 on 2 more"


def test_the_protocol_says_what_was_run(ragged):
    extent = "on 6 of the 62 datasets and 1×10 on 1 more, 22 of the 23 methods"
    assert extent in tables.protocol("5.5", ragged)
    assert "fewer significant" in tables.protocol("5.6", ragged)
    assert "fewer significant" not in tables.protocol("5.5", ragged)
    assert "not run" in tables.protocol("5.5", no_runs("rfw"))


def test_a_per_dataset_table_keeps_every_complete_repetition(ragged):
    frame = tables.table("A.23", ragged)
    assert frame.loc[["iris", "car", "sick"], "our repetitions"].tolist() == ["1 to 2", "2", "0"]
    assert np.isnan(tables.table("A.21", ragged).loc["car", "our Bagging(P)"])


@pytest.mark.parametrize("number", [5.1, "3.1", "9.9"])
def test_other_numbers_are_refused(number):
    with pytest.raises(ValueError, match="not a result table"):
        tables.table(number)
