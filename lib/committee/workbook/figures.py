"""Run copies of the chapters and collect their exhibits in ``figures/``."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from committee.workbook import chapters, gallery
from committee.workbook.execution import execute
from committee.workbook.exhibits import FOLDER_VARIABLE, FORMATS_VARIABLE, RECORDS
from committee.workbook.gallery import Entry

if TYPE_CHECKING:
    from nbformat import NotebookNode

FORMATS = ("png", "pdf", "svg", "tex")


def write_figures(
    root: Path, wanted: Sequence[str] = (), formats: Sequence[str] = (), report: Callable[[str], None] = print
) -> None:
    """Rewrite the exhibits of the wanted chapters. One that fails keeps its old files, and the rest go on."""
    chapters.require_workbook_extra()
    failures = []
    for source in chapters.find_chapters(root, wanted):
        try:
            count = len(collect(chapters.read(source), source, formats))
            report(f"{source.stem}: {count} exhibit{'' if count == 1 else 's'}")
        except chapters.WorkbookError as error:
            report(f"{source.stem}: failed")
            failures.append(str(error))
    if failures:
        raise chapters.WorkbookError("; ".join(failures))


def collect(notebook: NotebookNode, source: Path, formats: Sequence[str] = ()) -> list[Entry]:
    """Execute one chapter and, once all of it has run, move its exhibits into place."""
    root = source.parents[1]
    with TemporaryDirectory() as name:
        staging = Path(name)
        (staging / RECORDS).touch()
        execute(notebook, source, {FOLDER_VARIABLE: name, FORMATS_VARIABLE: " ".join(formats)})
        records = [json.loads(line) for line in (staging / RECORDS).read_text(encoding="utf-8").splitlines()]
        entries = list({record["file"]: Entry(chapter=source.stem, **record) for record in records}.values())
        files = {file.relative_to(staging).as_posix(): file.read_bytes() for file in staging.glob("*/*")}
    publish(root, source.stem, entries, files)
    return entries


def publish(root: Path, chapter: str, entries: list[Entry], files: Mapping[str, bytes]) -> None:
    """Write one chapter's exhibits and list them. Chapters run by several processes take turns here."""
    from filelock import FileLock

    (root / "figures").mkdir(exist_ok=True)
    with FileLock(root / "figures" / ".lock"):
        for name, data in files.items():
            chapters.write_if_changed(root / "figures" / name, data)
        _replace_entries(root, chapter, entries)


def _replace_entries(root: Path, chapter: str, entries: list[Entry]) -> None:
    """Update the gallery, and delete the files that it listed and that no chapter makes any longer."""
    others = {path.stem for path in chapters.find_chapters(root)} - {chapter}
    fresh = {entry.file for entry in entries}
    listed = gallery.read_index(root)
    kept = [entry for entry in listed if entry.chapter in others and entry.file not in fresh]
    gone = {entry.file for entry in listed} - fresh - {entry.file for entry in kept}
    for file in (root / "figures").glob("*/*"):
        if f"{file.parent.name}/{file.name}" in gone:
            file.unlink()
    gallery.write(root, kept + entries)
