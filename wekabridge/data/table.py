"""What learning needs of a data set: inputs, class codes and weights."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

import numpy as np

from wekabridge.data.dataset import Attribute, Dataset
from wekabridge.support.errors import InputError
from wekabridge.support.types import Floats, Ints, Mask

NO_CLASS = -1


@dataclass(frozen=True)
class Header:
    attributes: tuple[Attribute, ...]
    target: Attribute

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.values

    @property
    def n_classes(self) -> int:
        return len(self.target.values)

    @property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    @cached_property
    def label_counts(self) -> Ints:
        """How many labels each attribute has: 0 for a numeric one."""
        return np.array([max(len(a.values), a.nominal) for a in self.attributes], dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Table:
    """`y` is NO_CLASS where the class is missing.

    A table made from another has `origin`: each row's index in the user's data, or -1 for a
    synthetic row.
    """

    header: Header
    X: Floats
    y: Ints
    weights: Floats
    origin: Ints | None = None

    @classmethod
    def of(cls, data: Dataset) -> Table:
        target = data.target
        if not target.nominal:
            raise InputError(
                f"the class column {target.name!r} is {target.type}, and must be nominal: "
                "choose another with --class (in Python, Dataset.with_class)"
            )
        header = Header(tuple(data.attributes), target)
        return cls(header, data.X, class_codes(data.matrix[:, data.class_index]), data.weights)

    def __post_init__(self) -> None:
        if not (np.isfinite(self.weights) & (self.weights >= 0)).all():
            raise InputError("row weights must be finite and not negative")

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def digest(self) -> str:
        """Equal for tables of equal content."""
        content = sha256(repr(self.header).encode())
        for array in (self.X, self.y.astype(np.int32), self.weights):
            content.update(np.ascontiguousarray(array).data)
        if self.origin is not None:
            content.update(self.origin.astype(np.int32).data)
        return content.hexdigest()


def usable(y: Ints, weights: Floats) -> Mask:
    """Which rows have a class and a weight."""
    return (y != NO_CLASS) & (weights > 0)


def class_codes(column: Floats) -> Ints:
    return np.nan_to_num(column, nan=NO_CLASS).astype(np.int32)
