from argparse import ArgumentParser, Namespace

from wekabridge.cli import common
from wekabridge.cli.compare import add_experiment, run_experiment
from wekabridge.evaluation.grid import Axis, settings


def add_arguments(parser: ArgumentParser) -> None:
    common.add_data(parser)
    common.add_follow_up(parser)
    common.add_scheme(parser, "BalancedBagging")
    parser.add_argument(
        "--vary",
        action="append",
        required=True,
        metavar="NAME=A,B",
        help="an option by flag or Python name, such as I=10,20, or a nested one, such as "
        "W.C=0.1,0.25; repeat it for every combination",
    )
    add_experiment(parser)


def run(args: Namespace) -> int:
    entries = settings(args.scheme, [Axis.parse(text) for text in args.vary])
    return run_experiment(args, [args.data], entries, f"A sweep of {args.scheme} on {args.data}")
