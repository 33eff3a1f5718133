"""Timings of the plugin inside a plain `java` process. They need `javac`."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from wekabridge.data.sources import locate
from wekabridge.jvm.runtime import JARS, java_command, weka_jars
from wekabridge.learners.base import PACKAGE
from wekabridge.learners.options import REFERENCE_PACKAGE
from wekabridge.plugin.package import install
from wekabridge.schemes.registry import SCHEMES, parse_scheme

DATA = "indana-synthetic"
_WITH_A_REFERENCE = (
    "BalancedBagging",
    "BalancedBagging -W SMO",
    "MarginBoost",
    "MarginBoost -W C45",
    "AdaCost",
    "CSB -I 5",
)


def folds() -> Iterator[list[str]]:
    yield ["Scheme", "Plugin", "Java reference", "Plugin / reference"]
    for scheme in _WITH_A_REFERENCE:
        pair = [_in_full(scheme), _in_full(scheme, REFERENCE_PACKAGE)]
        ours, java = _times("folds", 6, pair)
        yield [f"`{scheme}`", f"{ours:.2f} s", f"{java:.2f} s", f"{ours / java:.2f}"]


def single_rows() -> Iterator[list[str]]:
    yield ["Scheme", "One row"]
    for scheme in [*(scheme.name for scheme in SCHEMES), "BalancedBagging -W ScikitLearner"]:
        (seconds,) = _times("row", 1, [_in_full(scheme)])
        yield [f"`{scheme}`", f"{seconds * 1000:.2f} ms"]


def _in_full(scheme: str, package: str = PACKAGE) -> str:
    return parse_scheme(scheme).to_scheme(package)


def _times(kind: str, seconds: float, schemes: list[str]) -> list[float]:
    home = _home().name
    java = java_command(JARS / "reference.jar", Path(home, "classes"))
    done = subprocess.run(
        [*java, "PluginTimer", kind, str(locate(DATA)), str(seconds), *schemes],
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
