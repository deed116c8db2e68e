"""``committee figures``"""

from argparse import ArgumentParser, Namespace
from functools import partial

from committee.workbook.chapters import find_root
from committee.workbook.figures import FORMATS, write_figures


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("chapters", nargs="*", metavar="CHAPTER", help="numbers or names (default: all)")
    parser.add_argument(
        "--format",
        nargs="+",
        action="extend",
        choices=FORMATS,
        default=[],
        help="formats to write besides PNG for figures and CSV for tables",
    )


def execute(arguments: Namespace) -> None:
    root = find_root()
    write_figures(root, arguments.chapters, arguments.format, report=partial(print, flush=True))
    print(f"Gallery: {root / 'figures' / 'README.md'}")
