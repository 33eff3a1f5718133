"""What scikit-learn's users pass as X, y and weights, checked and encoded."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from wekabridge.data.align import inputs_like
from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.frames import from_frame
from wekabridge.data.groups import groups_of, joined
from wekabridge.data.roles import RoleOptions
from wekabridge.data.table import Header, Table
from wekabridge.support.errors import InputError
from wekabridge.support.types import Floats


def training_data(estimator: Any, X: Any, y: Any) -> tuple[Dataset, dict[str, Any]]:
    """The data, with its class last, and what must be kept to give the user's labels back."""
    validate_data(estimator, X, y, skip_check_array=True)
    named = hasattr(estimator, "feature_names_in_")
    y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
    check_classification_targets(y)
    classes, codes = np.unique(y, return_inverse=True)
    if hasattr(X, "iloc"):
        names = list(X.columns) if named else _numbered(X.shape[1])
        data = from_frame(X, names)
        attributes, inputs = data.columns, data.matrix
    else:
        inputs = _numbers(estimator, X)
        names = list(estimator.feature_names_in_) if named else _numbered(inputs.shape[1])
        attributes = tuple(map(Attribute, names))
    check_consistent_length(inputs, y)
    name = "class" if "class" not in names else max(names, key=len) + "_"
    columns = (*attributes, Attribute(name, "nominal", tuple(map(str, classes))))
    # An array is a matrix of inputs that its maker chose, and holds no identifier.
    options = RoleOptions(inputs=frozenset(() if hasattr(X, "iloc") else names))
    data = Dataset(columns, np.column_stack([inputs, codes]), np.ones(len(y)), options=options)
    python = {"classes": classes.tolist(), "dtype": classes.dtype.str, "named": named}
    return data, python


def prediction_inputs(estimator: Any, X: Any) -> Floats:
    fitted = estimator.fitted_
    header = fitted.header
    if isinstance(X, Dataset):
        return inputs_like(header, X)
    if hasattr(X, "iloc") and not fitted.python:
        return inputs_like(header, from_frame(X, [str(name) for name in X.columns]))
    if hasattr(X, "iloc"):
        validate_data(estimator, X, reset=False, skip_check_array=True)
        return inputs_like(header, from_frame(X, [c.name for c in fitted.given_columns]))
    inputs = _numbers(estimator, X, min_rows=0)
    validate_data(estimator, X, reset=False, skip_check_array=True)
    _check_codes(Header(fitted.given_columns, header.target), inputs, by_label=bool(fitted.python))
    return fitted.inputs_of(inputs)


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


def _check_codes(header: Header, X: Floats, *, by_label: bool) -> None:
    """In an array, a nominal cell is a label's index, as in `Dataset.X`."""
    for j in np.flatnonzero(header.label_counts):
        name, cells = header.names[j], X[:, j]
        if by_label:
            raise InputError(f"column {name!r} was fitted as a category: predict on a DataFrame")
        if not np.isin(cells[~np.isnan(cells)], np.arange(header.label_counts[j])).all():
            raise InputError(f"column {name!r} is nominal: its cells must be indices of its labels")
