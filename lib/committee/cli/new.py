"""``committee new``"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from committee.workbook.editions import copy_workbook


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    parser.add_argument("--student", action="store_true", help="leave out the solutions to the exercises")


def execute(arguments: Namespace) -> None:
    count = copy_workbook(arguments.folder.expanduser(), student=arguments.student)
    print(f"Copied {count} chapters to {arguments.folder}. In that folder, run: jupyter lab notebooks")
