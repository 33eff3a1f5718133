from argparse import ArgumentParser, Namespace

import numpy as np

from wekabridge.cli import common
from wekabridge.cli.saved_model import model_and_data
from wekabridge.data.sources import locate
from wekabridge.evaluation.reasons import Reasons, event_of
from wekabridge.reports.explanation import PAGE, write_explanation
from wekabridge.support import parallel
from wekabridge.support.errors import InputError
from wekabridge.support.text import grid

_MOST_ROWS = 1000
_HIGHEST_ROWS = 6
_PRINTED_COLUMNS = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="from `train`, or saved from the Explorer")
    common.add_data(parser, roles=())
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder for the page")
    parser.add_argument(
        "--row",
        type=int,
        action="append",
        metavar="N",
        help="a row to show, from 1; may be repeated (default: the six with the highest scores)",
    )
    common.add_jobs(parser)


def run(args: Namespace) -> None:
    fitted, data = model_and_data(args, with_outcomes=False)
    (fitted, X), event = fitted.aligned(data), event_of(fitted)
    for number in args.row or [1]:
        if not 1 <= number <= len(data):
            raise InputError(f"there is no row {number}: the data has {len(data):,}")
    folder = common.output_folder(args.out, [PAGE], [args.model, locate(args.data)])
    typical = np.random.RandomState(0).permutation(len(data))[:_MOST_ROWS]
    with parallel.using(args.jobs):
        highest = np.argsort(-fitted.predict_inputs(X).scores[:, event], kind="stable")
        rows = np.append(typical, np.array(args.row) - 1 if args.row else highest[:_HIGHEST_ROWS])
        with common.progress_bar(len(rows), "row") as step:
            reasons = Reasons.of(fitted, X, rows, step)
    outcome = f"{fitted.header.target.name} = {reasons.event} {fitted.follow_up or ''}".strip()
    about = {"outcome": outcome, "scheme": fitted.scheme, "data": data.relation}
    write_explanation(reasons, rows, len(typical), folder, about)
    importance = reasons.first(len(typical)).importance
    ranked = np.argsort(-importance, kind="stable")[:_PRINTED_COLUMNS]
    sizes = ([fitted.header.names[j], f"{importance[j]:.4f}"] for j in ranked)
    print(grid([["column", f"mean size of its part in the {reasons.scale}"], *sizes]))
    print(f"\nThe page is {folder / PAGE}")
