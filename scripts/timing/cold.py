"""Timings of whole processes, start-up included, with their peak memory."""

import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from scripts.timing.inputs import followed_visits, generated
from scripts.timing.processes import CLI, Words, measured, median, scratch, weka_command
from scripts.timing.warm import COMMITTEE, Rows
from wekabridge.data.sources import locate, write_data
from wekabridge.learners.base import PACKAGE
from wekabridge.learners.options import REFERENCE_PACKAGE
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support.quoting import split_words

_EVENT_RATES = {2_000: 0.05, 100_000: 0.01, 1_000_000: 0.005}
_FIT_IN_PYTHON = (
    "import sys, wekabridge as wb; scheme, train, test = sys.argv[1:];"
    "wb.from_scheme(scheme).fit(wb.read_data(train)).predict(wb.read_data(test))"
)
_WEKAS_OWN = {
    "MinimumRisk": 'CostSensitiveClassifier -M -cost-matrix "[0 1; 20 0]" '
    "-W weka.classifiers.functions.Logistic",
    "Resampled": 'FilteredClassifier -F "SpreadSubsample -M 1" -W J48',
    "C45": "weka.classifiers.trees.J48",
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
    "Cutoff -X 3 -W BalancedBagging -- -I 10": 100_000,
    "C45": 100_000,
    "AutoRouter": 1_000_000,
}


def start_up() -> Rows:
    yield ["Command", "Time and memory"]
    wekas = weka_command(
        *split_words(COMMITTEE.format(1)), before=["-t", locate("smart"), "-o", "-v"]
    )
    yield ["`wekabridge --help`", str(median([*CLI, "--help"]))]
    command = "evaluate smart --scheme BalancedBagging"
    yield [f"`wekabridge {command}`", str(median([*CLI, *command.split()]))]
    yield ["Weka's command line, the same task", str(median(wekas))]


def interfaces() -> Rows:
    """Read a file, train, and score a second file a tenth as long."""
    yield ["Scheme", "Rows", "Python", "Command line", "In Weka", "Java peer"]
    measured([*CLI, "install-plugin", "--weka-home", scratch()])
    for rows in (2_000, 100_000, 1_000_000):
        train, test = _file(rows), _file(rows, test=True)
        files: Words = ["-t", train, "-T", test, "-o", "-v"]
        for scheme in (scheme for scheme, most in _SCHEMES.items() if rows <= most):
            peer = _peer(scheme)
            usages = [
                measured([sys.executable, "-c", _FIT_IN_PYTHON, scheme, train, test]),
                measured([*CLI, "evaluate", train, "--scheme", scheme, "--test", test]),
                measured(weka_command(*parse_scheme(scheme).words(PACKAGE), before=files)),
                measured(weka_command(*peer, before=files)) if peer else "",
            ]
            yield [scheme.split()[0], f"{rows:,}", *map(str, usages)]


def million() -> Rows:
    """Weka's own reading takes most of the time, so one run cannot tell the two apart."""
    yield ["In Weka, 1,000,000 rows", "Time and memory"]
    measured([*CLI, "install-plugin", "--weka-home", scratch()])
    files: Words = ["-t", _file(1_000_000), "-T", _file(1_000_000, test=True), "-o", "-v"]
    scheme = parse_scheme("BalancedBagging -I 10")
    sides = [
        weka_command(*scheme.words(each), before=files) for each in (PACKAGE, REFERENCE_PACKAGE)
    ]
    runs = zip(*([measured(side) for side in sides] for _ in range(5)), strict=True)
    for name, usages in zip(("The plugin", "The Java reference"), runs, strict=True):
        yield [name, str(sorted(usages)[2])]


def commands() -> Rows:
    sizes = (2_000, 100_000, 1_000_000)
    yield ["Command", *(f"{rows:,} rows" for rows in sizes)]
    columns = [{name: str(measured([*CLI, *words])) for name, words in _commands(n)} for n in sizes]
    for name in columns[0]:
        yield [f"`{name}`", *(column.get(name, "") for column in columns)]


def _commands(rows: int) -> Iterator[tuple[str, Words]]:
    data, out = _file(rows), Path(tempfile.mkdtemp(dir=scratch()))
    scheme, model = ["--scheme", "BalancedBagging -I 5"], out / "model.wbm"
    write_data(followed_visits(rows), visits := out / "visits.parquet")
    followed = ["--follow-up", "days", "--horizon", "365"]
    yield "inspect", ["inspect", data]
    yield "convert", ["convert", data, out / "copy.csv"]
    yield "train", ["train", data, *scheme, "--model", model]
    yield "predict", ["predict", model, data, "--out", out / "scored.csv"]
    yield "evaluate", ["evaluate", data, *scheme]
    yield (
        "evaluate --model --report",
        ["evaluate", data, "--model", model, "--report", out / "page"],
    )
    yield "evaluate --group --follow-up", ["evaluate", visits, *scheme, *followed]
    yield "recalibrate", ["recalibrate", model, data, "--out", out / "again.wbm"]
    yield "explain", ["explain", model, data, "--out", out / "reasons"]
    if rows <= 100_000:
        yield (
            "predict --reasons",
            ["predict", model, data, "--reasons", "3", "--out", out / "why.csv"],
        )
        yield (
            "compare",
            ["compare", data, *scheme, "--scheme", "Resampled", "--out", out / "compare"],
        )
        yield "sweep", ["sweep", data, *scheme, "--vary", "I=3,5", "--out", out / "sweep"]
        yield "validate", ["validate", data, *scheme]
    if rows <= 2_000:
        yield "errors", ["errors", data, "--out", out / "errors"]


def _peer(scheme: str) -> list[str]:
    name = scheme.split()[0]
    if name in _WEKAS_OWN:
        return split_words(_WEKAS_OWN[name])
    has_twin = name not in ("Calibrated", "Cutoff", "AutoRouter")
    return parse_scheme(scheme).words(REFERENCE_PACKAGE) if has_twin else []


@cache
def _file(rows: int, *, test: bool = False) -> Path:
    path = scratch() / f"{rows}-{test}.arff"
    write_data(generated(rows // 10 if test else rows, _EVENT_RATES[rows], seed=test), path)
    return path
