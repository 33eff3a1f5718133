from argparse import ArgumentParser, Namespace

from wekabridge.cli import common
from wekabridge.data.dataset import Dataset
from wekabridge.data.sources import check_format, locate, write_data
from wekabridge.support.errors import notice
from wekabridge.support.files import check_output
from wekabridge.support.text import counted


def add_arguments(parser: ArgumentParser) -> None:
    common.add_data(parser)
    parser.add_argument("out", metavar="OUT", help=common.OUTPUTS)


def run(args: Namespace) -> None:
    check_output(args.out, [locate(args.data)])
    check_format(args.out)
    data = common.data_of(args)
    write_data(data, args.out)
    _notice_lost_roles(data, args.out)
    print(f"{args.out}: {counted(len(data), 'row')}, {counted(len(data.columns), 'column')}")


def _notice_lost_roles(data: Dataset, out: str) -> None:
    """Columns keep their order and types, and no format can mark one."""
    if data.target is not data.columns[-1]:
        notice(f"{out}: the class, {data.target.name!r}, is not last: name it with --class")
    if data.options.event is not None:
        notice(f"{out}: nothing marks {data.event!r} as the event: name it with --event")
    named = {data.options.group: "group", data.options.time: "time"}
    for column in data.columns:
        if (role := named.get(column.name)) is not None:
            notice(f"{out}: nothing marks {column.name!r} as the {role}: name it with --{role}")
        elif column.name in data.ignored and column.type != "string":
            notice(f"{out}: nothing marks {column.name!r} as ignored: name it with --ignore")
