"""A column of texts as numbers: whether it holds them, and what they are."""

from collections import Counter
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekabridge.data.attribute import Reading
from wekabridge.data.columns.cells import FEW_CODES, Cells, bare, matching
from wekabridge.data.columns.numbers import (
    Measurements,
    decimal_marks,
    read_hours,
    read_numbers,
    settle_mark,
)
from wekabridge.data.columns.raw import Decimal
from wekabridge.data.identifiers import is_whole
from wekabridge.support.text import counted
from wekabridge.support.types import Floats, Mask

_FIRST_CELLS = 1000
#: A float would lose these numbers' leading zeros or last digits.
_PADDED_OR_LONG = r"^(0\d+|\d{16,})$"
#: As the diagnosis V57 is among 428 and 250.83, and the ZIP code 98115-4820 among shorter ones.
_CODE = r"^([A-Za-z]{1,3}[-. ]?\d[\w./-]*|\d+[A-Z]\d*|\d{5}-\d{4})$"
_MAY_BE_NUMBER = r"^[^A-Za-z]*\d"
_WORD = r"^\D{3}"
#: Any other single letter that is stuck to a number makes a code, as in the seat 12A.
_ONE_LETTER_UNITS = frozenset("gmhdsly")
#: More different units or words than this are not slips among numbers.
_FEW_WORDS = 4


