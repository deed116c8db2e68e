import numpy as np
import pandas as pd
import pytest

from committee.workbook import check


@pytest.mark.parametrize(
    ("answer", "expected", "verdict"),
    [
        (0.1 + 0.2, 0.3, "Correct"),
        (np.array([1.0, np.nan]), [1, np.nan], "Correct"),
        (pd.Series([1, 2]), (1, 2), "Correct"),
        ({"b": 2, "a": [1, 1]}, {"a": [1, 1], "b": 2}, "Correct"),
        (["b", "a"], {"a", "b"}, "Correct"),
        (("krk", 0.5000001), ["krk", 0.5], "Correct"),
        (None, 3, "Not attempted yet"),
        ([None, None], [1, 2], "Not attempted yet"),
        (0, 184, "Not yet: 0 is not the value."),
        ("184", 184, "Not yet: '184' is not the value."),
        ([1, 5], [1, 2], "Not yet: 1 of the 2 values differ."),
        ([1], [1, 2], "Not yet: your answer has shape (1,), and it should have shape (2,)."),
        ([[1], [3]], [[1], [2]], "Not yet: in part 2, 1 of the 1 values differ."),
        ({"a": 1}, {"b": 1}, "Not yet: the keys should be ['b']."),
        (3, {"b": 1}, "Not yet: your int cannot be compared with the dict expected."),
    ],
)
def test_verdict(answer, expected, verdict, capsys):
    check(answer, expected)
    assert capsys.readouterr().out == f"{verdict}\n"


def test_tolerance_is_absolute(capsys):
    check(1000.4, 1000, tolerance=0.5)
    check(1000.6, 1000, tolerance=0.5)
    assert capsys.readouterr().out.splitlines() == ["Correct", "Not yet: 1000.6 is not the value."]
