"""The numbers printed in the theses. None of them is a result of ours."""

from functools import cache

import pandas as pd

from committee.datasets.locations import DATA

FOLDER = DATA / "published"

# Table 5.10 is not Table 5.1, and a sigma may be "best".
_TEXT_COLUMNS = {"table": "str", "ranking_table": "str", "sigma": "str"}


def table(thesis: str, name: str) -> pd.DataFrame:
    """One file of ``data/published``, such as ``table("maudes", "accuracy")``.

    ``dataset`` holds catalogue keys. Enes's tables also have ``printed_name``, which tells Bupa from Live.
    """
    return _read(thesis, name).copy()


@cache
def _read(thesis: str, name: str) -> pd.DataFrame:
    known = {(path.parent.name, path.stem): path for path in sorted(FOLDER.glob("*/*.csv"))}
    if (thesis, name) not in known:
        choices = ", ".join("/".join(pair) for pair in known)
        raise ValueError(f"There is no published table {thesis}/{name}. There are: {choices}.")
    return pd.read_csv(known[thesis, name], dtype=_TEXT_COLUMNS, keep_default_na=False, na_values=[""])
