"""Time the plugin inside a plain `java` process: `python -m scripts.benchmark_plugin [DATA]`.

Run it on a quiet machine. It needs `javac`.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from wekabridge.data.sources import locate
from wekabridge.files import PathLike
from wekabridge.jvm.runtime import JARS, java_command, weka_jars
from wekabridge.learners.base import PACKAGE
from wekabridge.plugin.package import install
from wekabridge.schemes import SCHEMES, parse_scheme

DATA = "indana-synthetic"
_WITH_A_REFERENCE = (
    "BalancedBagging",
    "BalancedBagging -W SMO",
    "MarginBoost",
    "MarginBoost -W J48",
    "AdaCost",
    "AdaCost -W J48",
    "CSB -I 5",
    "CSB -W J48",
)


def cross_validation_seconds(scheme: str, data: PathLike = DATA, seconds: float = 6) -> float:
    """The median time of a warm 10-fold run in Weka. DATA is an ARFF file or a bundled name.

    It warms up for about `seconds`, or one run if that is longer, and measures for as long again.
    """
    return _times("folds", data, seconds, [_in_full(scheme)])[0]


def folds(data: PathLike = DATA) -> Iterator[list[str]]:
    yield ["Scheme", "Plugin", "Java reference", "Plugin / reference"]
    for scheme in _WITH_A_REFERENCE:
        pair = [_in_full(scheme), _in_full(scheme, "weka.classifiers.reference")]
        ours, java = _times("folds", data, 12, pair)
        yield [f"`{scheme}`", f"{ours:.2f} s", f"{java:.2f} s", f"{ours / java:.2f}"]


def single_rows(data: PathLike = DATA) -> Iterator[list[str]]:
    yield ["Scheme", "One row"]
    for scheme in SCHEMES:
        (seconds,) = _times("row", data, 1.5, [_in_full(scheme.name)])
        yield [f"`{scheme.name}`", f"{seconds * 1000:.2f} ms"]


def _in_full(scheme: str, package: str = PACKAGE) -> str:
    return parse_scheme(scheme).to_scheme(package)


def _times(kind: str, data: PathLike, seconds: float, schemes: list[str]) -> list[float]:
    home = _home().name
    java = java_command(JARS / "reference.jar", Path(home, "classes"))
    done = subprocess.run(
        [*java, "PluginTimer", kind, str(locate(data)), str(seconds), *schemes],
        env=os.environ | {"WEKA_HOME": home},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(f"{schemes} failed:\n{done.stderr}")
    return [float(time) for time in re.findall(r"^seconds (\S+)", done.stdout, re.MULTILINE)]


@cache
def _home() -> tempfile.TemporaryDirectory[str]:
    home = tempfile.TemporaryDirectory()
    install(Path(home.name))
    class_path = os.pathsep.join(map(str, weka_jars()))
    source, classes = Path(__file__).with_name("PluginTimer.java"), Path(home.name, "classes")
    subprocess.run(["javac", "-cp", class_path, "-d", classes, source], check=True)
    return home


if __name__ == "__main__":
    for table in (folds, single_rows):
        for row in table(*sys.argv[1:2]):
            print(*row, sep="\t", flush=True)
