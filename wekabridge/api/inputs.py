"""What scikit-learn's users pass as X, y, weights and groups, checked and encoded."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from wekabridge.data.attribute import Attribute
from wekabridge.data.columns.table import typed_table
from wekabridge.data.dataset import Dataset
from wekabridge.data.formats.frames import is_frame, is_series, read_frame, series_values
from wekabridge.data.groups import groups_of, joined
from wekabridge.data.matrix import as_sparse, compact, is_sparse, side_by_side
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.roles import RoleOptions
from wekabridge.data.table import Table, check_codes
from wekabridge.learners.fitted import Fitted
from wekabridge.support.errors import InputError, notice
from wekabridge.support.text import counted
from wekabridge.support.types import Floats, Mask, Matrix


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
    columns, matrix = (*data.columns, target), side_by_side([data.matrix, cells])
    python = {"classes": classes.tolist(), "dtype": classes.dtype.str, "named": _has_names(X)}
    return replace(data, columns=columns, matrix=matrix, class_index=-1), python


def prediction_inputs(estimator: Any, X: Any) -> tuple[Fitted, Matrix]:
    """As `Fitted.aligned`. Columns go by name if the model and X have names, else by position."""
    fitted: Fitted = estimator.fitted_
    if isinstance(X, Dataset):
        return fitted.aligned(X)
    if is_frame(X) and _has_names(X) and fitted.python.get("named", True):
        return fitted.aligned(_frame(X, fitted.header.attributes))
    if is_frame(X):
        validate_data(estimator, X, reset=False, skip_check_array=True)
        names = [column.name for column in fitted.given_columns]
        return fitted.aligned(_frame(X, fitted.header.attributes, names))
    inputs = _numbers(estimator, X, min_rows=0)
    validate_data(estimator, X, reset=False, skip_check_array=True)
    _check_array_will_do(fitted)
    check_codes(fitted.given_columns, inputs)
    return fitted, fitted.inputs_of(inputs)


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
    return Dataset(tuple(map(Attribute, names)), inputs, np.ones(inputs.shape[0]), options=options)


def _numbers(estimator: Any, X: Any, min_rows: int = 1) -> Matrix:
    numbers = check_array(
        X,
        accept_sparse="csr",
        dtype=np.float64,
        ensure_all_finite="allow-nan",
        ensure_min_samples=min_rows,
        estimator=estimator,
    )
    return compact(as_sparse(numbers)) if is_sparse(numbers) else numbers


def _numbered(count: int) -> list[str]:
    return [f"x{j}" for j in range(count)]


def _check_array_will_do(fitted: Fitted) -> None:
    """In an array, a nominal cell is a label's index, as in `Dataset.X`."""
    for column in fitted.given_columns:
        by_label = column.nominal and fitted.python and column.values != ("False", "True")
        if by_label or column.is_text:
            kind = "a category" if by_label else "text"
            raise InputError(f"column {column.name!r} was fitted as {kind}: predict on a DataFrame")
