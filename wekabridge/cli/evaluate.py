import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from wekabridge.cli import common
from wekabridge.data.sources import locate
from wekabridge.evaluation.cross_validation import evaluate
from wekabridge.evaluation.result import Result
from wekabridge.schemes.calibrated import with_risks
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support import parallel
from wekabridge.support.errors import InputError, kept_notices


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
    learner = parse_scheme(args.scheme)
    with kept_notices() as of_reading:
        data = common.data_of(args)
        test = common.test_data_of(args, data) if args.test else None
    folder = None if args.report is None else _report_folder(args)
    # Calibrating a scheme changes none of its scores, so one run serves the page and the text.
    measured = with_risks(learner) if folder else learner
    with parallel.using(args.jobs), common.progress_bar(1 if test else args.folds, "fold") as step:
        result = evaluate(measured, data, args.folds, args.seed, test=test, progress=step)
    result = replace(result, scheme=learner.to_scheme(), notices=[*of_reading, *result.notices])
    if folder:
        _write_report(result, folder)
    shown = result if measured is learner else replace(result, risks=None)
    print(json.dumps(shown.to_dict()) if args.json else shown)


def _report_folder(args: Namespace) -> Path:
    from wekabridge.reports.risk import FILES

    inputs = [locate(source) for source in (args.data, args.test) if source]
    return common.output_folder(args.report, FILES, inputs)


def _write_report(result: Result, folder: Path) -> None:
    from wekabridge.reports.risk import PAGE, write_report

    write_report(result, folder)
    print(f"The report is {folder / PAGE}", file=sys.stderr)
