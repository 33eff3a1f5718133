"""Giving one column its type and its values."""

from functools import cached_property
from typing import Literal

import numpy as np

from wekabridge.data.attribute import Attribute, Reading
from wekabridge.data.columns.cells import Cells
from wekabridge.data.columns.date_column import holds_dates, read_dates, read_numbered_dates
from wekabridge.data.columns.dates import iso_pattern
from wekabridge.data.columns.labels import read_labels, read_labels_like
from wekabridge.data.columns.number_column import NumberColumn
from wekabridge.data.columns.raw import Decimal
from wekabridge.data.event import could_be_classes
from wekabridge.support.errors import InputError
from wekabridge.support.types import Floats

Typed = tuple[Attribute, Floats]
#: In place of an order, for dates that are written as numbers, such as 20310325.
_NUMBERED = "number"


class Column:
    """`mark` is the decimal mark, if it is certain."""

    def __init__(self, cells: Cells, mark: Decimal | None) -> None:
        self.name = cells.name
        self.written = NumberColumn(cells, mark)
        self._cells = cells
        self._mark = mark

    @cached_property
    def kind(self) -> Literal["numeric", "date", "nominal"]:
        """What most cells are."""
        if self._cells.declared:
            return "nominal"
        if self._cells.typed:
            return self._cells.typed[0]
        if self.written.plain is None and holds_dates(self._cells):
            return "date"
        return "numeric" if self.written.holds_measurements() else "nominal"

    def marks(self) -> set[Decimal]:
        """The decimal marks that the column's own texts allow."""
        return {".", ","} if self._cells.typed or self._mark else self.written.marks

    def as_text(self) -> Typed:
        """Every cell as the source has it."""
        if self._cells.typed and not self._cells.declared:
            return self.as_type(self._cells.typed[0])
        values, codes = self._cells.coded(self._cells.exact)
        return Attribute(self.name, "string", values), codes

    def as_class(self) -> Typed:
        """Nominal, unless it is a measurement or a date. Numbers are in their own order."""
        cells = self._cells
        if self.kind == "date":
            return self.as_type("date")
        if self.kind == "nominal" or (not cells.typed and self.written.decorated):
            return read_labels(cells)
        attribute, numbers = self.as_type("numeric")
        distinct = np.unique(numbers[~np.isnan(numbers)])
        if not could_be_classes(distinct, len(cells)):
            return attribute, numbers
        firsts = [(numbers == number).argmax() for number in distinct]
        labels = tuple(cells.texts[cells.codes[row]].as_py() for row in firsts)
        codes = np.where(np.isnan(numbers), np.nan, np.searchsorted(distinct, numbers))
        return Attribute(self.name, "nominal", labels), codes

    def as_input(self, every_text: bool = False) -> Typed:
        """Texts are labels if they recur or, with `every_text`, in any case."""
        cells = self._cells
        if self.kind != "nominal" or cells.declared:
            return self.as_type(self.kind)
        count = int(cells.present.sum())
        if count > max(10, cells.rows(cells.present) / 2) and not every_text:
            cells.tell(
                f"has {count:,} different texts: it is kept as text, and not learned from "
                f"unless you give it a type with {cells.option('TYPE')}"
            )
            return self.as_text()
        self.written.tell_of_labels()
        return read_labels(cells)

    def as_type(self, kind: str, learned: Attribute | None = None, forced: bool = False) -> Typed:
        """`learned` is a model's column. If the type is `forced`, a cell of another is missing."""
        cells, reading = self._cells, learned.reading if learned else Reading()
        kind, _, order = kind.partition(":")
        if kind == "numeric":
            reading, numbers = self._numbers(reading, forced)
            return Attribute(self.name, reading=reading), numbers
        if kind == "date":
            reading, times = self._dates(order or reading.order, forced)
            pattern = (learned and learned.format) or iso_pattern(times)
            return Attribute(self.name, "date", format=pattern, reading=reading), times
        if kind == "nominal":
            return read_labels_like(cells, learned) if learned else read_labels(cells)
        if kind == "text":
            values, codes = cells.coded(cells.exact)
            return Attribute(self.name, "text", values), codes
        return self.as_text()

    def _numbers(self, learned: Reading, forced: bool) -> tuple[Reading, Floats]:
        if not self._cells.typed:
            return self.written.read(learned, forced)
        kind, numbers = self._cells.typed
        if kind == "date" and not np.isnan(numbers).all():
            source = self._cells.table.source
            raise InputError(f"{source}: column {self.name!r} holds dates, and not numbers")
        return Reading(), numbers

    def _dates(self, order: str, forced: bool) -> tuple[Reading, Floats]:
        cells = self._cells
        if cells.typed and (cells.typed[0] == "date" or np.isnan(cells.typed[1]).all()):
            return Reading(), cells.typed[1]
        if (forced or order == _NUMBERED) and self.kind == "numeric":
            numbers = self._numbers(Reading(), forced)[1]
            return Reading(order=_NUMBERED), read_numbered_dates(cells, numbers)
        return read_dates(cells, "" if order == _NUMBERED else order, forced)
