"""Timings of whole processes, start-up included, with their peak memory."""

import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from scripts.timing.inputs import generated
from scripts.timing.processes import CLI, Usage, Words, measured, scratch, weka_command
from scripts.timing.warm import COMMITTEE, Rows
from wekabridge.data.sources import locate, write_data
from wekabridge.learners.base import PACKAGE
from wekabridge.learners.options import REFERENCE_PACKAGE
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support.quoting import split_words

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


def start_up() -> Rows:
    yield ["Command", "Time and memory"]
    wekas = weka_command(
        *split_words(COMMITTEE.format(1)), before=["-t", locate("smart"), "-o", "-v"]
    )
    yield ["`wekabridge --help`", str(_median([*CLI, "--help"]))]
    command = "evaluate smart --scheme BalancedBagging"
    yield [f"`wekabridge {command}`", str(_median([*CLI, *command.split()]))]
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
    columns = [{words[0]: str(measured([*CLI, *words])) for words in _commands(n)} for n in sizes]
    for name in columns[0]:
        yield [f"`{name}`", *(column.get(name, "") for column in columns)]


def _commands(rows: int) -> Iterator[Words]:
    data, out = _file(rows), Path(tempfile.mkdtemp(dir=scratch()))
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


@cache
def _file(rows: int, *, test: bool = False) -> Path:
    path = scratch() / f"{rows}-{test}.arff"
    write_data(generated(rows // 10 if test else rows, _EVENT_RATES[rows], seed=test), path)
    return path


def _median(command: Words) -> Usage:
    return sorted(measured(command) for _ in range(5))[2]
