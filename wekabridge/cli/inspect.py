import json
import sys
import warnings
from argparse import ArgumentParser, Namespace
from typing import Any

from wekabridge.cli import common
from wekabridge.data.sources import locate
from wekabridge.reports import inspection
from wekabridge.storage.files import is_model, read_model
from wekabridge.support.errors import Notice, kept_notices


def add_arguments(parser: ArgumentParser) -> None:
    common.add_data(parser, metavar="FILE", help="a data file, a bundled cohort or a saved model")
    common.add_follow_up(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: Namespace) -> None:
    if is_model(locate(args.data)):
        found, text = inspection.of_model(read_model(args.data)), inspection.model_text
    else:
        # The notices end the output, so a terminal would show each twice.
        shown: Any = "ignore" if sys.stdout.isatty() else None
        with kept_notices() as notices, warnings.catch_warnings(action=shown, category=Notice):
            found, text = inspection.of_data(common.data_of(args)), inspection.data_text
        found["notices"] = notices
    print(json.dumps(found) if args.json else text(found))
