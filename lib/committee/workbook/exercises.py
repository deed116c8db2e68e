"""Tell a student whether an answer is right."""

from collections.abc import Mapping, Set
from typing import Any

import numpy as np

CORRECT = "Correct"
NOT_ATTEMPTED = "Not attempted yet"


def check(answer: Any, expected: Any, *, tolerance: float = 1e-6) -> None:
    """Print "Correct", "Not attempted yet" or "Not yet: " and a hint. A wrong answer never raises.

    Parameters
    ----------
    answer : object
        The student's value. ``None``, or a list of nothing but ``None``, has not been attempted.
    expected : number, text, array, table, set, or a list or dictionary of these
        The right value.
    tolerance : float, default=1e-6
        The largest absolute difference at which two numbers agree.

    Examples
    --------
    >>> check([0.1 + 0.2, 1], [0.3, 1])
    Correct
    """
    if _is_blank(answer):
        print(NOT_ATTEMPTED)
        return
    try:
        hint = _difference(answer, expected, tolerance)
    except (TypeError, ValueError):
        hint = _wrong_kind(answer, expected)
    print(f"Not yet: {hint}." if hint else CORRECT)


def _is_blank(answer: Any) -> bool:
    if isinstance(answer, Mapping):
        answer = list(answer.values())
    if isinstance(answer, list | tuple):
        return len(answer) > 0 and all(_is_blank(part) for part in answer)
    return answer is None


def _wrong_kind(answer: Any, expected: Any) -> str:
    return f"your {type(answer).__name__} cannot be compared with the {type(expected).__name__} expected"


def _difference(answer: Any, expected: Any, tolerance: float) -> str:
    """A hint at the first difference, which does not give the answer away; empty when there is none."""
    if isinstance(expected, Mapping):
        answer = dict(answer)
        if set(answer) != set(expected):
            return f"the keys should be {list(expected)}"
        return _difference([answer[key] for key in expected], list(expected.values()), tolerance)
    if isinstance(expected, Set):
        return "" if set(answer) == expected else "the set has other members"
    if isinstance(expected, list | tuple) and not all(np.isscalar(part) for part in expected):
        return _difference_in_parts(list(answer), expected, tolerance)

    # As objects, because NumPy would turn the numbers of a mixed list into text.
    ours, theirs = np.asarray(expected, dtype=object), np.asarray(answer, dtype=object)
    if ours.shape != theirs.shape:
        return f"your answer has shape {theirs.shape}, and it should have shape {ours.shape}"
    wrong = sum(not _agree(a, b, tolerance) for a, b in zip(theirs.flat, ours.flat, strict=True))
    if not wrong:
        return ""
    if ours.ndim:
        return f"{wrong} of the {ours.size} values differ"
    return f"'{answer}' is not the value" if isinstance(answer, str) else f"{answer} is not the value"


def _difference_in_parts(answer: list[Any], expected: list[Any] | tuple[Any, ...], tolerance: float) -> str:
    if len(answer) != len(expected):
        return f"your answer has {len(answer)} parts, and it should have {len(expected)}"
    for place, (theirs, ours) in enumerate(zip(answer, expected, strict=True), start=1):
        if hint := _difference(theirs, ours, tolerance):
            return f"in part {place}, {hint}"
    return ""


def _agree(answer: Any, expected: Any, tolerance: float) -> bool:
    if all(isinstance(value, int | float | np.number) for value in (answer, expected)):
        return bool(np.isclose(answer, expected, rtol=0, atol=tolerance, equal_nan=True))
    return bool(answer == expected)
