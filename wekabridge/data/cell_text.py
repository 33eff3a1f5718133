"""Turning columns into text and text into lines, many rows at a time, for both writers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.date_format import format_dates
from wekabridge.data.matrix import as_dense
from wekabridge.support.errors import InputError
from wekabridge.support.types import Floats

#: Cells to text, with null for a missing one.
Speller = Callable[[Floats], pa.Array]

_CELLS_PER_CHUNK = 1 << 20
#: Each column of a chunk is a call to Arrow, which fewer rows would not pay for.
_LEAST_ROWS_PER_CHUNK = 256


def row_chunks(data: Dataset, cells_per_row: float | None = None) -> Iterator[Dataset]:
    step = int(_CELLS_PER_CHUNK / (cells_per_row or len(data.columns)))
    step = max(step, _LEAST_ROWS_PER_CHUNK)
    for start in range(0, len(data), step):
        rows = slice(start, start + step)
        yield replace(data, matrix=data.matrix[rows], weights=data.weights[rows])


def spelled_columns(chunk: Dataset, spellers: Sequence[Speller]) -> list[pa.Array]:
    columns = as_dense(chunk.matrix).T.copy()
    return [spell(cells) for spell, cells in zip(spellers, columns, strict=True)]


def check_names(columns: Sequence[Attribute]) -> None:
    seen = set()
    for column in columns:
        if column.name in seen:
            raise InputError(f"cannot write two columns named {column.name!r}")
        seen.add(column.name)


def spell_numbers(cells: Floats) -> pa.Array:
    """The shortest text that reads back as the same float."""
    missing = np.isnan(cells)
    numbers = pa.array(cells, mask=missing)
    present = cells[~missing]
    whole = (np.abs(present) < 1e15) & (present == np.floor(present))
    if whole.all() and not np.signbit(present[present == 0]).any():
        numbers = numbers.cast(pa.int64())  # faster, and a long id gets no exponent
    text = numbers.cast(pa.string())
    return pc.replace_substring(text, "inf", "Infinity") if np.isinf(present).any() else text


def label_speller(labels: Sequence[str]) -> Speller:
    texts = pa.array(labels, pa.string())
    return lambda codes: texts.take(pa.array(codes, mask=np.isnan(codes)).cast(pa.int64()))


def date_speller(times: Floats, pattern: str, quote: Callable[[str], str]) -> tuple[str, Speller]:
    """The pattern that keeps this column exactly, and its speller."""
    distinct = np.unique(times[~np.isnan(times)])
    pattern, texts = format_dates(distinct, pattern)
    spell = label_speller([quote(text) for text in texts])
    return pattern, lambda cells: spell(
        np.where(np.isnan(cells), np.nan, np.searchsorted(distinct, cells))
    )


def join_lines(lines: pa.Array) -> memoryview:
    """The texts as UTF-8, each followed by a newline."""
    ended = pc.binary_join_element_wise(lines, "", "\n")
    _, offsets, text = ended.buffers()
    return memoryview(text)[: np.frombuffer(offsets, np.int32)[len(ended)]]
