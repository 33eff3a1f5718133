"""Finding the table in a CSV file as spreadsheets save it, and cutting it into cells of text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import pyarrow as pa
from pyarrow import csv as arrow_csv

from wekabridge.data import limits
from wekabridge.data.text.header import are_values, count_titles
from wekabridge.data.text.syntax import NUMBER_LIKE, QUOTE_MARK, unshield
from wekabridge.support.errors import InputError, notice

_DELIMITERS = "\t;|,"  # a tie goes to the first: commas also come in numbers
_SAMPLE_ROWS = 200
_SEP_LINE = re.compile(rb'"?sep=([\t;|,])"?[\t;|,]*(?=[\r\n])', re.I)
_QUOTED = re.compile(rb'"[^"]*"')
_TOTAL = re.compile(r"(grand )?totals?:?|sum|summe|gesamt|totaal|totale", re.I)
#: A row of nothing but these is blank, or a rule.
_BLANK = " \t\r\n,;-"
_LONGEST_ROW = 1 << 25
_Row = tuple[int, list[str]]

# The module's own limit, 128 kB a cell, can only be raised for the whole process.
csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_ROW))


class CsvLayout:
    """The delimiter, the column names and the place of the rows."""

    def __init__(self, text: bytes, source: str) -> None:
        self.source = source
        declared = _SEP_LINE.match(text)
        self._text = text[declared.end() :] if declared else text
        self.delimiter = declared[1].decode() if declared else _delimiter(text)
        sample = list(islice(self._rows(), _SAMPLE_ROWS))
        if not sample:
            raise InputError(f"{source}: the file is empty")
        self._titles = count_titles([cells for _, cells in sample])
        self._header_line, header = sample[self._titles]
        self.names = [unshield(name.strip()) for name in header]
        self._check_names([cells for _, cells in sample[self._titles + 1 :] if cells != header])
        if self._titles:
            notice(f"{source}: the column names are on line {self._header_line}, under a title")

    def cells(self) -> pa.Table:
        """The rows as text, less blank ones and totals. Meaningful quotes become QUOTE_MARK."""
        start = self._after_header()
        limits.check_size(self.source, self._text.count(b"\n", start), len(self.names))
        if self._text.find(b'"', start) >= 0 and self._quotes_have_meaning(start):
            self._mark_quotes(start)
        table = self._split_regular(start)
        if table is None:
            table = self._split(self._regularise(), block_size=_LONGEST_ROW)
        if _ends_with_totals(table):
            notice(f"{self.source}: the last row holds totals, and is left out")
            return table[:-1]
        return table

    def line_of(self, row: int) -> int:
        """The line of the file on which a row of `cells` ends."""
        return next(islice(self._rows(), self._titles + 1 + row, None))[0]

    def _rows(self, strict: bool = False) -> Iterator[_Row]:
        """The rows that are not blank, each with the line on which it ends."""
        lines = io.TextIOWrapper(io.BytesIO(self._text), "utf-8", newline="")
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=strict)
        end = 0
        try:
            for cells in reader:
                end = reader.line_num
                if "".join(cells).strip(_BLANK):
                    yield end, cells
        except csv.Error as error:
            raise InputError(
                f"{self.source}: line {end + 1}: a quote is left open or is not doubled ({error})"
            ) from None

    def _check_names(self, rows: list[list[str]]) -> None:
        limits.check_size(self.source, 0, len(self.names))
        where = f"{self.source}: line {self._header_line}"
        if are_values(self.names, rows):
            raise InputError(f"{where} holds values; put a row of column names above it")
        for name, count in Counter(filter(None, self.names)).items():
            if count > 1:
                raise InputError(f"{where}: duplicate column {name!r}")

    def _after_header(self) -> int:
        ends = re.finditer(rb"\r\n?|\n|\Z", self._text)
        return next(islice(ends, self._header_line - 1, None)).end()

    def _quotes_have_meaning(self, start: int) -> bool:
        """Not if the program that wrote the file quotes all of its names or all of its cells."""
        parts = self._text[:start], self._text[start : start + (1 << 16)].rpartition(b"\n")[0]
        return all(re.search(rb"[^\s,;|]", _QUOTED.sub(b"", part)) for part in parts)

    def _mark_quotes(self, start: int) -> None:
        edge = rb"[^\r\n" + re.escape(self.delimiter.encode()) + rb"]"
        quoted = rb'"(?<!' + edge + rb'")([^"]*+(?:""[^"]*+)*+)"(?!' + edge + rb")"
        mark = QUOTE_MARK.encode()
        body = re.sub(quoted, b'"' + mark + rb"\1" + mark + b'"', self._text[start:])
        self._text = self._text[:start] + body

    def _split_regular(self, start: int) -> pa.Table | None:
        """The rows straight from Arrow, if it reads them as the csv module would."""
        text = self._text
        filler = re.escape(f'{_BLANK}"{self.delimiter}'.replace("\n", "")).encode()
        blank_row = re.compile(rb"\n(?!\Z)[" + filler + rb"]*+(?:\n|\Z)")
        if blank_row.search(text, start - 1) or re.compile(rb' "(?<=[\n,;|\t ] ")').search(text):
            return None
        with suppress(InputError):
            table = self._split(memoryview(text)[start:], block_size=1 << 21)
            # Arrow lets an unclosed quote swallow the lines after it.
            if table.num_rows == text.count(b"\n", start) + (not text.endswith(b"\n")):
                return table
        return None

    def _regularise(self) -> bytes:
        """The rows again, each as wide as the header."""
        out = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
        writer = csv.writer(out, delimiter=self.delimiter)
        width = len(self.names)
        named = max(j + 1 for j, name in enumerate(self.names) if name)
        for line, cells in self._rows(strict=True):
            if line <= self._header_line:
                continue
            if len(cells) < named or any(map(str.strip, cells[width:])):
                raise InputError(
                    f"{self.source}: line {line} does not fit the {named} column names on line "
                    f"{self._header_line}: its cells number {len(cells)}"
                )
            writer.writerow(cells[:width] + [""] * (width - len(cells)))
        return out.detach().getvalue()

    def _split(self, rows: bytes | memoryview, block_size: int) -> pa.Table:
        keys = [str(j) for j in range(len(self.names))]
        if not rows:
            return pa.table({key: pa.array([], pa.string()) for key in keys})
        try:
            return arrow_csv.read_csv(
                pa.BufferReader(pa.py_buffer(rows)),
                arrow_csv.ReadOptions(column_names=keys, block_size=block_size),
                arrow_csv.ParseOptions(delimiter=self.delimiter, newlines_in_values=True),
                arrow_csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string())),
            )
        except pa.ArrowInvalid:
            raise InputError(
                f"{self.source}: a row is over the limit of {_LONGEST_ROW:,} bytes"
            ) from None


def _delimiter(text: bytes) -> str:
    """The one that most of the first lines have the same number of, outside quotes."""
    lines = _QUOTED.sub(b"", text[: 1 << 20]).decode(errors="ignore").splitlines()[:_SAMPLE_ROWS]

    def evenness(delimiter: str) -> int:
        counts = Counter(line.count(delimiter) for line in lines if delimiter in line)
        return max(counts.values(), default=0)

    return max(_DELIMITERS, key=evenness)


def _ends_with_totals(table: pa.Table) -> bool:
    """Whether the last row is a label such as Total, then numbers and empty cells."""
    if table.num_rows < 2:
        return False
    last = [column[-1].as_py().strip(f" {QUOTE_MARK}") for column in table.columns]
    words = [j for j, text in enumerate(last) if text and not NUMBER_LIKE.fullmatch(text)]
    if len(words) != 1 or words[0] == len(last) - 1 or not _TOTAL.fullmatch(last[words[0]]):
        return False
    labels = table.column(words[0])
    return labels[:-1].index(labels[-1]).as_py() < 0
