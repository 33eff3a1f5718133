import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from wekabridge.cli import common
from wekabridge.data.sources import locate, read_data
from wekabridge.data.table import Table
from wekabridge.evaluation.cross_validation import evaluate
from wekabridge.evaluation.leaks import notice_leaks
from wekabridge.evaluation.result import Result
from wekabridge.evaluation.risk import with_risks
from wekabridge.learners.memo import shared_fits
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support import parallel
from wekabridge.support.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    common.add_data(parser)
    common.add_scheme(parser)
    common.add_folds(parser)
    parser.add_argument("--test", metavar="FILE", help="train on DATA and test on this file")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument(
        "--report",
        metavar="DIR",
        help="also write a page of ROC, precision-recall, calibration and decision curves",
    )
    common.add_jobs(parser)


def run(args: Namespace) -> None:
    if args.test and (args.folds, args.seed) != (10, 1):
        raise InputError("--test makes no folds, so it takes no --folds or --seed")
    data = common.data_of(args)
    test = read_data(args.test, like=[*data.attributes, data.target]) if args.test else None
    measure = partial(evaluate, data=data, folds=args.folds, seed=args.seed, test=test)
    steps = 1 if args.test else args.folds
    with parallel.using(args.jobs):
        if args.report is None:
            with common.progress_bar(steps, "fold") as step:
                result = measure(args.scheme, progress=step)
        else:
            result = _with_report(args, measure, steps)
    notice_leaks(Table.of(data))
    print(json.dumps(result.to_dict()) if args.json else result)


def _with_report(args: Namespace, measure: Callable[..., Result], steps: int) -> Result:
    from wekabridge.reports import risk as risk_report

    learner = parse_scheme(args.scheme)
    inputs = [locate(source) for source in (args.data, args.test) if source]
    folder = common.output_folder(args.report, risk_report.FILES, inputs)
    calibrated = with_risks(learner)
    passes = 1 if calibrated is learner else 2
    with shared_fits(), common.progress_bar(passes * steps, "fold") as step:
        result = measure(learner, progress=step)
        if calibrated is not learner:
            result = replace(result, risks=measure(calibrated, progress=step).risks)
    risk_report.write_report(result, folder)
    print(f"The report is {folder / risk_report.PAGE}", file=sys.stderr)
    return result
