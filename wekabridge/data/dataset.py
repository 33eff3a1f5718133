"""A data set as its file holds it: every column, in order."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from wekabridge.support.errors import InputError, suggestion
from wekabridge.support.types import Floats, Ints, Mask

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


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows of cells, one float each as in Weka, with NaN for a missing one.

    `columns` and `matrix` hold everything. `attributes` and `X` hold what is learned from, which
    leaves out the class and the string, relational and ignored columns.
    """

    columns: tuple[Attribute, ...]
    matrix: Floats
    weights: Floats
    class_index: int = -1
    relation: str = "data"
    comment: str = ""
    sparse: bool = False
    ignored: frozenset[str] = field(default_factory=frozenset)

    def __post_init__(self) -> None:
        object.__setattr__(self, "class_index", self.class_index % len(self.columns))

    def __len__(self) -> int:
        return len(self.matrix)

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
        return [self.columns[j] for j in self._inputs]

    @property
    def X(self) -> Floats:
        return self.matrix.take(self._inputs, axis=1)

    @property
    def y(self) -> NDArray[Any]:
        """Indices into `classes`; floats with NaN if some rows have no class."""
        column = self.matrix[:, self.class_index]
        whole = self.target.nominal and not np.isnan(column).any()
        return column.astype(np.intp if whole else np.float64)

    @property
    def _inputs(self) -> list[int]:
        return [
            j
            for j, column in enumerate(self.columns)
            if j != self.class_index
            and column.type not in ("string", "relational")
            and column.name not in self.ignored
        ]

    def index(self, name: str) -> int:
        """The position of a column in `columns`."""
        names = [column.name for column in self.columns]
        if name not in names:
            raise InputError(f"there is no column {name!r}{suggestion(name, names)}")
        return names.index(name)

    def with_class(self, name: str) -> Dataset:
        return replace(self, class_index=self.index(name))

    def ignoring(self, names: Iterable[str]) -> Dataset:
        """The same data, with these columns carried along but not learned from."""
        names = [names] if isinstance(names, str) else list(names)
        if self.class_index in [self.index(name) for name in names]:
            raise InputError(f"cannot ignore {self.target.name!r}: it is the class column")
        return replace(self, ignored=self.ignored.union(names))

    def take(self, rows: Ints | Mask | slice) -> Dataset:
        return replace(self, matrix=self.matrix[rows], weights=self.weights[rows])
