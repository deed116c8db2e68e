"""The studies of all three theses, by name. A thesis's code is imported only when one of them is asked for."""

from importlib import import_module

from committee.experiments.plan import Study
from committee.experiments.selection import check_names

THESES = ("maudes", "enes", "cosme")


def thesis_of(name: str) -> str:
    """Studies carry their thesis as a prefix, except Maudes's."""
    prefix = name.partition("-")[0]
    return prefix if prefix in THESES else "maudes"


def of_thesis(thesis: str) -> list[Study]:
    return list(import_module(f"committee.replication.{thesis}.studies").STUDIES)


def all_studies() -> list[Study]:
    return [study for thesis in THESES for study in of_thesis(thesis)]


def get(name: str) -> Study:
    """The study of that name."""
    found = {study.name: study for study in of_thesis(thesis_of(name))}
    if name not in found:
        check_names("study", [name], (study.name for study in all_studies()))
    return found[name]
