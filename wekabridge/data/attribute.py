"""A column's name, type and labels."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

AttributeType = Literal["numeric", "nominal", "date", "string", "relational"]


@dataclass(frozen=True)
class Attribute:
    """A column. Nominal, string and relational cells are indices into `values`.

    A date cell is milliseconds since 1970, UTC, and `format` is its Java pattern. A relational
    value is its rows as ARFF text, under the columns `children`.
    """

    name: str
    type: AttributeType = "numeric"
    values: tuple[str, ...] = ()
    format: str = ""
    weight: float = 1.0
    children: tuple[Attribute, ...] = ()

    @property
    def nominal(self) -> bool:
        return self.type == "nominal"

    @property
    def learnable(self) -> bool:
        return self.type not in ("string", "relational")

    def text(self, cell: float) -> str:
        """A cell as a label."""
        return self.values[int(cell)] if self.values else number_label(cell)

    def label_like(self, value: object) -> str | None:
        """The one label that a user means by a value such as 1, "1.0" or "YES"."""
        if str(value) in self.values:
            return str(value)
        alike = [label for label in self.values if _plainly(label) == _plainly(value)]
        return alike[0] if len(alike) == 1 else None


def _plainly(label: object) -> str:
    text = str(label).casefold().removesuffix(".0")
    return {"false": "0", "true": "1"}.get(text, text)


def number_label(number: float) -> str:
    """The label that stands for a number: 3 and 3.0 are both "3"."""
    return np.format_float_positional(number, trim="-")
