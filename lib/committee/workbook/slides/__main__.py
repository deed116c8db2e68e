"""Write one deck for each teaching chapter: a single HTML file that holds its pictures, style and script."""

import argparse
import sys
from pathlib import Path

from jinja2 import Environment, PackageLoader

from committee.workbook import chapters
from committee.workbook.slides.outline import outline


def write_deck(source: Path, folder: Path) -> None:
    """Write the slides of one chapter, from its stored outputs."""
    notebook = chapters.read_executed(source)
    template = Environment(loader=PackageLoader(__package__, "."), autoescape=True).get_template("deck.html")
    page = template.render(title=chapters.title(notebook), slides=outline(notebook))
    chapters.write_if_changed(folder / f"{source.stem}.html", page.encode())


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m committee.workbook.slides", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("chapters", nargs="*", metavar="CHAPTER", help="numbers or names (default: all)")
    arguments = parser.parse_args(argv)
    try:
        for source in chapters.find_chapters(chapters.find_root(), arguments.chapters):
            if arguments.chapters or chapters.has_slides(source):
                write_deck(source, arguments.folder)
    except chapters.WorkbookError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
