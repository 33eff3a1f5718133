"""What a paper needs of a comparison over many data sets: two tables and a diagram."""

import math
import textwrap
from functools import cached_property
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from wekabridge.data.text.writer import write_rows
from wekabridge.evaluation.across import LEVEL, Across
from wekabridge.reports.latex import Bold, tabular
from wekabridge.support.figures import COLOURS, GREY, image, new_figure, save_figure
from wekabridge.support.files import write_text
from wekabridge.support.text import decimals, grid, p_value, paragraph

_TABLE, _TESTS, _DIAGRAM = "across", "across-tests", "critical-difference"
FILES = (
    *(f"{name}.{kind}" for name in (_TABLE, _TESTS) for kind in ("csv", "tex")),
    *(f"{_DIAGRAM}.{kind}" for kind in ("svg", "png")),
)
#: Longer labels than these, together, are numbered in the head of the table.
_WIDEST_HEAD = 60
#: A diagram of more cannot be read, so it shows the best.
_MOST_DRAWN = 24


class AcrossReport:
    def __init__(self, across: Across) -> None:
        self.across = across
        self.labels = [across.schemes[j] for j in across.order]
        numbered = len("".join(self.labels)) > _WIDEST_HEAD
        self.keys = [f"({j + 1})" for j in range(len(self.labels))] if numbered else self.labels
        #: What the numbers in the head stand for.
        self.legend = [f"{k} {s}" for k, s in zip(self.keys, self.labels, strict=True) if numbered]

    @property
    def blocks(self) -> list[list[list[str]]]:
        """The head, a row for each data set with its best in bold, and the summary."""
        across, order = self.across, self.across.order
        body = [
            [name, *((Bold if ranks[j] == ranks.min() else str)(decimals(row[j])) for j in order)]
            for name, row, ranks in zip(across.sets, across.values, across.ranks, strict=True)
        ]
        against = across.pairs[: len(order) - 1]
        summary = [
            ["Mean", *map(decimals, across.values.mean(axis=0)[order])],
            ["Mean rank", *(decimals(rank, 2) for rank in across.mean_ranks[order])],
            ["Leader's W/T/L", "", *(str(pair.test) for pair in against)],
            ["Holm p", "", *(p_value(pair.adjusted_p) for pair in against)],
        ]
        return [[[across.measure, *self.keys]], body, summary]

    @property
    def test_rows(self) -> list[list[str]]:
        names = self.across.schemes
        return [
            ["First", "Second", "Wins", "Ties", "Losses", "p", "Holm p"],
            *(
                [names[a], names[b], *map(str, test[:3]), p_value(test.p), p_value(adjusted)]
                for a, b, test, adjusted in self.across.pairs
            ),
        ]

    @property
    def method(self) -> str:
        across, (statistic, p) = self.across, self.across.friedman
        words = "W/T/L is wins, ties and losses. Holm p is Wilcoxon's, adjusted over all pairs."
        if not math.isnan(statistic):
            freedom = len(across.schemes) - 1
            words += (
                f" Friedman's test: chi-squared {statistic:.2f} on {freedom} degrees of freedom, "
                f"p {p_value(p)}."
            )
        # The least two-sided p of the signed-rank test on n data sets is 2 / 2**n.
        needed = math.floor(math.log2(2 * max(1, len(across.pairs)) / LEVEL)) + 1
        if len(across.sets) < needed:
            words += f" With fewer than {needed} data sets, no pair can be shown to differ."
        return words

    @cached_property
    def diagram(self) -> Figure:
        """The critical-difference diagram: a bar joins schemes among which no pair differs."""
        across = self.across
        ranks, count = across.mean_ranks[across.order], len(self.labels)
        drawn = min(count, _MOST_DRAWN)
        cliques = [(a, min(b, drawn - 1)) for a, b in across.cliques if a < drawn - 1]
        labels = [textwrap.fill(s, 36, max_lines=2, break_on_hyphens=False) for s in self.labels]
        top, half = 0.6 + 0.35 * len(cliques), (drawn + 1) // 2
        figure, axes = new_figure(9, 1 + 0.36 * (top + half))
        for j, rank in enumerate(ranks[:drawn]):
            depth, edge, side = top + j, 0.9, "right"
            if j >= half:
                depth, edge, side = top + drawn - 1 - j, count + 0.1, "left"
            axes.plot([rank, rank, edge], [0, depth, depth], color=GREY, lw=1, clip_on=False)
            axes.text(edge, depth, f" {labels[j]} ({rank:.2f}) ", ha=side, va="center", size=9)
        for j, ends in enumerate(cliques):
            span, depth = ranks[list(ends)] + np.array([-1, 1]) * count / 150, 0.4 + 0.35 * j
            axes.plot(span, [depth] * 2, color=COLOURS[0], lw=4, clip_on=False)
        axes.set(xlim=(1, max(2, count)), ylim=(top + half - 0.5, 0), yticks=[])
        axes.set_xticks(range(1, count + 1, count // 16 + 1))
        axes.set_title(f"Mean rank by {across.measure} over {len(across.sets)} data sets", size=10)
        axes.xaxis.tick_top()
        axes.grid(False)
        axes.spines[["left", "bottom"]].set_visible(False)
        axes.spines["top"].set_visible(True)
        return figure

    @property
    def image(self) -> bytes:
        return image(self.diagram)

    def __str__(self) -> str:
        rows = [row for block in self.blocks for row in block]
        return "\n".join([grid(rows), *self.legend, paragraph(self.method)])

    def write(self, folder: Path) -> None:
        """Write all of FILES."""
        across, names = self.across, self.across.schemes
        values = ([name, *row] for name, row in zip(across.sets, across.values, strict=True))
        write_rows(folder / f"{_TABLE}.csv", ["data", *names], values)
        head = ["first", "second", "wins", "ties", "losses", "p", "p_holm"]
        head += ["first_mean_rank", "second_mean_rank", "friedman", "friedman_p"]
        tests = (
            [names[a], names[b], *test, adjusted, *across.mean_ranks[[a, b]], *across.friedman]
            for a, b, test, adjusted in across.pairs
        )
        write_rows(folder / f"{_TESTS}.csv", head, tests)
        notes = [*["; ".join(self.legend) + "."] * bool(self.legend), self.method]
        write_text(folder / f"{_TABLE}.tex", tabular(self.blocks, 1, notes))
        write_text(folder / f"{_TESTS}.tex", tabular([self.test_rows[:1], self.test_rows[1:]], 2))
        for kind in ("svg", "png"):
            save_figure(self.diagram, folder / f"{_DIAGRAM}.{kind}")


def write_or_remove(report: AcrossReport | None, folder: Path) -> None:
    """Without a report, those of FILES that an earlier run left would pass for this one's."""
    if report:
        report.write(folder)
        return
    for name in FILES:
        (folder / name).unlink(missing_ok=True)
