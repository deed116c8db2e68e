"""A claim of a thesis, and what our results say of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    HOLDS = "holds"
    PARTLY = "partly holds"
    FAILS = "does not hold"
    UNTESTED = "not tested"

    @classmethod
    def of(cls, parts: Iterable[bool]) -> "Verdict":
        """Holds if every part of the claim does, partly if some do, and is untested if it has none."""
        outcomes = list(parts)
        if not outcomes:
            return cls.UNTESTED
        return cls.HOLDS if all(outcomes) else cls.PARTLY if any(outcomes) else cls.FAILS


@dataclass(frozen=True)
class Claim:
    """One row of the scorecard. ``ours``, ``protocol`` and ``verdict`` are computed from our results."""

    thesis: str
    number: int
    statement: str
    published: str
    rule: str
    ours: str
    protocol: str
    verdict: Verdict
