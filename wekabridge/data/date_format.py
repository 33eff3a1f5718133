"""Writing dates in Java's patterns, without Java."""

import re
from collections.abc import Callable
from datetime import date, datetime, timedelta

import numpy as np

from wekabridge.support.errors import InputError
from wekabridge.support.types import Floats

#: From the shortest to the one that holds any date.
ISO_PATTERNS = ("yyyy-MM-dd", "yyyy-MM-dd'T'HH:mm:ss", "yyyy-MM-dd'T'HH:mm:ss.SSS")
EPOCH = datetime(1970, 1, 1)
#: Java's calendar is Julian before this day.
GREGORIAN = datetime(1582, 10, 15)

_FIELD = re.compile(r"'(?:[^']|'')*'|([A-Za-z])\1*|[^A-Za-z']+")
# Not the calendar module's, which follow the user's locale.
MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
#: A pattern's letter: the field that `_fields` gives for it.
_NUMBERS = {
    **{"y": "year", "M": "month", "d": "day", "H": "hour", "h": "clock"},
    **{"m": "minute", "s": "second", "S": "milli"},
}
_TEXTS: dict[str, Callable[[int], str]] = {
    "a": lambda _: "{half}",
    "E": lambda width: "{weekday}" if width > 3 else "{weekday:.3}",
    "z": lambda _: "UTC",
    "Z": lambda _: "+0000",
    "X": lambda _: "Z",
}
_UNSTATED = {"y": 1970, "M": 1, "d": 1, "H": 0, "m": 0, "s": 0, "S": 0}


def format_dates(times: Floats, pattern: str = "") -> tuple[str, list[str]]:
    """A pattern and the times in it: `pattern` if it keeps them exactly, or else ISO 8601."""
    fields = [_fields(time) for time in np.rint(times).tolist()]
    for chosen in filter(None, (pattern, *ISO_PATTERNS)):
        template = _template(chosen)
        if template is not None and _holds(chosen, fields):
            break
    return chosen, [str(template).format_map(each) for each in fields]


def _fields(time: float) -> dict[str, int | str]:
    try:
        moment, years = _calendar(timedelta(milliseconds=time))
    except OverflowError:
        raise InputError(f"cannot write {time:g} as a date in the years 1 to 9999") from None
    return {
        "year": moment.year - years,
        "short_year": (moment.year - years) % 100,
        "month": moment.month,
        "month_name": MONTHS[moment.month - 1],
        "day": moment.day,
        "weekday": _DAYS[int(time // 86_400_000 + 3) % 7],
        "hour": moment.hour,
        "clock": moment.hour % 12 or 12,
        "half": "AM" if moment.hour < 12 else "PM",
        "minute": moment.minute,
        "second": moment.second,
        "milli": moment.microsecond // 1000,
    }


def _calendar(elapsed: timedelta) -> tuple[datetime, int]:
    """The moment in Java's calendar, and how many years too late it is."""
    if elapsed >= GREGORIAN - EPOCH:
        return EPOCH + elapsed, 0
    # Around 1970 the Julian calendar is ours less 13 days, and it repeats every 1,461 days.
    cycles, rest = divmod(elapsed - timedelta(13), timedelta(1461))
    moment = EPOCH + rest
    if moment.year + 4 * cycles < 1:
        raise OverflowError
    return moment, -4 * cycles


def _template(pattern: str) -> str | None:
    """The pattern for `str.format`; None if it has a letter that we do not write."""
    parts = []
    for field in _FIELD.finditer(pattern):
        letter, width = field[1], len(field[0])
        if not letter:
            literal = re.sub("'('?)", r"\1", field[0])
            parts.append(literal.replace("{", "{{").replace("}", "}}"))
        elif field[0] == "yy":
            parts.append("{short_year:02}")
        elif letter == "M" and width > 2:
            parts.append("{month_name}" if width > 3 else "{month_name:.3}")
        elif letter in _NUMBERS:
            parts.append(f"{{{_NUMBERS[letter]}:0{width}}}")
        elif letter in _TEXTS:
            parts.append(_TEXTS[letter](width))
        else:
            return None
    return "".join(parts)


def _holds(pattern: str, dates: list[dict[str, int | str]]) -> bool:
    """Whether Java reads these dates back from the pattern."""
    fields = {field[0] for field in _FIELD.finditer(pattern) if field[1]}
    letters = {field[0] for field in fields}
    if {"h", "a"} <= letters:
        letters.add("H")
    if "yy" in fields:  # Java puts a two-digit year between 80 years ago and 20 ahead
        now = date.today().year
        if any(each["year"] not in range(now - 79, now + 20) for each in dates):
            return False
    return all(
        each[_NUMBERS[letter]] == default
        for letter, default in _UNSTATED.items()
        if letter not in letters
        for each in dates
    )
