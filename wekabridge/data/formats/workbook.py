"""Excel and OpenDocument workbooks."""

import datetime as dt
import zipfile
from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import python_calamine as calamine

from wekabridge.data import limits
from wekabridge.data.columns.header import SAMPLE_ROWS, find_names, is_blank
from wekabridge.data.columns.raw import Decimal, RawTable
from wekabridge.data.formats.errors import reading
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.streams import format_suffix
from wekabridge.support.errors import InputError, notice, suggestion

#: A sheet with under this share of the largest one's cells is taken for notes.
_RIVAL_SHARE = 0.2
_ROWS_LOOKED_AT = 20


def read_workbook(path: Path, options: ReadOptions) -> RawTable:
    source = str(path)
    with reading(source, "a workbook"):
        limits.check_bytes(source, _unpacked_size(path))
        with calamine.CalamineWorkbook.from_path(path) as book:
            sheet = _sheet(book, source, options)
        limits.check_size(source, sheet.height, sheet.width, limits.MAX_WORKBOOK_CELLS)
        rows = sheet.to_python(preserve_errors=True)
    top = (sheet.start or (0, 0))[0] + 1
    mark = options.decimal or "."
    numbered = ((top + i, [_text(cell, mark) for cell in row]) for i, row in enumerate(rows))
    filled = (
        (n, r) for n, r in numbered if n >= (options.header_row or 0) and not is_blank(r, False)
    )
    sample = list(islice(filled, SAMPLE_ROWS))
    if not sample and not options.header_row:
        raise InputError(f"{source}: the sheet {sheet.name!r} is empty")
    names, _, end = find_names(sample, options, source, "row")
    if _has_merges(source):
        _fill_merged(sheet, rows, end)
    kept = [i for i in range(end + 1 - top, len(rows)) if not _is_blank(rows[i], options)]
    raw = RawTable(source, names, [], lambda row: f"row {top + kept[row]}", laid_out=True)
    for j in range(len(names)):
        cells = [rows[i][j] for i in kept]
        raw.columns.append(pa.chunked_array([_arrow(cells, mark)]))
        if any(isinstance(cell, float) and cell % 1 for cell in cells):
            raw.marks[j] = mark
    return raw


def _unpacked_size(path: Path) -> int:
    if not zipfile.is_zipfile(path):
        return path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        return sum(entry.file_size for entry in archive.infolist())


def _sheet(book: Any, source: str, options: ReadOptions) -> Any:
    """The one that is named, or else the one that plainly holds the table."""
    load = partial(book.get_sheet_by_name, load_merged_cells=_has_merges(source))
    listed = ", ".join(map(repr, book.sheet_names))
    if options.sheet is not None:
        if options.sheet not in book.sheet_names:
            hint = suggestion(options.sheet, book.sheet_names)
            raise InputError(f"{source}: there is no sheet {options.sheet!r}{hint}, only {listed}")
        return load(options.sheet)
    shown = calamine.SheetTypeEnum.WorkSheet, calamine.SheetVisibleEnum.Visible
    sheets = [load(s.name) for s in book.sheets_metadata if (s.typ, s.visible) == shown]
    sheets = sorted((sheet for sheet in sheets if sheet.height), key=_size, reverse=True)
    if not sheets:
        raise InputError(f"{source}: the workbook is empty")
    # New rows for a model are on a sheet that names its columns.
    known = [len(options.model.keys() & set(_first_cells(sheet))) for sheet in sheets]
    largest, *others = (s for s, count in zip(sheets, known, strict=True) if count == max(known))
    if rivals := [sheet for sheet in others if _is_rival(sheet, largest)]:
        names = ", ".join(repr(sheet.name) for sheet in (largest, *rivals))
        raise InputError(f"{source}: the sheets {names} each hold a table: choose with --sheet")
    if len(sheets) > 1:
        notice(
            f"{source}: the table is read from the sheet {largest.name!r}; --sheet picks another"
        )
    return largest


def _has_merges(source: str) -> bool:
    """The library does not report OpenDocument's merged cells."""
    return format_suffix(source) != ".ods"


def _size(sheet: Any) -> int:
    return int(sheet.height * sheet.width)


def _first_cells(sheet: Any) -> list[Any]:
    return [cell for row in sheet.to_python(nrows=_ROWS_LOOKED_AT) for cell in row]


def _is_rival(sheet: Any, largest: Any) -> bool:
    """A test set has the same headings, however small it is. A code book has no numbers."""
    own, other = (set(each.to_python(nrows=1)[0]) - {""} for each in (sheet, largest))
    if len(other) > 1 and 2 * len(own & other) > len(other):
        return True
    numbers = [any(isinstance(c, int | float) for c in _first_cells(s)) for s in (sheet, largest)]
    return _size(sheet) >= _RIVAL_SHARE * _size(largest) and numbers != [False, True]


def _fill_merged(sheet: Any, rows: list[list[Any]], header_end: int) -> None:
    """A cell merged down several rows of data, such as a patient's number, is in each of them."""
    top, left = sheet.start or (0, 0)
    for (first, column), (last, _) in sheet.merged_cell_ranges:
        if first >= max(header_end, top) and 0 <= column - left < sheet.width:
            for row in rows[first + 1 - top : last + 1 - top]:
                row[column - left] = rows[first - top][column - left]


def _is_blank(row: list[Any], options: ReadOptions) -> bool:
    texts = all(isinstance(cell, str) for cell in row)
    return texts and is_blank(row, keep_empty=options.like is not None)


def _arrow(cells: Sequence[Any], mark: Decimal) -> pa.Array:
    """A column of one type keeps it. Any other becomes text, as it would be in a CSV file."""
    values = [None if cell == "" else cell for cell in cells]
    kinds = set(map(type, values)) - {type(None)}
    if kinds <= {int, float}:
        return pa.array(values, pa.float64())
    if len(kinds) == 1 and kinds <= {bool, dt.date, dt.datetime, dt.time, dt.timedelta}:
        return pa.array(values)
    return pa.array([_text(cell, mark) for cell in cells], pa.string())


def _text(cell: Any, mark: Decimal) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", mark)
    return str(cell.value if isinstance(cell, calamine.CellError) else cell)
