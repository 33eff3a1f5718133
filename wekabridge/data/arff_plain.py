"""A short cut for large ARFF files: rows of plain numbers and labels are cut up by Arrow.

Anything unusual or wrong is left to Weka's parser, and only then does the JVM start.
Arrow's arrays are read through their buffers, because its conversions to NumPy import pandas.
"""

import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pyarrow as pa
from pyarrow import csv

from wekabridge.data.arff_liac import LiacParser
from wekabridge.data.arff_syntax import WORD, quote
from wekabridge.data.dataset import Attribute, Floats
from wekabridge.errors import InputError
from wekabridge.jvm.arff import WekaParser

_LABELS = pa.dictionary(pa.int32(), pa.string())


class PlainParser:
    """The same interface, and the same results, as WekaParser."""

    def __init__(self, header: bytes, source: str) -> None:
        self._header, self._source = header, source
        try:
            parsed: LiacParser | WekaParser = LiacParser(header, source)
        except InputError:
            parsed = self._weka
        self.relation, self.declared = parsed.relation, parsed.declared
        self.sparse = False
        self._plain = all(column.type in ("numeric", "nominal") for column in self.declared)
        self._codes = [_spellings(column) for column in self.declared]
        types = {
            str(j): _LABELS if c.nominal else pa.float64() for j, c in enumerate(self.declared)
        }
        self._options = (
            csv.ReadOptions(column_names=list(types)),
            csv.ParseOptions(quote_char=False),
            csv.ConvertOptions(column_types=types, null_values=["?", " ?"]),
        )

    @property
    def columns(self) -> tuple[Attribute, ...]:
        return self.declared if self._plain else self._weka.columns

    def rows(self, lines: bytes, first_line: int) -> Iterator[Floats]:
        if self._plain and (block := self._read(lines)) is not None:
            yield block
        else:
            yield from self._weka.rows(lines, first_line)
            self.sparse = self._weka.sparse

    @cached_property
    def _weka(self) -> WekaParser:
        return WekaParser(self._header, self._source)

    def _read(self, lines: bytes) -> Floats | None:
        """The rows, each followed by a weight of 1; None unless all are plain."""
        if lines.startswith(b"\xef\xbb\xbf"):  # which Arrow would drop
            return None
        try:
            table = csv.read_csv(pa.BufferReader(lines), *self._options)
            block = np.ones((table.num_columns + 1, table.num_rows))
            for j, cells in enumerate(table.columns):
                block[j] = np.concatenate([self._cells(j, chunk) for chunk in cells.chunks])
        except (ValueError, KeyError):
            return None
        return block.T

    def _cells(self, j: int, chunk: pa.Array) -> Floats:
        if chunk.type == _LABELS:
            codes = [self._codes[j][text.strip(" \t")] for text in chunk.dictionary.to_pylist()]
            return np.array(codes, float)[np.frombuffer(chunk.buffers()[1], np.int32, len(chunk))]
        valid, values = chunk.buffers()
        cells = np.frombuffer(values, float, len(chunk))
        if not np.isfinite(cells).all():
            raise ValueError("Arrow takes inf and nan, which Weka refuses")
        if chunk.null_count:
            bits = np.unpackbits(
                np.frombuffer(valid, np.uint8), count=len(chunk), bitorder="little"
            )
            return np.where(bits, cells, np.nan)
        return cells


def _spellings(column: Attribute) -> dict[str, float]:
    codes: dict[str, float] = {}
    for code, label in enumerate(column.values):
        codes[quote(label)] = code
        if not re.search(r"""['"\\]|[^\S ]""", label):
            codes[f"'{label}'"] = codes[f'"{label}"'] = code
        if re.fullmatch(WORD, label):
            codes[label] = code
    return codes | {"?": np.nan}
