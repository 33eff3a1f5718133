from argparse import ArgumentParser, Namespace

from wekabridge.cli import common
from wekabridge.cli.saved_model import model_and_data
from wekabridge.data.sources import locate
from wekabridge.evaluation.measures import MEASURES
from wekabridge.evaluation.outside import assess, recalibrated
from wekabridge.storage.files import write_model
from wekabridge.support import parallel
from wekabridge.support.files import check_output
from wekabridge.support.text import grid

_SHOWN = ("event_rate", "mean_risk", "calibration_slope", "brier", "auc")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="from `train`, or saved from the Explorer")
    common.add_data(parser, roles=())
    common.add_follow_up(parser)
    parser.add_argument("--out", required=True, metavar="FILE", help="the model file to write")
    common.add_jobs(parser)


def run(args: Namespace) -> None:
    check_output(args.out, [args.model, locate(args.data)])
    fitted, data = model_and_data(args, with_outcomes=True)
    with parallel.using(args.jobs):
        refitted = recalibrated(fitted, data)
        results = [assess(model, data) for model in (fitted, refitted)]
    write_model(refitted, args.out)
    rows = [
        [measure.title, *(r.shown(measure) if measure in r.measures else "" for r in results)]
        for measure in map(MEASURES.__getitem__, _SHOWN)
    ]
    print(
        f"{args.out}: the risks are refitted to {data.relation}, and the decisions are the same\n"
    )
    print(grid([["", "before", "after"], *rows], left=3))
    print("\nThe risks were refitted on these same rows, so confirm them on others.")
