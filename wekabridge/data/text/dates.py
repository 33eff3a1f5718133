"""Dates as spreadsheets show them. One without a zone is in UTC."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np

from wekabridge.data.date_format import EPOCH, GREGORIAN, ISO_PATTERNS, MONTHS
from wekabridge.support.types import Floats

_DAYS = [
    r"(?P<y>\d{4})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)",
    r"(?P<d>\d\d?)[-/](?P<m>\d\d?)(?P<either>[-/])(?P<y>\d{4})",
    r"(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?P<y>\d{4})",
    r"(?P<d>\d\d?)[- ](?P<m>[a-z]{3,9})[- ](?P<y>\d{4})",
    r"(?P<m>[a-z]{3,9}) (?P<d>\d\d?), (?P<y>\d{4})",
]
_ZONE = r"(?:Z|UTC|(?P<zone>[-+][\d:]+))?"
_TIME = rf"(?:[T ](?P<h>\d\d?)(?P<rest>:\d\d[\d:.,]*) ?(?P<half>[ap]m)? ?{_ZONE})?"
_FORMS = [re.compile(day + _TIME, re.I) for day in _DAYS]
_MONTHS = {name[:end].lower(): i for i, name in enumerate(MONTHS, 1) for end in (3, None)}


def looks_like_date(text: str) -> bool:
    return any(form.fullmatch(text) for form in _FORMS)


def read_dates(texts: Sequence[str], day_first: bool) -> Floats:
    """Milliseconds since 1970, or NaN for a text that is no date."""
    return np.array([_milliseconds(text, day_first) for text in texts], float)


def iso_pattern(times: Floats) -> str:
    present = times[~np.isnan(times)]
    units = zip(ISO_PATTERNS, (86_400_000, 1000, 1), strict=True)
    return next(pattern for pattern, unit in units if not (present % unit).any())


def _milliseconds(text: str, day_first: bool) -> float:
    match = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if match is None:
        return np.nan
    parts = match.groupdict("")
    month, day = _MONTHS.get(parts["m"].lower(), parts["m"]), parts["d"]
    date = (
        f"{day:0>2}-{month:0>2}"
        if "either" in parts and not day_first
        else f"{month:0>2}-{day:0>2}"
    )
    hour = int(parts["h"] or 0)
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].lower() == "pm")
    try:
        iso = f"{parts['y']}-{date}T{hour:02}{parts['rest']}{parts['zone'] or 'Z'}"
        moment = datetime.fromisoformat(iso).astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return np.nan
    return round((moment - EPOCH).total_seconds() * 1000) if moment >= GREGORIAN else np.nan
