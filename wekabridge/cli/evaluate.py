import json
from argparse import ArgumentParser, Namespace

from wekabridge import parallel
from wekabridge.cli import common
from wekabridge.data.sources import read_data
from wekabridge.errors import InputError
from wekabridge.evaluation.cross_validation import evaluate


def add_arguments(parser: ArgumentParser) -> None:
    common.add_data(parser)
    common.add_scheme(parser)
    common.add_folds(parser)
    parser.add_argument("--test", metavar="FILE", help="train on DATA and test on this file")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    common.add_jobs(parser)


def run(args: Namespace) -> None:
    if args.test and (args.folds, args.seed) != (10, 1):
        raise InputError("--test makes no folds, so it takes no --folds or --seed")
    data = common.data_of(args)
    test = read_data(args.test, like=[*data.attributes, data.target]) if args.test else None
    steps = 1 if args.test else args.folds
    with parallel.using(args.jobs), common.progress_bar(steps, "fold") as step:
        result = evaluate(args.scheme, data, args.folds, args.seed, test=test, progress=step)
    print(json.dumps(result.to_dict()) if args.json else result)
