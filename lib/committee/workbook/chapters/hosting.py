"""What an edition needs to run on Binder, in a dev container or on Colab, made from one address."""

from __future__ import annotations

import json
import re
import subprocess
from importlib.metadata import distribution
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from committee import __version__
from committee.datasets.locations import WORKBOOK
from committee.workbook.chapters import WorkbookError, tags

if TYPE_CHECKING:
    from nbformat import NotebookNode

_TAG = "colab"
_PYTHON = "3.12"
# Without the workbook extra, which would replace the kernel that Colab is running.
_COLAB_CELL = """\
# On Colab this installs Committee; if an import then fails, restart the session. Elsewhere it does nothing.
import subprocess
import sys

if "google.colab" in sys.modules:
    subprocess.run([sys.executable, "-m", "pip", "install", {requirement!r}], check=True)"""


def files(address: str) -> dict[str, str]:
    """The text of each file by its path. Binder and the container both install from ``requirements.txt``."""
    container = {
        "name": "Committee",
        "image": f"mcr.microsoft.com/devcontainers/python:{_PYTHON}",
        "postCreateCommand": "pip install -r requirements.txt && committee compile",
        "customizations": {"vscode": {"extensions": ["ms-python.python", "ms-toolsai.jupyter"]}},
    }
    return {
        "requirements.txt": f"committee[workbook] @ {address}\n",
        "runtime.txt": f"python-{_PYTHON}\n",
        ".devcontainer/devcontainer.json": f"{json.dumps(container, indent=2)}\n",
    }


def add_colab_cell(notebook: NotebookNode, address: str) -> None:
    """Put the set-up cell before all other code, in place of any earlier one."""
    from nbformat.v4 import new_code_cell

    code = _COLAB_CELL.format(requirement=f"committee @ {address}")
    cells = [cell for cell in notebook.cells if _TAG not in tags(cell)]
    first_code = next((place for place, cell in enumerate(cells) if cell.cell_type == "code"), len(cells))
    cells.insert(first_code, new_code_cell(code, metadata={"tags": [_TAG, "no-slide"]}))
    notebook.cells = cells


def pinned(repository: str, version: str) -> str:
    """The address of this version for pip. Unless it names a tag or commit, it gets the running one."""
    address = repository.strip().removeprefix("git+")
    if not re.fullmatch(r"https?://\S+", address):
        raise WorkbookError(
            f"The repository must be a git address that starts with https://, not {address!r}."
        )
    if "@" in urlsplit(address).path:
        return f"git+{address}"
    remedy = (
        f"End the address with @ and the tag or commit of Committee {version}, so that students get the "
        "version that these chapters are for."
    )
    if version != __version__:
        raise WorkbookError(f"Committee {__version__} is installed. {remedy}")
    if not (commit := _commit()):
        raise WorkbookError(f"This installation does not know its commit. {remedy}")
    return f"git+{address}@{commit}"


def _commit() -> str | None:
    if (WORKBOOK / ".git").exists():
        return subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=WORKBOOK, text=True).strip()
    installed_from = json.loads(distribution("committee").read_text("direct_url.json") or "{}")
    return installed_from.get("vcs_info", {}).get("commit_id")
