"""Dates as spreadsheets show them. One without a zone is in UTC, and a month is its first day."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np

from wekabridge.data.date_format import EPOCH, GREGORIAN, ISO_PATTERNS, MONTHS
from wekabridge.support.types import Floats

DAY = 86_400_000
#: A year of two digits is in this century if it is under this, and otherwise in the last.
PIVOT_YEAR = 40
#: Spreadsheets count days from here.
_SERIAL_ZERO = -25_569

_MONTHS = {name[:end].lower(): i for i, name in enumerate(MONTHS, 1) for end in (3, None)}
_MONTHS["sept"] = 9
_NAME = f"(?P<m>{'|'.join(_MONTHS)})"
_YEAR = r"(?P<y>(?:1[89]|20)\d\d)"
#: In the first two, the fields a, b and c can stand in more than one order.
_DAYS = [
    r"(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)[-/.](?P<c>\d{4})",
    r"(?P<a>[0-3]?\d|\d\d(?=.[01]\d.[0-3]\d))(?P<mark>[-/]|(?<=\d\d)\.(?=\d\d))(?P<b>[0-3]?\d)"
    r"(?P=mark)(?P<c>\d\d)",
    r"(?P<y>\d{4})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)",
    rf"(?P<d>\d\d?)[- ]?{_NAME}[- ]?(?P<y>\d{{4}}|\d\d)",
    rf"{_NAME}\.? (?P<d>\d\d?),? (?P<y>\d{{4}})",
]
_PERIODS = [
    rf"{_YEAR}[-/m](?P<m>0[1-9]|1[0-2])",
    rf"(?P<m>0?[1-9]|1[0-2])[-/]{_YEAR}",
    rf"{_NAME}(?:[- ](?=\d{{4}})|-)(?P<y>\d{{4}}|\d\d)",
    rf"{_YEAR}[- ]{_NAME}",
    rf"{_YEAR}[- ]?q(?P<quarter>[1-4])",
]
_ZONE = r"(?:Z|UTC|(?P<zone>[-+][\d:]+))?"
_TIME = rf"(?:[T :](?P<h>\d\d?)(?P<rest>:\d\d[\d:.,]*) ?(?P<half>[ap]m)? ?{_ZONE})?"
_FORMS = [re.compile(form, re.I) for form in (*(day + _TIME for day in _DAYS), *_PERIODS)]


def looks_like_date(text: str) -> bool:
    return any(form.fullmatch(text) for form in _FORMS)


class DateTexts:
    """Texts cut into the fields of a date, to be read in one order or another."""

    def __init__(self, texts: Sequence[str]) -> None:
        matches = (next(filter(None, (f.fullmatch(t) for f in _FORMS)), None) for t in texts)
        self._fields = [match.groupdict("") if match else {} for match in matches]
        self._open = [fields for fields in self._fields if "a" in fields]

    @property
    def orders(self) -> list[str]:
        """Those to consider; [""] if no text depends on the order."""
        if not self._open:
            return [""]
        # With dots the day comes first, wherever they are used.
        orders = ["dmy"] if all(f["mark"] == "." for f in self._open) else ["dmy", "mdy"]
        # A last field that runs over the days of a month, and no further, may well be the day.
        first, last = ({int(fields[key]) for fields in self._open} for key in "ac")
        return [*orders, "ymd"] if max(last) <= 31 and len(last) > len(first) + 10 else orders

    @property
    def short_years(self) -> bool:
        return any(len(fields.get("c", fields.get("y", ""))) == 2 for fields in self._fields)

    def read(self, order: str) -> Floats:
        """Milliseconds since 1970, or NaN for a text that is no date."""
        return np.array([_milliseconds(fields, order) for fields in self._fields], float)


def dates_of_numbers(numbers: Floats) -> Floats:
    """From 20310325, from a year, or from a spreadsheet's count of days; NaN for any other."""
    present = numbers[~np.isnan(numbers)]
    if ((present >= 1800) & (present < 2100)).all():
        numbers = numbers * 10_000 + 101
    elif ((present > 60) & (present < 100_000)).all():
        return np.rint((numbers + _SERIAL_ZERO) * DAY)
    distinct, places = np.unique(numbers, return_inverse=True)
    texts = [f"{text[:4]}-{text[4:6]}-{text[6:]}" for text in map("{:.0f}".format, distinct)]
    return DateTexts(texts).read("")[places]


def iso_pattern(times: Floats) -> str:
    present = np.rint(times[~np.isnan(times)])
    units = zip(ISO_PATTERNS, (DAY, 1000, 1), strict=True)
    return next(pattern for pattern, unit in units if not (present % unit).any())


def _milliseconds(parts: dict[str, str], order: str) -> float:
    if not parts:
        return np.nan
    if "a" in parts:
        parts = parts | dict(zip(order, (parts["a"], parts["b"], parts["c"]), strict=True))
    year = int(parts["y"])
    if len(parts["y"]) <= 2:
        year += 2000 if year < PIVOT_YEAR else 1900
    if "quarter" in parts:
        parts = parts | {"m": str(3 * int(parts["quarter"]) - 2)}
    month, hour = _MONTHS.get(parts["m"].lower(), parts["m"]), int(parts.get("h") or 0)
    if parts.get("half"):
        hour = hour % 12 + 12 * (parts["half"].lower() == "pm")
    day = f"{year:04}-{month:0>2}-{parts.get('d', 1):0>2}"
    try:
        iso = f"{day}T{hour:02}{parts.get('rest', '')}{parts.get('zone') or 'Z'}"
        moment = datetime.fromisoformat(iso).astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return np.nan
    return round((moment - EPOCH).total_seconds() * 1000) if moment >= GREGORIAN else np.nan
