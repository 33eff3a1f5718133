"""Sparse and wide data: whole processes under a cap on memory, and how their cost grows."""

import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from scripts.timing.inputs import many_labels, word_counts
from scripts.timing.processes import CLI, Words, measured, scratch, weka_command
from scripts.timing.warm import Rows
from wekabridge.data.sources import write_data
from wekabridge.learners.base import PACKAGE
from wekabridge.learners.options import REFERENCE_PACKAGE
from wekabridge.schemes.registry import parse_scheme

_BAYES = "NaiveBayesMultinomial"
_BAG = f"BalancedBagging -W {_BAYES}"
_WEKAS_BAG = (
    *("Bagging", "-I", "30", "-W", "weka.classifiers.meta.FilteredClassifier", "--"),
    *("-F", "weka.filters.supervised.instance.SpreadSubsample -M 1"),
    *("-W", f"weka.classifiers.bayes.{_BAYES}"),
)
_FROM_SCIPY = (
    "import sys, wekabridge as wb; data = wb.read_data(sys.argv[1]);"
    "wb.from_scheme(sys.argv[2]).fit(data.X, data.y).predict(data.X)"
)
#: {} is a learner whose own time is in proportion to the stored cells.
_SCHEMES = (
    "BalancedBagging -I 5 -W {}",
    "MarginBoost -I 5 -W {}",
    "AdaCost -I 5 -variant 2 -W {}",
    "CSB -I 5 -W {}",
    "MetaCost -I 5 -W {}",
    "MinimumRisk -W {}",
    "ClusteredSampling -I 3 -W {}",
    'Router -X 3 -B "BalancedBagging -I 3 -W {}" -B {} -M "BalancedBagging -I 3"',
    "Resampled -sampler smote -W {}",
    "Resampled -sampler one-sided -W {}",
    "Resampled -sampler barycentres -W {}",
    "Calibrated -X 3 -W {}",
    "Cutoff -X 3 -W {}",
    "BalancedBagging -I 2 -W C45",
    "ScikitLearner -estimator LogisticRegression",
    "AutoRouter",
)


def targets() -> Rows:
    words, labels, out = _words(20_000, 20_000), _labels(30_000, 1000), scratch() / "out.arff"
    folds: Words = ["-t", words, "-o", "-v"]
    measured([*CLI, "install-plugin", "--weka-home", scratch()])
    yield ["Task", "Cap", "Time and memory"]
    ours: dict[str, tuple[int, Words]] = {
        f"Words: `evaluate`, `{_BAG}`": (1500, ["evaluate", words, "--scheme", _BAG]),
        "Words: `evaluate`, `AutoRouter`": (1500, ["evaluate", words]),
        **{
            f"Labels: `resample`, `{name}`": (
                1000,
                ["resample", labels, "--sampler", name, "--out", out],
            )
            for name in ("smote", "one-sided")
        },
    }
    for name, (cap, command) in ours.items():
        yield [name, f"{cap:,} MB", str(measured([*CLI, *command], cap))]
    plugin, twin = (parse_scheme(_BAG).words(package) for package in (PACKAGE, REFERENCE_PACKAGE))
    others: dict[str, Words] = {
        "Words: the same bag inside Weka": weka_command(*plugin, before=folds),
        "Words: the Java reference of that bag": weka_command(*twin, before=folds),
        "Words: Weka's own `Bagging` of `SpreadSubsample`": weka_command(*_WEKAS_BAG, before=folds),
        "Words: one fit of the bag on a SciPy matrix": [
            sys.executable,
            "-c",
            _FROM_SCIPY,
            words,
            _BAG,
        ],
    }
    for name, command in others.items():
        yield [name, "", str(measured(command))]
    refused = measured([*CLI, "evaluate", words, "--scheme", "C45"], 1500, status=2)
    yield [
        "Words: `evaluate`, one `C45` on all the rows, which is refused",
        "1,500 MB",
        str(refused),
    ]


def growth() -> Rows:
    """Time and memory against those of the first file of each kind. Start-up is in both."""
    by_words = _words(4000, 2000, 40), _words(40_000, 2000, 40), _words(4000, 20_000, 400)
    by_labels = _labels(10_000, 300), _labels(100_000, 300), _labels(10_000, 3000)
    yield [
        "Scheme or command",
        "Words",
        "10 x rows",
        "10 x columns",
        "Labels",
        "10 x rows",
        "10 x labels",
    ]
    jobs = [
        [dict(_jobs(path, learner)) for path in files]
        for files, learner in ((by_words, _BAYES), (by_labels, "NaiveBayes"))
    ]
    for name in jobs[0][0]:
        row = [f"`{name}`"]
        for kind in jobs:
            first, *larger = (measured([*CLI, *own[name]], 4000) for own in kind)
            row += [str(first)]
            row += [
                f"{u.seconds / first.seconds:.1f}, {u.megabytes / first.megabytes:.1f}"
                for u in larger
            ]
        yield row


def _jobs(data: Path, learner: str) -> Iterator[tuple[str, Words]]:
    out = Path(tempfile.mkdtemp(dir=scratch()))
    model, bag = out / "model.wbm", ["--scheme", f"BalancedBagging -I 5 -W {learner}"]
    for scheme in _SCHEMES:
        name = scheme.replace(" -W {}", "").partition(" -B")[0]
        filled = scheme.replace("{}", learner)
        yield name, ["train", data, "--scheme", filled, "--no-calibration", "--model", model]
    yield "predict", ["predict", model, data, "--out", out / "scored.arff"]
    yield "recalibrate", ["recalibrate", model, data, "--out", out / "again.wbm"]
    yield "inspect", ["inspect", data]
    yield "convert", ["convert", data, out / "copy.csv"]
    yield "resample", ["resample", data, "--sampler", "smote", "--out", out / "more.arff"]
    yield "evaluate --report", ["evaluate", data, *bag, "--folds", "3", "--report", out / "page"]
    yield (
        "compare",
        ["compare", data, *bag, "--scheme", learner, "--folds", "3", "--out", out / "both"],
    )


@cache
def _words(rows: int, words: int, length: int = 140) -> Path:
    write_data(word_counts(rows, words, length), path := scratch() / f"words-{rows}-{words}.arff")
    return path


@cache
def _labels(rows: int, labels: int) -> Path:
    write_data(many_labels(rows, labels), path := scratch() / f"labels-{rows}-{labels}.arff")
    return path
