"""One of the bundled Weka's windows, in a Weka home that lasts as long as it does."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from wekabridge.data.dataset import Dataset
from wekabridge.data.matrix import columns_of
from wekabridge.data.sources import write_data
from wekabridge.jvm.packages import default_home, other_packages
from wekabridge.jvm.runtime import java_command
from wekabridge.learners.base import PACKAGE
from wekabridge.plugin.package import install
from wekabridge.plugin.training import LIKE_WEKA
from wekabridge.support.errors import SetupError, notice

APPS = {
    "explorer": "weka.gui.explorer.Explorer",
    "experimenter": "weka.gui.experiment.Experimenter",
    "knowledge-flow": "weka.gui.knowledgeflow.KnowledgeFlow",
}
_SETTINGS = f"Classifier={PACKAGE}.BalancedBagging\nInitialDirectory=%c\n"
_NO_WINDOW = re.compile(
    r"java\.(awt\.HeadlessException|awt\.AWTError|lang\.UnsatisfiedLinkError).*"
)


def open_explorer(data: Dataset | None, like_weka: bool = False, app: str = "explorer") -> None:
    """Returns when the window has closed."""
    with tempfile.TemporaryDirectory(prefix="wekabridge-") as folder:
        home = Path(folder)
        install(home)
        _offer_packages(default_home(), home)
        (home / "props").mkdir()
        (home / "props" / "Explorer.props").write_text(_SETTINGS)
        files = [] if data is None else [str(home / "data.arff")]
        if data is not None:
            for message in data.column_roles.notices:
                notice(message)
            # Weka's own loaders refuse or misread files that ours read correctly.
            write_data(_class_last(data), files[0])
        if files and app != "explorer":
            notice(f"until the window closes, the data is in {files.pop()}")
        _run([*java_command(), APPS[app], *files], home, like_weka)


def _offer_packages(own: Path, home: Path) -> None:
    for package in other_packages(own):
        place = home / "packages" / package.name
        try:
            place.symlink_to(package.absolute(), target_is_directory=True)
        except OSError:  # Windows lets few users make a link
            shutil.copytree(package, place)


def _class_last(data: Dataset) -> Dataset:
    """The Explorer takes the last column as the class, and has no way to ignore one."""
    unwanted = data.ignored | {c.name for c in data.columns if data.role(c) == "identifier"}
    kept = [j for j, column in enumerate(data.columns) if column.name not in unwanted]
    order = sorted(kept, key=lambda j: j == data.class_index)
    columns = tuple(data.columns[j] for j in order)
    return replace(data, columns=columns, matrix=columns_of(data.matrix, order), class_index=-1)


def _run(command: list[str], home: Path, like_weka: bool) -> None:
    log, environment = home / "output.txt", os.environ | {"WEKA_HOME": str(home)}
    environment |= {LIKE_WEKA: "1"} if like_weka else {}
    with (
        log.open("wb") as out,
        subprocess.Popen(command, env=environment, stdout=out, stderr=out) as weka,
        _closing_on_signals(weka) as received,
    ):
        status = weka.wait()
    printed = log.read_text(errors="replace").strip()
    # The Explorer exits 0 when it has no display.
    if cause := _NO_WINDOW.search(printed):
        raise SetupError(
            f"Weka cannot open a window ({cause[0].strip(': ')}): run it on a desktop, "
            "with DISPLAY set and the X11 and font libraries installed"
        )
    if status and not received:
        last_line = printed.rpartition("\n")[2]
        raise SetupError(f"Weka ended with status {status}: {last_line}")


@contextmanager
def _closing_on_signals(weka: "subprocess.Popen[bytes]") -> Iterator[list[int]]:
    """Dying at once would leave the window open, and a copy of the data on disk."""
    received: list[int] = []

    def close(number: int, _: object) -> None:
        received.append(number)
        weka.terminate()

    numbers = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]
    before = {number: signal.signal(number, close) for number in numbers}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
