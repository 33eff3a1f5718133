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
from wekabridge.data.csv_syntax import MISSING, NUMBER_LIKE, QUOTE_MARK, unshield
from wekabridge.errors import InputError, notice

_DELIMITERS = "\t;|,"  # a tie goes to the first: commas also come in numbers
_SAMPLE_ROWS = 200
_SEP_LINE = re.compile(rb'"?sep=([\t;|,])"?[\t;|,]*(?=[\r\n])', re.I)
_Row = tuple[int, list[str]]

csv.field_size_limit(max(csv.field_size_limit(), 1 << 24))


class CsvLayout:
    """The delimiter, the column names and the place of the rows."""

    def __init__(self, text: bytes, source: str) -> None:
        self.source = source
        declared = _SEP_LINE.match(text)
        self._text = text[declared.end() :] if declared else text
        self.delimiter = declared[1].decode() if declared else max(_DELIMITERS, key=self._evenness)
        sample = list(islice(self._rows(self.delimiter), _SAMPLE_ROWS))
        if not sample:
            raise InputError(f"{source}: the file is empty")
        self._titles = _count_titles([cells for _, cells in sample])
        self._header_line, header = sample[self._titles]
        self.names = self._names(header)
        if self._titles:
            notice(f"{source}: the column names are on line {self._header_line}, under a title")

    def cells(self) -> pa.Table:
        """Every row that is not blank, as text. Meaningful quotes become QUOTE_MARK."""
        start = self._after_header()
        limits.check_size(self.source, self._text.count(b"\n", start), len(self.names))
        text = self._text
        if text.find(b'"', start) >= 0 and self._quotes_have_meaning(start):
            text, start = self._mark_quotes(start)
        if self._is_regular(text, start):
            with suppress(pa.ArrowInvalid):
                table = self._split(memoryview(text)[start:])
                # Arrow lets an unclosed quote swallow the lines after it.
                if table.num_rows == text.count(b"\n", start) + (not text.endswith(b"\n")):
                    return table
        return self._split(self._regularise(text))

    def line_of(self, row: int) -> int:
        """The line of the file on which a row of `cells` ends."""
        return next(islice(self._rows(self.delimiter), self._titles + 1 + row, None))[0]

    def _rows(self, delimiter: str, text: bytes = b"", strict: bool = False) -> Iterator[_Row]:
        lines = io.TextIOWrapper(io.BytesIO(text or self._text), "utf-8", newline="")
        if strict:  # spaces after the last closing quote are harmless
            lines = (re.sub(r'" +(?=\r?\n?\Z)', '"', line) for line in lines)  # type: ignore
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
        end = 0
        try:
            for cells in reader:
                end = reader.line_num
                if any(map(str.strip, cells)):
                    yield end, cells
        except csv.Error as error:
            raise InputError(
                f"{self.source}: line {end + 1}: a quote is left open or is not doubled ({error})"
            ) from None

    def _evenness(self, delimiter: str) -> int:
        """How many of the first rows this delimiter cuts into the same number of cells."""
        widths: Counter[int] = Counter()
        with suppress(InputError):
            for _, cells in islice(self._rows(delimiter), _SAMPLE_ROWS):
                widths[len(cells)] += 1
        alone = widths.pop(1, 0)
        even = max(widths.values(), default=0)
        # A file of one column, in which a few cells hold this character.
        return even if even or delimiter != "," or not alone else 1

    def _names(self, header: list[str]) -> list[str]:
        limits.check_size(self.source, 0, len(header))
        names = [unshield(name.strip()) for name in header]
        where = f"{self.source}: line {self._header_line}"
        numbers = [name for name in names if NUMBER_LIKE.fullmatch(name)]
        # Years and positions are names; measurements and repeated codes are not.
        if numbers and 2 * len(numbers) >= len(names):
            whole = [int(number) for number in numbers if number.isdigit()]
            if len(whole) < max(len(numbers), 2) or whole != sorted(set(whole)):
                raise InputError(f"{where} holds values; put a row of column names above it")
        for name, count in Counter(filter(None, names)).items():
            if count > 1:
                raise InputError(f"{where}: duplicate column {name!r}")
        return names

    def _after_header(self) -> int:
        ends = re.finditer(rb"\r\n?|\n|\Z", self._text)
        return next(islice(ends, self._header_line - 1, None)).end()

    def _quotes_have_meaning(self, start: int) -> bool:
        """Not if the program that wrote the file quotes all of its names or all of its cells."""
        parts = self._text[:start], self._text[start : start + (1 << 16)].rpartition(b"\n")[0]
        return all(re.search(rb"[^\s,;|]", re.sub(rb'"[^"]*"', b"", part)) for part in parts)

    def _mark_quotes(self, start: int) -> tuple[bytes, int]:
        edge = rb"[^\r\n" + re.escape(self.delimiter.encode()) + rb"]"
        quoted = rb'"(?<!' + edge + rb'")([^"]*+(?:""[^"]*+)*+)"(?!' + edge + rb")"
        mark = QUOTE_MARK.encode()
        body = re.sub(quoted, b'"' + mark + rb"\1" + mark + b'"', self._text[start:])
        return self._text[:start] + body, start

    def _is_regular(self, text: bytes, start: int) -> bool:
        """No blank rows, no spaces before quotes: Arrow then agrees with the csv module."""
        delimiter = self.delimiter.encode()
        blank_row = re.compile(rb'\n[ \t\r\0"' + re.escape(delimiter) + rb"]*+(?:\n|(?<!\n)\Z)")
        spaced = text.find(b'"', start) >= 0 and re.search(rb'[\n,;|\t] +"', text)
        return start < len(text) and not spaced and not blank_row.search(text, start - 1)

    def _regularise(self, text: bytes) -> bytes:
        """The rows again, each as wide as the header."""
        out = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
        writer = csv.writer(out, delimiter=self.delimiter)
        width = len(self.names)
        named = max(j + 1 for j, name in enumerate(self.names) if name)
        for line, cells in self._rows(self.delimiter, text, strict=True):
            if line <= self._header_line or not "".join(cells).replace(QUOTE_MARK, "").strip():
                continue
            if len(cells) < named or any(map(str.strip, cells[width:])):
                raise InputError(
                    f"{self.source}: line {line} has {len(cells)} cells, and the column names on "
                    f"line {self._header_line} are {named}"
                )
            writer.writerow(cells[:width] + [""] * (width - len(cells)))
        return out.detach().getvalue()

    def _split(self, rows: bytes | memoryview) -> pa.Table:
        keys = [str(j) for j in range(len(self.names))]
        if not rows:
            return pa.table({key: pa.array([], pa.string()) for key in keys})
        return arrow_csv.read_csv(
            pa.BufferReader(pa.py_buffer(rows)),
            arrow_csv.ReadOptions(column_names=keys, block_size=1 << 25),
            arrow_csv.ParseOptions(delimiter=self.delimiter, newlines_in_values=True),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string())),
        )


def _count_titles(rows: list[list[str]]) -> int:
    """How many rows come before the column names."""
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    first = next(i for i, count in enumerate(filled) if 2 * count > usual)
    # A title of several cells, or names of groups of columns, above the names proper.
    for i in range(first + 1, len(rows) - 1):
        if filled[i - 1] >= filled[i] and len(rows[i - 1]) == len(rows[i]) or _has_values(rows[i]):
            break
        if _has_values(rows[i + 1]) and len(rows[i]) <= len(rows[i + 1]) and rows[i - 1][0].strip():
            return i
    return first


def _has_values(cells: list[str]) -> bool:
    return any(
        NUMBER_LIKE.fullmatch(cell.strip()) or cell.strip() in MISSING - {""} for cell in cells
    )
