"""Dates as spreadsheets show them. One without a zone is in UTC."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np

from wekabridge.data.dataset import Floats
from wekabridge.data.date_format import EPOCH, GREGORIAN, ISO_PATTERNS

#: Texts that may be dates, in the syntax that Python and Arrow share.
DATE_LIKE = (
    r"^(\d{4}|\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d?)"
    r"(?:[T ](\d\d?)(:\d\d[\d:.,]*) ?([AaPp][Mm])? ?(Z|UTC|[-+]\d[\d:]+)?)?$"
)
_DATE = re.compile(DATE_LIKE)


def read_dates(texts: Sequence[str], day_first: bool) -> Floats:
    """Milliseconds since 1970, or NaN for a text that is no date."""
    return np.array([_milliseconds(text, day_first) for text in texts], float)


def iso_pattern(times: Floats) -> str:
    present = times[~np.isnan(times)]
    units = zip(ISO_PATTERNS, (86_400_000, 1000, 1), strict=True)
    return next(pattern for pattern, unit in units if not (present % unit).any())


def _milliseconds(text: str, day_first: bool) -> float:
    if not (parts := _DATE.match(text)):
        return np.nan
    first, mark, second, third, hour, rest, half, zone = parts.groups("")
    if len(first) == 4:
        year, month, day = first, second, third
    else:
        year, month, day = (
            (third, second, first) if day_first or mark == "." else (third, first, second)
        )
    hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour or 0)
    offset = "Z" if zone in ("", "UTC") else zone
    try:
        moment = datetime.fromisoformat(
            f"{year:_>4}-{month:0>2}-{day:0>2}T{hours:02}{rest}{offset}"
        )
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return np.nan
    return round((moment - EPOCH).total_seconds() * 1000) if moment >= GREGORIAN else np.nan
