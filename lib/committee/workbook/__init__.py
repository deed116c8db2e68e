"""What a chapter imports, and the machinery that runs, publishes and copies chapters."""

from committee.workbook.appearance import setup
from committee.workbook.exercises import check
from committee.workbook.exhibits import exhibit

__all__ = ["check", "exhibit", "setup"]
