"""Data by path, by bundled name or in memory, in whichever format it has.

A format's library is imported only when a file of that format is met.
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from wekabridge.data import limits
from wekabridge.data.arff.reader import parse_arff
from wekabridge.data.arff.text import is_arff
from wekabridge.data.attribute import Attribute
from wekabridge.data.columns.spelling import WEIGHT_COLUMN
from wekabridge.data.dataset import Dataset
from wekabridge.data.follow_up import FollowUp
from wekabridge.data.matrix import side_by_side
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.streams import format_suffix, read_utf8
from wekabridge.support.errors import InputError, notice, suggestion
from wekabridge.support.files import PathLike

COHORTS = ("smart", "framingham", "indana-synthetic")

_PACKAGE = Path(__file__).resolve().parent.parent
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_STATISTICAL = (".dta", ".sav", ".zsav", ".por", ".sas7bdat", ".xpt")
#: By suffix. Any other file is text.
_READERS = {
    **dict.fromkeys(_WORKBOOKS, "formats.workbook.read_workbook"),
    **dict.fromkeys((".parquet", ".pq"), "formats.columnar.read_parquet"),
    **dict.fromkeys((".feather", ".arrow", ".ipc"), "formats.columnar.read_feather"),
    **dict.fromkeys(_STATISTICAL, "formats.statistical.read_statistical"),
}
_TEXT_WRITERS = {
    ".arff": "arff.writer.write_arff",
    ".csv": "text.writer.write_csv",
    ".tsv": "text.writer.write_csv",
}
_WRITERS = _TEXT_WRITERS | {
    ".xlsx": "formats.xlsx_writer.write_xlsx",
    ".parquet": "formats.columnar.write_parquet",
}


def locate(source: PathLike) -> Path:
    """The file at this path or, if there is none, the bundled cohort of this name."""
    path, name = Path(source), os.fspath(source)
    if path.exists() and not path.is_dir():
        return path
    if name in COHORTS:
        in_wheel = _PACKAGE / "arff" / f"{name}.arff"
        return in_wheel if in_wheel.exists() else _PACKAGE.parent / "arff" / in_wheel.name
    if path.is_dir():
        raise InputError(f"{name} is a folder, not a data file")
    raise InputError(f"there is no file {name}{suggestion(name, COHORTS)}")


def read_data(
    source: Any,
    class_name: str | None = None,
    ignore: Iterable[str] = (),
    like: Sequence[Attribute] | None = None,
    *,
    event: object = None,
    group: str | None = None,
    time: str | None = None,
    follow_up: str | None = None,
    horizon: float | None = None,
    like_weka: bool = False,
    types: Mapping[str, str] | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
    decimal: Any = None,
) -> Dataset:
    """Read a file, a bundled cohort, or a table in memory.

    Parameters
    ----------
    source
        The path of an ARFF, CSV, Excel, Parquet, Stata, SPSS or SAS file; "smart", "framingham"
        or "indana-synthetic"; or a pandas, polars or Arrow table.
    class_name
        The class column. By default it is the last.
    ignore
        Columns to carry along without learning from them.
    like
        The `columns` of the data that a model was trained on. Columns of the same names are read
        as those were, the others are kept as they are, and the class column may be absent.
    event
        The label of the class that costs, recall, AUC and risks are about. By default it is the
        rarest.
    group
        A column, such as the patient, whose rows stay on one side of every split. By default it
        is a column that identifies people or cases, if they recur.
    time
        A column by which each fold trains on earlier rows and tests later ones.
    follow_up, horizon
        A column of follow-up times, and a time in the same unit. The class column then says how
        follow-up ended, and becomes whether the event came by the horizon.
    like_weka
        Infer no role: use Weka's folds, and every column that Weka would use.
    types
        For a column's name, "nominal", "numeric", "date" or "text". It overrides our guess, and
        makes the column an input.
    header_row
        The line that holds the names of the columns, or 0 if none does.
    sheet
        The name of the worksheet.
    decimal
        The decimal mark, "." or ",".

    Examples
    --------
    >>> import wekabridge as wb
    >>> wb.read_data("framingham", ignore=["bmi"])
    <Dataset 'framingham': 4338 rows, 7 columns, class 'class'>
    """
    followed = FollowUp.given(follow_up, horizon)
    ignored = (ignore,) if isinstance(ignore, str) else tuple(ignore)
    ignored = tuple(name for name in ignored if name != follow_up)
    model = None if like is None else tuple(like)
    options = ReadOptions(
        class_name, ignored, model, types or {}, header_row, sheet, decimal, like_weka
    )
    data, ordered = _read(source, options)
    if like is not None:
        class_name = _class_for_model(data, options)
    try:
        data = replace(
            data, class_index=data.class_index if class_name is None else data.index(class_name)
        )
        if like is None and data.target.name not in options.types:
            data = data.with_class(data.target.name)
        data = replace(data, options=replace(data.options, inputs=frozenset(options.types)))
        data = data.ignoring(ignored).with_roles(
            event=event, group=group, time=time, like_weka=like_weka
        )
        if followed:
            data = data.with_follow_up(*followed)
    except InputError as error:
        raise InputError(f"{source}: {error}" if _is_path(source) else str(error)) from None
    return data if ordered or like is not None else _event_second(data)


def as_data(source: Any, like: Sequence[Attribute] | None = None) -> Dataset:
    """A Dataset as it is, and anything else as `read_data` reads it."""
    return source if isinstance(source, Dataset) else read_data(source, like=like)


def write_data(data: Dataset, path: PathLike) -> None:
    """Write a Dataset in the format that the file's name says.

    Outside ARFF, any row weights become a first column.

    Parameters
    ----------
    data
        The Dataset. Every column is written, ignored ones too.
    path
        A name that ends in .arff, .csv, .tsv, .xlsx or .parquet. The first three may also end in
        .gz.

    Examples
    --------
    >>> import wekabridge as wb
    >>> wb.write_data(wb.read_data("framingham"), "framingham.csv")
    >>> len(wb.read_data("framingham.csv"))
    4338
    """
    from wekabridge.data.cell_text import check_names

    check_format(path)
    if format_suffix(path) != ".arff":
        limits.check_dense(f"cannot write {path}: unlike .arff, it", *data.matrix.shape)
    weighted = format_suffix(path) != ".arff" and bool((data.weights != 1).any())
    if weighted:
        columns, matrix = (
            (Attribute(WEIGHT_COLUMN), *data.columns),
            side_by_side([data.weights, data.matrix]),
        )
        data = Dataset(columns, matrix, np.ones(len(data)))
    check_names(data.columns)
    _function(_WRITERS[format_suffix(path)])(data, path)
    if weighted:
        notice(f"{path}: the row weights are in the column {WEIGHT_COLUMN}")


def check_format(path: PathLike) -> None:
    """Refuse, before any work, a name that `write_data` would refuse."""
    packed = Path(path).suffix.lower() == ".gz"
    if format_suffix(path) not in (_TEXT_WRITERS if packed else _WRITERS):
        raise InputError(
            f"cannot write {path}: the name must end in .xlsx or .parquet, or in .arff, .csv or "
            ".tsv, with or without .gz"
        )


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def _function(name: str) -> Callable[..., Any]:
    module, _, function = name.rpartition(".")
    found: Callable[..., Any] = getattr(import_module(f"{__package__}.{module}"), function)
    return found


def _read(source: Any, options: ReadOptions) -> tuple[Dataset, bool]:
    """The data, and whether the source declares the order of its labels, as ARFF does."""
    path = locate(source) if _is_path(source) else None
    suffix, what = (format_suffix(path), str(source)) if path else ("", "a table in memory")
    text = read_utf8(path) if path and suffix not in _READERS else b""
    declared = suffix == ".arff" or is_arff(text)
    if suffix not in _WORKBOOKS:
        _refuse_options(what, options, "sheet", *["header_row"] * (declared or not text))
    if path and declared:
        _refuse_options(what, options, "decimal")
        data = parse_arff(text, path)
        if not options.types:
            return data, True
    from wekabridge.data.columns.table import retyped, typed_table
    from wekabridge.data.text.layout import read_text

    if declared:
        return retyped(data, what, options), True
    if text:
        return typed_table(read_text(text, str(path), options), options), False
    if path:
        return typed_table(_function(_READERS[suffix])(path, options), options), False
    from wekabridge.data.formats.frames import read_frame

    return typed_table(read_frame(source), options), False


def _refuse_options(what: str, options: ReadOptions, *names: str) -> None:
    for name in names:
        if getattr(options, name) is not None:
            raise InputError(f"--{name.replace('_', '-')} has no meaning for {what}")


def _event_second(data: Dataset) -> Dataset:
    """Where the source does not order two classes, the event's risk is in column 1."""
    if not data.target.nominal or len(data.classes) != 2 or data.event != data.classes[0]:
        return data
    columns, j = list(data.columns), data.class_index
    columns[j] = replace(data.target, values=data.target.values[::-1])
    data.matrix[:, j] = 1 - data.matrix[:, j]
    return replace(data, columns=tuple(columns))


def _class_for_model(data: Dataset, options: ReadOptions) -> str | None:
    """A Dataset always has a class column. Where the file has none, its last stands in."""
    known, class_name = list(options.model), options.class_name
    if class_name is not None and class_name not in known:
        return class_name
    present = [column.name for column in data.columns if column.name not in options.ignore]
    wanted = [name for name in (class_name, *known[-1:], *present[-1:]) if name in present]
    return wanted[0] if wanted else None
