"""What scikit-learn's users pass as X, y and weights, checked and encoded."""

from typing import Any

import numpy as np
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from wekabridge.data.align import inputs_like
from wekabridge.data.dataset import Attribute, Dataset
from wekabridge.data.frames import from_frame
from wekabridge.data.table import Header, Table
from wekabridge.support.errors import InputError
from wekabridge.support.types import Floats


def training_table(estimator: Any, X: Any, y: Any) -> tuple[Table, dict[str, Any]]:
    """The table, and what `Fitted.python` must keep to give the user's labels back."""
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
    header = Header(attributes, Attribute(name, "nominal", tuple(map(str, classes))))
    python = {"classes": classes.tolist(), "dtype": classes.dtype.str, "named": named}
    return Table(header, inputs, codes.astype(np.int32), np.ones(len(y))), python


def prediction_inputs(estimator: Any, X: Any) -> Floats:
    header = estimator.fitted_.header
    if isinstance(X, Dataset):
        return inputs_like(header, X)
    if hasattr(X, "iloc") and not estimator.fitted_.python:
        return inputs_like(header, from_frame(X, [str(name) for name in X.columns]))
    if hasattr(X, "iloc"):
        validate_data(estimator, X, reset=False, skip_check_array=True)
        return inputs_like(header, from_frame(X, header.names))
    inputs = _numbers(estimator, X, min_rows=0)
    validate_data(estimator, X, reset=False, skip_check_array=True)
    _check_codes(header, inputs, by_label=bool(estimator.fitted_.python))
    return inputs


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


def _check_codes(header: Header, X: Floats, *, by_label: bool) -> None:
    """In an array, a nominal cell is a label's index, as in `Dataset.X`."""
    for j in np.flatnonzero(header.label_counts):
        name, cells = header.names[j], X[:, j]
        if by_label:
            raise InputError(f"column {name!r} was fitted as a category: predict on a DataFrame")
        if not np.isin(cells[~np.isnan(cells)], np.arange(header.label_counts[j])).all():
            raise InputError(f"column {name!r} is nominal: its cells must be indices of its labels")
