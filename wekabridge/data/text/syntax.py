"""What the CSV reader and writer agree on."""

import re

#: Missing in any column, unless in quotes.
MISSING = frozenset(["", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>"])
#: The column that holds row weights, named after ARFF's way of writing one.
WEIGHT_COLUMN = "{weight}"
#: Stands for each quote around a cell while it is read. A text file cannot hold it.
QUOTE_MARK = "\0"
NUMBER_LIKE = re.compile(r"-?[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?")

_FORMULA = re.compile(r"'*(?:\s*[-=+@]|[\t\r])")


def shield(text: str) -> str:
    """An apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not NUMBER_LIKE.fullmatch(text) else text


def unshield(text: str) -> str:
    return text[1:] if text.startswith("'") and shield(text[1:]) == text else text
