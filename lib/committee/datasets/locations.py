"""Where the files that ship with the project live."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_BUNDLED = _PACKAGE / "_workbook"

#: The folder that holds ``data/`` and ``notebooks/``: inside an installed wheel, or else the checkout.
WORKBOOK = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parents[1]
DATA = WORKBOOK / "data"
