from argparse import ArgumentParser, Namespace

from wekabridge.cli import common
from wekabridge.data.sources import locate
from wekabridge.data.table import Table
from wekabridge.learners.fitted import fit, with_named_event
from wekabridge.learners.sample import Sample
from wekabridge.schemes.calibrated import with_risks
from wekabridge.schemes.registry import parse_scheme
from wekabridge.storage.files import write_model
from wekabridge.support import parallel
from wekabridge.support.files import check_output
from wekabridge.support.text import counted, grid


def add_arguments(parser: ArgumentParser) -> None:
    common.add_data(parser)
    common.add_follow_up(parser)
    common.add_scheme(parser)
    parser.add_argument("--model", required=True, metavar="FILE", help="the file to write")
    parser.add_argument(
        "--no-calibration",
        action="store_true",
        help="do not add risks to a scheme that has none, which takes six fits in place of one",
    )
    common.add_jobs(parser)


def run(args: Namespace) -> None:
    check_output(args.model, [locate(args.data), *common.cost_files(args.scheme)])
    learner = parse_scheme(args.scheme)
    table = Table.of(with_named_event(common.data_of(args), learner))
    with parallel.using(args.jobs):
        learner = learner if args.no_calibration else with_risks(learner)
        fitted = fit(learner, table, find_leaks=True)
    write_model(fitted, args.model)
    header, counts = table.header, Sample.of(table).class_counts
    within = f" {fitted.follow_up}" if fitted.follow_up else ""
    print(f"{args.model}: {fitted.scheme}")
    print(f"Learned {header.target.name} from {counted(len(header.attributes), 'column')}")
    print(f"The event is {header.target.name} = {fitted.event}{within}\n")
    print(grid([["class", "rows"], *zip(header.classes, counts, strict=True)]))
