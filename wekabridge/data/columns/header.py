"""Which of the first rows of a text file or a worksheet holds the column names."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from wekabridge.data.columns.spelling import MISSING, NO_VALUE, NUMBER_LIKE
from wekabridge.data.read_options import ReadOptions
from wekabridge.support.errors import InputError, notice

#: How many rows `find_names` needs, counted from the header row if that is given.
SAMPLE_ROWS = 200
#: Its number in the file, and its cells.
Row = tuple[int, list[str]]

_MADE_UP = re.compile(r"|(x|v|y|var|col|column|field)[ _.]?\d*", re.I)


class Names(NamedTuple):
    """`line` is where the names are, or 0, and the rows of data come after the line `end`."""

    names: list[str]
    line: int
    end: int


def find_names(rows: list[Row], options: ReadOptions, source: str, line: str = "line") -> Names:
    """`rows` are the first that are not blank. `line` is what one of them is called."""
    lines, cells = [number for number, _ in rows], [[c.strip() for c in row] for _, row in rows]
    if options.header_row == 0:
        return Names(_made_up(cells[0]), 0, lines[0] - 1)
    if options.header_row is not None:
        if options.header_row not in lines:
            raise InputError(
                f"{source}: {line} {options.header_row} is empty, so it holds no names"
            )
        return Names(cells[lines.index(options.header_row)], options.header_row, options.header_row)
    known = [len(options.model.keys() & set(row)) for row in cells]
    first = known.index(max(known)) if any(known) else _count_titles(cells)
    names, below = cells[first], [row for row in cells[first + 1 :] if row != cells[first]]
    other_way = "if that is wrong, give the right one with --header-row"
    if not any(known) and _are_values(names, below):
        notice(
            f"{source}: {line} {lines[first]} holds values and no names, so the columns are "
            f"called V1 to V{len(names)}; if it holds the names, use --header-row {lines[first]}"
        )
        return Names(_made_up(names), 0, lines[first] - 1)
    if below and _is_heading(below[0], below[1:]):
        better = not any(known) and _names_better(below[0], names)
        chosen, other = (first + 1, first) if better else (first, first + 1)
        notice(
            f"{source}: the column names are on {line} {lines[chosen]}, and {line} {lines[other]} "
            f"is left out as a second heading; {other_way}"
        )
        return Names(cells[chosen], lines[chosen], lines[first + 1])
    if first:
        notice(
            f"{source}: the column names are on {line} {lines[first]}, under a title; {other_way}"
        )
    return Names(names, lines[first], lines[first])


def is_blank(cells: list[str], keep_empty: bool) -> bool:
    """Whether a row is a rule or holds nothing. With `keep_empty`, empty cells are a row too."""
    if any(cell.strip() for cell in cells):
        return all(re.fullmatch(r"\s*(-{3,}|={3,}|[,;]*)\s*", cell) for cell in cells)
    return not (keep_empty and len(cells) > 1)


def _made_up(cells: list[str]) -> list[str]:
    width = max(j + 1 for j, cell in enumerate(cells) if cell)
    return [f"V{j + 1}" if j < width else "" for j in range(len(cells))]


def _count_titles(rows: list[list[str]]) -> int:
    """How many rows come before the column names."""
    filled = [sum(map(bool, cells)) for cells in rows]
    if filled[0] == len(rows[0]) - 1 == max(filled) - 1 and not rows[0][0]:
        return 0  # a data frame's index has no name
    if filled[0] == len(rows[0]) > 1 and {len(cells) for cells in rows[1:]} == {filled[0] + 1}:
        return 0  # nor have R's row names
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    first = next(i for i, count in enumerate(filled) if 2 * count > usual)
    # Under "key, value" lines or the names of groups of columns, the names proper are the first
    # full row, which has no values though the next has.
    full = filled.index(max(filled))
    titled = all(filled[i] <= 2 or not _has_values(rows[i]) for i in range(first, full))
    named = not _has_values(rows[full]) and any(map(_has_values, rows[full + 1 : full + 2]))
    return full if titled and named and rows[first][0] else first


def _has_values(cells: list[str]) -> bool:
    return any(NUMBER_LIKE.fullmatch(text) or text in MISSING for text in filter(None, cells))


def _is_word(text: str) -> bool:
    return bool(re.match(r"[^\d<>.,#$€£+-]|[$€£]$", text)) and text.lower() not in NO_VALUE


def _numeric_columns(rows: list[list[str]], width: int) -> list[int]:
    """Those in which nine values in ten are numbers."""
    columns = (
        [row[j] for row in rows if j < len(row) and row[j].lower() not in NO_VALUE]
        for j in range(width)
    )
    return [
        j
        for j, values in enumerate(columns)
        if values and sum(bool(NUMBER_LIKE.fullmatch(text)) for text in values) >= 0.9 * len(values)
    ]


def _are_values(names: list[str], rows: list[list[str]]) -> bool:
    """Whether the first row is data. Numbers that rise, such as years, may be names."""
    if any(_is_word(names[j]) for j in _numeric_columns(rows, len(names))):
        return False
    numbers = _numbers(names)
    words = {name for name in names if name and not NUMBER_LIKE.fullmatch(name)}
    recur = words & {a for cells in rows for a, b in zip(names, cells, strict=False) if a == b}
    if not numbers:
        return 2 * len(recur) > len(names) > 1
    steps = {round(b - a, 9) for a, b in pairwise(numbers)}
    regular = steps == {1} or (len(numbers) > 2 and len(steps) == 1)
    years = all(1900 <= number <= 2100 for number in numbers)
    unlike_next = len(numbers) > 3 and not any(_rising(_numbers(cells)) for cells in rows[:3])
    named = _rising(numbers) and (regular or years or unlike_next)
    return bool(recur) or (not named and (not words or 2 * len(numbers) >= len(names)))


def _numbers(cells: list[str]) -> list[float]:
    pattern = r"-?(\d+([.,]\d*)?|\.\d+)([eE][-+]?\d+)?"
    return [float(cell.replace(",", ".")) for cell in cells if re.fullmatch(pattern, cell)]


def _rising(numbers: list[float]) -> bool:
    return len(numbers) > 1 and all(a < b for a, b in pairwise(numbers))


def _is_heading(cells: list[str], rows: list[list[str]]) -> bool:
    """Whether a row has words, such as names or units, where the rows below have numbers."""
    numeric = _numeric_columns(rows, len(cells))
    words = sum(_is_word(cells[j]) for j in numeric)
    return words >= max(2, len(numeric) / 2) and not _numbers(cells)


def _names_better(second: list[str], first: list[str]) -> bool:
    complete = all(second) and len(set(second)) == len(second)
    made_up = sum(bool(_MADE_UP.fullmatch(name)) for name in first)
    return complete and (2 * made_up > len(first) or len(set(first)) < len(first))
