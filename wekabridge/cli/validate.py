from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from wekabridge.cli import common
from wekabridge.data.table import Table
from wekabridge.evaluation.result import Result
from wekabridge.evaluation.validation import (
    DEFAULT_SCHEMES,
    TOLERANCE,
    Validation,
    twin_of,
    validate,
)
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support import parallel
from wekabridge.support.text import counted, decimals, grid

_HEADINGS = (
    ["Python", "Java", "labels", "largest", "Python", "Java", ""],
    ["recalls", "recalls", "differing", "difference", "seconds", "seconds", "agree"],
)


def add_arguments(parser: ArgumentParser) -> None:
    common.add_data(parser, ("event", "like_weka"), nargs="?", default="indana-synthetic")
    parser.set_defaults(like_weka=True)
    parser.add_argument(
        "--scheme",
        action="append",
        metavar="S",
        help="a scheme string; may be repeated (default: all seven, with each of C45, J48 and SMO)",
    )
    common.add_folds(parser)
    common.add_jobs(parser)


def run(args: Namespace) -> int:
    schemes = args.scheme or DEFAULT_SCHEMES
    data, learners = common.data_of(args), [parse_scheme(scheme) for scheme in schemes]
    header = Table.of(data).header
    # A fault in the last scheme should not wait for the others to run.
    for learner in learners:
        twin_of(learner)
        learner.check(header)
    found = []
    with parallel.using(args.jobs), common.progress_bar(len(learners), "scheme") as step:
        for learner in learners:
            found.append(validate(learner, data, args.folds, args.seed))
            step()
        threads = counted(parallel.threads(), "thread")
    first = found[0].python
    print(f"{first.data}: {first.method}; Python on {threads}, Java on one")
    print(f"Recalls are of {', '.join(first.classes)}\n\n{_table(schemes, found)}\n")
    failed = sum(not one.agrees for one in found)
    if failed:
        print(f"Python and Java DISAGREE on {failed} of {counted(len(found), 'scheme')}.")
    else:
        print(f"Python and Java agree: every label, and every probability within {TOLERANCE:g}.")
    return 1 if failed else 0


def _table(schemes: Sequence[str], found: list[Validation]) -> str:
    """The scheme comes last, since one can be longer than all the rest of its line."""
    lines = grid([*_HEADINGS, *map(_cells, found)], left=2).splitlines()
    names = ["", "scheme", *schemes]
    return "\n".join(f"{line}  {name}".rstrip() for line, name in zip(lines, names, strict=True))


def _cells(one: Validation) -> list[object]:
    return [
        _recalls(one.python),
        _recalls(one.java),
        one.labels_differing,
        f"{one.largest_difference:.2g}",
        f"{one.python_seconds:.1f}",
        f"{one.java_seconds:.1f}",
        "yes" if one.agrees else "NO",
    ]


def _recalls(result: Result) -> str:
    return " ".join(map(decimals, result.recall))
