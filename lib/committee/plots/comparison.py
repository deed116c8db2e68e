"""Pictures of scores: average ranks, and our numbers against published ones."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from committee import stats
from committee.plots.style import BLUE, GREY, INK, axes_or_new, method_style, method_styles, plain


def critical_difference(
    scores: pd.DataFrame, *, alpha: float = 0.05, higher_is_better: bool = True, ax: Axes | None = None
) -> Axes:
    """Average ranks of a datasets x methods table. A bar joins what Nemenyi's test cannot separate."""
    # Imported here because it loads statsmodels and seaborn, which takes a second or two.
    from scikit_posthocs import critical_difference_diagram

    ranks = stats.average_ranks(scores, higher_is_better=higher_is_better)
    n_methods, n_datasets = len(ranks), len(scores)
    needed = stats.critical_difference(n_methods, n_datasets, alpha=alpha)
    labels = [plain(name) for name in ranks.index]
    gaps = np.abs(np.subtract.outer(ranks.to_numpy(), ranks.to_numpy()))
    # The diagram cuts p-values at 0.05, so 0 and 1 carry the decision for any alpha.
    alike = pd.DataFrame((gaps < needed).astype(float), index=labels, columns=labels)
    width = min(14.0, 5.5 + 0.15 * max(map(len, labels)))
    ax = axes_or_new(ax, (width, 1.3 + 0.19 * n_methods))
    critical_difference_diagram(
        ranks.set_axis(labels),
        alike,
        ax=ax,
        label_fmt_left="{label} ({rank:.2f})  ",
        label_fmt_right="  ({rank:.2f}) {label}",
        color_palette={plain(name): method_style(name)["color"] for name in ranks.index},
        label_props={"fontsize": 9},
        elbow_props={"linewidth": 1},
        crossbar_props={"color": INK, "linewidth": 2.5},
    )
    for label in ax.texts:
        label.set_color(INK)
    ax.spines["top"].set_visible(True)
    ax.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
    datasets = "1 dataset" if n_datasets == 1 else f"{n_datasets} datasets"
    ax.set_title(f"Average rank on {datasets} (critical difference {needed:.2f} at {100 * alpha:g}%)")
    return ax


def published_against_ours(
    results: pd.DataFrame,
    *,
    ours: str = "accuracy",
    published: str = "published",
    by: str | None = None,
    quantity: str = "accuracy (%)",
    ax: Axes | None = None,
) -> Axes:
    """One point per row that has both numbers; agreement is the diagonal. Column ``by`` gives the colour."""
    both = results.dropna(subset=[ours, published])
    ax = axes_or_new(ax, (4.6 if by is None else 6.4, 4.4))
    if by is None:
        ax.scatter(both[published], both[ours], s=12, alpha=0.55, color=BLUE, linewidths=0)
    elif len(both):
        styles = method_styles(both[by])
        points = [
            ax.scatter(rows[published], rows[ours], s=16, alpha=0.7, linewidths=0, **styles[name])  # type: ignore[arg-type]
            for name, rows in both.groupby(by, sort=False, observed=True)
        ]
        ax.legend(points, map(plain, styles), loc="center left", bbox_to_anchor=(1, 0.5), markerscale=1.5)
    if both.empty:
        ax.text(0.5, 0.5, "Nothing to compare", ha="center", color=GREY, transform=ax.transAxes)
    limits = (min(ax.get_xlim()[0], ax.get_ylim()[0]), max(ax.get_xlim()[1], ax.get_ylim()[1]))
    ax.plot(limits, limits, color=GREY, linewidth=0.8, zorder=0)
    ax.set(xlim=limits, ylim=limits, aspect="equal")
    ax.set(xlabel=f"Published {plain(quantity)}", ylabel=f"Our {plain(quantity)}")
    return ax
