import shutil

import pytest

from committee.datasets.locations import WORKBOOK

TOY_CHAPTER = """\
# %% [markdown]
# # 01. A toy
#
# *What is $2^3$?*

# %%
from committee.workbook import check, exhibit

exhibit("maudes", "Figure 2.1", "repeat T times")


# %% tags=["exercise"]
def cube(x):
    return None


# %% tags=["solution"]
def cube(x):
    return x**3


# %% [markdown] tags=["solution"]
# Multiply three times.

# %% tags=["check"]
check(cube(2), 8)
"""


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """The source file of the only chapter in a new workbook, whose root is the current folder."""
    folder = tmp_path / "my workbook" / "notebooks"
    folder.mkdir(parents=True)
    shutil.copy(WORKBOOK / "notebooks" / "jupytext.toml", folder)
    source = folder / "01-toy.py"
    source.write_text(TOY_CHAPTER, encoding="utf-8")
    monkeypatch.chdir(folder.parent)
    return source