class NumberColumn:
    """`mark` is the decimal mark if it is certain, and `usual_mark` that of the other columns."""

    def __init__(self, cells: Cells, mark: Decimal | None) -> None:
        self.usual_mark: Decimal | None = None
        self._cells = cells
        self._mark = mark

    @cached_property
    def marks(self) -> set[Decimal]:
        """The decimal marks that the first cells allow."""
        first = bare(self._cells.spelled[:_FIRST_CELLS].combine_chunks())
        return decimal_marks(Measurements(first).bare)

    @cached_property
    def plain(self) -> Floats | None:
        """The cells, if each is missing or a bare number. Most columns need nothing more."""
        return self._cells.plain(self._likely_mark)

    @property
    def decorated(self) -> bool:
        """Whether the numbers come with a unit, or some are only limits."""
        return self.plain is None and bool(self._unit or self._measurements.limits.any())

    def holds_measurements(self) -> bool:
        """As against labels, some of which look like numbers. A stray cell is refused later."""
        cells = self._cells
        if self.plain is not None:
            return not (is_whole(self.plain) and matching(cells.spelled, _PADDED_OR_LONG).any())
        if not cells.present.any():
            return all(label is None for label in cells.labels)
        if not matching(cells.texts, _MAY_BE_NUMBER).any():
            return False
        values = self._values(self._unit)
        if self._mixes_units() or (cells.present.sum() > FEW_CODES and self._hours is not None):
            return True
        if not values.any():
            return False
        return not self._are_labels(values) and not self._among_labels(values)

    def tell_of_labels(self) -> None:
        """Labels that are mostly numbers may have been meant as numbers."""
        cells = self._cells
        if not matching(cells.texts, _MAY_BE_NUMBER).any():
            return
        values = self._values(self._unit)
        if (values & ~self._measurements.limits).sum() < 2 or 2 * cells.rows(values) < cells.rows(
            cells.present
        ):
            return
        odd = cells.present & (~self._values("") | self._measurements.limits)
        example = cells.first(odd if odd.any() else matching(cells.texts, _PADDED_OR_LONG))
        cells.tell(
            f"has {example!r} among its numbers, so they are taken as labels; "
            f"to take them as numbers, use {cells.option('numeric')}"
        )

    def read(self, learned: Reading, forced: bool) -> tuple[Reading, Floats]:
        mark = self._likely_mark
        certain = self._mark or len(self.marks) == 1
        agreed = {self.usual_mark or mark, learned.decimal or mark} == {mark}
        if (certain or agreed) and self.plain is not None:
            shown = certain or self.usual_mark or not is_whole(self.plain)
            return Reading(mark if shown else ""), self.plain
        cells = self._cells
        truths = pc.index_in(pc.utf8_lower(cells.texts), pa.array(["false", "true"]))
        if truths.is_valid().filter(cells.present).false_count == 0:
            return Reading(), truths.cast(pa.float64()).to_numpy(zero_copy_only=False)[cells.codes]
        if self._hours is not None:
            return Reading(), self._hours[cells.codes]
        reading, each = self._read_each(learned, forced)
        return reading, self._with_limits(each)[cells.codes]

    @property
    def _likely_mark(self) -> Decimal:
        own = next(iter(self.marks)) if len(self.marks) == 1 else None
        return self._mark or own or self._cells.table.home_mark or "."

    @cached_property
    def _measurements(self) -> Measurements:
        return Measurements(self._cells.texts)

    @cached_property
    def _hours(self) -> Floats | None:
        """Each text's hours, if all are times such as 14:30."""
        hours = read_hours(self._cells.texts)
        return None if np.isnan(hours[self._cells.present]).any() else hours

    @property
    def _numbers(self) -> Floats:
        """Each text's number, under either decimal mark that it allows."""
        return next(iter(self._measurements.readings.values()))

    @cached_property
    def _readable(self) -> Mask:
        """Which texts hold a number, whatever its unit."""
        return self._cells.present & ~np.isnan(self._numbers)

    @cached_property
    def _units(self) -> Counter[str]:
        """The rows of each unit."""
        units, rows = self._measurements.units, Counter[str]()
        chosen = self._readable & (units != "")
        for unit, count in zip(units[chosen], self._cells.counts[chosen].tolist(), strict=True):
            rows[unit] += count
        return rows

    @cached_property
    def _unit(self) -> str:
        """The one that half of the values have, or that is the only one and recurs."""
        unit, rows = next(iter(self._units.most_common(1)), ("", 0))
        varied = self._readable.sum() > FEW_CODES  # unlike the quarters 1, 2, 3, 4 and 1OT
        sole = varied and len(self._units) == 1 and len(unit) > 1 and rows > 2
        return unit if sole or 2 * rows >= max(4, self._cells.rows(self._cells.present)) else ""

    def _values(self, unit: str) -> Mask:
        return self._readable & np.isin(self._measurements.units, ["", unit])

    def _mixes_units(self) -> bool:
        cells, readable, measured = self._cells, self._readable, self._measurements
        return bool(
            1 < len(self._units) <= _FEW_WORDS
            and readable.sum() > FEW_CODES
            and measured.worded[readable & (measured.units != "")].all()
            and cells.rows(readable) >= 0.9 * cells.rows(cells.present)
        )

    def _are_labels(self, values: Mask) -> bool:
        """Whether the numbers themselves are codes such as 007 or 12A, or classes such as 3+."""
        measured, few = self._measurements, values.sum() <= FEW_CODES
        whole, limits = is_whole(self._numbers[values]), measured.limits[values]
        if whole and matching(self._cells.texts, _PADDED_OR_LONG).any():
            return True
        if self._unit and not measured.worded[values].any():
            return bool(few) or self._unit not in _ONE_LETTER_UNITS
        return bool(limits.all() or (few and whole and limits.any()))

    def _among_labels(self, values: Mask) -> bool:
        """Whether the texts that are no numbers are more than slips."""
        cells, words = self._cells, self._cells.present & ~values
        if not words.any():
            return False
        if matching(cells.raw, r"^\x00[^,]*$")[values].all():  # in quotes that they do not need
            return True
        if matching(cells.texts, _CODE)[words].all():
            recurring = 2 * values.sum() <= cells.rows(values)
            return cells.rows(words) > 1 or bool(recurring and values.sum() > 2)
        common = cells.rows(words) > max(2, len(cells) / 50)
        if values.sum() <= FEW_CODES:
            outnumbered = cells.rows(values) < cells.rows(words)
            recurring = cells.counts[words & matching(cells.texts, _WORD)].max(initial=0) > 2
            if outnumbered or ((common or recurring) and is_whole(self._numbers[values])):
                return True
        return bool(common and words.sum() > _FEW_WORDS)

    def _read_each(self, learned: Reading, forced: bool) -> tuple[Reading, Floats]:
        cells, measured, unit = self._cells, self._measurements, learned.unit or self._unit
        readings = measured.readings
        if self._mark:
            readings = {self._mark: read_numbers(measured.bare, self._mark)}
        values = np.isin(measured.units, ["", unit]) & ~np.isnan(list(readings.values())[-1])
        cells.set_aside(
            cells.present & ~values,
            forced,
            f"is not a number{f' in {unit!r}' * bool(unit)}; correct it, or use "
            f"{cells.option('numeric')} to count such cells as missing, "
            f"{cells.option('nominal')} to take the column as labels, or --ignore",
        )
        mark = self._settled(readings, values, learned)
        if unit:
            cells.tell(f"has numbers with the unit {unit!r}, which is left off")
        used = {m for m in ".," if pc.match_substring(measured.bare.filter(values), m).true_count}
        reading = Reading(mark if used else "", bool(used - {mark}), unit)
        return reading, np.where(values, readings[mark], np.nan)

    def _settled(self, readings: dict[Decimal, Floats], values: Mask, learned: Reading) -> Decimal:
        marks = list(readings)
        differ = values & (readings[marks[0]] != readings[marks[-1]])
        if not differ.any():
            return marks[-1]
        fraction = next((m for m in marks if (np.abs(readings[m][differ]) < 1000).all()), None)
        mark = settle_mark(fraction, self._cells.table.home_mark, self.usual_mark, learned)
        if not mark or np.isnan(readings[","][differ]).any():
            self._cells.refuse(
                differ,
                "may have a decimal mark or a thousands separator; say which is the decimal mark "
                "with --decimal . or --decimal ,",
            )
        return "." if mark == "." else ","

    def _with_limits(self, numbers: Floats) -> Floats:
        """A value below a limit is half of that limit, and one above a limit is the limit."""
        cells, measured = self._cells, self._measurements
        numbers = np.where(measured.below & (numbers > 0), numbers / 2, numbers)
        if (limits := measured.limits & ~np.isnan(numbers)).any():
            cells.tell(
                f"gives only a limit in {counted(cells.rows(limits), 'row')}: "
                f"{cells.first(limits)!r} is taken as {numbers[limits][0]:g}"
            )
        return numbers
