import os
import subprocess
from pathlib import Path

from committee.workbook import chapters

ROOT = Path(__file__).parents[2]
#: The chapters to run: all, unless ``make test-all CHAPTERS="08 09"`` names some.
CHOSEN = chapters.find_chapters(ROOT, os.environ.get("CHAPTERS", "").split())


def run(*words, cwd=None, **variables):
    """The output of a command that must succeed, run without the developer's data, store or path."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("COMMITTEE_")}
    inherited.pop("PYTHONPATH", None)
    environment = inherited | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(words, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"{words}\n{done.stdout[-6000:]}\n{done.stderr[-6000:]}"
    return done.stdout
