import json
import re
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from committee import __version__
from committee.cli import main
from committee.datasets.locations import WORKBOOK
from committee.outputs import write_if_changed
from committee.workbook import chapters
from committee.workbook.chapters import hosting, references
from committee.workbook.chapters.editions import copy_workbook
from committee.workbook.chapters.execution import execute
from committee.workbook.exercises import seal
from committee.workbook.refresh import refresh


def test_student_edition_of_the_book_lacks_the_solutions_and_nothing_else(tmp_path):
    assert main(["new", str(tmp_path / "a course" / "week 1"), "--student", "--installed"]) == 0
    for source in chapters.find_chapters(WORKBOOK):
        wanted = [cell for cell in chapters.content(chapters.read(source)) if "solution" not in cell[2]]
        wanted = [(kind, seal(text) if "check" in tags else text, tags) for kind, text, tags in wanted]
        copy = tmp_path / "a course" / "week 1" / "notebooks" / source.name
        assert chapters.content(chapters.read(copy)) == wanted
        assert chapters.content(chapters.read(copy.with_suffix(".ipynb"))) == wanted


def test_outputs_are_copied_except_those_that_a_solution_shaped(toy, tmp_path):
    refresh(toy)
    copy_workbook(tmp_path / "teacher", origin=toy.parents[1])
    copy_workbook(tmp_path / "student", origin=toy.parents[1], student=True)

    for path in toy.parent.iterdir():
        assert (tmp_path / "teacher/notebooks" / path.name).read_bytes() == path.read_bytes()
    assert "[01. A toy](notebooks/01-toy.ipynb)" in (tmp_path / "student/README.md").read_text()
    source = tmp_path / "student/notebooks" / toy.name
    unsolved = chapters.read(source.with_suffix(".ipynb"))
    assert [bool(cell.outputs) for cell in unsolved.cells[1:]] == [True, False, False]
    execute(unsolved, source)
    assert unsolved.cells[-1].outputs[0].text == "Not attempted yet\n"


@pytest.mark.parametrize("work", ["course", "course/notes.txt", "course/notebooks/01-mine.py"])
def test_never_overwrites_work(tmp_path, capsys, work):
    (tmp_path / work).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / work).write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    assert main(["new", str(tmp_path / "course")]) == 1
    assert "is not an empty folder" in capsys.readouterr().err
    assert sorted(tmp_path.rglob("*")) == before
    assert (tmp_path / work).read_text() == "mine"


def test_a_fresh_repository_counts_as_empty(toy, tmp_path):
    (tmp_path / "course" / ".git").mkdir(parents=True)
    copy_workbook(tmp_path / "course", origin=toy.parents[1])
    assert sorted(path.name for path in (tmp_path / "course").iterdir()) == [
        ".committee-version",
        ".git",
        "README.md",
        "docs",
        "notebooks",
    ]


def test_failure_leaves_no_half_copy_to_block_the_next_try(toy, tmp_path):
    toy.with_name("02-latin.py").write_bytes("# Demšar".encode("cp1252"))
    with pytest.raises(chapters.WorkbookError, match="02-latin.py"):
        copy_workbook(tmp_path / "course", origin=toy.parents[1])
    assert not (tmp_path / "course").exists()


@pytest.mark.parametrize("suffix", [".py", ".ipynb"])
def test_inside_her_book_it_takes_her_edits_and_names_what_it_leaves(toy, tmp_path, capsys, suffix):
    chapters.write_notebook(chapters.read(toy), toy.with_suffix(".ipynb"))
    edited = toy.with_suffix(suffix)
    edited.write_text(edited.read_text().replace("A toy", "My own toy"))
    toy.with_name("marks.csv").touch()
    toy.with_name("chapter-17").mkdir()
    (toy.with_name("chapter-17") / "report.html").touch()
    assert main(["new", "../course", "--student"]) == 0
    copy = (tmp_path / "course/notebooks" / toy.name).read_text()
    assert "My own toy" in copy and "Multiply" not in copy
    assert "Not copied from notebooks/: chapter-17/report.html, marks.csv\n" in capsys.readouterr().out
    assert not (tmp_path / "course/notebooks/chapter-17").exists()


def test_takes_the_chosen_chapters_of_the_installed_book(toy, tmp_path):
    assert main(["new", "../course", "--installed", "--chapters", "8", "01"]) == 0
    assert [path.stem for path in chapters.find_chapters(tmp_path / "course")] == [
        "01-comparing-classifiers",
        "08-c45",
    ]


@pytest.mark.parametrize(
    ("words", "message"), [(["--chapters", "8"], "no chapter '8'"), (["--repository", "here"], "https://")]
)
def test_a_mistake_is_refused_before_anything_is_written(toy, tmp_path, capsys, words, message):
    assert main(["new", "../course", *words]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "course").exists()


