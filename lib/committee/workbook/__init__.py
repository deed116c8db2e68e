"""What a chapter imports, and the machinery that runs, publishes and copies chapters."""

from committee.workbook.appearance import setup
from committee.workbook.exercises import check
from committee.workbook.exhibits import exhibit
from committee.workbook.prose import say, say_verdicts

__all__ = ["check", "exhibit", "say", "say_verdicts", "setup"]
