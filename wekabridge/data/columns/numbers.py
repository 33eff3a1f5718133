"""Numbers as people write them: decimal commas, thousands, currency, units and limits."""

import re
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wekabridge.data.attribute import Reading
from wekabridge.data.columns.raw import Decimal
from wekabridge.support.types import Floats, Mask

_SPACES = r" \x{a0}\x{202f}"
_SIGN = rf"[-+\x{{2212}}]?(?:[$€£¥][{_SPACES}]?-?)?"
_UNIT = rf"(?:[{_SPACES}]?[%$€£¥])?"


def _grammar(decimal: str, thousands: str) -> str:
    group = rf"[{thousands}{_SPACES}'\x{{2019}}]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d\d\d|,\d\d{group}\d\d\d)+)"
    number = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)"
    return rf"^{_SIGN}(?:{number}(?:[eE][-+]?\d+|{_UNIT})|(?i:inf|infinity))$"


_GRAMMARS: dict[Decimal, str] = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_DECORATED = (
    rf"^(?P<bound>[<>]=?|[≤≥])?[{_SPACES}]?(?P<number>{_SIGN}[\d.,]*\d%?)(?P<plus>\+)?"
    rf"(?P<space>[{_SPACES}]?)"
    rf"(?P<unit>[\p{{L}}°][\p{{L}}\p{{N}}°/^.]{{0,11}}(?: ?\p{{L}}{{1,6}})?)?$"
)
#: The pattern above takes 30 ms to compile, which most columns can be spared.
_MAY_BE_DECORATED = r"^[^A-Za-z]*\d.*[^\d.,]|^[<>≤≥]"
_PARTS = pa.struct(dict.fromkeys(["bound", "number", "plus", "space", "unit"], pa.string()))
_CLOCK = r"^(?P<hours>\d{1,3}):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?$"
_PLURAL = re.compile(r"^([^\W\d]{2,})s\.?$")
_BELOW = ["<", "<=", "≤"]


def read_numbers(texts: pa.Array, decimal: Decimal) -> Floats:
    """The value of each text, or NaN if it is not a number with this decimal mark."""
    numbers = pc.if_else(pc.match_substring_regex(texts, _GRAMMARS[decimal]), texts, "nan")
    thousands = "," if decimal == "." else "."
    numbers = pc.replace_substring_regex(numbers, rf"[{thousands}{_SPACES}'\x{{2019}}$€£¥]", "")
    for old, new in (",", "."), ("\N{MINUS SIGN}", "-"), ("%", "e-2"), ("--", ""), ("+-", "-"):
        numbers = pc.replace_substring(numbers, old, new)
    return np.array(numbers.cast(pa.float64()))


def read_hours(texts: pa.Array) -> Floats:
    """The hours of each text such as 14:30 or 02:55:10, or NaN."""
    parts = pc.extract_regex(texts, _CLOCK).flatten()
    hours, minutes, seconds = (np.array(pc.utf8_lpad(p, 1, "0").cast(pa.float64())) for p in parts)
    return (hours * 3600 + minutes * 60 + seconds) / 3600


def decimal_marks(texts: pa.Array) -> set[Decimal]:
    """The decimal marks with which the most texts are numbers. Both, for 12 and for 1,234."""
    counts = {
        mark: pc.match_substring_regex(texts, grammar).true_count
        for mark, grammar in _GRAMMARS.items()
    }
    return {mark for mark, count in counts.items() if count == max(counts.values())}


def settle_mark(
    as_fraction: Decimal | None, home: Decimal | None, usual: Decimal | None, learned: Reading
) -> str:
    """The decimal mark of cells such as 1,234, or "" if it stays in doubt.

    They are fractions under the mark `as_fraction`. `home` goes with the file's delimiter, `usual`
    is what its other numeric columns show, and `learned` is how a model's training file was read.
    Taking a fraction for thousands is the mistake to avoid, so that needs two signs that agree.
    """
    if usual:
        return usual if usual in (as_fraction, home or usual, learned.decimal) else ""
    if learned.decimal and (learned.thousands or as_fraction != (home or ".")):
        return learned.decimal
    if as_fraction in (home or ".", learned.decimal):
        return as_fraction or ""
    return ""


class Measurements:
    """Texts such as 12, "50 kg", "<0.01" and "90+", each split into its number and the rest."""

    def __init__(self, texts: pa.Array) -> None:
        decorated = pc.match_substring_regex(texts, _MAY_BE_DECORATED)
        if decorated.true_count:
            plain = pc.or_(*(pc.match_substring_regex(texts, g) for g in _GRAMMARS.values()))
            decorated = pc.and_not(decorated, plain)
        self._parts = (
            pc.extract_regex(pc.if_else(decorated, texts, ""), _DECORATED)
            if decorated.true_count
            else pa.nulls(len(texts), _PARTS)
        )
        #: The number alone, where the text has more.
        self.bare = pc.coalesce(pc.struct_field(self._parts, "number"), texts)

    @cached_property
    def readings(self) -> dict[Decimal, Floats]:
        """The numbers under each decimal mark that they allow, the comma first."""
        return {mark: read_numbers(self.bare, mark) for mark in sorted(decimal_marks(self.bare))}

    @cached_property
    def units(self) -> NDArray[np.object_]:
        """In lower case and singular; "" for none."""
        units = pc.utf8_lower(self._part("unit")).dictionary_encode()
        singular = [_PLURAL.sub(r"\1", unit) for unit in units.dictionary.to_pylist()]
        return np.array(singular, object).take(units.indices.to_numpy())

    @property
    def worded(self) -> Mask:
        """Which have a unit that is more than a letter stuck to the number, as in a seat 12A."""
        long = pc.greater(pc.utf8_length(self._part("unit")), 1)
        return np.array(pc.or_(long, pc.not_equal(self._part("space"), "")), bool)

    @cached_property
    def below(self) -> Mask:
        return np.array(pc.is_in(self._part("bound"), pa.array(_BELOW)), bool)

    @cached_property
    def limits(self) -> Mask:
        """Which only say that the value is below or above their number."""
        marked = (pc.not_equal(self._part(name), "") for name in ("bound", "plus"))
        return np.array(pc.or_(*marked), bool)

    def _part(self, name: str) -> pa.Array:
        return pc.struct_field(self._parts, name).fill_null("")
