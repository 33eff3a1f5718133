"""Writing CSV that is safe in a spreadsheet. A name that ends in .tsv gets tabs."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from numbers import Real

import pyarrow.compute as pc

from wekabridge.data import cell_text
from wekabridge.data.attribute import Attribute
from wekabridge.data.columns.spelling import MISSING, NUMBER_LIKE
from wekabridge.data.dataset import Dataset
from wekabridge.data.matrix import each_column
from wekabridge.data.streams import format_suffix, write_chunks
from wekabridge.data.text.syntax import shield
from wekabridge.support.files import PathLike
from wekabridge.support.types import Floats

# Any delimiter, as a spreadsheet may split at another than ours; and spaces that would be trimmed.
_NEEDS_QUOTES = re.compile(r'[,;|\t"\r\n]|^\s|\s$')


def write_csv(data: Dataset, path: PathLike) -> None:
    """Write every column, with dates in ISO 8601."""
    delimiter = _delimiter(path)
    header = _line([column.name for column in data.columns], delimiter)
    write_chunks(path, chain([header], _chunks(data, delimiter)))


def write_rows(path: PathLike, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a table of results. None and NaN are empty cells."""
    write_chunks(path, (_line(row, _delimiter(path)) for row in chain([header], rows)))


def _delimiter(path: PathLike) -> str:
    return "\t" if format_suffix(path) == ".tsv" else ","


def _chunks(data: Dataset, delimiter: str) -> Iterator[memoryview]:
    spellers = list(map(_speller, data.columns, each_column(data.matrix)))
    for chunk in cell_text.row_chunks(data):
        texts = cell_text.spelled_columns(chunk, spellers)
        lines = pc.binary_join_element_wise(*texts, delimiter, null_handling="replace")
        # A row with nothing in it would be taken for a blank line.
        blank = delimiter * (len(texts) - 1)
        yield cell_text.join_lines(pc.if_else(pc.equal(lines, blank), f"NA{blank}", lines))


def _speller(column: Attribute, cells: Floats) -> cell_text.Speller:
    if column.type == "numeric":
        return cell_text.spell_numbers
    if column.type == "date":
        return cell_text.date_speller(cells, "", str)[1]
    numbers = [bool(NUMBER_LIKE.fullmatch(value)) for value in column.values]
    # Quotes tell the reader that numbers among words are labels, not a spoilt numeric column.
    mixed = not all(numbers)
    return cell_text.label_speller(
        [
            _text(value, mixed and number)
            for value, number in zip(column.values, numbers, strict=True)
        ]
    )


def _text(value: str, quoted: bool = False) -> str:
    text = shield(value)
    if quoted or text in MISSING or _NEEDS_QUOTES.search(text):
        return '"' + text.replace('"', '""') + '"'
    return text


def _line(row: Iterable[object], delimiter: str) -> bytes:
    return (delimiter.join(map(_cell, row)) + "\n").encode()


def _cell(value: object) -> str:
    if isinstance(value, Real):
        return "" if math.isnan(value) else str(value)
    return "" if value is None else _text(str(value))
