"""Timings of whole processes, start-up included, with their peak memory."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import psutil

from scripts.timing.inputs import generated
from scripts.timing.warm import COMMITTEE, Rows
from wekabridge.data.sources import locate, write_data
from wekabridge.jvm import runtime
from wekabridge.learners.base import PACKAGE, REFERENCE_PACKAGE
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support.quoting import split_words

Words = Sequence[str | Path]
_CLI = [sys.executable, "-m", "wekabridge"]
_EVENT_RATES = {2_000: 0.05, 100_000: 0.01, 200_000: 0.01, 1_000_000: 0.005}
_FIT_IN_PYTHON = (
    "import sys, wekabridge as wb; scheme, train, test = sys.argv[1:];"
    "wb.from_scheme(scheme).fit(wb.read_data(train)).predict(wb.read_data(test))"
)
_WEKAS_OWN = {
    "MinimumRisk": 'CostSensitiveClassifier -M -cost-matrix "[0 1; 20 0]" '
    "-W weka.classifiers.functions.Logistic",
    "Resampled": 'FilteredClassifier -F "SpreadSubsample -M 1" -W J48',
}
#: Each scheme, with the most rows that its learner gets through in about a minute.
_SCHEMES = {
    "BalancedBagging -I 10": 1_000_000,
    "ClusteredSampling -I 10 -W C45": 1_000_000,
    "Resampled": 1_000_000,
    "MinimumRisk": 1_000_000,
    'Router -X 3 -B "BalancedBagging -I 5" -B NaiveBayes -M "BalancedBagging -I 5"': 100_000,
    "MarginBoost -I 5 -W C45": 100_000,
    "MetaCost -I 5": 100_000,
    "AdaCost -I 5 -W C45": 100_000,
    "CSB -I 5 -W C45": 100_000,
    "Calibrated -X 3 -W BalancedBagging -- -I 10": 100_000,
    "AutoRouter": 1_000_000,
}


class Usage(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        memory = f", {self.megabytes:,.0f} MB" if self.megabytes else ""
        return f"{self.seconds:.{1 if self.seconds >= 1 else 2}f} s{memory}"


def start_up() -> Rows:
    yield ["Command", "Time and memory"]
    wekas = _weka(*split_words(COMMITTEE.format(1)), before=["-t", locate("smart"), "-o", "-v"])
    yield ["`wekabridge --help`", str(_median([*_CLI, "--help"]))]
    command = "evaluate smart --scheme BalancedBagging"
    yield [f"`wekabridge {command}`", str(_median([*_CLI, *command.split()]))]
    yield ["Weka's command line, the same task", str(_median(wekas))]


def reading() -> Rows:
    yield ["Reader, 200,000 x 18", "Time and memory"]
    for name, program in {
        "`wb.read_arff`": "import wekabridge as wb; wb.read_arff(path)",
        "liac-arff": "import arff; arff.load(open(path))",
        "SciPy": "from scipy.io.arff import loadarff; loadarff(path)",
    }.items():
        path = str(_file(200_000))
        yield [name, str(_median([sys.executable, "-c", f"path = {path!r}; {program}"]))]


def interfaces() -> Rows:
    """Read a file, train, and score a second file a tenth as long."""
    yield ["Scheme", "Rows", "Python", "Command line", "In Weka", "Java peer"]
    _run([*_CLI, "install-plugin", "--weka-home", _folder()])
    for rows in (2_000, 100_000, 1_000_000):
        train, test = _file(rows), _file(rows, test=True)
        files: Words = ["-t", train, "-T", test, "-o", "-v"]
        for scheme in (scheme for scheme, most in _SCHEMES.items() if rows <= most):
            peer = _peer(scheme)
            usages = [
                _run([sys.executable, "-c", _FIT_IN_PYTHON, scheme, train, test]),
                _run([*_CLI, "evaluate", train, "--scheme", scheme, "--test", test]),
                _run(_weka(*parse_scheme(scheme).words(PACKAGE), before=files)),
                _run(_weka(*peer, before=files)) if peer else "",
            ]
            yield [scheme.split()[0], f"{rows:,}", *map(str, usages)]


def million() -> Rows:
    """Weka's own reading takes most of the time, so one run cannot tell the two apart."""
    yield ["In Weka, 1,000,000 rows", "Time and memory"]
    _run([*_CLI, "install-plugin", "--weka-home", _folder()])
    files: Words = ["-t", _file(1_000_000), "-T", _file(1_000_000, test=True), "-o", "-v"]
    scheme = parse_scheme("BalancedBagging -I 10")
    sides = [_weka(*scheme.words(each), before=files) for each in (PACKAGE, REFERENCE_PACKAGE)]
    runs = zip(*([_run(side) for side in sides] for _ in range(5)), strict=True)
    for name, usages in zip(("The plugin", "The Java reference"), runs, strict=True):
        yield [name, str(sorted(usages)[2])]


