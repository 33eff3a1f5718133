"""From a raw table to a data set, whatever its source."""

import re
from collections import Counter
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from wekabridge.data import limits
from wekabridge.data.attribute import Attribute
from wekabridge.data.columns.cells import Cells, as_arrow, bare
from wekabridge.data.columns.column import Column, Typed
from wekabridge.data.columns.numbers import read_numbers
from wekabridge.data.columns.raw import Decimal, RawTable
from wekabridge.data.columns.spelling import NUMBER_LIKE, WEIGHT_COLUMN
from wekabridge.data.dataset import Dataset
from wekabridge.data.read_options import ReadOptions
from wekabridge.support.errors import InputError, notice, suggestion
from wekabridge.support.types import Floats

_MARKS: tuple[Decimal, Decimal] = (".", ",")
_TOTAL = re.compile(r"(grand )?totals?:?|sum|summe|gesamt|totaal|totale", re.I)


def typed_table(raw: RawTable, options: ReadOptions) -> Dataset:
    """The class is left as the last column. `raw` is emptied, so that its text is freed early."""
    limits.check_size(raw.source, len(raw.columns[0]) if raw.columns else 0, len(raw.columns))
    if raw.laid_out and _ends_with_totals(raw, must_add_up=options.like is not None):
        notice(f"{raw.source}: the last row holds totals, and is left out")
        raw.columns = [cells[:-1] for cells in raw.columns]
    rows = len(raw.columns[0]) if raw.columns else 0
    columns = _columns(raw, options)
    weighted = WEIGHT_COLUMN in columns
    weights = _weights(columns.pop(WEIGHT_COLUMN), raw.source) if weighted else np.ones(rows)
    if not columns:
        raise InputError(f"{raw.source}: there is no column{f' but {WEIGHT_COLUMN}' * weighted}")
    for name in (options.class_name, *options.types, *options.ignore):
        if name is not None and name not in columns and name not in options.model:
            raise InputError(
                f"{raw.source}: there is no column {name!r}{suggestion(name, columns)}"
            )
    class_name = (options.class_name or list(columns)[-1]) if options.has_class else None
    usual = _usual_mark(columns.values(), options)
    attributes, matrix = [], np.empty((rows, len(columns)))
    with ThreadPoolExecutor(1) as writer:  # storing a column takes as long as typing the next
        stored = []
        for j, name in enumerate(list(columns)):
            columns[name].written.usual_mark = usual
            attribute, cells = _typed(columns.pop(name), name == class_name, options)
            attributes.append(attribute)
            stored.append(writer.submit(np.copyto, matrix[:, j], cells))
    for column in stored:
        column.result()
    pa.default_memory_pool().release_unused()
    relation = Path(Path(raw.source).name.removesuffix(".gz")).stem
    return Dataset(tuple(attributes), matrix, weights, relation=relation)


def retyped(data: Dataset, source: str, options: ReadOptions) -> Dataset:
    """Data whose columns came with types, as in ARFF, under those that the user gives."""
    table = RawTable(source, [], [])
    for name, kind in options.types.items():
        column = data.columns[j := data.index(name)]
        if column.type != kind.partition(":")[0]:
            cells = Cells(name, pa.chunked_array([as_arrow(column, data.cells(j))]), table)
            data = data.with_column(j, *Column(cells, None).as_type(kind, forced=True))
    return replace(data, ignored=data.ignored.difference(options.types))


def _typed(column: Column, is_class: bool, options: ReadOptions) -> Typed:
    name, learned = column.name, options.model.get(column.name)
    if name in options.types:
        return column.as_type(options.types[name], learned, forced=True)
    if learned and name not in options.ignore:
        return column.as_type(learned.type, learned)
    if name in options.ignore or options.like is not None:
        return column.as_text()
    return column.as_class() if is_class else column.as_input(every_text=options.like_weka)


def _usual_mark(columns: Collection[Column], options: ReadOptions) -> Decimal | None:
    """The decimal mark that the numeric columns which leave no doubt agree on."""

    def shows(column: Column, mark: Decimal) -> bool:
        name = column.name
        if name in options.ignore or column.marks() != {mark}:
            return False
        if options.like is not None:
            return name in options.model and options.model[name].type == "numeric"
        return (options.types.get(name) or column.kind) == "numeric"

    point, comma = (any(shows(column, mark) for column in columns) for mark in _MARKS)
    return None if point == comma else _MARKS[comma]


def _columns(raw: RawTable, options: ReadOptions) -> dict[str, Column]:
    """The columns by name, less those with neither name nor content."""
    named = []
    for j, name in enumerate(raw.names):
        cells = Cells(name or f"column_{j + 1}", raw.columns[j], raw)
        if name or any(cells.texts.to_pylist()):
            named.append(Column(cells, raw.marks.get(j, options.decimal)))
    raw.columns = []
    for name, count in Counter(column.name for column in named).items():
        if count > 1:
            raise InputError(f"{raw.source}: duplicate column {name!r}")
    return {column.name: column for column in named}


def _weights(column: Column, source: str) -> Floats:
    weights = column.as_type("numeric", Attribute(WEIGHT_COLUMN))[1]
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(
            f"{source}: every row needs a number, 0 or more, in column {WEIGHT_COLUMN}"
        )
    return weights.copy()


def _ends_with_totals(raw: RawTable, must_add_up: bool) -> bool:
    """Whether the last row is a label such as Total, then numbers and empty cells."""
    if not raw.columns or len(raw.columns[0]) < 2:
        return False
    last = [str(cells[-1].as_py() or "").strip(" \0") for cells in raw.columns]
    words = [j for j, text in enumerate(last) if text and not NUMBER_LIKE.fullmatch(text)]
    if len(words) != 1 or words[0] == len(last) - 1 or not _TOTAL.fullmatch(last[words[0]]):
        return False
    labels = raw.columns[words[0]]
    if labels[:-1].index(labels[-1]).as_py() >= 0:
        return False
    return not must_add_up or any(map(_adds_up, raw.columns))


def _adds_up(cells: pa.ChunkedArray) -> bool:
    texts = bare(cells.cast(pa.string()).fill_null("").combine_chunks())
    readings = (read_numbers(texts, mark) for mark in _MARKS)
    return any(n[-1] != 0 and np.isclose(n[-1], np.nansum(n[:-1])) for n in readings)
