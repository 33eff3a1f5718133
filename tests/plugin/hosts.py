"""Weka in a process of its own, on the system's Java, with no Python inside it."""

import json
import os
import re
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

import wekabridge as wb
from wekabridge.jvm.runtime import weka_jars
from wekabridge.learners.base import PACKAGE
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support.quoting import join_words, split_words

SOURCES = Path(__file__).parent / "java"
PATIENCE = 180

#: Each scheme, small, with most kinds of option in use.
SMALL = {
    "BalancedBagging": "BalancedBagging -I 4 -ratio 0.775 -W J48 -- -M 3",
    "MarginBoost": "MarginBoost -I 3 -loss logistic -step 0.5 -linear -Q -cost 4 -W J48",
    "ClusteredSampling": "ClusteredSampling -I 2 -clusters 2 -nearest 2",
    "Router": 'Router -X 2 -B "BalancedBagging -I 2" -B Logistic -M "BalancedBagging -I 3"',
    "MetaCost": 'MetaCost -I 3 -cost-matrix "[0 1 1; 4 0 1; 7.5 1 0]"',
    "MinimumRisk": "MinimumRisk -W NaiveBayes",
    "AdaCost": "AdaCost -I 3 -variant 2 -W DecisionStump",
    "CSB": "CSB -I 3 -variant 1 -S 5 -W J48",
    "Resampled": "Resampled -sampler smote -ratio 2",
    "Calibrated": "Calibrated -X 2 -W BalancedBagging -- -I 2",
    "Cutoff": "Cutoff -recall 0.8 -X 2 -W J48",
    "AutoRouter": "AutoRouter",
    "C45": "C45 -C 0.3 -M 1 -A -S",
    "ScikitLearner": 'ScikitLearner -estimator LogisticRegression -params "C=0.5, tol=0.001"',
}


def in_full(scheme):
    return parse_scheme(scheme).to_scheme(PACKAGE)


def matrix_in_weka(scheme, data, folds):
    """That of `evaluate`, except that Weka picks the likeliest class from Calibrated's risks."""
    result = wb.evaluate(scheme, data, folds)
    calibrated = scheme.startswith("Calibrated")
    return (replace(result, scores=result.risks) if calibrated else result).confusion


def class_path(jars, weka=()):
    return os.pathsep.join(map(str, [*(weka or weka_jars()), *jars]))


def java(*words, jars=(), flags=(), weka=()):
    flags = ["-XX:TieredStopAtLevel=1", "-Dweka.packageManager.offline=true", *flags]
    return ["java", *flags, "-cp", class_path(jars, weka), *map(str, words)]


def environment(home, **more):
    return os.environ | {"WEKA_HOME": str(home), "LC_ALL": "C.UTF-8"} | more


def compile_java(sources, classes, jars=()):
    quick = "-J-XX:TieredStopAtLevel=1"
    subprocess.run(["javac", quick, "-cp", class_path(jars), "-d", classes, *sources], check=True)


def until(condition):
    """The first true value of the condition."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def worker_of(pid):
    children = psutil.Process(pid).children(recursive=True)
    alive = (child for child in children if not has_ended(child))
    (worker,) = (child for child in alive if "wekabridge.plugin.worker" in child.cmdline())
    return worker


def confusion(output):
    """The last confusion matrix that Weka printed."""
    assert "=== Confusion Matrix ===" in output, output
    rows = re.findall(r"^([\d. ]+)\|", output.rpartition("=== Confusion Matrix ===")[2], re.M)
    return [[float(cell) for cell in row.split()] for row in rows]


class Host:
    """Gives commands to java/Host.java."""

    def __init__(self, home, classes, jars=(), flags=(), weka=(), **variables):
        self.home = home
        self.process = subprocess.Popen(
            java("Host", jars=[classes, *jars], flags=flags, weka=weka),
            env=environment(home, **variables),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def __call__(self, *words):
        print(join_words(map(str, words)), file=self.process.stdin, flush=True)
        lines = []
        while (line := self.process.stdout.readline()) != ">>>\n":
            assert line, "Weka has ended:\n" + "".join(lines)
            lines.append(line)
        return "".join(lines).rpartition("<<<\n")[2].strip()

    def run(self, scheme, *general):
        """`weka.Run` on a classifier or a filter."""
        name, *options = split_words(scheme)
        return self("main", "weka.Run", "-no-scan", name, *general, *options)

    def scores(self, data, how="scores"):
        printed = self(how, data)
        assert printed.endswith("]"), printed
        return np.array(json.loads(printed.rpartition("\n")[2]))

    def begin_endless_build(self, data):
        (self.home / "begun").unlink(missing_ok=True)
        self("begin", f"{PACKAGE}.BalancedBagging -W Endless", data)
        until((self.home / "begun").exists)

    @property
    def worker(self):
        return worker_of(self.process.pid)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