def test_one_address_serves_binder_the_container_and_colab(toy, tmp_path, monkeypatch):
    course, address = tmp_path / "course", "https://example.org/committee.git@v1"
    copy_workbook(tmp_path / "last year", origin=toy.parents[1], repository="https://example.org/old.git@v0")
    copy_workbook(course, origin=tmp_path / "last year", repository=address)
    assert (course / "requirements.txt").read_text() == f"committee[workbook] @ git+{address}\n"
    container = json.loads((course / ".devcontainer/devcontainer.json").read_text())
    assert container["postCreateCommand"].endswith("-r requirements.txt && committee compile")

    title, set_up, *rest = chapters.content(chapters.read(course / "notebooks/01-toy.ipynb"))
    assert [title, *rest] == chapters.content(chapters.read(toy))
    commands = []
    monkeypatch.setattr("subprocess.run", lambda words, check: commands.append(words))
    exec(set_up[1])
    assert commands == []
    monkeypatch.setitem(sys.modules, "google.colab", sys)
    exec(set_up[1])
    assert commands == [[sys.executable, "-m", "pip", "install", f"committee @ git+{address}"]]


HER_CELLS = """
# %% [markdown]
# ![A sketch](pictures/my%20sketch.png) <img src="../art/plot.svg">
# See [the next chapter](02-next.ipynb#top) and [the glossary](../docs/glossary.md).

# %%
from pathlib import Path

import drawing

print(drawing.SIZE, (Path("data") / "wine.csv").read_text())

# %% [markdown] tags=["solution"]
# ![The answer](pictures/answer.png)
"""


def test_what_her_chapter_uses_goes_along_and_nothing_private(toy, tmp_path):
    used = {
        "notebooks/pictures/my sketch.png": "",
        "art/plot.svg": "",
        "notebooks/drawing.py": "from sizes.paper import SIZE",
        "notebooks/sizes/paper.py": "SIZE = 4",
        "notebooks/data/wine.csv": "red",
    }
    private = ["pictures/answer.png", "data/marks.csv", "answers.py", "02-next.py", "assignments/1-exam.py"]
    for name, text in (used | {f"notebooks/{name}": "" for name in private}).items():
        write_if_changed(Path(name), text.encode())
    chapters.write_notebook(chapters.read(toy.with_name("02-next.py")), toy.with_name("02-next.ipynb"))
    toy.write_text(toy.read_text() + HER_CELLS)
    assert main(["new", "../course", "--student", "--chapters", "01"]) == 0

    course = tmp_path / "course"
    assert all((course / name).exists() for name in used)
    assert not any((course / "notebooks" / name).exists() for name in private)
    source = course / "notebooks" / toy.name
    assert "See the next chapter and [the glossary](../docs/glossary.md)." in source.read_text()
    execute(notebook := chapters.read(source), source)
    assert notebook.cells[-1].outputs[0].text == "4 red\n"


def test_a_chosen_set_of_the_book_has_no_dead_link(tmp_path):
    copy_workbook(tmp_path, wanted=["00", "13", "15"])
    pages = [*tmp_path.rglob("*.md"), *tmp_path.rglob("*.py")]
    links = [
        (page, link)
        for page in pages
        for link in re.findall(r"\]\(([\w./-]+\.(?:md|ipynb|png))", page.read_text())
    ]
    assert links and [link for page, link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Stack them (chapter 10), and vote.", "Stack them, and vote."),
        ("It helps. (Chapter 10\ntried it on C4.5.) So vote.", "It helps. So vote."),
        ("It helps. Chapters 10 and 18 say\nwhy.\n\nNext.", "It helps.\n\nNext."),
        ("- One.\n- Two. [Chapter 10](10-a.ipynb) has more.\n- Three.", "- One.\n- Two.\n- Three."),
        ("It helps. The\n[appendix](18-b.ipynb#Claims) has all.", "It helps."),
        ("Vote. (It helps. Chapter 10 says why.)", "Vote. (It helps.)"),
    ],
)
def test_a_pointer_to_a_chapter_left_out_is_dropped(text, left):
    notebook = new_notebook(cells=[new_markdown_cell(text)])
    references.drop_pointers(notebook, {"10", "18"})
    assert notebook.cells[0].source == left


@pytest.mark.parametrize(
    "text",
    [
        "Vote (chapters 09 and 10).",
        "It helps. Chapter 10 found a gain. It was small.",
        "It helps.\n\nChapter 10 says why.",
        "It helps. Chapter 10 of Zhou's book says why.",
        "It helps. Chapter 10 calls it **stacking**.",
        "It helps. Chapter 10 says why, and [this](09-a.ipynb) how.",
        "**Read first:** chapter 10.\n\nStack them (chapter 10).",
    ],
)
def test_a_mention_that_the_reader_may_need_stays(text):
    notebook = new_notebook(cells=[new_markdown_cell(text)])
    references.drop_pointers(notebook, {"10", "18"})
    assert notebook.cells[0].source == text


