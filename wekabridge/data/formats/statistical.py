"""Stata, SPSS and SAS, with their value labels, missing codes and dates."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from wekabridge.data import limits
from wekabridge.data.attribute import number_label
from wekabridge.data.columns.raw import RawTable
from wekabridge.data.formats.errors import reading
from wekabridge.data.formats.frames import arrow_column
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.streams import format_suffix
from wekabridge.support.errors import notice

_READERS: dict[str, tuple[str, Callable[..., Any]]] = {
    ".dta": ("Stata", pyreadstat.read_dta),
    ".sav": ("SPSS", pyreadstat.read_sav),
    ".zsav": ("SPSS", pyreadstat.read_sav),
    ".por": ("SPSS", pyreadstat.read_por),
    ".sas7bdat": ("SAS", pyreadstat.read_sas7bdat),
    ".xpt": ("SAS", pyreadstat.read_xport),
}
_TRANSPORT_RECORD = 80
_NO_ANSWER = re.compile(
    r"missing|unknown|refus|declined|do(n.?t| not) know|no (answer|response|data)|inap"
    r"|not (applicable|available|known|asked|stated|recorded|ascertained|done)|^(n/?a|dk)$",
    re.I,
)


def read_statistical(path: Path, options: ReadOptions) -> RawTable:
    """The library empties the cells that the file declares as missing."""
    kind, read = _READERS[format_suffix(path)]
    with reading(str(path), kind):
        limits.check_bytes(str(path), path.stat().st_size)
        _check_whole(path)
        about = read(path, metadataonly=True, output_format="dict")[1]
        limits.check_size(str(path), about.number_rows or 0, about.number_columns)
        cells, about = read(path, output_format="dict")
        labels = about.variable_value_labels or _catalogued(path, about)
    columns = []
    for name in about.column_names:
        column = arrow_column(cells.pop(name))
        if about.readstat_variable_types[name] == "float" and pa.types.is_floating(column.type):
            # Stata's default type holds 1.383 as 1.38300001. The shortest digits were meant.
            column = column.cast(pa.float32()).cast(pa.string()).cast(pa.float64())
        columns.append(_labelled(column, labels.get(name, {}), f"{path}: column {name!r}"))
    return RawTable(str(path), list(about.column_names), columns)


def _check_whole(path: Path) -> None:
    """The library reads these without their last rows or their value labels if they are cut."""
    size = path.stat().st_size
    with path.open("rb") as file:
        tagged = file.read(11) == b"<stata_dta>"
        file.seek(max(0, size - 80))
        unclosed = tagged and b"</stata_dta>" not in file.read()
    if unclosed or (format_suffix(path) == ".xpt" and size % _TRANSPORT_RECORD):
        raise ValueError("its end is cut off")


def _catalogued(path: Path, about: Any) -> dict[str, dict[Any, str]]:
    """SAS keeps value labels in a catalogue beside the data."""
    beside = (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"))
    catalogue = next((file for file in beside if file.is_file()), None)
    if catalogue is None or format_suffix(path) != ".sas7bdat":
        return {}
    formats = pyreadstat.read_sas7bcat(catalogue, output_format="dict")[1].value_labels
    return {name: formats.get(used, {}) for name, used in about.variable_to_label.items()}


def _labelled(column: pa.ChunkedArray, labels: dict[Any, str], what: str) -> pa.ChunkedArray:
    """A column whose values are mostly labelled holds labels.

    In any other, such as an age with 999 labelled "unknown", such a code is missing.
    """
    encoded = column.combine_chunks().dictionary_encode() if labels else None
    if encoded is None or not (values := encoded.dictionary.to_pylist()):
        return column
    absent = [value for value in values if _NO_ANSWER.search(labels.get(value, ""))]
    answers = [value for value in values if value not in absent]
    if not answers or 2 * sum(value in labels for value in answers) > len(answers):
        texts = [labels.get(v) or (v if isinstance(v, str) else number_label(v)) for v in values]
        return pa.chunked_array([pa.array(texts).take(encoded.indices).dictionary_encode()])
    if absent:
        notice(f"{what} has the code {absent[0]} for {labels[absent[0]]!r}: counted as missing")
    return pc.if_else(pc.is_in(column, pa.array(absent, column.type)), None, column)
