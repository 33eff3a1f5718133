import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from wekabridge.cli import common
from wekabridge.data.sources import locate
from wekabridge.evaluation.cross_validation import evaluate
from wekabridge.evaluation.outside import assess
from wekabridge.evaluation.result import Result
from wekabridge.schemes.calibrated import with_risks
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support import parallel
from wekabridge.support.errors import InputError, kept_notices


def add_arguments(parser: ArgumentParser) -> None:
    common.add_data(parser)
    common.add_follow_up(parser)
    common.add_scheme(parser)
    parser.set_defaults(scheme=None)
    parser.add_argument("--model", metavar="FILE", help="measure this saved model, not refitted")
    common.add_folds(parser)
    parser.add_argument("--test", metavar="FILE", help="train on DATA and test on this file")
    parser.add_argument("--by", metavar="NAME", help="also measure each subgroup of this column")
    parser.add_argument(
        "--against",
        metavar="NAME",
        help="compare with this existing score, which is not learned from",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument(
        "--report",
        metavar="DIR",
        help="also write a page with the cohort, every measure, thresholds and curves",
    )
    common.add_jobs(parser)


def run(args: Namespace) -> None:
    given = "--model" if args.model else "--test" if args.test else None
    if given and (args.folds, args.seed) != (10, 1):
        raise InputError(f"{given} makes no folds, so it takes no --folds or --seed")
    args.ignore = [name for name in args.ignore if name != args.against]
    with parallel.using(args.jobs):
        result = _of_saved_model(args) if args.model else _of_scheme(args)
    print(json.dumps(result.to_dict()) if args.json else result)


def _of_scheme(args: Namespace) -> Result:
    learner = parse_scheme(common.DEFAULT_SCHEME if args.scheme is None else args.scheme)
    with kept_notices() as of_reading:
        data = common.data_of(args)
        test = common.test_data_of(args, data) if args.test else None
    folder = _report_folder(args)
    # Calibrating a scheme changes none of its scores, so one run serves the page and the text.
    measured = with_risks(learner) if folder else learner
    with common.progress_bar(1 if test else args.folds, "fold") as step:
        more = {"test": test, "by": args.by, "against": args.against}
        result = evaluate(measured, data, args.folds, args.seed, progress=step, **more)
    result = replace(result, scheme=learner.to_scheme(), notices=[*of_reading, *result.notices])
    if folder:
        _write_report(result, folder)
    if measured is learner:
        return result
    parts = {
        label: replace(part, scheme=result.scheme, risks=None)
        for label, part in result.subgroups.items()
    }
    return replace(result, risks=None, subgroups=parts)


def _of_saved_model(args: Namespace) -> Result:
    from wekabridge.cli.saved_model import model_and_data

    for name in ("scheme", "test", "time"):
        if getattr(args, name):
            raise InputError(f"--model is measured on DATA as it is, so it takes no --{name}")
    with kept_notices() as of_reading:
        fitted, data = model_and_data(args, with_outcomes=True)
    result = assess(fitted, data).beside(data, args.by, args.against)
    result = replace(result, notices=[*of_reading, *result.notices])
    if args.report is not None and result.risks is None:
        raise InputError("--report needs risks: `wekabridge recalibrate` adds them to this model")
    if folder := _report_folder(args):
        _write_report(result, folder)
    return result


def _report_folder(args: Namespace) -> Path | None:
    if args.report is None:
        return None
    from wekabridge.reports.risk import FILES

    inputs = [locate(source) for source in (args.data, args.test, args.model) if source]
    return common.output_folder(args.report, FILES, inputs)


def _write_report(result: Result, folder: Path) -> None:
    from wekabridge.reports.risk import PAGE, write_report
    from wekabridge.study.missed import missed_events

    write_report(result, folder, missed_events(result))
    print(f"Open {folder / PAGE}", file=sys.stderr)
