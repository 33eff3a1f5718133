"""A column's name, type and labels."""

from __future__ import annotations

from dataclasses import dataclass, field
from textwrap import shorten
from typing import Literal

import numpy as np

from wekabridge.data.garbled import spellings

AttributeType = Literal["numeric", "nominal", "date", "text", "string", "relational"]
_SHOWN_TEXT = 60


@dataclass(frozen=True)
class Reading:
    """How a column's texts were read. A model keeps it, so that new files are read alike.

    `decimal` is the decimal mark, and `thousands` whether digits were grouped. `order` is that of a
    date's day, month and year, such as "dmy". An empty text means that the cells did not show it.
    """

    decimal: str = ""
    thousands: bool = False
    unit: str = ""
    order: str = ""


@dataclass(frozen=True)
class Attribute:
    """A column of a Dataset.

    Parameters
    ----------
    name
        Its name.
    type
        "numeric", "nominal", "date", "text", "string" or "relational". A text column is a string
        column whose words are learned from. A date cell is milliseconds since 1970, in UTC.
    values
        The labels or texts. Each nominal, text, string or relational cell is an index into them.
    format
        A date's Java pattern.
    weight
        Its ARFF attribute weight.
    children
        The columns of a relational value, which is its rows as ARFF text.
    reading
        How its texts were read, so that new files can be read alike.

    Examples
    --------
    >>> import wekabridge as wb
    >>> column = wb.read_data("framingham").target
    >>> column.type, column.values
    ('nominal', ('NO_EVENT', 'EVENT'))
    """

    name: str
    type: AttributeType = "numeric"
    values: tuple[str, ...] = ()
    format: str = ""
    weight: float = 1.0
    children: tuple[Attribute, ...] = ()
    reading: Reading = field(default=Reading(), compare=False, repr=False)

    @property
    def nominal(self) -> bool:
        return self.type == "nominal"

    @property
    def is_text(self) -> bool:
        return self.type == "text"

    @property
    def declares_values(self) -> bool:
        """False where the values are whatever the rows bring."""
        return self.type not in ("text", "string", "relational")

    @property
    def learnable(self) -> bool:
        return self.type not in ("string", "relational")

    def text(self, cell: float) -> str:
        """A cell as a label."""
        return self.values[int(cell)] if self.values else number_label(cell)

    def shown(self, cell: float) -> str:
        """A cell in a few characters, for people to read."""
        if self.type == "date" and np.isfinite(cell):
            return str(np.datetime64(round(cell), "ms").astype("datetime64[D]"))
        if self.values:
            label = self.values[int(cell)]
            return shorten(label, _SHOWN_TEXT, placeholder="...") if self.is_text else label
        return f"{cell:.0f}" if 1000 <= abs(cell) < 1e15 else f"{cell:.4g}"

    def label_like(self, value: object) -> str | None:
        """The one label that a user means by a value such as 1, "1.0" or "YES"."""
        for text in spellings(str(value)):
            if text in self.values:
                return text
        alike = [label for label in self.values if _plainly(label) == _plainly(value)]
        return alike[0] if len(alike) == 1 else None


def _plainly(label: object) -> str:
    text = str(label).casefold().removesuffix(".0")
    return {"false": "0", "true": "1"}.get(text, text)


def number_label(number: float) -> str:
    """The label that stands for a number: 3 and 3.0 are both "3"."""
    return np.format_float_positional(number, trim="-")