def commands() -> Rows:
    sizes = (2_000, 100_000, 1_000_000)
    yield ["Command", *(f"{rows:,} rows" for rows in sizes)]
    columns = [{words[0]: str(_run([*_CLI, *words])) for words in _commands(n)} for n in sizes]
    for name in columns[0]:
        yield [f"`{name}`", *(column.get(name, "") for column in columns)]


def _commands(rows: int) -> Iterator[Words]:
    data, out = _file(rows), Path(tempfile.mkdtemp(dir=_folder()))
    scheme = ["--scheme", "BalancedBagging -I 5"]
    yield ["convert", data, out / "copy.csv"]
    yield ["resample", data, "--sampler", "under", "--out", out / "fewer.arff"]
    yield ["train", data, *scheme, "--model", out / "model.wbm"]
    yield ["predict", out / "model.wbm", data, "--out", out / "scored.csv"]
    yield ["evaluate", data, *scheme]
    if rows <= 100_000:
        yield ["compare", data, *scheme, "--scheme", "Resampled", "--out", out / "compare"]
        yield ["sweep", data, *scheme, "--vary", "I=3,5", "--out", out / "sweep"]
        yield ["validate", data, *scheme]
    if rows <= 2_000:
        yield ["errors", data, "--out", out / "errors"]


def _peer(scheme: str) -> list[str]:
    name = scheme.split()[0]
    if name in _WEKAS_OWN:
        return split_words(_WEKAS_OWN[name])
    has_twin = name not in ("Calibrated", "AutoRouter")
    return parse_scheme(scheme).words(REFERENCE_PACKAGE) if has_twin else []


def _weka(name: str, *options: str, before: Words) -> Words:
    java = runtime.java_command(runtime.JARS / "reference.jar")
    full = name if "." in name else f"weka.classifiers.meta.{name}"
    return [*java, "weka.Run", "-no-scan", full, *before, *options]


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def _folder() -> Path:
    return Path(_scratch().name)


@cache
def _file(rows: int, *, test: bool = False) -> Path:
    path = _folder() / f"{rows}-{test}.arff"
    write_data(generated(rows // 10 if test else rows, _EVENT_RATES[rows], seed=test), path)
    return path


def _median(command: Words) -> Usage:
    return sorted(_run(command) for _ in range(5))[2]


def _run(command: Words) -> Usage:
    """Memory is the resident total of the process and its children, sampled 20 times a second."""
    peaks, ended = [0], threading.Event()

    def watch(process: psutil.Process) -> None:
        while not ended.wait(0.05):
            with suppress(psutil.Error):
                peaks.append(sum(p.memory_info().rss for p in (process, *process.children(True))))

    start = time.perf_counter()
    environment = os.environ | {"WEKA_HOME": str(_folder())}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as running:
        threading.Thread(target=watch, args=[psutil.Process(running.pid)]).start()
        printed, _ = running.communicate()
    seconds = time.perf_counter() - start
    ended.set()
    # Weka exits 0 when it fails.
    if running.returncode or ("-t" in command and "Confusion Matrix" not in printed):
        raise RuntimeError(f"{command} failed:\n{printed[:2000]}")
    return Usage(seconds, max(peaks) / 1e6)
