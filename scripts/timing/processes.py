"""Running a command in a process of its own, with its time and its peak memory."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from math import inf
from pathlib import Path
from typing import NamedTuple

import psutil

from wekabridge.jvm import runtime

Words = Sequence[str | Path]
CLI = [sys.executable, "-m", "wekabridge"]


class Usage(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        memory = f", {self.megabytes:,.0f} MB" if self.megabytes else ""
        return f"{self.seconds:.{1 if self.seconds >= 1 else 2}f} s{memory}"


def weka_command(name: str, *options: str, before: Words) -> Words:
    java = runtime.java_command(runtime.JARS / "reference.jar")
    full = name if "." in name else f"weka.classifiers.meta.{name}"
    return [*java, "weka.Run", "-no-scan", full, *before, *options]


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def scratch() -> Path:
    return Path(_scratch().name)


def measured(command: Words, cap: float = inf, status: int = 0) -> Usage:
    """Memory is the resident total of the process and its children, sampled 20 times a second.

    Past `cap` megabytes the process is killed. It must end with this `status`.
    """
    peaks, ended = [0], threading.Event()

    def watch(process: psutil.Process) -> None:
        while not ended.wait(0.05):
            with suppress(psutil.Error):
                peaks.append(sum(p.memory_info().rss for p in (process, *process.children(True))))
                if peaks[-1] > cap * 1e6:
                    process.kill()

    start = time.perf_counter()
    environment = os.environ | {"WEKA_HOME": str(scratch())}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as running:
        threading.Thread(target=watch, args=[psutil.Process(running.pid)]).start()
        printed, _ = running.communicate()
    seconds = time.perf_counter() - start
    ended.set()
    # Weka exits 0 when it fails.
    if running.returncode != status or ("-t" in command and "Confusion Matrix" not in printed):
        raise RuntimeError(f"{command} failed at {max(peaks) / 1e6:,.0f} MB:\n{printed[:2000]}")
    return Usage(seconds, max(peaks) / 1e6)


def median(command: Words, runs: int = 5) -> Usage:
    return sorted(measured(command) for _ in range(runs))[runs // 2]
