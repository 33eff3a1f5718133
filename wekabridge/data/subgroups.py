"""Columns that a result is set beside: one of subgroups, and an existing score."""

import numpy as np

from wekabridge.data.dataset import Dataset
from wekabridge.support.errors import InputError
from wekabridge.support.types import Floats, Mask

_MOST_SUBGROUPS = 100
_MISSING = "(missing)"


def subgroups_of(data: Dataset, name: str) -> dict[str, Mask]:
    column, cells = data.columns[data.index(name)], data.cells(name)
    values, missing = np.unique(cells[~np.isnan(cells)]), np.isnan(cells)
    if column is data.target:
        raise InputError(f"the class column {name!r} cannot also give the subgroups")
    if len(values) > _MOST_SUBGROUPS:
        raise InputError(
            f"{name!r} has {len(values):,} values, and there can be {_MOST_SUBGROUPS} subgroups: "
            "make a column of bands from it"
        )
    found = {column.text(value): cells == value for value in values}
    return found | ({_MISSING: missing} if missing.any() else {})


def score_column(data: Dataset, name: str) -> Floats:
    column = data.columns[data.index(name)]
    if column.type != "numeric":
        raise InputError(f"the score {name!r} to compare with is {column.type}, not numeric")
    return data.cells(name)
