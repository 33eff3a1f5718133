"""The page of `explain`."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from wekabridge.evaluation.reasons import Reasons
from wekabridge.reports.page import write_page
from wekabridge.support.figures import COLOURS, GREY, image, new_figure
from wekabridge.support.types import Ints

PAGE = "index.html"
_RANKED, _DRAWN, _LISTED, _LABELS = 20, 8, 8, 12


def write_explanation(
    reasons: Reasons, numbers: Ints, typical: int, folder: Path, about: dict[str, str]
) -> None:
    """The first `typical` rows stand for the data, and the others are shown one by one.

    `numbers` is each row's place in the data. `about` names the outcome, the scheme and the data.
    """
    sample = reasons.first(typical)
    ranked, names = np.argsort(-sample.importance, kind="stable").tolist(), reasons.header.names
    write_page(
        folder / PAGE,
        __package__,
        "explanation.html",
        f"Why the model predicts {about['outcome']}",
        about=about,
        reasons=sample,
        importance=image(_importance(sample, ranked[:_RANKED])),
        effects=[(names[j], image(_effect(sample, j))) for j in ranked[:_DRAWN]],
        rows=[
            (numbers[i] + 1, reasons.output[i], _account(reasons, i))
            for i in range(typical, len(numbers))
        ],
    )


def _importance(reasons: Reasons, columns: list[int]) -> Figure:
    figure, axes = new_figure(5, 1 + 0.24 * len(columns))
    places = -np.arange(len(columns))
    axes.barh(places, reasons.importance[columns])
    axes.set_yticks(places, [reasons.header.names[j][:30] for j in columns])
    axes.set(xlabel=f"Mean size of its part in the {reasons.scale}")
    axes.locator_params("x", nbins=5)
    return figure


def _effect(reasons: Reasons, column: int) -> Figure:
    attribute, cells = reasons.header.attributes[column], reasons.X[:, column]
    parts, known = reasons.contributions[:, column], ~np.isnan(cells)
    figure, axes = new_figure(5, 3)
    axes.axhline(0, color=GREY, linewidth=1)
    axes.set(title=attribute.name[:50], ylabel=f"Its part in the {reasons.scale}")
    if not known.all():
        axes.axhline(parts[~known].mean(), color=COLOURS[1], linestyle="--", label="When missing")
        axes.legend()
    values, codes, counts = np.unique(cells[known], return_inverse=True, return_counts=True)
    if attribute.values or len(values) <= 2:
        common = np.sort(np.argsort(-counts, kind="stable")[:_LABELS])
        axes.bar(range(len(common)), (np.bincount(codes, parts[known]) / counts)[common])
        labels = [attribute.shown(value)[:16] for value in values[common]]
        slant = {"rotation": 40, "ha": "right"} if len("".join(labels)) > 36 else {}
        axes.set_xticks(range(len(common)), labels, **slant)
    else:
        axes.plot(cells[known], parts[known], ".", markersize=3, alpha=0.5)
        axes.xaxis.set_major_formatter(lambda value, _: attribute.shown(value)[:10])
        axes.locator_params("x", nbins=4)
    return figure


def _account(reasons: Reasons, row: int) -> list[list[str]]:
    parts = reasons.contributions[row]
    order = np.argsort(-np.abs(parts), kind="stable").tolist()
    listed, rest = order[:_LISTED], order[_LISTED:]
    return [
        ["A reference row", "", f"{reasons.base:.4f}"],
        *([reasons.header.names[j], reasons.value(row, j), f"{parts[j]:+.4f}"] for j in listed),
        *[["All other columns", "", f"{parts[rest].sum():+.4f}"]] * bool(rest),
    ]
