"""Writing an Excel workbook, in which text stays text and never becomes a formula."""

import datetime as dt
from collections.abc import Callable
from itertools import chain
from math import isfinite
from typing import Any

import numpy as np
import xlsxwriter

from wekabridge.data.attribute import Attribute
from wekabridge.data.columns.dates import DAY
from wekabridge.data.dataset import Dataset
from wekabridge.data.date_format import EPOCH, format_dates
from wekabridge.data.matrix import dense_blocks, each_column
from wekabridge.support.errors import InputError
from wekabridge.support.files import PathLike, atomic_write
from wekabridge.support.types import Floats

_MAX_ROWS = 1_048_575
_MAX_COLUMNS = 16_384
_MAX_CHARACTERS = 32_767
#: Excel's calendar runs from 1 March 1900 to 31 December 9999.
_FIRST_DAY, _LAST_DAY = -25_508 * DAY, 2_932_896 * DAY


def write_xlsx(data: Dataset, path: PathLike) -> None:
    _check_fits(data, path)
    with atomic_write(path) as out, xlsxwriter.Workbook(out, {"constant_memory": True}) as book:
        book.use_zip64()
        sheet, bold = book.add_worksheet("data"), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for j, column in enumerate(data.columns):
            sheet.set_column(
                j, j, min(40, max(20 if column.type == "date" else 11, len(column.name) + 2))
            )
            sheet.write_string(0, j, column.name, bold)
        writers = [
            _writer(book, sheet, *pair)
            for pair in zip(data.columns, each_column(data.matrix), strict=True)
        ]
        for i, row in enumerate(chain.from_iterable(dense_blocks(data.matrix)), 1):
            present = np.flatnonzero(~np.isnan(row)).tolist()
            for j, cell in zip(present, row[present].tolist(), strict=True):
                writers[j](i, j, cell)
            if not present:  # it would be taken for a blank row
                sheet.write_string(i, 0, "NA")


def _check_fits(data: Dataset, path: PathLike) -> None:
    texts = (text for column in data.columns for text in (column.name, *column.values))
    for count, limit, what in (
        (len(data), _MAX_ROWS, "rows"),
        (len(data.columns), _MAX_COLUMNS, "columns"),
        (max(map(len, texts)), _MAX_CHARACTERS, "characters in a cell"),
    ):
        if count > limit:
            raise InputError(
                f"cannot write {path}: {count:,} {what} are over Excel's limit of {limit:,}; "
                "write .csv or .parquet"
            )


def _writer(book: Any, sheet: Any, column: Attribute, cells: Floats) -> Callable[..., object]:
    """It takes a cell's row, column and value. What Excel cannot hold is written as text."""
    if column.type == "numeric":
        return lambda i, j, cell: (
            sheet.write_number(i, j, cell)
            if isfinite(cell)
            else sheet.write_string(i, j, str(cell))
        )
    if column.type != "date":
        return lambda i, j, cell: sheet.write_string(i, j, column.text(cell))
    timed = (np.nan_to_num(cells) % DAY).any()
    shown = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss" if timed else "yyyy-mm-dd"})

    def date(i: int, j: int, cell: float) -> object:
        if not _FIRST_DAY <= cell <= _LAST_DAY:
            return sheet.write_string(i, j, format_dates(np.array([cell]))[1][0])
        return sheet.write_datetime(i, j, EPOCH + dt.timedelta(milliseconds=cell), shown)

    return date
