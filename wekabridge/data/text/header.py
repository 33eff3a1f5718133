"""Which of a CSV file's first rows holds the column names."""

import re
from collections import Counter

from wekabridge.data.text.syntax import MISSING, NUMBER_LIKE


def count_titles(rows: list[list[str]]) -> int:
    """How many rows come before the column names."""
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    if filled[0] == len(rows[0]) - 1 == max(filled) - 1 and not rows[0][0]:
        return 0  # a data frame's index has no name
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    first = next(i for i, count in enumerate(filled) if 2 * count > usual)
    # Under "key, value" lines or the names of groups of columns, the names proper are the first
    # full row, which has no values though the next has.
    full = filled.index(max(filled))
    titled = all(filled[i] <= 2 or not _has_values(rows[i]) for i in range(first, full))
    named = not _has_values(rows[full]) and any(map(_has_values, rows[full + 1 : full + 2]))
    return full if titled and named and rows[first][0].strip() else first


def _has_values(cells: list[str]) -> bool:
    texts = filter(None, map(str.strip, cells))
    return any(NUMBER_LIKE.fullmatch(text) or text in MISSING for text in texts)


def are_values(names: list[str], rows: list[list[str]]) -> bool:
    """Whether the first row is data. Numbers that rise, such as years, may be names."""
    numbers = [name for name in names if re.fullmatch(r"-?\d+([.,]\d+)?", name)]
    values = [float(number.replace(",", ".")) for number in numbers]
    rising = len(values) > 1 and values == sorted(set(values))
    words = set(names).difference(numbers, [""])
    recur = words & {a for cells in rows for a, b in zip(names, cells, strict=False) if a == b}
    if numbers:
        return bool(recur) or (2 * len(numbers) >= len(names) and not rising)
    return 2 * len(recur) > len(names) > 1
