"""The figures of `compare` and `sweep`."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from wekabridge.evaluation.experiment import Entry
from wekabridge.evaluation.measures import MEASURES
from wekabridge.evaluation.standings import Standing, Standings
from wekabridge.support.figures import COLOURS, new_figure

#: Beyond these a figure cannot be read, so it shows the best. The tables hold all.
_MAX_ROWS = 25
_MAX_LINES = 14


def fold_plot(one: Standings) -> Figure:
    """A row for each scheme, with a dot for each fold."""
    places = one.places[:_MAX_ROWS]
    figure, axes = _rows([place.entry for place in places], MEASURES[one.measure].title)
    for row, place in enumerate(places):
        values = place.measured.by_fold[one.measure]
        spread = row + np.linspace(-0.18, 0.18, len(values))
        (folds,) = axes.plot(values, spread, ".", color=COLOURS[0], alpha=0.5)
        (pooled,) = axes.plot(place.measured.mean(one.measure), row, "D", color=COLOURS[1])
    figure.legend([folds, pooled], ["One fold", "All rows"], loc="outside upper right", ncols=2)
    return figure


def sweep_plot(one: Standings, entries: Sequence[Entry]) -> Figure:
    """The first varied option runs along, with a line for each setting of the others."""
    along = next(iter(entries[0].settings))
    ticks = _in_order(list(dict.fromkeys(entry.settings[along] for entry in entries)))
    lines = _lines(one.places, entries, along)
    measures = list(dict.fromkeys([one.measure, "recall", "specificity"]))
    figure, panels = new_figure(10, 4.2, ncols=len(measures))
    for axes, measure in zip(panels, measures, strict=True):
        for j, (label, places) in enumerate(lines.items()):
            values = [places[t].measured.mean(measure) if t in places else np.nan for t in ticks]
            axes.plot(values, "o-" if j < len(COLOURS) else "s--", markersize=4, label=label)
        shown = range(0, len(ticks), len(ticks) // 12 + 1)
        slant = {"rotation": 45, "ha": "right"} if len("".join(ticks)) > 24 else {}
        axes.set_xticks(shown, [_short(ticks[j], 24, 1) for j in shown], **slant)
        axes.set(title=MEASURES[measure].title, xlabel=along)
    if len(entries[0].settings) > 1:
        labels = [_short(label, 36, 2) for label in lines]
        figure.legend(panels[0].lines, labels, loc="outside right upper")
    return figure


def _lines(
    places: list[Standing], entries: Sequence[Entry], along: str
) -> dict[str, dict[str, Standing]]:
    def others(entry: Entry) -> str:
        return " ".join(f"{name}={text}" for name, text in entry.settings.items() if name != along)

    best = list(dict.fromkeys(others(place.entry) for place in places))[:_MAX_LINES]
    return {
        label: {p.entry.settings[along]: p for p in places if others(p.entry) == label}
        for label in dict.fromkeys(map(others, entries))
        if label in best
    }


def _in_order(values: list[str]) -> list[str]:
    try:
        return sorted(values, key=float)
    except ValueError:
        return values


def _rows(entries: list[Entry], xlabel: str) -> tuple[Figure, Any]:
    labels = [_short(entry.label, 42, 3) for entry in entries]
    tallest = max(label.count("\n") for label in labels)
    figure, axes = new_figure(8, 1.1 + (0.4 + 0.12 * tallest) * len(labels))
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlabel=xlabel, ylim=(len(labels) - 0.5, -0.5))
    return figure, axes


def _short(text: str, width: int, lines: int) -> str:
    return textwrap.fill(text, width, max_lines=lines, placeholder="...", break_on_hyphens=False)
