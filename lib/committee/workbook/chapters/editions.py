"""Copy the workbook into a folder of the reader's own, whole or as the student edition."""

from __future__ import annotations

from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from urllib.parse import quote

from committee.datasets.locations import WORKBOOK
from committee.outputs import files_in, write_if_changed
from committee.workbook import chapters
from committee.workbook.chapters import companions, hosting, references
from committee.workbook.exercises import seal

if TYPE_CHECKING:
    from nbformat import NotebookNode

#: Every edition has these: her own if her book has them, and otherwise ours.
_STANDARD = ("notebooks/jupytext.toml", "docs/glossary.md", "docs/notation.md", "docs/bibliography.md")
_README = """\
# Committee workbook{edition}

A workbook that teaches the classifiers of three theses, and runs their experiments again.

These chapters are for Committee {version}, and may not run on another version. In this folder:

```sh
committee compile        # once on each computer, so that no first fit waits
jupyter lab notebooks    # read and run the chapters
committee figures        # write every figure and table to figures/
committee publish site   # build the site, the slides and the PDF in site/
```

Each chapter is a pair of files, and saving either in JupyterLab updates both.
In a coding exercise, complete the function and run the `check` cell below it.

{contents}
"""


def copy_workbook(
    target: Path,
    *,
    student: bool = False,
    origin: Path = WORKBOOK,
    wanted: Sequence[str] = (),
    repository: str | None = None,
) -> int:
    """Write the wanted chapters and what they use to a new or empty folder, and return how many there are."""
    chapters.require_workbook_extra()
    version = chapters.made_for(origin)
    address = None if repository is None else hosting.pinned(repository, version)
    texts = {chapters.VERSION_FILE: f"{version}\n", **(hosting.files(address) if address else {})}
    # A hidden entry such as .git or .venv is no obstacle, unless we would overwrite it.
    taken = any(target.glob("[!.]*")) or any((target / name).exists() for name in texts)
    if taken or target.is_file():
        raise chapters.WorkbookError(f"{target} exists and is not an empty folder. Choose another name.")
    notebooks = {source: chapters.read_executed(source) for source in chapters.find_chapters(origin, wanted)}
    if student:
        notebooks = {source: without_solutions(notebook) for source, notebook in notebooks.items()}
    copied = {
        name: book / name for book in (WORKBOOK, origin) for name in _STANDARD if (book / name).is_file()
    }
    copied |= {name: origin / name for name in companions.used_by(notebooks.values(), origin)}
    pairs = [f"notebooks/{source.stem}{suffix}" for source in notebooks for suffix in (".py", ".ipynb")]
    present = {"README.md", *copied, *pairs}
    kept, left_out = [chapters.number(source) for source in notebooks], _left_out(origin, wanted)

    files = {name: path.read_bytes() for name, path in copied.items()}
    for name in set(_STANDARD).intersection(files):
        if name.endswith(".md"):
            files[name] = companions.unlinked(files[name].decode(), "docs", present, origin).encode()
    with TemporaryDirectory() as staging:
        for source, notebook in notebooks.items():
            references.drop_pointers(notebook, left_out)
            for cell in notebook.cells:
                if cell.cell_type == "markdown":
                    cell.source = companions.unlinked(cell.source, "notebooks", present, origin)
            references.note_omissions(notebook, kept, left_out)
            if address:
                hosting.add_colab_cell(notebook, address)
            notebook.metadata.pop("kernelspec", None)  # Her kernel's name means nothing on another machine.
            chapters.write_pair(notebook, Path(staging, "notebooks", source.name))
        files |= files_in(Path(staging))
    contents = "\n".join(
        f"- [{chapters.title(notebook) or source.stem}](notebooks/{quote(source.stem)}.ipynb)"
        for source, notebook in notebooks.items()
    )
    edition = ", student edition" if student else ""
    texts["README.md"] = _README.format(edition=edition, version=version, contents=contents)
    for name, data in (files | {name: text.encode() for name, text in texts.items()}).items():
        write_if_changed(target / name, data)
    return len(notebooks)


def unmet_prerequisites(origin: Path, wanted: Sequence[str]) -> dict[str, list[str]]:
    """For each wanted chapter that asks to read an unwanted one first, the numbers of those."""
    if not (left_out := _left_out(origin, wanted)):
        return {}
    return {
        chapters.number(source): unmet
        for source in chapters.find_chapters(origin, wanted)
        if (unmet := references.prerequisites(chapters.read(source), left_out))
    }


def _left_out(origin: Path, wanted: Sequence[str]) -> set[str]:
    others = set(chapters.find_chapters(origin)) - set(chapters.find_chapters(origin, wanted))
    return {chapters.number(source) for source in others}


def other_files(root: Path) -> list[str]:
    """What lies beside the chapters, by its path in ``notebooks/``."""
    sources = chapters.find_chapters(root)
    ours = {"jupytext.toml", *(source.stem + suffix for source in sources for suffix in (".py", ".ipynb"))}
    paths = (
        path.relative_to(root / "notebooks") for path in (root / "notebooks").rglob("*") if path.is_file()
    )
    return sorted({path.as_posix() for path in paths if not companions.is_hidden(path)} - ours)


def without_solutions(notebook: NotebookNode) -> NotebookNode:
    """A copy with no solution cell, no output that a solution could have shaped, and its checks packed."""
    edition, cells, past_a_solution = deepcopy(notebook), [], False
    for cell in edition.cells:
        if "solution" in chapters.tags(cell):
            past_a_solution |= cell.cell_type == "code"
            continue
        if past_a_solution and cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        if cell.cell_type == "code" and "check" in chapters.tags(cell):
            cell.source = seal(cell.source)
        cells.append(cell)
    edition.cells = cells
    return edition
