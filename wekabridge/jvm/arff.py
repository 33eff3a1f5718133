"""Weka's ARFF parser, a block of lines at a time, so that Java never holds the whole file."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from wekabridge.jvm.runtime import java_class, java_errors
from wekabridge.support.types import Floats, Matrix

_CELLS_PER_CALL = 1 << 19


class StrictReader:
    """Parses `header`, which ends with @data, and then rows. Errors start with `source`."""

    def __init__(self, header: bytes, source: str) -> None:
        self._source = source
        with java_errors(source):
            self._reader = java_class("wekabridge.arff.StrictReader")(header)
        self._width = len(self.describe()[1]) + 1

    @property
    def sparse(self) -> bool:
        return bool(self._reader.sparse())

    def rows(self, lines: bytes, first_line: int) -> Iterator[Matrix]:
        """Blocks of rows, each row followed by its weight. Sparse rows make sparse blocks."""
        with java_errors(self._source):
            self._reader.feed(lines, first_line)
            while len(cells := np.asarray(self._reader.next(_CELLS_PER_CALL))):
                yield self._sparse(cells) if self.sparse else cells.reshape(-1, self._width)

    def _sparse(self, cells: Floats) -> Matrix:
        from scipy.sparse import csr_array

        columns = np.asarray(self._reader.columns())
        starts = np.append(0, np.flatnonzero(columns == self._width - 1) + 1)
        return csr_array((cells, columns, starts), (len(starts) - 1, self._width))

    def describe(self) -> tuple[str, list[Any]]:
        """The relation, and each column's name, type, values, date pattern, weight and children."""
        with java_errors(self._source):
            relation, columns = json.loads(str(self._reader.describe()), strict=False)
        return relation, columns
