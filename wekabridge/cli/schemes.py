from argparse import ArgumentParser, Namespace

from wekabridge.schemes.registry import CLASSES, scheme_help
from wekabridge.support.text import grid

_LISTED = [name for name in CLASSES if name != "WekaClassifier"]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", choices=_LISTED, metavar="NAME", help="a scheme")


def run(args: Namespace) -> None:
    if args.name:
        print(scheme_help(CLASSES[args.name]))
        return
    print(grid([[name, scheme_help(CLASSES[name]).partition("\n")[0]] for name in _LISTED], left=2))
    print("\nAny other Weka classifier works too, by its short or full name.")
