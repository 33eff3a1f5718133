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
from wekabridge.data.matrix import as_sparse, each_column, is_sparse, with_columns
from wekabridge.data.streams import write_chunks
from wekabridge.support.files import PathLike
from wekabridge.support.types import Floats


def write_arff(data: Dataset, path: PathLike) -> None:
    """Write a Dataset as ARFF, with every column, weight and digit.

    Parameters
    ----------
    data
        The Dataset.
    path
        The file to write. It is gzipped if the name ends in .gz.

    Examples
    --------
    >>> import wekabridge as wb
    >>> wb.write_arff(wb.read_data("framingham"), "copy.arff.gz")
    """
    cell_text.check_names(data.columns)
    write_chunks(path, _chunks(data))


def _chunks(data: Dataset) -> Iterator[bytes | memoryview]:
    columns, spellers = zip(*map(_prepare, data.columns, each_column(data.matrix)), strict=True)
    comment = [f"% {line}".removesuffix(" " * (not line)) for line in _lines(data.comment)]
    declarations = [line for column in columns for line in _declare(column)]
    header = [*comment, f"@relation {quote(data.relation)}", "", *declarations, "", "@data", ""]
    yield "\n".join(header).encode()
    spell_rows = _sparse_rows if data.sparse or is_sparse(data.matrix) else _dense_rows
    for chunk in cell_text.row_chunks(data, data.matrix.size / max(1, len(data))):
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
    kind: str = "string" if column.is_text else column.type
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
    texts = cell_text.spelled_columns(chunk, spellers)
    return pc.binary_join_element_wise(*texts, ",", null_handling="replace", null_replacement="?")


def _sparse_rows(chunk: Dataset, spellers: tuple[Speller, ...]) -> pa.Array:
    # An omitted string would be read as the file's first, so its index is stored, one too high.
    strings = np.array([not column.declares_values for column in chunk.columns])
    positions = np.flatnonzero(strings).tolist()
    raised = (cells + 1 for cells in each_column(chunk.matrix, positions))
    stored = as_sparse(with_columns(chunk.matrix, zip(positions, raised, strict=False)))
    columns, cells = stored.indices, stored.data - strings[stored.indices]
    texts = spell_numbers(cells).to_numpy(zero_copy_only=False)
    by_column = np.argsort(columns, kind="stable")
    for own in np.split(by_column, np.flatnonzero(np.diff(columns[by_column])) + 1):
        if len(own) and (spell := spellers[columns[own[0]]]) is not spell_numbers:
            texts[own] = spell(cells[own]).to_pylist()
    pairs = pc.binary_join_element_wise(
        pa.array(columns).cast(pa.string()), pa.array(texts, pa.string()).fill_null("?"), " "
    )
    joined = pc.binary_join(pa.ListArray.from_arrays(stored.indptr, pairs), ",")
    return pc.binary_join_element_wise("{", joined, "}", "")


def _weighted(rows: pa.Array, weights: Floats) -> pa.Array:
    if (weights == 1).all():
        return rows
    marked = pc.binary_join_element_wise(rows, ",{", spell_numbers(weights), "}", "")
    return pc.if_else(weights == 1, rows, marked)
