"""Keeping a spreadsheet from running a cell of CSV as a formula."""

import re

from wekabridge.data.columns.spelling import NUMBER_LIKE

_FORMULA = re.compile(r"'*(?:\s*[-=+@]|[\t\r])")


def shield(text: str) -> str:
    """An apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not NUMBER_LIKE.fullmatch(text) else text


def unshield(text: str) -> str:
    return text[1:] if text.startswith("'") and shield(text[1:]) == text else text
