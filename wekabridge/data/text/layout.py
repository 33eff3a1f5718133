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
from wekabridge.data.columns.header import SAMPLE_ROWS, Row, find_names, is_blank
from wekabridge.data.columns.raw import Decimal, RawTable
from wekabridge.data.columns.spelling import NUMBER_LIKE, QUOTE_MARK
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.text.syntax import unshield
from wekabridge.support.errors import InputError, notice

_DELIMITERS = "\t;|,"  # a tie goes to the first: commas also come in numbers
_SEP_LINE = re.compile(rb'"?sep=([\t;|,])"?[\t;|,]*(?=[\r\n])', re.I)
_QUOTED = re.compile(rb'"[^"]*"')
#: Spreadsheets turn to semicolons where the comma is the decimal mark.
_HOME_MARKS: dict[str, Decimal] = {",": ".", ";": ","}
_LONGEST_ROW = 1 << 25

# The module's own limit, 128 kB a cell, can only be raised for the whole process.
csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_ROW))


def read_text(text: bytes, source: str, options: ReadOptions) -> RawTable:
    layout = _Layout(text, source, options)
    columns, home = layout.cells().columns, _HOME_MARKS.get(layout.delimiter)
    return RawTable(source, layout.names, columns, layout.place, home, {}, unshield, laid_out=True)


class _Layout:
    """The delimiter, the column names and the place of the rows."""

    def __init__(self, text: bytes, source: str, options: ReadOptions) -> None:
        self.source = source
        declared = _SEP_LINE.match(text)
        self._text = text[declared.end() :] if declared else text
        self._end = max(0, (options.header_row or 0) - 1)
        self.delimiter = (
            declared[1].decode() if declared else _delimiter(text[self._after_header() :])
        )
        sample = list(islice(self._rows(), SAMPLE_ROWS))
        if not sample and not options.header_row:
            raise InputError(f"{source}: the file is empty")
        limits.check_size(source, 0, max((len(cells) for _, cells in sample), default=0))
        names, self._header_line, self._end = find_names(sample, options, source)
        self.names = list(map(unshield, names))
        #: A file that is to be scored loses no row, not even one of empty cells.
        self._keep_empty = options.like is not None
        self._check_names([cells for line, cells in sample if line > self._end])

    def cells(self) -> pa.Table:
        """The rows as text, less blank ones. Meaningful quotes become QUOTE_MARK."""
        start = self._after_header()
        lines = self._text.count(b"\n", start) + (not self._text.endswith(b"\n"))
        limits.check_size(self.source, lines, len(self.names))
        if self._text.find(b'"', start) >= 0 and self._quotes_have_meaning(start):
            self._mark_quotes(start)
        table = self._split_regular(start, lines)
        return self._split(self._regularise(), _LONGEST_ROW) if table is None else table

    def place(self, row: int) -> str:
        """The line of the file on which a row of `cells` ends."""
        return f"line {next(islice(self._rows(self._keep_empty), row, None))[0]}"

    def _rows(self, keep_empty: bool = False, strict: bool = False) -> Iterator[Row]:
        """The rows after the header that are not blank, each with the line on which it ends."""
        lines = io.TextIOWrapper(io.BytesIO(self._text), "utf-8", newline="")
        rest = islice(lines, self._end, None)
        reader = csv.reader(rest, delimiter=self.delimiter, skipinitialspace=True, strict=strict)
        end = self._end
        try:
            for cells in reader:
                end = self._end + reader.line_num
                if self.delimiter == " " and cells[-1:] == [""]:
                    cells.pop()
                # In a file of one column, an empty cell is an empty line.
                if (keep_empty and len(self.names) == 1) or not is_blank(cells, keep_empty):
                    yield end, cells or [""]
        except csv.Error as error:
            raise InputError(
                f"{self.source}: line {end + 1}: a quote is left open or is not doubled ({error})"
            ) from None

    def _check_names(self, rows: list[list[str]]) -> None:
        for name, count in Counter(filter(None, self.names)).items():
            if count > 1:
                raise InputError(
                    f"{self.source}: line {self._header_line}: duplicate column {name!r}; rename "
                    "one or, if the names are elsewhere, use --header-row"
                )
        if _start_with_row_names(rows, len(self.names)):
            notice(f"{self.source}: each row starts with a cell that has no name: its row name")
            self.names.insert(0, "rownames")

    def _after_header(self) -> int:
        ends = re.finditer(rb"\r\n?|\n|\Z", self._text)
        last = next(islice(ends, self._end - 1, None), None) if self._end else None
        return last.end() if last else len(self._text) * bool(self._end)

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

    def _split_regular(self, start: int, lines: int) -> pa.Table | None:
        """The rows straight from Arrow, if it reads them as the csv module would."""
        text = self._text
        filler = re.escape(f' \t\r,;"=-{self.delimiter}').encode()
        blank_row = re.compile(rb"\n(?!\Z)[" + filler + rb"]*+(?:\n|\Z)")
        padded = rb"[\n ] | \r?$" if self.delimiter == " " else rb' "(?<=[\n,;|\t ] ")'
        if blank_row.search(text, max(0, start - 1)) or re.compile(padded, re.M).search(text):
            return None
        with suppress(InputError):
            table = self._split(memoryview(text)[start:], block_size=1 << 21)
            # Arrow lets an unclosed quote swallow the lines after it.
            if table.num_rows == lines:
                return table
        return None

    def _regularise(self) -> bytes:
        """The rows again, each as wide as the header."""
        out = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
        writer = csv.writer(out, delimiter=self.delimiter)
        width = len(self.names)
        named = max(j + 1 for j, name in enumerate(self.names) if name)
        for line, cells in self._rows(self._keep_empty, strict=True):
            if (len(cells) < named and any(cells)) or any(map(str.strip, cells[width:])):
                where = f" on line {self._header_line}" if self._header_line else ""
                raise InputError(
                    f"{self.source}: line {line} does not fit the {named} column names{where}: its "
                    f"cells number {len(cells)}; if the names are elsewhere, use --header-row"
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
    lines = _QUOTED.sub(b"x", text[: 1 << 20]).decode(errors="ignore").splitlines()[:SAMPLE_ROWS]

    def evenness(delimiter: str) -> int:
        counts = Counter(line.count(delimiter) for line in lines if delimiter in line)
        return max(counts.values(), default=0)

    best = max(_DELIMITERS, key=evenness)
    filled = [line.split() for line in lines if line.strip()]
    return " " if evenness(best) < len(filled) - 1 and _are_spaced(filled) else best


def _are_spaced(rows: list[list[str]]) -> bool:
    """Whether spaces cut every line into as many cells, some of them numbers in every row."""
    header, *others = rows
    widths = {len(cells) for cells in others}
    if len(widths) != 1 or widths.pop() - len(header) not in (0, 1) or len(header) < 2:
        return False
    return any(all(map(NUMBER_LIKE.fullmatch, cells)) for cells in zip(*others, strict=True))


def _start_with_row_names(rows: list[list[str]], width: int) -> bool:
    """R's write.table gives the row names no heading. A decimal comma can add a cell too."""
    if len(rows) < 2 or any(len(cells) != width + 1 for cells in rows):
        return False
    firsts = [cells[0] for cells in rows]
    numbered = all(map(str.isdigit, firsts))
    in_order = not numbered or firsts == sorted(firsts, key=int) or len(rows) >= SAMPLE_ROWS / 2
    return any(cells[-1] for cells in rows) and len(set(firsts)) == len(firsts) and in_order
