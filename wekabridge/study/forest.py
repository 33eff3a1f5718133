"""A claim's forest plot: its differences on each data set, and pooled."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from wekabridge.study.checks import NEGLIGIBLE, Finding
from wekabridge.study.pooled import Comparison, PooledClaim, Studied
from wekabridge.support.figures import COLOURS, GREY, new_figure

_MEDICAL, _OTHER = COLOURS[1], COLOURS[0]


def forest_plot(pooled: PooledClaim, sets: Sequence[Studied]) -> Figure:
    """A panel for each comparison. The data sets stand in order, the medical cohorts first."""
    order = sorted(range(len(sets)), key=lambda j: (not sets[j].medical, sets[j].class_ratio))
    labels = [sets[j].name[:24] + " (!)" * bool(sets[j].doubts) for j in order]
    labels += ["", *["Medical cohorts"] * bool(pooled.medical), f"All {len(sets)}"]
    count = len(pooled.comparisons)
    size = 2 + 3.1 * max(count, 1.5), 1.3 + 0.19 * len(labels)
    figure, panels = new_figure(*size, ncols=count, sharey=True, squeeze=False)
    for axes, comparison in zip(panels[0], pooled.comparisons, strict=True):
        for row, j in enumerate(order):
            _mark(axes, row, comparison.findings[j], _MEDICAL if sets[j].medical else _OTHER, "o")
        if comparison.medical:
            _mark(axes, len(labels) - 2, comparison.medical, _MEDICAL, "D")
        _mark(axes, len(labels) - 1, comparison.pooled, "black", "D")
        _frame(axes, comparison)
    panels[0, 0].set_yticks(range(len(labels)), labels, size=8)
    panels[0, 0].set_ylim(len(labels) - 0.3, -0.7)
    return figure


def _mark(axes: Any, row: int, finding: Finding, colour: str, marker: str) -> None:
    axes.plot([finding.low, finding.high], [row, row], color=colour, lw=1.2)
    axes.plot(finding.difference, row, marker, color=colour, markersize=4 if marker == "o" else 5)


def _frame(axes: Any, comparison: Comparison) -> None:
    """Green is where the claim puts the difference."""
    check = comparison.pooled.check
    axes.axvline(0, color=GREY, lw=0.8)
    left, right = axes.get_xlim()
    axes.axvspan(*np.clip(check.wanted, left, right), color="#e3f5ee", zorder=0, lw=0)
    if check.of_a_lead:
        axes.axvspan(-NEGLIGIBLE, NEGLIGIBLE, color="#dcebf7", zorder=0, lw=0)
    axes.set(xlim=(left, right), xlabel="Difference, with 95% limits")
    axes.set_title(textwrap.fill(check.words, 36), size=9)
    axes.tick_params(axis="y", length=0)
    axes.tick_params(axis="x", labelsize=8)
    axes.locator_params("x", nbins=5)
    axes.grid(False, axis="y")