def test_the_six_week_plan_names_another_chapter_only_in_the_map_of_the_book(tmp_path, capsys):
    plan = (WORKBOOK / "docs/courses.md").read_text("utf-8").split("## Six weeks")[1].split("\n## ")[0]
    kept = re.search(r"--chapters (.*)", plan)[1].split()
    weeks = re.findall(r"^\| \d \| (.*?) \|", plan, re.MULTILINE)
    assert sorted(", ".join(weeks).split(", ")) == kept
    assert main(["new", str(tmp_path), "--installed", "--chapters", *kept]) == 0
    assert "builds on" not in capsys.readouterr().out
    openings = {
        chapters.number(source): chapters.read(source).cells[0].source
        for source in chapters.find_chapters(tmp_path)
    }
    assert [number for number, text in openings.items() if "In this edition" in text] == ["00"]


def test_a_partial_edition_says_whether_what_it_lacks_is_needed(toy, tmp_path, monkeypatch, capsys):
    openings = {
        "02-base": "See chapter 12 of Zhou's book.",
        "03-aside": "**Read first:** nothing.\n#\n# More is in chapters 01 and\n# 02.",
        "04-sequel": "**Read first**: chapter 03 for trees, and 02 for the rest.",
    }
    for name, text in openings.items():
        source = toy.with_name(f"{name}.py")
        source.write_text(f"# %% [markdown]\n# # {name}\n#\n# {text}\n")
        chapters.write_notebook(chapters.read(source), source.with_suffix(".ipynb"))

    def note(edition, name):
        opening = chapters.read(tmp_path / edition / "notebooks" / f"{name}.ipynb").cells[0].source
        return opening.partition("**In this edition:** ")[2]

    assert main(["new", "../most", "--chapters", "02", "03", "04"]) == 0
    assert "builds on" not in capsys.readouterr().out
    assert note("most", "02-base") == note("most", "04-sequel") == ""
    assert note("most", "03-aside").startswith("you have only chapters 02, 03 and 04. Where the text points")

    monkeypatch.chdir(tmp_path / "most")
    assert main(["new", "../fewer", "--chapters", "03", "04"]) == 0
    assert "Chapter 04 builds on chapter 02, which you left out." in capsys.readouterr().out
    assert "builds on chapter 02, so ask" in note("fewer", "04-sequel")
    assert re.findall(r"only (.*?)\.", note("fewer", "03-aside")) == ["chapters 03 and 04"]


def test_an_edition_knows_its_version_and_a_failure_on_another_says_so(toy, tmp_path):
    toy.write_text("from committee.workbook import a_helper_that_has_gone")
    copy_workbook(tmp_path / "course", origin=toy.parents[1])
    pin, source = tmp_path / "course" / chapters.VERSION_FILE, tmp_path / "course/notebooks" / toy.name
    assert pin.read_text().strip() == __version__
    pin.write_text("0.0.1\n")
    with pytest.raises(chapters.WorkbookError, match="are for Committee 0.0.1"):
        refresh(source)


@pytest.mark.parametrize(
    ("name", "text"),
    [(".committee-version", "0.1.0\n"), ("README.md", "The chapters of Committee 0.1.0. Run")],
)
def test_a_copy_of_an_older_edition_is_as_old(toy, tmp_path, monkeypatch, capsys, name, text):
    (toy.parents[1] / name).write_text(text)
    monkeypatch.chdir(toy.parent)
    assert main(["new", str(tmp_path / "course")]) == 0
    assert f"are for Committee 0.1.0, and {__version__} is installed" in capsys.readouterr().out
    assert (tmp_path / "course/.committee-version").read_text() == "0.1.0\n"
    assert "for Committee 0.1.0" in (tmp_path / "course/README.md").read_text()


def test_an_address_is_pinned_to_the_running_commit_or_refused(monkeypatch):
    monkeypatch.setattr(hosting, "_commit", lambda: "abc123")
    address = "https://me@example.org/c.git"
    assert hosting.pinned(address, __version__) == f"git+{address}@abc123"
    monkeypatch.setattr(hosting, "_commit", lambda: None)
    with pytest.raises(chapters.WorkbookError, match="End the address with @"):
        hosting.pinned(address, __version__)


def test_an_older_edition_is_not_pinned_to_the_running_commit(toy, tmp_path, capsys):
    (toy.parents[1] / ".committee-version").write_text("0.1.0\n")
    command = ["new", str(tmp_path / "course"), "--repository"]
    assert main([*command, "https://example.org/c.git"]) == 1
    assert "the tag or commit of Committee 0.1.0" in capsys.readouterr().err
    assert main([*command, "https://example.org/c.git@v0.1.0"]) == 0
    assert (tmp_path / "course/requirements.txt").read_text().endswith("c.git@v0.1.0\n")
