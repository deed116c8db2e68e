"""The README and the manual say what is true today."""

import doctest
import re
from pathlib import Path

import pytest

from committee.replication import scorecard

WORKBOOK = Path(__file__).parents[1]
README = WORKBOOK / "README.md"
PAGES = [README, *sorted(WORKBOOK.glob("docs/*.md")), *sorted(WORKBOOK.glob("[df]*/README.md"))]


def test_the_readme_example_runs():
    outcome = doctest.testfile(str(README), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed


def test_the_readme_headline_is_the_scorecards():
    headline = scorecard.headline(scorecard.claims(), scorecard.compared_cells())
    assert headline in " ".join(README.read_text(encoding="utf-8").split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(WORKBOOK).as_posix())
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
