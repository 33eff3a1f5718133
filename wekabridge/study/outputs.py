"""The files that a study leaves in its folder."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from wekabridge.data.arff.writer import write_arff
from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.matrix import side_by_side
from wekabridge.data.table import NO_CLASS
from wekabridge.data.text.writer import write_csv, write_rows
from wekabridge.evaluation.result import UNTESTED
from wekabridge.study import figures
from wekabridge.study.page import write_study_page
from wekabridge.study.recipes import for_explorer
from wekabridge.study.study import ERRORS, Scope, Study
from wekabridge.study.tables import Rerun
from wekabridge.support.files import atomic_write

_Writers = dict[str, Callable[[Study, Path], None]]


def page_name(scope: Scope) -> str:
    return "errors.html" if scope is ERRORS else "report.html"


def file_names(scope: Scope) -> list[str]:
    """All that `write_outputs` may write, so that it can be checked before any work."""
    pictures = map(_figure_name, figures.NAMES if scope.columns else ())
    return [page_name(scope), *_writers(scope), *pictures]


def write_outputs(study: Study, folder: Path) -> None:
    pictures = figures.pictures(study)
    for name, picture in pictures.items():
        with atomic_write(folder / _figure_name(name)) as out:
            out.write(picture.png)
    for name, write in _writers(study.scope).items():
        write(study, folder / name)
    write_study_page(study, pictures, folder / page_name(study.scope))


def _writers(scope: Scope) -> _Writers:
    writers: _Writers = {"missed.csv": _write_missed} if scope.missed_rows else {}
    if scope is not ERRORS:
        writers |= {"tables.csv": _write_tables} if scope.tables else {}
        writers |= {"predictions.arff": _write_predictions}
    return writers


def _figure_name(name: str) -> str:
    return f"figures/{name}.png"


def _write_tables(study: Study, path: Path) -> None:
    rows = [dict(_fields(rerun)) for rerun in study.reruns]
    write_rows(path, list(rows[0]) if rows else ["table"], [row.values() for row in rows])


def _fields(rerun: Rerun) -> Iterator[tuple[str, object]]:
    column, result = rerun.column, rerun.run
    for name in ("table", "algorithm", "base", "members", "parameter", "value"):
        yield name, getattr(column, name) or None
    yield "value_used", rerun.value
    for measure, cell in rerun.cells.items():
        yield f"{measure}_published", cell.published
        yield measure, cell.ours
        yield f"{measure}_low", cell.low
        yield f"{measure}_high", cell.high
    for side, cell in enumerate(rerun.recalls):
        yield f"recall_{side}_inside", int(cell.inside)
    yield "g_mean", result.g_mean
    yield "auc", result.auc
    misprints = [f"{m} printed as {column.printed[m]:g}" for m in column.corrected]
    yield "misprint", " and ".join(misprints) or None
    yield "data", rerun.cohort.name
    yield "data_kind", rerun.cohort.kind
    yield "scheme", for_explorer(rerun.run.scheme)


def _write_predictions(study: Study, path: Path) -> None:
    cohort, table = study.cohort, study.cohort.table
    runs = {rerun.column.name: rerun.run for rerun in study.reruns}
    runs |= {f"table_{n}": run for n, run in study.margin_runs.items()}
    runs |= {name.replace(",", "").replace(" ", "_"): of[0] for name, of in study.cast.items()}
    first = next(iter(runs.values()))
    cells = [
        np.arange(len(table)) + 1,
        np.where(first.fold == UNTESTED, np.nan, first.fold + 1),
        *(run.scores[:, cohort.event] for run in runs.values()),
        np.where(table.y == NO_CLASS, np.nan, table.y),
    ]
    comment = [
        f"Out-of-fold scores for {cohort.labels[1]}, on {cohort.name}: {cohort.kind}.",
        f"{first.method}. A score is not a risk.",
        "The class with the larger score is the decision; a tie goes to the first declared.",
        "",
        *(f"{name}: {run.scheme}" for name, run in runs.items()),
    ]
    columns = (*map(Attribute, ("row", "fold", *runs)), replace(table.header.target, name="class"))
    relation = f"{cohort.data.relation}-predictions"
    data = Dataset(columns, np.column_stack(cells), table.weights, -1, relation, "\n".join(comment))
    write_arff(data, path)


def _write_missed(study: Study, path: Path) -> None:
    """The always-missed rows as the data has them, after their row number and their group."""
    data, missed = study.cohort.data, study.missed
    groups = np.full(len(data), np.nan)
    for number, group in enumerate(missed.groups, 1):
        groups[group.rows] = number
    taken = {column.name for column in data.columns}
    added = [Attribute(_unused(name, taken)) for name in ("row", "group")]
    matrix = side_by_side([np.arange(len(data)) + 1.0, groups, data.matrix])
    marked = replace(data, columns=(*added, *data.columns), matrix=matrix)
    write_csv(marked.take(missed.rows), path)


def _unused(name: str, taken: set[str]) -> str:
    return _unused(f"missed_{name}", taken) if name in taken else name
