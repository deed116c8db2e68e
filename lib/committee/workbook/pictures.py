"""Figures as small files whose bytes depend on the drawing alone."""

from __future__ import annotations

from io import BytesIO
from typing import TYPE_CHECKING, Any

from PIL import Image, ImageChops, ImageStat

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DOTS_PER_INCH = 110
_TOLERATED_ERROR = 1.5  # mean, in levels out of 255

# Left alone, Matplotlib stamps each file with the time and its own version.
_NO_STAMP: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "svg": {"Date": None, "Creator": None},
}


def render(figure: Figure, file_format: str) -> bytes:
    """The figure as ``png``, ``pdf`` or ``svg``."""
    from matplotlib import rc_context

    file = BytesIO()
    with rc_context({"svg.hashsalt": "committee", "pdf.fonttype": 42}):
        figure.savefig(
            file,
            format=file_format,
            dpi=DOTS_PER_INCH if file_format == "png" else 300,
            bbox_inches="tight",
            facecolor="white",
            metadata=_NO_STAMP[file_format],
        )
    return shrink(file.getvalue()) if file_format == "png" else file.getvalue()


def shrink(png: bytes) -> bytes:
    """The picture with 256 colours, at a third of the size, unless that would put bands in a gradient."""
    picture = Image.open(BytesIO(png))
    if picture.mode != "RGBA":
        return png
    exact = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    # The usual median cut favours common colours, and would repaint a lone marker.
    reduced = exact.quantize(256, Image.Quantize.MAXCOVERAGE)
    error = max(ImageStat.Stat(ImageChops.difference(exact, reduced.convert("RGB"))).mean)
    file = BytesIO()
    (reduced if error <= _TOLERATED_ERROR else exact).save(file, "png", optimize=True)
    return file.getvalue()
