import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from wekabridge.jvm.packages import default_home
from wekabridge.plugin import package
from wekabridge.support.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--weka-home",
        type=Path,
        metavar="DIR",
        help="the folder of Weka's packages and settings "
        "(default: $WEKA_HOME, or else ~/wekafiles)",
    )
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--uninstall", action="store_true", help="remove the plugin")
    instead.add_argument(
        "--zip", type=Path, metavar="FILE", help="only write a zip for Weka's package manager"
    )


def run(args: Namespace) -> None:
    home = args.weka_home or default_home()
    if args.zip:
        if args.weka_home:
            raise InputError("--zip installs nothing, so it takes no --weka-home")
        package.write_zip(args.zip)
        print(f"Wrote {args.zip}, which runs {sys.executable}")
    elif args.uninstall:
        print(f"Removed {package.uninstall(home)}")
    else:
        print(f"Installed {package.install(home)}, which runs {sys.executable}")
        print("Restart Weka, and look under weka.classifiers.imbalance.")
