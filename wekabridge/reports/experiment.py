"""All that `compare` and `sweep` write and print."""

from pathlib import Path

from matplotlib.figure import Figure

from wekabridge.data.arff.writer import write_arff
from wekabridge.data.text.writer import write_rows
from wekabridge.evaluation.experiment import Experiment
from wekabridge.evaluation.measures import MEASURES
from wekabridge.evaluation.standings import across_files, all_standings
from wekabridge.reports import across
from wekabridge.reports import experiment_plots as plots
from wekabridge.reports import experiment_tables as tables
from wekabridge.reports.experimenter import experimenter_data
from wekabridge.reports.page import write_page
from wekabridge.support.figures import image, save_figure
from wekabridge.support.text import counted, grid, notice_text

PAGE = "index.html"
_ARFF = "experiment.arff"
_PLOTS = ("plot.png", "plot.svg")
_TABLES = ("results.csv", "folds.csv", "tests.csv", "failures.csv")
FILES = (PAGE, _ARFF, *_PLOTS, *_TABLES, *across.FILES)


class Report:
    """Of an experiment in which something finished, ranked by `measure`."""

    def __init__(self, experiment: Experiment, measure: str, title: str) -> None:
        self.experiment = experiment
        self.measure = measure
        self.measure_title = MEASURES[measure].title
        self.title = title
        self.standings = all_standings(experiment, measure)
        over_files = across_files(experiment, measure)
        self.across = across.AcrossReport(over_files) if over_files else None
        self.is_sweep = bool(experiment.entries[0].settings)

    def __str__(self) -> str:
        blocks = [f"Ranked and tested by {self.measure_title}"]
        for one in self.standings:
            event, method, notices = self.experiment.conditions[one.source]
            lines = [
                f"{one.source}: {method}; the event is {event}",
                grid([*tables.short_rows(one)]),
            ]
            blocks.append("\n".join([*lines, *map(notice_text, notices)]))
        if self.across:
            blocks.append(f"Over {counted(len(self.across.across.sets), 'file')}\n{self.across}")
        return "\n\n".join(blocks)

    def write(self, folder: Path) -> None:
        """None of FILES is left from an earlier run. The page comes last."""
        experiment = self.experiment
        all_rows = (
            tables.result_rows(experiment, self.standings),
            tables.fold_rows(experiment),
            tables.pair_rows(self.standings),
            tables.failure_rows(experiment),
        )
        for name, rows in zip(_TABLES, all_rows, strict=True):
            write_rows(folder / name, next(rows), rows)
        write_arff(experimenter_data(experiment), folder / _ARFF)
        overview = self._overview()
        for name in _PLOTS:
            save_figure(overview or plots.fold_plot(self.standings[0]), folder / name)
        across.write_or_remove(self.across, folder)
        write_page(
            folder / PAGE,
            __package__,
            "experiment.html",
            self.title,
            report=self,
            tables=tables,
            overview=overview and image(overview),
            images=[image(plots.fold_plot(one)) for one in self.standings],
        )

    def _overview(self) -> Figure | None:
        if self.is_sweep:
            return plots.sweep_plot(self.standings[0], self.experiment.entries)
        return self.across.diagram if self.across else None
