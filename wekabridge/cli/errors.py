from argparse import ArgumentParser, Namespace

from wekabridge.cli import common, reproduce
from wekabridge.study.study import ERRORS


def add_arguments(parser: ArgumentParser) -> None:
    common.add_data(parser)
    reproduce.add_study(parser)


def run(args: Namespace) -> None:
    reproduce.run_study(args, ERRORS)
