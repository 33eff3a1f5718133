"""Plain-text layout."""

import math
import textwrap
from collections.abc import Sequence


def grid(rows: Sequence[Sequence[object]], *, indent: int = 0, left: int = 1) -> str:
    """Aligned columns: the first `left` of them to the left, and the rest to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [
        "  ".join(
            cell.ljust(width) if j < left else cell.rjust(width)
            for j, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in cells
    ]
    return "\n".join((" " * indent + line).rstrip() for line in lines)


def decimals(value: float, places: int = 3) -> str:
    """An undefined value is "?", as in Weka."""
    return "?" if math.isnan(value) else f"{value:.{places}f}"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else decimals(p)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def paragraph(text: str, indent: str = "") -> str:
    """Wrapped for a terminal, with `indent` before each line after the first."""
    return textwrap.fill(text, 96, subsequent_indent=indent, break_on_hyphens=False)


def notice_text(message: str) -> str:
    """A notice as it stands under a result."""
    return paragraph(f"Notice: {message}.", "  ")


def listed(labels: Sequence[str], most: int = 6) -> str:
    """The first few, in quotes."""
    more = f" and {len(labels) - most:,} more" if len(labels) > most else ""
    return ", ".join(repr(label[:40]) for label in labels[:most]) + more
