"""What scikit-learn's users pass as X, y, weights and groups, checked and encoded."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from wekabridge.data.align import inputs_like
from wekabridge.data.attribute import Attribute
from wekabridge.data.columns.table import typed_table
from wekabridge.data.dataset import Dataset
from wekabridge.data.formats.frames import is_frame, is_series, read_frame, series_values
from wekabridge.data.groups import groups_of, joined
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.roles import RoleOptions
from wekabridge.data.table import Table
from wekabridge.learners.fitted import Fitted
from wekabridge.support.errors import InputError, notice
from wekabridge.support.text import counted
from wekabridge.support.types import Floats, Mask


def training_data(estimator: Any, X: Any, y: Any) -> tuple[Dataset, dict[str, Any]]:
    """The data, with its class last, and what must be kept to give the user's labels back."""
    validate_data(estimator, X, y, skip_check_array=True)
    labels, known = _labels(y)
    classes, codes = np.unique(labels, return_inverse=True)
    data = _frame(X, None) if is_frame(X) else _array(estimator, X)
    check_consistent_length(data.matrix, known)
    names = [column.name for column in data.columns]
    name = "class" if "class" not in names else max(names, key=len) + "_"
    target, cells = (
        Attribute(name, "nominal", tuple(map(str, classes))),
        np.full(len(known), np.nan),
    )
    cells[known] = codes
    columns, matrix = (*data.columns, target), np.column_stack([data.matrix, cells])
    python = {"classes": classes.tolist(), "dtype": classes.dtype.str, "named": _has_names(X)}
    return replace(data, columns=columns, matrix=matrix, class_index=-1), python


def prediction_inputs(estimator: Any, X: Any) -> Floats:
    """Columns go by name where both the model and X have names, and otherwise by position."""
    fitted: Fitted = estimator.fitted_
    if isinstance(X, Dataset):
        return inputs_like(fitted.header, X)
    if is_frame(X) and _has_names(X) and fitted.python.get("named", True):
        return inputs_like(fitted.header, _frame(X, fitted.header.attributes))
    if is_frame(X):
        validate_data(estimator, X, reset=False, skip_check_array=True)
        names = [column.name for column in fitted.given_columns]
        return inputs_like(fitted.header, _frame(X, fitted.header.attributes, names))
    inputs = _numbers(estimator, X, min_rows=0)
    validate_data(estimator, X, reset=False, skip_check_array=True)
    _check_codes(fitted.given_columns, inputs, by_label=bool(fitted.python))
    return fitted.inputs_of(inputs)


def row_weights(sample_weight: Any, count: int) -> Floats:
    weights = check_array(sample_weight, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weights.shape != (count,):
        raise InputError(f"sample_weight has shape {weights.shape}, but there are {count} rows")
    return weights


def with_groups(table: Table, groups: Any) -> Table:
    """`groups` has a value of any type for each row. A row that has none is a group of its own."""
    import pandas as pd

    if np.shape(groups) != (len(table),):
        raise InputError(f"groups has shape {np.shape(groups)}, but there are {len(table)} rows")
    codes = pd.factorize(np.asarray(groups))[0]
    numbers, roles = groups_of(np.where(codes < 0, np.nan, codes)), table.roles
    numbers = numbers if roles.groups is None else joined(numbers, roles.groups)
    return replace(table, roles=replace(roles, groups=numbers))


def _labels(y: Any) -> tuple[NDArray[Any], Mask]:
    """The labels that are there, in their own type, and which rows have one."""
    known = None
    if is_series(y):
        y, known = series_values(y)
        if not known.all():
            notice(f"y is missing in {counted(int((~known).sum()), 'row')}, which have no class")
    y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
    check_classification_targets(y)
    return y, np.ones(len(y), dtype=bool) if known is None else known


def _has_names(X: Any) -> bool:
    """A pandas frame may have numbers for names, as one made from an array has."""
    return is_frame(X) and (not hasattr(X, "iloc") or all(isinstance(n, str) for n in X))


def _frame(X: Any, like: tuple[Attribute, ...] | None, names: list[str] | None = None) -> Dataset:
    raw = read_frame(X)
    raw.names = names or (raw.names if _has_names(X) else _numbered(len(raw.names)))
    return typed_table(raw, ReadOptions(like=like, has_class=False))


def _array(estimator: Any, X: Any) -> Dataset:
    """An array is a matrix of inputs that its maker chose, and holds no identifier."""
    inputs = _numbers(estimator, X)
    names = _numbered(inputs.shape[1])
    options = RoleOptions(inputs=frozenset(names))
    return Dataset(tuple(map(Attribute, names)), inputs, np.ones(len(inputs)), options=options)


def _numbers(estimator: Any, X: Any, min_rows: int = 1) -> Floats:
    return check_array(
        X,
        dtype=np.float64,
        ensure_all_finite="allow-nan",
        ensure_min_samples=min_rows,
        estimator=estimator,
    )


def _numbered(count: int) -> list[str]:
    return [f"x{j}" for j in range(count)]


def _check_codes(columns: tuple[Attribute, ...], X: Floats, *, by_label: bool) -> None:
    """In an array, a nominal cell is a label's index, as in `Dataset.X`."""
    for column, cells in zip(columns, X.T, strict=True):
        if not column.nominal:
            continue
        if by_label and column.values != ("False", "True"):
            raise InputError(
                f"column {column.name!r} was fitted as a category: predict on a DataFrame"
            )
        if not np.isin(cells[~np.isnan(cells)], np.arange(len(column.values))).all():
            raise InputError(
                f"column {column.name!r} is nominal: its cells must be indices of its labels"
            )
