import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from wekabridge.cli import common
from wekabridge.evaluation.design import Design
from wekabridge.evaluation.experiment import Entry, Experiment
from wekabridge.evaluation.measures import MEASURES
from wekabridge.evaluation.unit import printable
from wekabridge.reports import experiment as report
from wekabridge.reports.experiment_tables import failure_rows
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support import parallel
from wekabridge.support.errors import InputError
from wekabridge.support.text import counted


def add_arguments(parser: ArgumentParser) -> None:
    common.add_data(parser, nargs="+")
    common.add_follow_up(parser)
    parser.add_argument(
        "--scheme",
        action="append",
        required=True,
        metavar="S",
        help="a scheme string; give it once for each",
    )
    add_experiment(parser)


def run(args: Namespace) -> int:
    entries = [Entry(text, parse_scheme(text).to_scheme()) for text in args.scheme]
    sources = list(dict.fromkeys(args.data))
    where = counted(len(sources), "file") if sources[1:] else sources[0]
    return run_experiment(args, sources, entries, f"{counted(len(entries), 'scheme')} on {where}")


def add_experiment(parser: ArgumentParser) -> None:
    """The options that `sweep` has too."""
    parser.add_argument(
        "--out", required=True, metavar="DIR", help="for the results, and the work to resume from"
    )
    common.add_folds(parser)
    parser.add_argument(
        "--repeats", type=int, default=1, metavar="N", help="each with the next seed (default: 1)"
    )
    parser.add_argument(
        "--measure",
        choices=[name for name, measure in MEASURES.items() if measure.merit],
        default="g_mean",
        help="to rank and test by; a measure of risks calibrates each scheme (default: g_mean)",
    )
    common.add_jobs(parser)
    common.add_scheduler(parser)


def run_experiment(
    args: Namespace, sources: Sequence[str], entries: Sequence[Entry], title: str
) -> int:
    if args.scheduler is not None and args.jobs is not None:
        raise InputError(
            "with --scheduler, set the threads by `dask worker --nthreads`, not --jobs"
        )
    paths = {printable(source): source for source in sources}
    design = Design(args.folds, args.seed, args.repeats)
    experiment = Experiment(list(paths), entries, design, MEASURES[args.measure].needs_risks)
    with parallel.using(args.jobs), common.progress_bar(experiment.steps, "fold") as step:
        folder = common.output_folder(args.out, report.FILES, sources)
        experiment.run(
            lambda name: common.data_of(args, paths[name]),
            folder / "cache",
            args.scheduler,
            step,
        )
    # With nothing to show, an earlier run's results stay.
    if experiment.measured:
        found = report.Report(experiment, args.measure, printable(title))
        found.write(folder)
        print(f"{found}\n\nOpen {folder / report.PAGE}")
    for cells in list(failure_rows(experiment))[1:]:
        print("wekabridge", *filter(None, cells), sep=": ", file=sys.stderr, flush=True)
    return min((failure.status for failure in experiment.failures.values()), default=0)
