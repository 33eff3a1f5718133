"""The worker's life: stopping, failing, ending with Weka, and its memory."""

import sys

import numpy as np
import pytest

from tests.cohorts import cohort
from tests.plugin.hosts import Host, has_ended, until
from wekabridge.data.sources import write_data
from wekabridge.learners.base import PACKAGE
from wekabridge.plugin.package import install
from wekabridge.plugin.service import ModelCache

BAG = f"{PACKAGE}.BalancedBagging -I 3"
BUILT = "The average of 3 members"


def test_stop_ends_a_build_and_earlier_models_still_score(host, arff):
    assert BUILT in host("build", BAG, arff)
    before = host.scores(arff)
    host.begin_endless_build(arff)
    worker = host.worker
    assert host("stop") == "Stopped."
    until(lambda: has_ended(worker))
    np.testing.assert_array_equal(host.scores(arff), before)


def test_a_killed_worker_is_reported_and_replaced(host, arff):
    host.begin_endless_build(arff)
    host.worker.kill()
    message = host("finish")
    assert "ended unexpectedly, with status 137" in message and "Run again" in message
    assert BUILT in host("build", BAG, arff)


def test_a_refusal_keeps_the_worker(host, arff):
    host("build", BAG, arff)
    worker = host.worker
    assert "has no classifier 'Tree'" in host(
        "build", f"{PACKAGE}.ScikitLearner -estimator Tree", arff
    )
    assert BUILT in host("build", BAG, arff)
    assert host.worker == worker


def test_memory_is_flat_over_500_builds(host, tmp_path):
    # IBk keeps its rows, so a model or a table that stayed would soon show.
    scheme, path = f"{PACKAGE}.BalancedBagging -I 1 -W IBk", tmp_path / "large.arff"
    write_data(cohort((8000, 2000)), path)
    host("build", scheme, path, 200)  # fills Java's young generation, whose size is fixed
    before = host.worker.memory_info().rss
    assert "The average of 1 member" in host("build", scheme, path, 500)
    assert host.worker.memory_info().rss < before * 1.15


def test_held_models_are_bounded_by_count_and_by_size():
    held = ModelCache()
    for key in range(100):
        held.put(key, f"model {key}", 10)
        assert held.get(0) == "model 0"
    assert sum(held.get(key) is not None for key in range(100)) == held.capacity < 10
    held.put("huge", "a huge model", 1 << 30)
    assert (held.get("huge"), held.get(0)) == ("a huge model", None)


def test_a_busy_worker_ends_when_weka_is_killed(new_home, classes, arff):
    with Host(new_home(), classes) as weka:
        weka.begin_endless_build(arff)
        worker = weka.worker
        weka.process.kill()
        until(lambda: has_ended(worker))


def test_weka_ends_by_itself_and_takes_an_idle_worker_with_it(new_home, classes, arff):
    with Host(new_home(), classes) as weka:
        weka("build", BAG, arff)
        worker = weka.worker
        weka.process.stdin.close()
        assert weka.process.wait(120) == 0
        until(lambda: has_ended(worker))


@pytest.fixture
def broken(new_home, classes, tmp_path):
    """A Weka whose Python is a shell script, which a test writes."""
    home, script = new_home(), tmp_path / "python"
    (home / "packages/wekabridge/python.txt").write_text(str(script))
    with Host(home, classes) as weka:

        def python_is(text):
            script.write_text(f"#!/bin/sh\n{text}\n")
            script.chmod(0o755)

        yield weka, python_is


def test_a_moved_environment_names_the_python_and_the_fix(broken, arff, tmp_path):
    weka, python_is = broken
    moved = weka("build", BAG, arff)
    python_is(f'exec "{sys.executable}" -S "$@"')
    emptied = weka("build", BAG, arff)
    python_is("printf 'wekabridge-pipe 0'; exec cat >/dev/null")
    for message, cause in [
        (moved, "No such file"),
        (emptied, "No module named 'wekabridge'"),
        (weka("build", BAG, arff), "another release"),
    ]:
        assert str(tmp_path / "python") in message
        assert cause in message and "wekabridge install-plugin" in message
    install(weka.home)
    assert BUILT in weka("build", BAG, arff)


def test_printing_and_failing_python(broken, arff, tmp_path):
    weka, python_is = broken
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "from wekabridge.schemes.balanced_bagging import BalancedBagging as Bag\n"
        "print('a banner, with no newline', end='', flush=True)\n"
        "def fit(self, sample, real=Bag._fit):\n"
        "    print('chatter', sys.stdin.read()); os.write(1, bytes(100_000))\n"
        "    return real(self, sample) if self.n_estimators == 3 else 1 / 0\n"
        "Bag._fit = fit\n"
    )
    python_is(f'PYTHONPATH="{tmp_path}" exec "{sys.executable}" "$@"')
    message = weka("build", f"{PACKAGE}.BalancedBagging", arff).rpartition("thrown: ")[2]
    assert "Python failed with ZeroDivisionError" in message and "Try other options" in message
    assert BUILT in weka("build", BAG, arff)
