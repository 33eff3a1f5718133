"""A column of texts as dates."""

import numpy as np

from wekabridge.data.attribute import Reading
from wekabridge.data.columns.cells import Cells
from wekabridge.data.columns.dates import PIVOT_YEAR, DateTexts, dates_of_numbers, looks_like_date
from wekabridge.support.types import Floats

_FIRST_TEXTS = 200
_FIRST_FIELDS = {"dmy": "day", "mdy": "month", "ymd": "year"}


def holds_dates(cells: Cells) -> bool:
    first = cells.texts.filter(cells.present)[:_FIRST_TEXTS].to_pylist()
    return 2 * sum(map(looks_like_date, first)) >= len(first) > 0


def read_dates(cells: Cells, order: str, forced: bool) -> tuple[Reading, Floats]:
    """`order` is that of the fields, if the user or a model knows it."""
    dates = DateTexts(cells.texts.to_pylist())
    order, each = (order, dates.read(order)) if order else _best_order(cells, dates)
    cells.set_aside(
        cells.present & np.isnan(each),
        forced,
        f"is not a date{f' with the {_FIRST_FIELDS[order]} first' if order else ''}; write it as "
        f"2031-03-25, or use {cells.option('date')} to count such cells as missing, or "
        f"{cells.option('nominal')} to take the column as labels",
    )
    if dates.short_years:
        cells.tell(f"has years of two digits, taken as {1900 + PIVOT_YEAR} to {1999 + PIVOT_YEAR}")
    return Reading(order=order), each[cells.codes]


def read_numbered_dates(cells: Cells, numbers: Floats) -> Floats:
    times = dates_of_numbers(numbers)
    unread = np.bincount(cells.codes, np.isnan(times) & ~np.isnan(numbers), len(cells.texts)) > 0
    cells.refuse(unread, "is not a date; write it as 2031-03-25")
    return times


def _best_order(cells: Cells, dates: DateTexts) -> tuple[str, Floats]:
    """The order in which the most texts are dates. Two that tie must read them alike."""
    read = {order: dates.read(order) for order in dates.orders}
    fewest = min(np.isnan(times).sum() for times in read.values())
    best, *tied = (order for order, times in read.items() if np.isnan(times).sum() == fewest)
    for other in tied:
        cells.refuse(
            ~np.isnan(read[best]) & (read[best] != read[other]),
            f"may start with the {_FIRST_FIELDS[best]} or the {_FIRST_FIELDS[other]}; say which "
            f"with {cells.option(f'date:{best}')} or {cells.option(f'date:{other}')}",
        )
    return "" if tied else best, read[best]
