"""`reproduce` on several data sets."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from wekabridge.cli import common
from wekabridge.evaluation import cluster
from wekabridge.evaluation.design import Design
from wekabridge.evaluation.unit import printable
from wekabridge.study import many_outputs, suite
from wekabridge.study.cohort import STAND_IN, is_bundled
from wekabridge.study.many import ManyStudies
from wekabridge.study.study import Scope
from wekabridge.support import parallel
from wekabridge.support.errors import InputError
from wekabridge.support.text import counted

_READING = (
    "class_name",
    "ignore",
    "types",
    "header_row",
    "sheet",
    "decimal",
    "event",
    "group",
    "time",
    "like_weka",
)


def names_the_suite(source: str) -> bool:
    return source == suite.SUITE and not Path(source).is_file()


def run(args: Namespace, scope: Scope) -> int:
    if not scope.claims:
        raise InputError("no claim rests on these tables alone, so there is nothing to pool")
    sets = list({one.name: one for one in _sets(args)}.values())
    design = Design(args.folds, args.seed, args.repeats)
    with parallel.using(args.jobs):
        many = ManyStudies.read(sets, scope, design)
        folder = common.output_folder(args.out, many_outputs.file_names(many), args.data)
        _say(_outlook(many, args.scheduler))
        for done, name in enumerate(many.cohorts):
            _say(f"[{done + 1}/{len(many.cohorts)}] {name}")
            with common.progress_bar(many.steps[name], "fold") as step:
                many.run(name, folder, args.scheduler, step)
    # With nothing to show, an earlier run's results stay.
    if many.studied:
        many_outputs.write_outputs(many, folder)
        print(f"{many_outputs.summary(many)}\n\nOpen {folder / many_outputs.PAGE}")
    for name, failure in many.failures.items():
        _say(f"wekabridge: {name}: {failure.message}")
    return min((failure.status for failure in many.failures.values()), default=0)


def _sets(args: Namespace) -> Iterator[suite.DataSet]:
    """A file that is given twice, under any name, counts once."""
    files: set[Path] = set()
    for source in args.data:
        if names_the_suite(source):
            if any(getattr(args, name) not in (None, [], False) for name in _READING):
                raise InputError(
                    "the suite is fixed, so it takes no option for reading or for roles"
                )
            suite.check_installed()
            yield from suite.SETS
        elif (path := Path(source).resolve()) not in files:
            files.add(path)
            load, public = partial(common.data_of, args, source), is_bundled(source)
            yield suite.DataSet(
                source, printable(source), public and source != STAND_IN, load, public
            )


def _outlook(many: ManyStudies, scheduler: str | None) -> str:
    """An address that does not answer is refused here, and not once for each data set."""
    threads = parallel.threads()
    if scheduler is not None:
        with cluster.connected(scheduler) as client:
            threads = sum(client.nthreads().values()) or 1
    minutes = max(1, round(float(f"{sum(many.seconds.values()) / threads / 60:.2g}")))
    return (
        f"{counted(len(many.cohorts), 'data set')}: about {counted(minutes, 'minute')} on "
        f"{counted(threads, 'thread')}, less what an earlier run left in the cache"
    )


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
