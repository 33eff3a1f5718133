"""Arguments and helpers that several commands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wekabridge.data.align import columns_to_read
from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.read_options import TYPES
from wekabridge.data.sources import COHORTS, read_data
from wekabridge.data.streams import format_suffix
from wekabridge.data.table import Header
from wekabridge.support.errors import InputError
from wekabridge.support.files import PathLike, check_output
from wekabridge.support.quoting import split_words

DEFAULT_SCHEME = "AutoRouter"
OUTPUTS = "an .arff, .csv, .tsv, .xlsx or .parquet file"
_ROLES: dict[str, dict[str, Any]] = {
    "event": {
        "metavar": "LABEL",
        "help": "the class that costs, recall, AUC and risks are about (default: the rarest)",
    },
    "group": {
        "metavar": "NAME",
        "help": "keep the rows that share a value of this column in one fold (default: a column "
        "that identifies people or cases, if they recur)",
    },
    "time": {
        "metavar": "NAME",
        "help": "train each fold on earlier rows, and test it on later ones",
    },
    "like_weka": {
        "action": "store_true",
        "help": "infer no role: use Weka's folds, and every column that Weka would use",
    },
}
_FOLLOW_UP: dict[str, dict[str, Any]] = {
    "follow_up": {
        "metavar": "NAME",
        "help": "a column of follow-up times; the class then says how follow-up ended",
    },
    "horizon": {
        "metavar": "T",
        "type": float,
        "help": "with --follow-up, predict the event within this time, in the same unit",
    },
}
_LAYOUT = ("header_row", "sheet", "decimal")


def add_data(parser: ArgumentParser, roles: Iterable[str] = tuple(_ROLES), **data: Any) -> None:
    """DATA and how to read it, with the options for the `roles` that the command can honour.

    Keywords, such as `nargs` and `default`, are for DATA.
    """
    kinds = "an ARFF, CSV, Excel, Parquet, Stata, SPSS or SAS file"
    default = " (default: %(default)s)" if data.get("default") else ""
    usual = {"metavar": "DATA", "help": f"{kinds}, or one of {', '.join(COHORTS)}{default}"}
    settings: dict[str, Any] = usual | data
    parser.add_argument("data", **settings)
    parser.add_argument(
        "--class", dest="class_name", metavar="NAME", help="the class column (default: the last)"
    )
    parser.add_argument(
        "--ignore",
        action="append",
        default=[],
        metavar="NAME",
        help="a column not to learn from; may be repeated",
    )
    parser.add_argument(
        "--type",
        dest="types",
        action="append",
        default=[],
        type=_named_type,
        metavar="NAME=TYPE",
        help=f"make a column an input of this type: {', '.join(TYPES)}; may be repeated",
    )
    parser.add_argument("--header-row", type=int, metavar="N", help="the line of names; 0 for none")
    parser.add_argument("--sheet", metavar="NAME", help="the worksheet that holds the table")
    parser.add_argument("--decimal", metavar="MARK", help="the decimal mark: . or ,")
    for role in roles:
        parser.add_argument(f"--{role.replace('_', '-')}", **_ROLES[role])


def add_follow_up(parser: ArgumentParser) -> None:
    for name, settings in _FOLLOW_UP.items():
        parser.add_argument(f"--{name.replace('_', '-')}", **settings)


def data_of(
    args: Namespace, source: str | None = None, like: Sequence[Attribute] | None = None
) -> Dataset:
    """DATA, or the one of them that is given. A model brings its own follow-up."""
    names = (*_ROLES, *_LAYOUT, *(() if like else _FOLLOW_UP))
    given = {name: getattr(args, name) for name in names if name in args}
    path, types = source or args.data, dict(args.types)
    return read_data(path, args.class_name, args.ignore, like, types=types, **given)


def test_data_of(args: Namespace, training: Dataset) -> Dataset:
    """The file of --test. If it is of DATA's format, it is laid out as DATA is."""
    alike = format_suffix(args.test) == format_suffix(args.data)
    layout = {name: getattr(args, name) for name in _LAYOUT if alike}
    header = Header(tuple(training.attributes), training.target)
    like = columns_to_read(header, training.options.follow_up, args.against)
    types = {name: kind for name, kind in args.types if name in (c.name for c in like)}
    return read_data(args.test, like=like, types=types, **layout)


def _named_type(text: str) -> tuple[str, str]:
    name, equals, kind = text.rpartition("=")
    if not equals:
        raise ArgumentTypeError(f"it takes NAME=TYPE, such as zip=nominal, not {text!r}")
    return name, kind


def add_scheme(parser: ArgumentParser, default: str = DEFAULT_SCHEME) -> None:
    parser.add_argument(
        "--scheme",
        default=default,
        metavar="S",
        help=f"a scheme string; see `wekabridge schemes` (default: {default})",
    )


def cost_files(scheme: str) -> list[str]:
    """The files that a scheme string names, which are inputs too."""
    return [word for word in split_words(scheme) if word.endswith(".cost")]


def add_folds(parser: ArgumentParser) -> None:
    parser.add_argument("--folds", type=int, default=10, metavar="N", help="(default: 10)")
    parser.add_argument(
        "--seed", type=int, default=1, metavar="N", help="of the folds (default: 1)"
    )


def add_jobs(parser: ArgumentParser) -> None:
    """The command then runs inside `parallel.using(args.jobs)`."""
    parser.add_argument("--jobs", type=int, metavar="N", help="threads (default: every core)")


def add_scheduler(parser: ArgumentParser) -> None:
    """`args.scheduler` goes to `evaluation.runner.run_all`."""
    parser.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help="run the folds on this Dask scheduler's workers, such as tcp://127.0.0.1:8786",
    )


def output_folder(folder: str, names: Iterable[str], inputs: Sequence[PathLike]) -> Path:
    """Make the folder, once it is known that writing these files in it would harm no input."""
    path = Path(folder)
    if not folder or (path.exists() and not path.is_dir()):
        raise InputError(f"cannot write in {folder!r}: it is not a folder")
    path.mkdir(parents=True, exist_ok=True)
    for name in names:
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        check_output(path / name, inputs)
    return path


@contextmanager
def progress_bar(total: int, unit: str) -> Iterator[Callable[..., object]]:
    """Gives a function to call after each step, or with a count. It shows on a terminal only."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=unit, leave=False) as bar:
        yield bar.update
