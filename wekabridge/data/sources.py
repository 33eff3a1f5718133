"""Data by path or by bundled name, in whichever format it has."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from wekabridge.data.arff.reader import parse_arff
from wekabridge.data.arff.text import is_arff
from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.streams import format_suffix, read_utf8
from wekabridge.support.errors import InputError, suggestion
from wekabridge.support.files import PathLike

COHORTS = ("smart", "framingham", "indana-synthetic")

_PACKAGE = Path(__file__).resolve().parent.parent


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
    source: PathLike,
    class_name: str | None = None,
    ignore: Iterable[str] = (),
    like: Sequence[Attribute] | None = None,
    *,
    event: object = None,
    group: str | None = None,
    time: str | None = None,
    like_weka: bool = False,
) -> Dataset:
    """Read ARFF, KEEL, CSV or TSV, gzipped or not, or a bundled cohort.

    `like` is a trained model's columns. CSV columns of the same name take their types, the others
    are kept as text, and the class column may be absent.
    """
    path = locate(source)
    ignore = [ignore] if isinstance(ignore, str) else list(ignore)
    text = read_utf8(path)
    declared = format_suffix(path) == ".arff" or is_arff(text)
    if declared:
        data = parse_arff(text, path)
    else:
        from wekabridge.data.text.reader import parse_csv

        data = parse_csv(text, path, class_name, ignore, like)
    if like is not None:
        class_name = _class_for_model(data, class_name, ignore, like)
    try:
        data = (data if class_name is None else data.with_class(class_name)).ignoring(ignore)
        data = data.with_roles(event=event, group=group, time=time, like_weka=like_weka)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    return data if declared or like is not None else _event_second(data)


def _event_second(data: Dataset) -> Dataset:
    """Where the file does not order two classes, the event's risk is in column 1."""
    if len(data.classes) != 2 or data.event != data.classes[0]:
        return data
    columns, j = list(data.columns), data.class_index
    columns[j] = replace(data.target, values=data.target.values[::-1])
    data.matrix[:, j] = 1 - data.matrix[:, j]
    return replace(data, columns=tuple(columns))


def write_data(data: Dataset, path: PathLike) -> None:
    """Write .arff, .csv or .tsv, as the name says, and gzip it if .gz follows."""
    from wekabridge.data.arff.writer import write_arff
    from wekabridge.data.text.writer import write_csv

    check_format(path)
    (write_arff if format_suffix(path) == ".arff" else write_csv)(data, path)


def check_format(path: PathLike) -> None:
    """Refuse, before any work, a name that `write_data` would refuse."""
    if format_suffix(path) not in (".arff", ".csv", ".tsv"):
        raise InputError(
            f"cannot write {path}: the name must end in .arff, .csv or .tsv, with or without .gz"
        )


def _class_for_model(
    data: Dataset, class_name: str | None, ignore: list[str], like: Sequence[Attribute]
) -> str | None:
    """A Dataset always has a class column. Where the file has none, its last stands in."""
    known = [column.name for column in like]
    if class_name is not None and class_name not in known:
        return class_name
    present = [column.name for column in data.columns if column.name not in ignore]
    wanted = [name for name in (class_name, *known[-1:], *present[-1:]) if name in present]
    return wanted[0] if wanted else None
