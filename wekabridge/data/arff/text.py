"""An ARFF or KEEL file, cut into header and rows and put into the form that Weka's parser takes.

Every line keeps its number.
"""

import re
from collections.abc import Iterator

from wekabridge.data import limits
from wekabridge.data.arff.syntax import QUOTED, WORD
from wekabridge.support.errors import InputError

_BLOCK_BYTES = 1 << 22
_START = re.compile(rb"(?:\s++|%[^\r\n]*+)*+@relation\b", re.I)
_DATA = re.compile(rb"^[ \t]*@data\b", re.I | re.M)
_ROW = re.compile(rb"^[ \t,]*+[^\s%]", re.M)
_SPARSE_ROW = re.compile(rb"\n[ \t]*\{")
_ROLES = re.compile(r"^[ \t]*@(input|output)s?\b(.*)", re.I | re.M)
_DECLARATION = re.compile(rf"^[ \t]*@attribute[ \t]+({QUOTED}|{WORD})(.*)", re.I | re.M)
_TIGHT_RANGE = re.compile(
    r"^([ \t]*@attribute[ \t].*?[ \t](?:real|integer|numeric))\[", re.I | re.M
)
_NESTING = re.compile(
    rf"^[\s,]*?(?:@end\b|(@attribute)[ \t,]*(?:{QUOTED}|{WORD})[ \t,]*['\"]?relational\b)",
    re.I | re.M,
)
_NULL = re.compile(rb"(?<![^\s,])<null>(?![^\s,])")


def is_arff(text: bytes) -> bool:
    return bool(_START.match(text))


class ArffText:
    def __init__(self, text: bytes, source: str, keel: bool) -> None:
        self.source = source
        if b"\r" in text:
            text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        data = _DATA.search(text)
        if not data:
            raise InputError(
                f"{source}: there is no @data section; the file is cut off or not ARFF"
            )
        header = text[: data.end()].decode()
        self.comment = "\n".join(re.findall(r"^[ \t]*% ?(.*)", header, re.M))
        #: KEEL's lists of columns, under "input" and "output".
        self.roles = {
            role.lower(): [name.strip(" \t'\"") for name in names.split(",")]
            for role, names in _ROLES.findall(header)
        }
        self.header = _TIGHT_RANGE.sub(r"\1 [", _ROLES.sub("", header))
        self._start = data.end()
        if (keel or self.roles) and b"<null>" in text:
            text = text[: self._start] + _NULL.sub(b"?", text[self._start :])
        self._text = text
        self._check_nesting()
        self._check_names()

    @property
    def size(self) -> int:
        return len(self._text)

    @property
    def has_sparse_rows(self) -> bool:
        brace = self._text.find(b"{", self._start)
        return brace >= 0 and bool(_SPARSE_ROW.search(self._text, self._start))

    def check_stored_cells(self) -> None:
        """For sparse rows, whose cells a comma or a line's end follows."""
        ends = (self._text.count(mark, self._start) for mark in (b",", b"\n"))
        limits.check_stored(self.source, sum(ends))

    def room_for_rows(self, columns: int) -> int:
        """At least the number of dense rows, which is within the limits."""
        rows = self._text.count(b"\n", self._start) + 1
        if rows * columns > limits.MAX_CELLS:
            rows = sum(1 for _ in _ROW.finditer(self._text, self._start))
            limits.check_size(self.source, rows, columns)
        return rows + 1  # a row may follow @data on its line

    def blocks(self) -> Iterator[tuple[bytes, int]]:
        """The rows, in blocks of whole lines, each with the number of its first line."""
        start, line = self._start, self.header.count("\n") + 1
        while start < self.size:
            end = self._text.find(b"\n", start + _BLOCK_BYTES) + 1 or self.size
            block = self._text[start:end]
            yield block, line
            start, line = end, line + block.count(b"\n")

    def explain(self, error: InputError) -> InputError:
        """The parser's error, or its cause if the row has a label that Weka splits at a space."""
        place = re.match(r": line (\d+):", str(error).removeprefix(self.source))
        if not place:
            return error
        row = self._line(int(place[1]))
        for _, declared in _DECLARATION.findall(self.header):
            listed = re.match(r"\s*\{(.*,.*?)\}", re.sub(QUOTED, "", declared))
            for label in map(str.strip, listed[1].split(",") if listed else ()):
                if " " in label and label in row:
                    return InputError(
                        f"{self.source}{place[0]} the label {label!r} has a space and no quotes; "
                        "quote it in the header and in the rows"
                    )
        return error

    def _line(self, number: int) -> str:
        for block, first in self.blocks():
            if first <= number < first + block.count(b"\n") + (not block.endswith(b"\n")):
                return block.split(b"\n")[number - first].decode()
        return ""

    def _check_nesting(self) -> None:
        depth = 0
        for opens in _NESTING.findall(self.header):
            depth = depth + 1 if opens else max(depth - 1, 0)
            if depth > limits.MAX_NESTING:
                raise InputError(
                    f"{self.source}: relational columns are nested beyond the limit of "
                    f"{limits.MAX_NESTING} levels"
                )

    def _check_names(self) -> None:
        """Weka reports a repeated name without its line."""
        seen: list[set[str]] = [set()]
        for number, line in enumerate(self.header.split("\n"), 1):
            if declared := _DECLARATION.match(line):
                name = declared[1][1:-1] if declared[1][0] in "'\"" else declared[1]
                if name in seen[-1]:
                    raise InputError(f"{self.source}: line {number}: duplicate column {name!r}")
                seen[-1].add(name)
                limits.check_size(self.source, 0, len(seen[-1]))
            if nesting := _NESTING.match(line):
                seen = [*seen, set()] if nesting[1] else seen[:-1] or seen
