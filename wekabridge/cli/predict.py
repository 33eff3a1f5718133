from argparse import ArgumentParser, Namespace

import numpy as np

from wekabridge.cli import common
from wekabridge.cli.saved_model import model_and_data
from wekabridge.data.sources import check_format, locate, write_data
from wekabridge.data.table import class_codes
from wekabridge.reports.scored import scored
from wekabridge.support import parallel
from wekabridge.support.errors import InputError
from wekabridge.support.files import check_output
from wekabridge.support.text import counted, grid


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Columns and labels match the model's by name. DATA needs no class column."
    parser.add_argument("model", metavar="MODEL", help="from `train`, or saved from the Explorer")
    common.add_data(parser, roles=())
    parser.add_argument("--out", required=True, metavar="FILE", help=common.OUTPUTS)
    parser.add_argument(
        "--prefix", default="", metavar="TEXT", help="put this before the added columns' names"
    )
    parser.add_argument(
        "--reasons",
        type=int,
        default=0,
        metavar="N",
        help="add the N values that most raise the risk of each flagged row",
    )
    common.add_jobs(parser)


def run(args: Namespace) -> None:
    check_output(args.out, [args.model, locate(args.data)])
    check_format(args.out)
    fitted, data = model_and_data(args, with_outcomes=False)
    header = fitted.header
    if args.reasons < 0:
        raise InputError(f"--reasons must be 0 or more, not {args.reasons}")
    with parallel.using(args.jobs):
        data = scored(fitted, data, args.prefix, args.reasons, common.progress_bar)
    write_data(data, args.out)
    predicted = class_codes(data.cells(f"{args.prefix}predicted"))
    counts = np.bincount(predicted + 1, minlength=header.n_classes + 1)[1:]
    print(f"{args.out}: {counted(len(data), 'row')}\n")
    print(grid([["predicted", "rows"], *zip(header.classes, counts, strict=True)]))
