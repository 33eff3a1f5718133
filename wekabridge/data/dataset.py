"""A data set as its file holds it: every column, in order."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from wekabridge.data.attribute import Attribute, number_label
from wekabridge.data.event import could_be_classes, likely_event, stray_classes
from wekabridge.data.follow_up import FollowUp, censoring_weights, endings
from wekabridge.data.matrix import (
    RowIndex,
    as_sparse,
    column_of,
    columns_of,
    each_column,
    is_sparse,
    rows_of,
    with_columns,
)
from wekabridge.data.roles import ColumnRoles, RoleOptions
from wekabridge.support.errors import InputError, notice, suggestion
from wekabridge.support.text import counted, listed
from wekabridge.support.types import Floats, Ints, Matrix

Role = Literal["input", "class", "identifier", "group", "time", "follow-up", "ignored"]


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A table with its class column and the roles of the others. `read_data` makes one.

    As in Weka, each cell is one float, and NaN is a missing value.

    Attributes
    ----------
    X, attributes
        The cells that are learned from, and their columns. They leave out the class, identifiers,
        the group, any time, and string, relational and ignored columns. X is a NumPy array or,
        for wide and sparse data, a SciPy CSR array.
    y, classes, event
        Each row's class as an index into `classes`, those labels, and the event's label.
    weights
        Each row's weight.
    matrix, columns
        All the cells, and all the columns.
    sparse
        Whether the file had sparse rows.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> data.X.shape, data.classes
    ((4338, 6), ['NO_EVENT', 'EVENT'])
    >>> data.ignoring("bmi").take(slice(100)).X.shape
    (100, 5)
    """

    columns: tuple[Attribute, ...]
    matrix: Matrix
    weights: Floats
    class_index: int = -1
    relation: str = "data"
    comment: str = ""
    sparse: bool = False
    ignored: frozenset[str] = field(default_factory=frozenset)
    options: RoleOptions = field(default_factory=RoleOptions)
    #: The roles and the event of the whole, in a part from `take`.
    inherited: tuple[ColumnRoles, int] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "class_index", self.class_index % len(self.columns))
        if is_sparse(self.matrix):
            object.__setattr__(self, "matrix", as_sparse(self.matrix))

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    def __repr__(self) -> str:
        return (
            f"<Dataset {self.relation!r}: {len(self)} rows, {len(self.columns)} columns, "
            f"class {self.target.name!r}>"
        )

    @property
    def target(self) -> Attribute:
        return self.columns[self.class_index]

    @property
    def classes(self) -> list[str]:
        """The class labels, in declared order."""
        return list(self.target.values)

    @property
    def attributes(self) -> list[Attribute]:
        codes = self.column_roles.codes
        return [
            replace(column, type="nominal", values=tuple(map(number_label, codes[column.name])))
            if column.name in codes
            else column
            for column in (self.columns[j] for j in self._inputs)
        ]

    @property
    def X(self) -> Matrix:
        inputs, codes = self._inputs, self.column_roles.codes
        X = columns_of(self.matrix, inputs)
        names = (self.columns[j].name for j in inputs)
        coded = {k: codes[name] for k, name in enumerate(names) if name in codes}
        labels = (
            np.where(np.isin(cells, values), np.searchsorted(values, cells), np.nan)
            for values, cells in zip(coded.values(), each_column(X, coded), strict=False)
        )
        return with_columns(X, zip(coded, labels, strict=True))

    @property
    def y(self) -> NDArray[Any]:
        """Indices into `classes`; floats with NaN if some rows have no class."""
        column = self.cells(self.class_index)
        whole = self.target.nominal and not np.isnan(column).any()
        return column.astype(np.intp if whole else np.float64)

    @property
    def event(self) -> str | None:
        """The class that costs, recall, AUC and risks are about. None without classes."""
        return self.classes[self.event_code] if self.target.nominal and self.classes else None

    @property
    def event_code(self) -> int:
        if self.options.event is not None:
            return self.classes.index(self.options.event)
        counts, weights = self._class_sizes()
        if self.inherited and self.inherited[1] in np.flatnonzero(counts):
            return self.inherited[1]
        counts[self._strays(counts)] = 0
        return likely_event(self.classes, counts, weights)

    @property
    def stray_codes(self) -> tuple[int, ...]:
        """The classes that hold only a few stray rows."""
        return tuple(c for c in self._strays(self._class_sizes()[0]) if c != self.event_code)

    @cached_property
    def column_roles(self) -> ColumnRoles:
        if self.inherited:
            return self.inherited[0]
        events = self.cells(self.class_index) == self.event_code
        return ColumnRoles.infer(
            self.columns, self.matrix, self.class_index, events, self.ignored, self.options
        )

    def role(self, column: Attribute) -> Role:
        """What a column is for."""
        name, roles = column.name, self.column_roles
        if column is self.target:
            return "class"
        if self.options.follow_up and name == self.options.follow_up.name:
            return "follow-up"
        if name in (roles.group, self.options.time):
            return "group" if name == roles.group else "time"
        if name in roles.identifiers and name not in self.ignored:
            return "identifier"
        return "input" if column.learnable and name not in self.ignored else "ignored"

    @property
    def _inputs(self) -> list[int]:
        return [j for j, column in enumerate(self.columns) if self.role(column) == "input"]

    def _class_sizes(self) -> tuple[Ints, Floats]:
        """Each class's number of rows, and their weight."""
        size = len(self.classes) if self.target.nominal else 0
        y = self.cells(self.class_index)
        known = (y >= 0) & (y < size) & (self.weights > 0)
        codes = y[known].astype(np.intp)
        weights = np.bincount(codes, self.weights[known], size).astype(np.float64)
        return np.bincount(codes, minlength=size), weights

    def _strays(self, counts: Ints) -> list[int]:
        return [] if self.options.like_weka else stray_classes(counts)

    def index(self, name: str) -> int:
        """The position of a column in `columns`."""
        names = [column.name for column in self.columns]
        if name not in names:
            raise InputError(f"there is no column {name!r}{suggestion(name, names)}")
        return names.index(name)

    def cells(self, column: int | str) -> Floats:
        """One column's cells, by its position or its name."""
        return column_of(self.matrix, self.index(column) if isinstance(column, str) else column)

    def with_column(self, position: int, column: Attribute, cells: Floats) -> Dataset:
        """The same data, with another column at this position."""
        columns = (*self.columns[:position], column, *self.columns[position + 1 :])
        return replace(self, columns=columns, matrix=with_columns(self.matrix, [(position, cells)]))

    def with_class(self, name: str) -> Dataset:
        """The same data with this class column. Codes such as 0 and 1 become labels."""
        data, j = self, self.index(name)
        if j != self.class_index:
            options = replace(self.options, event=None)
            data = replace(self, class_index=j, inherited=None)._with_options(options)
        cells = self.cells(j)
        codes = np.unique(cells[~np.isnan(cells)] if data.target.type == "numeric" else cells[:0])
        if not len(codes) or not could_be_classes(codes, len(cells)):
            return data
        target = replace(data.target, type="nominal", values=tuple(map(number_label, codes)))
        cells = np.where(np.isnan(cells), np.nan, np.searchsorted(codes, cells))
        return data.with_column(j, target, cells)

    def with_roles(
        self,
        *,
        event: object = None,
        group: str | None = None,
        time: str | None = None,
        like_weka: bool | None = None,
    ) -> Dataset:
        """The same data, with the roles that are given. The keywords are those of `read_data`."""
        label = None if event is None else self._class_label(event)
        given: dict[str, Any] = {
            "event": label,
            "group": group,
            "time": time,
            "like_weka": like_weka,
        }
        changes = {name: value for name, value in given.items() if value is not None}
        return self._with_options(replace(self.options, **changes))

    def with_follow_up(self, name: str, horizon: float) -> Dataset:
        """The class, which says how follow-up ended, becomes whether the event came by `horizon`.

        A row that was censored before then loses its class, and weights make up for it. Any third
        ending is a competing event, after which the event cannot come.
        """
        times, status = self._follow_up_times(name, horizon), self.cells(self.class_index)
        used = [self.classes[int(c)] for c in np.unique(status[~np.isnan(status)])]
        labels = endings(self.target.name, used if used[1:] else self.classes, self.options.event)
        censored, event = (status == self.classes.index(label) for label in labels)
        known = ~np.isnan(times + status) & (self.weights > 0)
        if unknown := int(np.isnan(times + status).sum()):
            notice(f"{name!r} or its ending is missing in {counted(unknown, 'row')}: not counted")
        follow_up, weights = FollowUp(name, float(horizon)), np.zeros(len(self))
        weights[known] = censoring_weights(
            follow_up, times[known], censored[known], self.weights[known]
        )
        cells = np.where(weights > 0, event & (times <= horizon), np.nan)
        data = self.with_column(self.class_index, replace(self.target, values=labels), cells)
        data = replace(data, weights=weights)
        return data._with_options(replace(self.options, event=labels[1], follow_up=follow_up))

    def _follow_up_times(self, name: str, horizon: float) -> Floats:
        column = self.columns[self.index(name)]
        if self.options.follow_up:
            raise InputError(f"the class already is the event {self.options.follow_up}")
        if not (isinstance(horizon, Real) and 0 < horizon < np.inf):
            raise InputError(f"the horizon must be a number above 0, not {horizon!r}")
        if not self.target.nominal:
            raise InputError(f"the class column {self.target.name!r} must say how follow-up ended")
        if column.type != "numeric":
            raise InputError(
                f"the follow-up {name!r} is {column.type}, and must be a length of time"
            )
        return self.cells(name)

    def _with_options(self, options: RoleOptions) -> Dataset:
        for role, name in (("group", options.group), ("time", options.time)):
            if name is not None and self.index(name) == self.class_index:
                raise InputError(f"the class column {name!r} cannot also be the {role}")
        if options.time is not None and options.time == options.group:
            raise InputError(f"the column {options.time!r} cannot be both the group and the time")
        return self if options == self.options else replace(self, options=options, inherited=None)

    def _class_label(self, event: object) -> str:
        if not self.target.nominal:
            raise InputError(f"the class column {self.target.name!r} has no labels to be the event")
        if (label := self.target.label_like(event)) is None:
            raise InputError(
                f"the event must be a class of {self.target.name!r}, such as "
                f"{listed(self.classes)}, not {event!r}"
            )
        return label

    def ignoring(self, names: Iterable[str]) -> Dataset:
        """The same data, with these columns carried along but not learned from."""
        names = [names] if isinstance(names, str) else list(names)
        if self.class_index in [self.index(name) for name in names]:
            raise InputError(f"cannot ignore {self.target.name!r}: it is the class column")
        return replace(self, ignored=self.ignored.union(names))

    def take(self, rows: RowIndex) -> Dataset:
        """These rows. They keep the event and the columns' roles that the whole has."""
        inherited = self.column_roles, self.event_code
        matrix, weights = rows_of(self.matrix, rows), self.weights[rows]
        return replace(self, matrix=matrix, weights=weights, inherited=inherited)
