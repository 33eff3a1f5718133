"""Numbers as spreadsheets show them: decimal commas, thousands, currency signs and percentages."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekabridge.support.types import Floats

Decimal = Literal[".", ","]

_SPACES = r" \x{a0}\x{202f}"
_SIGN = rf"[-+\x{{2212}}]?(?:[$€£¥][{_SPACES}]?-?)?"
_UNIT = rf"(?:[{_SPACES}]?[%$€£¥])?"


def _grammar(decimal: str, thousands: str) -> str:
    group = rf"[{thousands}{_SPACES}'\x{{2019}}]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d\d\d|,\d\d{group}\d\d\d)+)"
    number = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)"
    return rf"^{_SIGN}(?:{number}(?:[eE][-+]?\d+|{_UNIT})|(?i:inf|infinity))$"


_GRAMMARS: dict[Decimal, str] = {".": _grammar(".", ","), ",": _grammar(",", ".")}


def read_numbers(texts: pa.Array, decimal: Decimal) -> Floats:
    """The value of each text, or NaN if it is not a number with this decimal mark."""
    numbers = pc.if_else(pc.match_substring_regex(texts, _GRAMMARS[decimal]), texts, "nan")
    thousands = "," if decimal == "." else "."
    numbers = pc.replace_substring_regex(numbers, rf"[{thousands}{_SPACES}'\x{{2019}}$€£¥]", "")
    for old, new in (",", "."), ("\N{MINUS SIGN}", "-"), ("%", "e-2"), ("--", ""), ("+-", "-"):
        numbers = pc.replace_substring(numbers, old, new)
    return np.array(numbers.cast(pa.float64()))


def decimal_marks(texts: pa.Array) -> set[Decimal]:
    """The decimal marks with which the most texts are numbers. Both, for 12 and for 1,234."""
    counts = {
        mark: pc.match_substring_regex(texts, grammar).true_count
        for mark, grammar in _GRAMMARS.items()
    }
    return {mark for mark, count in counts.items() if count == max(counts.values())}


def mark_of_file(columns: Iterable[set[Decimal]]) -> Decimal | None:
    """The mark that the columns which leave no doubt agree on."""
    certain = {mark for marks in columns if len(marks) == 1 for mark in marks}
    return certain.pop() if len(certain) == 1 else None
