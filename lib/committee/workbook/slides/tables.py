"""Cut a pandas table, as a notebook stores it, down to the rows and columns that a slide names."""

import re
from collections.abc import Sequence
from html import escape
from itertools import groupby
from xml.etree import ElementTree

from committee.workbook.chapters import WorkbookError

_LONGEST_UNBROKEN = 20  # letters; a record such as 5-35-0 must not wrap at its hyphens
Grid = list[list[ElementTree.Element]]  # an entry that spans several places fills each of them


def excerpt(html: str, rows: Sequence[str], columns: Sequence[str]) -> str:
    """The table alone. A label chooses each row or column that has it, and no labels choose all."""
    table = ElementTree.fromstring(
        re.findall(r"<table.*?</table>", html, re.DOTALL)[0].replace("&nbsp;", " ")
    )
    head, body = _grid(table.findall("thead/tr")), _grid(table.findall("tbody/tr"))
    if not body:
        raise WorkbookError("its table is empty")
    width = len(body[0])
    labels = sum(entry.tag == "th" for entry in body[0])
    kept_rows = _chosen(rows, body, "row")
    kept = _chosen(columns, [[row[place] for row in head] for place in range(width)], "column")
    places = sorted({*range(labels), *kept})
    for place in places:
        if all(_text(row[place])[:1].isalpha() or not _text(row[place]) for row in body):
            for row in (*head, *body):
                row[place].set("class", "words")  # these line up on the left, and numbers on the right
    lines = [
        "<thead>",
        *(_row([row[place] for place in places]) for row in head),
        "</thead><tbody>",
        *(_row([body[row][place] for place in places]) for row in kept_rows),
        "</tbody>",
    ]
    note = f"<caption>{len(kept_rows)} of {len(body)} rows</caption>" if len(kept_rows) < len(body) else ""
    return f'<table class="data">{note}{"".join(lines)}</table>'


def _grid(rows: list[ElementTree.Element]) -> Grid:
    places: list[dict[int, ElementTree.Element]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        for entry in row:
            start = min(set(range(len(places[number]) + 1)) - set(places[number]))
            for filled in places[number : number + int(entry.get("rowspan", 1))]:
                filled.update(dict.fromkeys(range(start, start + int(entry.get("colspan", 1))), entry))
    return [[row[place] for place in sorted(row)] for row in places]


def _chosen(labels: Sequence[str], lines: Grid, kind: str) -> list[int]:
    names = [_names(line) for line in lines]
    if unknown := [label for label in labels if not any(label in known for known in names)]:
        raise WorkbookError(f"its table has no {kind} {'; '.join(unknown)}")
    return [place for place, known in enumerate(names) if not labels or known.intersection(labels)]


def _names(line: list[ElementTree.Element]) -> set[str]:
    """Each heading, all of them joined by commas, and the first entry, which labels a row with no heading."""
    headings = [_text(entry) for entry in line if entry.tag == "th" and _text(entry)]
    return {*headings, ", ".join(headings), *[_text(entry) for entry in line if entry.tag == "td"][:1]}


def _row(entries: list[ElementTree.Element]) -> str:
    return f"<tr>{''.join(_entry(entry, len(list(run))) for entry, run in groupby(entries))}</tr>"


def _entry(entry: ElementTree.Element, span: int) -> str:
    length = "short" if len(_text(entry)) <= _LONGEST_UNBROKEN else "long"
    kinds = f"{length} words" if entry.get("class") == "words" else length
    return f'<{entry.tag} class="{kinds}" colspan="{span}">{escape(_text(entry))}</{entry.tag}>'


def _text(entry: ElementTree.Element) -> str:
    return " ".join("".join(entry.itertext()).split())
