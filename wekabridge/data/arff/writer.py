"""Writing ARFF that Weka reads back exactly. No JVM is needed."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekabridge.data import cell_text
from wekabridge.data.arff.syntax import quote
from wekabridge.data.attribute import Attribute
from wekabridge.data.cell_text import Speller, spell_numbers
from wekabridge.data.dataset import Dataset
from wekabridge.data.streams import write_chunks
from wekabridge.support.files import PathLike
from wekabridge.support.types import Floats


def write_arff(data: Dataset, path: PathLike) -> None:
    """Write every column, weight and digit; gzipped if the name ends in .gz."""
    cell_text.check_names(data.columns)
    write_chunks(path, _chunks(data))


def _chunks(data: Dataset) -> Iterator[bytes | memoryview]:
    columns, spellers = zip(*map(_prepare, data.columns, data.matrix.T), strict=True)
    comment = [f"% {line}".removesuffix(" " * (not line)) for line in _lines(data.comment)]
    declarations = [line for column in columns for line in _declare(column)]
    header = [*comment, f"@relation {quote(data.relation)}", "", *declarations, "", "@data", ""]
    yield "\n".join(header).encode()
    spell_rows = _sparse_rows if data.sparse else _dense_rows
    for chunk in cell_text.row_chunks(data):
        yield cell_text.join_lines(_weighted(spell_rows(chunk, spellers), chunk.weights))


def _lines(comment: str) -> list[str]:
    return re.split(r"\r\n|\r|\n", comment) if comment else []


def _prepare(column: Attribute, cells: Floats) -> tuple[Attribute, Speller]:
    if column.type == "numeric":
        return column, spell_numbers
    if column.type == "date":
        pattern, speller = cell_text.date_speller(cells, column.format, quote)
        return replace(column, format=pattern), speller
    return column, cell_text.label_speller([quote(value) for value in column.values])


def _declare(column: Attribute) -> Iterator[str]:
    kind: str = column.type
    if column.nominal:
        kind = "{" + ",".join(map(quote, column.values)) + "}"
    elif column.type == "date" and column.format:
        kind = f"date {quote(column.format)}"
    weight = f" {{{float(column.weight)!r}}}" if column.weight != 1 else ""
    yield f"@attribute {quote(column.name)} {kind}{weight}"
    if column.type == "relational":
        for child in column.children:
            yield from (f"  {line}" for line in _declare(child))
        yield f"@end {quote(column.name)}"


def _dense_rows(chunk: Dataset, spellers: tuple[Speller, ...]) -> pa.Array:
    texts = [spell(cells) for spell, cells in zip(spellers, chunk.matrix.T.copy(), strict=True)]
    return pc.binary_join_element_wise(*texts, ",", null_handling="replace", null_replacement="?")


def _sparse_rows(chunk: Dataset, spellers: tuple[Speller, ...]) -> pa.Array:
    # An omitted string would be read as the file's first, whichever that is.
    always = np.array([column.type in ("string", "relational") for column in chunk.columns])
    rows, columns = np.nonzero((chunk.matrix != 0) | always)
    cells = chunk.matrix[rows, columns]
    texts = spell_numbers(cells).to_numpy(zero_copy_only=False)
    for j in np.unique(columns):
        if spellers[j] is not spell_numbers:
            texts[columns == j] = spellers[j](cells[columns == j]).to_pylist()
    pairs = pc.binary_join_element_wise(
        pa.array(columns).cast(pa.string()), pa.array(texts, pa.string()).fill_null("?"), " "
    )
    starts = np.searchsorted(rows, np.arange(len(chunk) + 1)).astype(np.int32)
    joined = pc.binary_join(pa.ListArray.from_arrays(starts, pairs), ",")
    return pc.binary_join_element_wise("{", joined, "}", "")


def _weighted(rows: pa.Array, weights: Floats) -> pa.Array:
    if (weights == 1).all():
        return rows
    marked = pc.binary_join_element_wise(rows, ",{", spell_numbers(weights), "}", "")
    return pc.if_else(weights == 1, rows, marked)
