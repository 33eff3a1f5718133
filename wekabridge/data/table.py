"""What learning needs of a data set: inputs, class codes, weights and roles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.groups import find_copies, groups_of, joined
from wekabridge.data.matrix import (
    arrays_of,
    column_of,
    columns_of,
    compact,
    count_cells,
    extremes,
)
from wekabridge.data.roles import Roles
from wekabridge.support.errors import InputError
from wekabridge.support.text import counted, listed
from wekabridge.support.types import Floats, Ints, Mask, Matrix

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

    @cached_property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    @cached_property
    def label_counts(self) -> Ints:
        """How many labels each attribute has: 0 for one that is not nominal."""
        counts = [max(len(a.values), 1) if a.nominal else 0 for a in self.attributes]
        return np.array(counts, dtype=np.intp)

    @cached_property
    def texts(self) -> list[int]:
        """The positions of the text columns."""
        return [j for j, attribute in enumerate(self.attributes) if attribute.is_text]

    def __hash__(self) -> int:
        """Quick, however many columns and labels there are."""
        return hash((len(self.attributes), self.target))


@dataclass(frozen=True, eq=False)
class Table:
    """`X` is dense or sparse as its content calls for. `y` is NO_CLASS for a missing class.

    A table made from another has `origin`: each row's index in the user's data, or -1 for a
    synthetic row.
    """

    header: Header
    X: Matrix
    y: Ints
    weights: Floats
    roles: Roles
    origin: Ints | None = None

    @classmethod
    def of(cls, data: Dataset) -> Table:
        target = data.target
        if not target.nominal:
            raise InputError(
                f"the class column {target.name!r} is {target.type}, and must be nominal: "
                "choose another with --class (in Python, class_name)"
            )
        check_codes(data.columns, data.matrix)
        header = Header(tuple(data.attributes), target)
        X, y = compact(data.X), class_codes(data.cells(data.class_index))
        return cls(header, X, y, data.weights, _roles(data, X, y))

    def __post_init__(self) -> None:
        if not (np.isfinite(self.weights) & (self.weights >= 0)).all():
            raise InputError("row weights must be finite and not negative")

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def digest(self) -> str:
        """Equal for tables of equal content."""
        roles = self.roles
        content = sha256(repr((self.header, roles.event, roles.strays, roles.like_weka)).encode())
        y = self.y.astype(np.int32)
        for array in (*arrays_of(self.X), y, self.weights, roles.groups, roles.times, self.origin):
            content.update(b"none" if array is None else np.ascontiguousarray(array).data)
        return content.hexdigest()


def usable(y: Ints, weights: Floats) -> Mask:
    """Which rows have a class and a weight."""
    return (y != NO_CLASS) & (weights > 0)


def class_codes(column: Floats) -> Ints:
    return np.nan_to_num(column, nan=NO_CLASS).astype(np.int32)


def check_codes(columns: Sequence[Attribute], matrix: Matrix) -> None:
    """Cells may be made by hand, and compiled loops index by the nominal ones unchecked."""
    nominal = [j for j, column in enumerate(columns) if column.nominal]
    codes, counts = columns_of(matrix, nominal), [len(columns[j].values) for j in nominal]
    low, high = extremes(codes)
    fractions = count_cells(codes, lambda cells: np.floor(cells) < cells, axis=0)
    for k in np.flatnonzero((low < 0) | (high >= counts) | (fractions > 0))[:1].tolist():
        cells = column_of(codes, k)
        wrong = cells[~np.isnan(cells) & ~np.isin(cells, np.arange(counts[k]))][0]
        raise InputError(
            f"the nominal column {columns[nominal[k]].name!r} has {counted(counts[k], 'label')}, "
            f"so its cells are their indices from 0, not {wrong:g}"
        )


def _roles(data: Dataset, X: Matrix, y: Ints) -> Roles:
    options, columns, strays = data.options, data.column_roles, data.stray_codes
    roles = Roles(
        data.event_code,
        strays,
        times=None if options.time is None else _times(data, options.time),
        time=options.time,
        like_weka=options.like_weka,
        follow_up=options.follow_up,
        notices=(*columns.notices, *_stray_notices(data.classes, strays, y)),
    )
    if columns.group is not None:
        groups = groups_of(data.cells(columns.group))
        if groups.max(initial=-1) + 1 < len(groups):
            roles = replace(roles, groups=groups, group=columns.group)
    copies = None if options.like_weka else find_copies(X, y, roles.event)
    if copies is None:
        return roles
    if roles.groups is not None:
        return replace(roles, groups=joined(roles.groups, copies))
    extra = len(copies) - int(copies.max()) - 1
    found = (
        f"{extra:,} of the {len(copies):,} rows repeat another row, so the copies of a row stay in "
        "one fold; --like-weka splits them as Weka does, which flatters a model"
    )
    return replace(roles, groups=copies, notices=(*roles.notices, found))


def _times(data: Dataset, name: str) -> Floats:
    column, cells = data.columns[data.index(name)], data.cells(name)
    if column.type not in ("numeric", "date"):
        raise InputError(
            f"the time column {name!r} is {column.type}, and must hold numbers or dates"
        )
    if (missing := np.isnan(cells)).any():
        raise InputError(
            f"the time column {name!r} is empty in {counted(int(missing.sum()), 'row')}, first in "
            f"row {missing.argmax() + 1}: every row needs a time to be placed in a fold"
        )
    return cells.copy()


def _stray_notices(classes: list[str], strays: tuple[int, ...], y: Ints) -> list[str]:
    """One for all of them, since a wrong class column can have hundreds."""
    if not strays:
        return []
    labels, rows = listed([classes[c] for c in strays]), int(np.isin(y, strays).sum())
    which, it = (f"classes {labels} have", "them") if strays[1:] else (f"class {labels} has", "it")
    return [
        f"the {which} only {counted(rows, 'stray row')}, so our schemes do not learn {it} and the "
        f"G-mean leaves {it} out; --like-weka treats {it} like any other class"
    ]
