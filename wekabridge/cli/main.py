"""Choosing a command, and turning its errors and notices into lines on standard error."""

import argparse
import os
import signal
import sys
import warnings
from importlib import import_module
from typing import Any, NoReturn

from wekabridge.support.errors import InputError, SetupError
from wekabridge.support.version import __version__

COMMANDS = {
    "inspect": "show a data file or a model, as we understand it",
    "evaluate": "cross-validate a scheme, or test it or a saved model on another file",
    "train": "train a model and save it",
    "predict": "add a saved model's decisions, scores and risks to a file",
    "explain": "write a page of a saved model's reasons",
    "recalibrate": "refit a saved model's risks to another population",
    "compare": "compare schemes on the same folds, over one or many files",
    "sweep": "try a scheme over a grid of option values",
    "reproduce": "rerun Pitti's 2002 study, or pool its claims over many data sets",
    "errors": "find and describe the rows that every model misses",
    "validate": "check the Python schemes against the Java reference",
    "resample": "rebalance a file with a sampler",
    "convert": "convert a data file to ARFF, CSV, Excel or Parquet",
    "schemes": "list the schemes, or one scheme's options",
    "explorer": "open Weka's Explorer, Experimenter or KnowledgeFlow, with our classifiers ready",
    "install-plugin": "install our classifiers into your own Weka",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def main(argv: list[str]) -> int:
    """Run a command, and give its exit status: 0, 2 for bad input or options, 1 otherwise."""
    with warnings.catch_warnings():
        warnings.showwarning = _Notices().show
        try:
            args = _parser(argv).parse_args(argv)
            return args.run(args) or 0
        except InputError as error:
            return _failed(error, 2)
        except BrokenPipeError:
            return 1
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            named_badly = isinstance(error, _BAD_PATHS)
            return _failed(f"{where}{error.strerror or error}", 2 if named_badly else 1)
        except MemoryError:
            return _failed("out of memory: use fewer rows, members or --jobs", 1)
        except SetupError as error:
            return _failed(error, 1)


_BAD_PATHS = (
    FileNotFoundError,
    FileExistsError,
    IsADirectoryError,
    NotADirectoryError,
    PermissionError,
)


def run() -> NoReturn:
    # Python would handle Ctrl-C only once Java returned. Outputs are atomic, so dying is safe.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    status = main(sys.argv[1:])
    if status:
        # Other folds may still be fitting, and an ordinary exit would wait for them.
        os._exit(status)
    sys.exit()


def _parser(argv: list[str]) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="wekabridge",
        description="Classifiers for rare events that work inside Weka.",
        epilog="Try: wekabridge evaluate smart",
    )
    parser.add_argument("--version", action="version", version=f"wekabridge {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        # Only the chosen command is imported, which keeps --help instant.
        if argv[:1] == [name]:
            module = import_module(f"wekabridge.cli.{name.replace('-', '_')}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


class _Notices:
    """Prints each warning once, however many folds raise it."""

    def __init__(self) -> None:
        self._seen: set[str] = set()

    def show(self, message: Warning | str, *_: Any, **__: Any) -> None:
        text = str(message).strip().partition("\n")[0]
        if text not in self._seen:
            self._seen.add(text)
            clear_bar = "\r\033[K" if sys.stderr.isatty() else ""
            print(f"{clear_bar}notice: {text}", file=sys.stderr, flush=True)


def _failed(cause: object, status: int) -> int:
    print(f"wekabridge: {' '.join(str(cause).splitlines())}", file=sys.stderr, flush=True)
    return status
