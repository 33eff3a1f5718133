"""A short cut for ARFF that needs no Java: rows of plain numbers and texts are cut up by Arrow.

Arrow's arrays are read through their buffers, because its conversions to NumPy import pandas.
"""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyarrow import csv

from wekabridge.data.arff.liac import LiacParser
from wekabridge.data.arff.syntax import WORD
from wekabridge.support.types import Floats

_TEXTS = pa.dictionary(pa.int32(), pa.string())
_UNESCAPED = re.compile(rf"""[ \t]*(?:({WORD})|'([^'\\]*)'|"([^"\\]*)")[ \t]*""")


class PlainParser(LiacParser):
    """Gives what Weka gives, or raises ValueError: anything unusual or wrong is left to Weka."""

    def rows(self, lines: bytes, first_line: int) -> Iterator[Floats]:
        if lines.startswith(b"\xef\xbb\xbf"):
            raise ValueError("Arrow would drop a byte-order mark, and Weka would not")
        if not lines.strip():
            return
        types = {
            str(j): pa.float64() if column.type == "numeric" else _TEXTS
            for j, column in enumerate(self.declared)
        }
        table = csv.read_csv(
            pa.BufferReader(lines),
            csv.ReadOptions(column_names=list(types)),
            csv.ParseOptions(quote_char=False),
            csv.ConvertOptions(column_types=types, null_values=["?", " ?"]),
        )
        for batch in table.to_batches():
            block = np.ones((batch.num_columns + 1, batch.num_rows))
            for j, cells in enumerate(batch.columns):
                block[j] = self._indices(j, cells) if cells.type == _TEXTS else _numbers(cells)
            yield block.T

    def _indices(self, j: int, cells: pa.DictionaryArray) -> Floats:
        codes = self._codes[j]
        texts = map(_text, cells.dictionary.to_pylist())
        found = [np.nan if text is None else codes.setdefault(text, len(codes)) for text in texts]
        if self.declared[j].nominal and len(codes) > len(self.declared[j].values):
            raise ValueError("a label is not declared")
        return np.array(found, float)[np.frombuffer(cells.buffers()[1], np.int32, len(cells))]


def _text(cell: str) -> str | None:
    if not (match := _UNESCAPED.fullmatch(cell)):
        raise ValueError("a text has an escape, a comma or an unquoted space")
    return None if match[1] == "?" else match[match.lastindex or 0]


def _numbers(cells: pa.Array) -> Floats:
    valid, values = cells.buffers()
    numbers = np.frombuffer(values, float, len(cells))
    if not np.isfinite(numbers).all():
        raise ValueError("Arrow takes inf and nan, which Weka refuses")
    if not cells.null_count:
        return numbers
    present = np.unpackbits(np.frombuffer(valid, np.uint8), count=len(cells), bitorder="little")
    return np.where(present, numbers, np.nan)
