"""Reading CSV and TSV as spreadsheets save them."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.text.column import Column, CsvColumn
from wekabridge.data.text.layout import CsvLayout
from wekabridge.data.text.numbers import mark_of_file
from wekabridge.data.text.syntax import WEIGHT_COLUMN
from wekabridge.support.errors import InputError
from wekabridge.support.types import Floats


def parse_csv(
    utf8: bytes,
    path: Path,
    class_name: str | None,
    ignore: Collection[str],
    like: Sequence[Attribute] | None,
) -> Dataset:
    columns, rows = _columns(CsvLayout(utf8, str(path)))
    weights = (
        _weights(columns.pop(WEIGHT_COLUMN), path) if WEIGHT_COLUMN in columns else np.ones(rows)
    )
    if not columns:
        raise InputError(f"{path}: there is no column but {WEIGHT_COLUMN}")
    class_name = list(columns)[-1] if class_name is None else class_name
    model = {column.name: column for column in like or ()}

    def read(column: CsvColumn) -> Column:
        if column.name in model and column.name not in ignore:
            return column.like(model[column.name])
        if column.name in ignore or like is not None:
            return column.as_text()
        return column.as_class() if column.name == class_name else column.as_input()

    attributes, matrix = [], np.empty((rows, len(columns)))
    for j, name in enumerate(list(columns)):
        attribute, matrix[:, j] = read(columns.pop(name))  # popped, so that its text is freed
        attributes.append(attribute)
    pa.default_memory_pool().release_unused()
    relation = Path(path.name.removesuffix(".gz")).stem
    return Dataset(tuple(attributes), matrix, weights, relation=relation)


def _columns(layout: CsvLayout) -> tuple[dict[str, CsvColumn], int]:
    """The columns by name, less those with neither name nor content, and the number of rows."""
    table = layout.cells()
    columns = {}
    for j, (name, cells) in enumerate(zip(layout.names, table.columns, strict=True), 1):
        column = CsvColumn(name or f"column_{j}", cells, layout)
        if name or not column.is_empty():
            if column.name in columns:
                raise InputError(f"{layout.source}: duplicate column {column.name!r}")
            columns[column.name] = column
    mark = mark_of_file(column.marks() for column in columns.values())
    for column in columns.values():
        column.usual_mark = mark
    return columns, table.num_rows


def _weights(column: CsvColumn, path: Path) -> Floats:
    weights = column.like(Attribute(WEIGHT_COLUMN))[1]
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(f"{path}: every row needs a number, 0 or more, in column {WEIGHT_COLUMN}")
    return weights
