"""Tables in memory: those of pandas, polars and Arrow, and rows as dictionaries."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wekabridge.data.columns.raw import RawTable
from wekabridge.support.errors import InputError
from wekabridge.support.types import Mask

_SOURCE = "the table"


def is_frame(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and all(isinstance(row, Mapping) for row in value)
    tables = nw.dependencies.is_into_dataframe(value) or nw.dependencies.is_polars_lazyframe(value)
    named = isinstance(value, Mapping) and not hasattr(value, "toarray")  # unlike a sparse matrix
    return tables or named or isinstance(value, pa.RecordBatch)


def is_series(value: Any) -> bool:
    return (
        nw.dependencies.is_into_series(value)
        or _is_pandas_array(value)
        or isinstance(value, pa.Array)
    )


def series_values(series: Any) -> tuple[NDArray[Any], Mask]:
    """The values that are there, and which rows have one. NumPy would make 1 and NA into floats."""
    native = pa.chunked_array([series]) if isinstance(series, pa.Array) else series
    native = sys.modules["pandas"].Series(series) if _is_pandas_array(series) else native
    column = nw.from_native(native, series_only=True)
    known = ~column.is_null().to_numpy()
    plain = known.all() and isinstance(getattr(series, "dtype", None), np.dtype)
    values = series.to_numpy() if plain else None
    if values is None or values.dtype == object:
        values = np.array(column.drop_nulls().to_list())
    return values, known


def read_frame(frame: Any) -> RawTable:
    """A dictionary is one row, unless its values are whole columns."""
    if not is_frame(frame):
        raise InputError(
            "data must be a file's name, a Dataset, or a pandas, polars or Arrow table, "
            f"not {type(frame).__name__}"
        )
    if isinstance(frame, Mapping) and not any(np.ndim(value) for value in frame.values()):
        frame = [frame]
    if isinstance(frame, list | tuple):
        keys = dict.fromkeys(key for row in frame for key in row)
        frame = {key: [row.get(key) for row in frame] for key in keys}
    named: Iterable[tuple[Any, Any]]
    if isinstance(frame, Mapping) or nw.dependencies.is_pandas_dataframe(frame):
        named = frame.items()
    else:
        native = pa.table(frame) if isinstance(frame, pa.RecordBatch) else frame
        table = nw.from_native(native).lazy().collect().to_arrow()
        named = zip(table.column_names, table.columns, strict=True)
    pairs = [(str(name), arrow_column(cells)) for name, cells in named]
    if len({len(cells) for _, cells in pairs}) > 1:
        raise InputError(f"{_SOURCE}: its columns differ in length")
    return RawTable(_SOURCE, [name for name, _ in pairs], [cells for _, cells in pairs])


def arrow_column(cells: Any) -> pa.ChunkedArray:
    """Cells of mixed types, such as numbers and a "?", become text, as they would be in a file."""
    try:
        column = cells if isinstance(cells, pa.ChunkedArray) else pa.array(cells, from_pandas=True)
        kind = getattr(column.type, "value_type", column.type)
        if not isinstance(kind, pa.BaseExtensionType):
            return column if isinstance(column, pa.ChunkedArray) else pa.chunked_array([column])
    except (pa.ArrowException, TypeError, OverflowError):
        pass
    values = cells.to_pylist() if isinstance(cells, pa.ChunkedArray) else cells
    texts = pa.array(
        [None if _is_missing(value) else _text(value) for value in values], pa.string()
    )
    categorical = str(getattr(cells, "dtype", "")) == "category"
    return pa.chunked_array([texts.dictionary_encode() if categorical else texts])


def _is_pandas_array(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.api.extensions.ExtensionArray)


def _is_missing(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return value is None or (pandas is not None and pandas.isna(value) is True)


def _text(value: Any) -> str:
    """A missing value turns 1 into 1.0, and both must be one label."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
