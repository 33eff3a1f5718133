from argparse import ArgumentParser, Namespace

from wekabridge.cli import common
from wekabridge.data.sources import check_format, locate, write_data
from wekabridge.data.table import Table
from wekabridge.learners.fitted import training_sample
from wekabridge.learners.sample import Sample
from wekabridge.schemes.resampled import SAMPLERS, Resampled, resampled_data
from wekabridge.support.files import check_output
from wekabridge.support.text import grid


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Do not cross-validate on the output: its test rows would be rebalanced too. "
        "Evaluate the scheme Resampled on the original file."
    )
    common.add_data(parser)
    parser.add_argument(
        "--sampler", required=True, choices=SAMPLERS, help="how the rows are rebalanced"
    )
    parser.add_argument("--out", required=True, metavar="FILE", help=common.OUTPUTS)
    parser.add_argument(
        "--ratio",
        type=float,
        metavar="R",
        help="how many other rows there are for each event afterwards",
    )
    parser.add_argument(
        "--seed", type=int, default=1, metavar="N", help="the random seed (default: 1)"
    )


def run(args: Namespace) -> None:
    check_output(args.out, [locate(args.data)])
    check_format(args.out)
    data = common.data_of(args)
    scheme = Resampled(sampler=args.sampler, ratio=args.ratio, random_state=args.seed)
    scheme.check()
    sample = training_sample(Table.of(data))
    result = resampled_data(data, sample, scheme)
    write_data(result, args.out)
    after = Sample.of(Table.of(result)).class_counts
    print(grid([["rows", *data.classes], ["read", *sample.class_counts], ["written", *after]]))
