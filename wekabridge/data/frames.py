"""pandas DataFrames as data sets."""

from typing import Any

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.date_format import ISO_PATTERNS
from wekabridge.support.errors import InputError
from wekabridge.support.types import Floats


def from_frame(frame: Any, names: list[str]) -> Dataset:
    """Category and text columns become nominal; the rest are numbers or dates."""
    if len(set(names)) < len(names):
        raise InputError(f"two columns are named {max(names, key=names.count)!r}")
    columns = [_column(name, frame.iloc[:, j]) for j, name in enumerate(names)]
    matrix = np.column_stack([cells for _, cells in columns])
    return Dataset(tuple(attribute for attribute, _ in columns), matrix, np.ones(len(frame)))


def _column(name: str, series: Any) -> tuple[Attribute, Floats]:
    import pandas as pd

    series = series.infer_objects()
    if pd.api.types.is_datetime64_any_dtype(series):
        since = pd.to_datetime(series, utc=True) - pd.Timestamp(0, tz="UTC")
        cells = (since / pd.Timedelta(milliseconds=1)).to_numpy(float, na_value=np.nan)
        return Attribute(name, "date", format=ISO_PATTERNS[1]), cells
    # A gap turns a column of booleans into objects, and must not turn it nominal.
    if pd.api.types.is_numeric_dtype(series) or pd.api.types.infer_dtype(series) == "boolean":
        return Attribute(name), series.to_numpy(float, na_value=np.nan)
    categories = series.astype("category").cat
    labels = tuple(_label(category) for category in categories.categories)
    if len(set(labels)) < len(labels):
        raise InputError(f"column {name!r} mixes numbers and text that read the same")
    codes = categories.codes.to_numpy()
    return Attribute(name, "nominal", labels), np.where(codes < 0, np.nan, codes)


def _label(category: object) -> str:
    """A gap turns 1 into 1.0, and both must be one label."""
    whole = isinstance(category, float) and category.is_integer()
    return f"{category:.0f}" if whole else str(category)
