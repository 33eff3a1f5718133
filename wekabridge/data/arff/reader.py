"""Reading ARFF, and KEEL's dialect of it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Literal, Protocol

import numpy as np

from wekabridge.data.arff.text import ArffText
from wekabridge.data.arff.weka import WekaParser
from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.matrix import as_dense, as_sparse, column_of, compact, stacked, with_columns
from wekabridge.data.streams import format_suffix, read_utf8
from wekabridge.jvm.runtime import started
from wekabridge.support.errors import InputError
from wekabridge.support.files import PathLike
from wekabridge.support.types import Floats, Matrix

Engine = Literal["weka", "liac"]

#: Below this, importing Arrow takes longer than Weka's parser does, once Java runs.
_LARGE_BYTES = 1 << 20
#: Arrow pays for each column, and very wide files are mostly sparse.
_WIDE_HEADER = 1 << 16


class Parser(Protocol):
    """What WekaParser does, and its two stand-ins."""

    relation: str
    declared: tuple[Attribute, ...]

    @property
    def columns(self) -> tuple[Attribute, ...]: ...

    @property
    def sparse(self) -> bool: ...

    def rows(self, lines: bytes, first_line: int) -> Iterator[Matrix]: ...


def read_arff(path: PathLike, engine: Engine = "weka") -> Dataset:
    """Read an ARFF or KEEL file. The class is the last column, or KEEL's output.

    Parameters
    ----------
    path
        The file, gzipped or not.
    engine
        "weka" reads all that Weka reads, and starts Java for unusual files. "liac" never starts
        Java: it gives the same values, or refuses the file.

    Examples
    --------
    >>> import wekabridge as wb
    >>> wb.write_arff(wb.read_data("framingham"), "copy.arff")
    >>> wb.read_arff("copy.arff").classes
    ['NO_EVENT', 'EVENT']
    """
    if engine not in ("weka", "liac"):
        raise InputError(f"engine must be 'weka' or 'liac', not {engine!r}")
    return parse_arff(read_utf8(path), path, engine)


def parse_arff(utf8: bytes, path: PathLike, engine: Engine = "weka") -> Dataset:
    text = ArffText(utf8, str(path), keel=format_suffix(path) == ".dat")
    try:
        data = _with_liac(text) if engine == "liac" else _with_weka(text)
    except InputError as error:
        raise text.explain(error) from None
    return _with_roles(data, text)


def _with_liac(text: ArffText) -> Dataset:
    from wekabridge.data.arff.liac import LiacParser

    return _parse(text, LiacParser)


def _with_weka(text: ArffText) -> Dataset:
    plain = len(text.header) < _WIDE_HEADER and not text.has_sparse_rows
    if plain and (text.size > _LARGE_BYTES or not started()):
        from wekabridge.data.arff.plain import PlainParser

        with suppress(ValueError):
            return _parse(text, PlainParser)
    return _parse(text, WekaParser)


def _parse(text: ArffText, make: Callable[[bytes, str], Parser]) -> Dataset:
    parser = make(text.header.encode(), text.source)
    blocks = (block for lines in text.blocks() for block in parser.rows(*lines))
    gather = _sparse_rows if text.has_sparse_rows else _dense_rows
    matrix, weights = gather(blocks, text, len(parser.declared))
    columns = parser.columns
    # Sparse rows point at a first value that never came.
    empty = [j for j, column in enumerate(columns) if not (column.declares_values or column.values)]
    matrix = with_columns(matrix, ((j, np.full(len(weights), np.nan)) for j in empty))
    return Dataset(columns, matrix, weights, -1, parser.relation, text.comment, parser.sparse)


def _dense_rows(blocks: Iterable[Matrix], text: ArffText, width: int) -> tuple[Matrix, Floats]:
    room, count = text.room_for_rows(width), 0
    matrix, weights = np.empty((room, width)), np.empty(room)
    for block in map(as_dense, blocks):
        rows = slice(count, count := count + len(block))
        matrix[rows], weights[rows] = block[:, :-1], block[:, -1]
    return matrix[:count], weights[:count]


def _sparse_rows(blocks: Iterable[Matrix], text: ArffText, width: int) -> tuple[Matrix, Floats]:
    text.check_stored_cells()
    rows = stacked([as_sparse(block) for block in blocks])
    return compact(rows[:, :width]), column_of(rows, width)


def _with_roles(data: Dataset, text: ArffText) -> Dataset:
    names = {column.name for column in data.columns}
    if outputs := text.roles.get("output"):
        if len(outputs) != 1 or outputs[0] not in names:
            raise InputError(
                f"{text.source}: @outputs must name one declared column, not {', '.join(outputs)!r}"
            )
        data = data.with_class(outputs[0])
    inputs = set(text.roles.get("input", names))
    if inputs <= names:
        data = replace(data, ignored=frozenset(names - inputs - {data.target.name}))
    return data
