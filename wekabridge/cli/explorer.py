from argparse import ArgumentParser, Namespace

from wekabridge.cli import common
from wekabridge.plugin.explorer import APPS, open_explorer
from wekabridge.support.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    common.add_data(parser, ("like_weka",), nargs="?")
    parser.add_argument(
        "--app", choices=APPS, default="explorer", help="the window to open (default: explorer)"
    )


def run(args: Namespace) -> None:
    if args.data is None and (
        args.class_name
        or args.ignore
        or args.types
        or args.sheet
        or args.decimal
        or args.header_row is not None
    ):
        raise InputError("--class, --ignore and the other options for reading need DATA")
    open_explorer(None if args.data is None else common.data_of(args), args.like_weka, args.app)
