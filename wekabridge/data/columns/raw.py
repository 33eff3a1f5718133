"""A table as a library hands it over, before its columns have types."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import pyarrow as pa

Decimal = Literal[".", ","]


@dataclass
class RawTable:
    """A text column is typed by what it holds, and a dictionary column is labels.

    `source` starts each message, and `place` says where a row is, given its position. `home_mark`
    is the decimal mark that goes with the delimiter, if one does, and `marks` is that of the
    columns for which it is certain. `unescape` undoes what a writer did to a label. Only a table
    that people `laid_out` can end with a row of totals.
    """

    source: str
    names: list[str]
    columns: list[pa.ChunkedArray]
    place: Callable[[int], str] = lambda row: f"row {row + 1}"
    home_mark: Decimal | None = None
    marks: dict[int, Decimal] = field(default_factory=dict)
    unescape: Callable[[str], str] = str
    laid_out: bool = False
