"""Parquet and Feather."""

from pathlib import Path

import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from wekabridge.data import limits
from wekabridge.data.columns.cells import as_arrow
from wekabridge.data.columns.raw import RawTable
from wekabridge.data.dataset import Dataset
from wekabridge.data.formats.errors import reading
from wekabridge.data.formats.frames import arrow_column
from wekabridge.data.matrix import each_column
from wekabridge.data.read_options import ReadOptions
from wekabridge.support.files import PathLike, atomic_write


def read_parquet(path: Path, options: ReadOptions) -> RawTable:
    with reading(str(path), "Parquet"), path.open("rb") as file:
        parquet = pq.ParquetFile(file)
        about = parquet.metadata
        limits.check_size(str(path), about.num_rows, about.num_columns)
        sizes = (about.row_group(j).total_byte_size for j in range(about.num_row_groups))
        limits.check_bytes(str(path), sum(sizes))
        return _raw(parquet.read(), path)


def read_feather(path: Path, options: ReadOptions) -> RawTable:
    with reading(str(path), "Feather"), path.open("rb") as file:
        feather = ds.IpcFileFormat().make_fragment(file)
        limits.check_size(str(path), feather.count_rows(), len(feather.physical_schema))
        return _raw(feather.to_table(), path)


def write_parquet(data: Dataset, path: PathLike) -> None:
    """Labels are written as a dictionary, so that they read back as labels."""
    columns = list(map(as_arrow, data.columns, each_column(data.matrix)))
    with atomic_write(path) as out:
        pq.write_table(pa.table(columns, names=[column.name for column in data.columns]), out)


def _raw(table: pa.Table, path: Path) -> RawTable:
    """pandas stores its index after the last column, where we look for the class."""
    table.validate(full=True)
    index = [
        n
        for n in (table.schema.pandas_metadata or {}).get("index_columns", [])
        if isinstance(n, str)
    ]
    names = table.column_names
    kept = [j for j, name in enumerate(names) if not name.startswith("__index_level_")]
    order = sorted(kept, key=lambda j: names[j] not in index)
    return RawTable(str(path), [names[j] for j in order], [arrow_column(table[j]) for j in order])
