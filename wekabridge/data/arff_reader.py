"""Reading ARFF, and KEEL's dialect of it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from wekabridge.data.arff_liac import LiacParser
from wekabridge.data.arff_text import ArffText
from wekabridge.data.dataset import Dataset, Floats
from wekabridge.data.streams import format_suffix, read_utf8
from wekabridge.errors import InputError
from wekabridge.files import PathLike
from wekabridge.jvm.arff import WekaParser

Engine = Literal["weka", "liac"]
Parser = WekaParser | LiacParser

_ENGINES: dict[str, type[Parser]] = {"weka": WekaParser, "liac": LiacParser}
#: Below this, importing Arrow takes longer than Weka's parser does.
_LARGE_BYTES = 1 << 20


def read_arff(path: PathLike, engine: Engine = "weka") -> Dataset:
    """Read an ARFF or KEEL file, gzipped or not. The class is the last column, or KEEL's output.

    The engine "liac" needs no JVM. It gives the same values as "weka", or refuses the file.
    """
    if engine not in _ENGINES:
        raise InputError(f"engine must be 'weka' or 'liac', not {engine!r}")
    return parse_arff(read_utf8(path), path, engine)


def parse_arff(utf8: bytes, path: PathLike, engine: Engine = "weka") -> Dataset:
    text = ArffText(utf8, str(path), keel=format_suffix(path) == ".dat")
    try:
        data = _parse(text, _ENGINES[engine](text.header.encode(), text.source))
    except InputError as error:
        raise text.explain(error) from None
    return _with_roles(data, text)


def _parse(text: ArffText, parser: Parser) -> Dataset:
    room = text.room_for_rows(len(parser.declared))
    matrix, weights = np.empty((room, len(parser.declared))), np.empty(room)
    count = 0
    for block in _blocks(text, parser):
        rows = slice(count, count := count + len(block))
        matrix[rows], weights[rows] = block[:, :-1], block[:, -1]
    columns = parser.columns
    for j, column in enumerate(columns):
        if column.type in ("string", "relational") and not column.values:
            matrix[:count, j] = np.nan  # sparse rows point at a first value that never came
    return Dataset(
        columns, matrix[:count], weights[:count], -1, parser.relation, text.comment, parser.sparse
    )


def _blocks(text: ArffText, parser: Parser) -> Iterator[Floats]:
    plain = None
    if text.size > _LARGE_BYTES and all(c.type in ("numeric", "nominal") for c in parser.declared):
        from wekabridge.data.arff_plain import PlainRows

        plain = PlainRows(parser.declared)
    for lines, first_line in text.blocks():
        block = plain.read(lines) if plain else None
        yield from parser.rows(lines, first_line) if block is None else [block]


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
