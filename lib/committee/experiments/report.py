"""A comparison as one HTML page that needs no other file, no script and no network."""

import io
import platform
import re
import warnings
from base64 import b64encode
from collections import Counter
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from jinja2 import Environment, StrictUndefined
from matplotlib.axes import Axes
from sklearn import config_context

from committee.datasets.review import describe
from committee.experiments.comparison import Comparison
from committee.experiments.display import formatted
from committee.plots import plot_tree
from committee.trees import C45Classifier

_PACKAGES = ("committee", "scikit-learn", "numpy", "scipy", "pandas", "numba")
#: More leaves than this no longer fit across a page.
_MOST_LEAVES_DRAWN = 14
#: In inches. A wider picture scrolls, since shrinking it would make its text too small.
_WIDEST_SHRUNK = 12
_MOST_LINES_PRINTED = 2000
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def page(result: Comparison, cautions: list[str]) -> str:
    # The browser sets the pictures' text, so a character that Matplotlib's font lacks still shows.
    with plt.rc_context({"svg.fonttype": "none", "svg.hashsalt": "committee"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        sections = [_section(result, name) for name in result.datasets]
        overall = _ranking(result, None) if len(sections) > 1 else None
    with config_context(print_changed_only=True):
        methods = {name: _call(estimator) for name, estimator in result.methods.items()}
    source = files(__package__).joinpath("report.html.jinja").read_text(encoding="utf-8")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(source).render(
        result=result,
        cautions=list(dict.fromkeys(cautions + _left_out(result))),
        overall=overall,
        sections=sections,
        methods=methods,
        versions={"Python": platform.python_version()} | {name: version(name) for name in _PACKAGES},
    )


def _left_out(result: Comparison) -> list[str]:
    return [f"{name} is left out. It failed {failure}" for name, failure in result.failures.items()]


def _call(estimator: Any) -> str:
    """How the method was built, without the memory addresses that would make two reports differ."""
    text = estimator.__repr__(N_CHAR_MAX=5000) if hasattr(estimator, "_repr_html_") else repr(estimator)
    return re.sub(r"<(?:\w+\.)*(\w+) object at 0x\w+>", r"\1(...)", " ".join(text.split()))


def _ranking(result: Comparison, dataset: str | None) -> dict[str, Any]:
    table = result.table(dataset)
    drawable = dataset is not None or len(table) > 1
    return {
        "conclusion": result.conclusion(dataset),
        "table": formatted(table),
        "picture": _picture(result.plot(dataset)) if drawable else None,
    }


def _section(result: Comparison, name: str) -> dict[str, Any]:
    section = {"name": name, "ranking": _ranking(result, name), "facts": {}, "tree": None}
    X, y = result.data.get(name, (None, None))
    # Sparse rows and lists of texts make no table.
    if isinstance(X, pd.DataFrame) or (hasattr(X, "__array__") and X.ndim == 2):
        X, y = pd.DataFrame(X), pd.Series(y, name=getattr(y, "name", None) or "y")
        section |= {"facts": describe(X, y), "tree": _tree(X, y)}
    return section


def _tree(X: pd.DataFrame, y: pd.Series) -> dict[str, Any]:
    tree = C45Classifier().fit(X, y)
    nodes = list(tree.nodes())
    at_depth = Counter(node.depth for node in nodes)
    leaves_at = Counter(node.depth for node in nodes if node.column is None)
    depth, leaves_above = 0, leaves_at[0]
    while at_depth[depth + 1] and leaves_above + at_depth[depth + 1] <= _MOST_LEAVES_DRAWN:
        depth += 1
        leaves_above += leaves_at[depth]
    # A root with many branches is still worth seeing, on a picture that scrolls.
    if depth == 0 and at_depth[1] <= 5 * _MOST_LEAVES_DRAWN:
        depth = 1
    lines = tree.to_text().splitlines()
    ax = plot_tree(tree, max_depth=depth)
    return {
        "wide": ax.figure.bbox.width / ax.figure.dpi > _WIDEST_SHRUNK,
        "picture": _picture(ax),
        "cut": at_depth[depth + 1] > 0,
        "n_nodes": len(nodes),
        "text": "\n".join(lines[:_MOST_LINES_PRINTED]),
        "lines_left": max(0, len(lines) - _MOST_LINES_PRINTED),
    }


def _picture(ax: Axes) -> str:
    """The figure as a data address, which no text inside it can break out of."""
    svg, figure = io.StringIO(), ax.get_figure(root=True)
    assert figure is not None
    figure.savefig(svg, format="svg", bbox_inches="tight", metadata={"Date": None, "Creator": None})
    plt.close(figure)
    return "data:image/svg+xml;base64," + b64encode(_NOT_IN_XML.sub("", svg.getvalue()).encode()).decode()
