"""ARFF without a JVM, through liac-arff.

liac-arff reads some files differently from Weka, in silence. So it is given only the lines that
both read alike, and any other is refused.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import arff
import numpy as np

from wekabridge.data.arff.syntax import quote
from wekabridge.data.attribute import Attribute
from wekabridge.support.errors import InputError
from wekabridge.support.types import Floats

_WORD = r"""[^\s\x00-\x20,'"%{}\\]+"""
_QUOTED = r"""'(?:[^'\\]|\\['"\\nrt%])*'|"(?:[^"\\]|\\['"\\nrt%])*\""""
_TEXT = rf"(?:{_WORD}|{_QUOTED})"
_NUMBER = r"(?:[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|Infinity)|NaN|\?)"
_COMMA = r"[ \t]*,[ \t]*"
_RANGE = r"(?: +\[[^\]{}]*\])?"
_RELATION = re.compile(rf"@relation[ \t]+({_TEXT})", re.I)
_COLUMN = re.compile(
    rf"@attribute[ \t]+({_TEXT})(?:[ \t]+(?:(?:numeric|real|integer){_RANGE}|(string))"
    rf"|[ \t]*\{{[ \t]*({_TEXT}(?:{_COMMA}{_TEXT})*)[ \t]*\}})",
    re.I,
)
_PAIR = re.compile(rf"([0-9]+)[ \t]+({_TEXT})")
_SPARSE_ROW = re.compile(rf"\{{ *(?:{_PAIR.pattern}(?:{_COMMA}{_PAIR.pattern})*)? *\}}")


class LiacParser:
    """The same interface as WekaParser."""

    def __init__(self, header: bytes, source: str) -> None:
        self._source = source
        lines = list(_lines(header, 1))
        if len(lines) < 3:
            raise InputError(f"{source}: @relation and @attribute must come before @data")
        self.relation = _texts(self._match(_RELATION, *lines[0])[1])[0]
        self.declared = tuple(self._declare(number, line) for number, line in lines[1:-1])
        if len({column.name for column in self.declared}) < len(self.declared):
            raise InputError(f"{source}: two columns have the same name")
        self.sparse = False
        self._codes = [{label: i for i, label in enumerate(c.values)} for c in self.declared]

    @property
    def columns(self) -> tuple[Attribute, ...]:
        pairs = zip(self.declared, self._codes, strict=True)
        return tuple(replace(column, values=tuple(codes)) for column, codes in pairs)

    def rows(self, lines: bytes, first_line: int) -> Iterator[Floats]:
        numbered = list(_lines(lines, first_line))
        step = (1 << 19) // len(self.declared) + 1
        for start in range(0, len(numbered), step):
            block = numbered[start : start + step]
            rows = _load([self._dense(number, line) for number, line in block], len(self.declared))
            cells = [
                self._cells(j, texts, block) for j, texts in enumerate(zip(*rows, strict=True))
            ]
            yield np.column_stack([*cells, np.ones(len(block))])

    @cached_property
    def _dense_row(self) -> re.Pattern[str]:
        cells = (_NUMBER if column.type == "numeric" else _TEXT for column in self.declared)
        return re.compile(_COMMA.join(cells))

    def _declare(self, number: int, line: str) -> Attribute:
        name, string, labels = self._match(_COLUMN, number, line).groups()
        if not labels:
            return Attribute(_texts(name)[0], "string" if string else "numeric")
        values = _texts(labels)
        if len(set(values)) < len(values):
            raise InputError(f"{self._source}: line {number}: duplicate labels")
        return Attribute(_texts(name)[0], "nominal", values)

    def _dense(self, number: int, line: str) -> str:
        """The row with every cell written out: liac-arff fills a sparse one in its own way."""
        if line.startswith("{"):
            self._match(_SPARSE_ROW, number, line)
            self.sparse = True
            pairs = [(int(j), text) for j, text in _PAIR.findall(line)]
            given = dict(pairs)
            if [j for j, _ in pairs] != sorted(given) or max(given, default=0) >= len(
                self.declared
            ):
                raise InputError(
                    f"{self._source}: line {number}: an index is out of order or range"
                )
            line = ",".join(given.get(j) or _zero(c) for j, c in enumerate(self.declared))
        return self._match(self._dense_row, number, line)[0]

    def _cells(self, j: int, texts: tuple[Any, ...], block: list[tuple[int, str]]) -> Floats:
        column, codes = self.declared[j], self._codes[j]
        if column.type == "numeric":
            return np.array(texts, object).astype(float)
        for (number, _), text in zip(block, texts, strict=True):
            if text is not None and text not in codes:
                if column.nominal:
                    raise InputError(
                        f"{self._source}: line {number}: {text!r} is not a declared label of "
                        f"column {column.name!r}"
                    )
                codes[text] = len(codes)
        return np.array([codes.get(text) for text in texts], float)

    def _match(self, pattern: re.Pattern[str], number: int, line: str) -> re.Match[str]:
        if match := pattern.fullmatch(line):
            return match
        raise InputError(
            f"{self._source}: line {number}: the liac engine cannot read {line[:60]!r} as Weka "
            "does; use engine='weka'"
        )


def _lines(text: bytes, first: int) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.decode().split("\n"), first):
        if (line := line.strip(" \t")) and not line.startswith("%"):
            yield number, line


def _zero(column: Attribute) -> str:
    """An omitted cell. For a string there is none, which makes the row fail."""
    if column.nominal:
        return quote(column.values[0])
    return "0" if column.type == "numeric" else ""


def _load(rows: list[str], width: int) -> list[list[str | None]]:
    """Every column is declared a string, as liac-arff would cut the fractions off integers."""
    header = ["@relation r", *(f"@attribute c{j} string" for j in range(width)), "@data"]
    # mypy takes the folder of cohorts for this module.
    return arff.load(iter([*header, *rows]))["data"]  # type: ignore[attr-defined]


def _texts(listed: str) -> tuple[str, ...]:
    row = _load([listed], len(re.findall(_TEXT, listed)))[0]
    return tuple("?" if text is None else text for text in row)
