"""The report's Figures 1 to 6, its ROC curves, and the published recalls against ours."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from wekabridge.study.claims import EXPERTS, family
from wekabridge.study.study import Study
from wekabridge.support.figures import COLOURS, GREY, image, new_figure

_BLUE, _RED, _GREEN = COLOURS[:3]
_BAGGING, _CLUSTERED, _BOOSTING = EXPERTS
_PAIRS = {
    1: (_BAGGING, _BOOSTING),
    2: (_BAGGING, _CLUSTERED),
    3: (_BAGGING, "Router"),
    4: (_CLUSTERED, "Router"),
    5: (_BOOSTING, "Router"),
}
#: How far MarginBoost's scores are spread, since most of them are exactly 0 or 1.
JITTER = 0.03
NAMES = ("recalls", "roc", *(f"figure_{number}" for number in range(1, 7)))


@dataclass(frozen=True)
class Picture:
    png: bytes
    caption: str


def pictures(study: Study) -> dict[str, Picture]:
    """By name, from NAMES. Each says what data it shows, as it may travel without the page."""
    cohort, drawn = study.cohort, {}
    for name, figure, caption in _figures(study):
        stamp = f"{cohort.name[:40]}: {cohort.kind}"
        figure.suptitle(stamp, x=0.99, ha="right", size=8, color=GREY)
        drawn[name] = Picture(image(figure, "png"), caption)
    return drawn


def _figures(study: Study) -> Iterator[tuple[str, Figure, str]]:
    if study.reruns:
        yield (
            "recalls",
            _recalls(study),
            "Each column's published recall against ours, with our 95% interval.",
        )
    if not study.scope.figures:
        return
    yield "roc", _roc(study), "ROC curves of one J48, by the share of events in its training rows."
    for number, (across, up) in _PAIRS.items():
        figure, axes = _scatter(study, across, up)
        for line in (axes.axhline, axes.axvline):
            line(0.5, color=GREY, lw=0.8, ls="--")
        words = f"{family(up)} against {family(across)}. {_agreement(study, across, up)}"
        yield f"figure_{number}", figure, f"Figure {number}. {words}"
    figure, axes = _scatter(study, _BAGGING, _CLUSTERED)
    shade = study.rules.alarms[..., None] * [0, 0, 0, 0.16] + [0.84, 0.37, 0, 0]
    axes.imshow(shade, extent=(0, 1, 0, 1), origin="lower", aspect="auto", interpolation="nearest")
    yield (
        "figure_6",
        figure,
        "Figure 6. Two experts, shaded where the router's rules answer “event”.",
    )


def _agreement(study: Study, *names: str) -> str:
    one, other = (study.first(name).outcomes.decisions for name in names)
    return f"They give the same answer for {(one == other).mean():.0%} of the rows."


def _scatter(study: Study, across: str, up: str) -> tuple[Figure, Any]:
    cohort, random = study.cohort, np.random.default_rng(1)
    figure, axes = new_figure(4.6, 4.7)
    x, y = (
        study.first(name).scores[:, cohort.sides[0]]
        + (name == _BOOSTING) * random.uniform(-JITTER, JITTER, len(cohort.table))
        for name in (across, up)
    )
    looks = [
        {"c": _BLUE, "s": 9, "alpha": 0.35},
        {"c": _RED, "s": 16, "alpha": 0.85, "marker": "^"},
    ]
    marks = [
        axes.scatter(x[cohort.table.y == side], y[cohort.table.y == side], linewidths=0, **look)
        for side, look in zip(cohort.sides, looks, strict=True)
    ]
    common, limits = _clipped(cohort.labels[0]), (-0.05, 1.05)
    axes.set(xlabel=f"{family(across)}: score for {common}", xlim=limits)
    axes.set(ylabel=f"{family(up)}: score for {common}", ylim=limits)
    labels = list(map(_clipped, cohort.labels))
    figure.legend(marks, labels, loc="outside lower center", ncols=2, frameon=False, markerscale=2)
    return figure, axes


def _clipped(label: str) -> str:
    return label if len(label) <= 18 else f"{label[:17]}…"


def _recalls(study: Study) -> Figure:
    figure, panels = new_figure(9.2, 4.3, ncols=2)
    for side, (axes, label) in enumerate(zip(panels, study.cohort.labels, strict=True)):
        axes.plot([0, 1], [0, 1], color=GREY, lw=0.8)
        for inside, colour, mark in ((False, GREY, "x"), (True, _GREEN, "o")):
            cells = [r.recalls[side] for r in study.reruns if r.recalls[side].inside == inside]
            x = [cell.published for cell in cells]
            axes.vlines(x, [c.low for c in cells], [c.high for c in cells], colour, lw=1, alpha=0.4)
            words = f"{'inside' if inside else 'outside'} our interval: {len(cells)}"
            axes.scatter(x, [c.ours for c in cells], 16, colour, marker=mark, lw=1, label=words)
        axes.set(xlabel="Published, on INDANA", ylabel="Ours")
        axes.set_title(f"Recall of {_clipped(label)}", size=11)
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=2, frameon=False)
    return figure


def _roc(study: Study) -> Figure:
    figure, axes = new_figure(4.6, 4.7)
    axes.plot([0, 1], [0, 1], color=GREY, lw=0.8, ls="--")
    for place, (share, scheme) in enumerate(study.cohort.recipes.trees_by_share().items()):
        run = study.trials[scheme][0]
        words = f"{share:.0%}" if place else f"{share:.1%}, as given"
        axes.plot(
            *run.outcomes.scores.roc(),
            label=f"{words}: AUC {run.auc:.3f}",
        )
    axes.set(xlabel="False alarm rate", ylabel="Recall of events")
    axes.legend(title="Events in training", loc="lower right", fontsize=9)
    return figure
