"""A real scheduler and two real worker processes, all on loopback."""

import json
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import wekabridge as wb
from tests.cohorts import cohort, repeated
from tests.results import jobs
from wekabridge.data.table import Table
from wekabridge.evaluation import cluster
from wekabridge.evaluation.runner import run_all
from wekabridge.support import libraries
from wekabridge.support.errors import SetupError

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """The scheduler's address, and the workers' processes by name."""
    folder = tmp_path_factory.mktemp("dask")
    card = folder / "scheduler.json"

    def start(*words):
        command = [sys.executable, "-m", "dask", *words, *LOOPBACK, "--scheduler-file", card]
        return subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)

    scheduler = start("scheduler", "--port", "0")
    workers = {n: start("worker", "--name", n, "--nthreads", "1", "--no-nanny") for n in "ab"}
    try:
        wait_for(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        address = json.loads(card.read_text())["address"]
        with cluster.connected(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers
    finally:
        for process in (scheduler, *workers.values()):
            process.kill()
            process.wait()


def test_the_command_writes_the_local_files_and_notices(dask, cli, tmp_path):
    wb.write_arff(repeated(cohort((90, 10))), tmp_path / "a.arff")
    schemes = "Calibrated -X 12 -W J48", "NaiveBayesMultinomial", "BalancedBagging -I 3 -W SMO"
    words = ["compare", tmp_path / "a.arff", "--folds", 2, "--repeats", 2]
    words += [word for scheme in schemes for word in ("--scheme", scheme)]
    here = cli(*words, "--out", tmp_path / "here")
    there = cli(*words, "--out", tmp_path / "there", "--scheduler", dask[0])
    assert (there.status, there.err) == (2, here.err)
    assert "12 inner folds" in there.err
    for name in ("results.csv", "folds.csv", "tests.csv", "failures.csv", "experiment.arff"):
        assert (tmp_path / "there" / name).read_bytes() == (tmp_path / "here" / name).read_bytes()


@pytest.mark.parametrize(("library", "scheme"), [("numpy", "J48"), ("scikit-learn", "AutoRouter")])
def test_a_worker_with_another_library_is_refused_by_name(library, scheme, dask, monkeypatch):
    own = libraries._version
    monkeypatch.setattr(libraries, "_version", lambda name: "99" if name == library else own(name))
    with pytest.raises(SetupError, match=rf"the worker [ab] has {library} .* this machine has 99"):
        run_all(jobs(Table.of(cohort()), [scheme], 2), None, dask[0])


def test_results_are_exact_when_a_worker_is_killed_midway(dask):
    address, workers = dask
    table, steps = Table.of(cohort((900, 100))), []
    work = jobs(table, [f"BalancedBagging -I {n}" for n in (5, 10)], 10, repeats=4)

    def holder_of_the_table(dask_scheduler):
        busy = (worker for worker in dask_scheduler.workers.values() if worker.processing)
        return next((w.name for w in busy if any("same" in t.key for t in w.has_what)), None)

    with cluster.connected(address) as watcher, ThreadPoolExecutor() as pool:

        def step():
            steps.append(1)
            if len(steps) == 2:
                workers[watcher.run_on_scheduler(holder_of_the_table)].kill()

        remote = pool.submit(run_all, work, None, address, step).result(timeout=180)
    assert sorted(worker.poll() is None for worker in workers.values()) == [False, True]
    assert len(steps) == 80
    for there, here in zip(remote, run_all(work), strict=True):
        np.testing.assert_array_equal(there.scores, here.scores)


@pytest.mark.parametrize("listens", [False, True])
def test_an_address_that_does_not_answer(cli, tmp_path, monkeypatch, listens):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listens:
            ours.listen()
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        ran = cli("compare", "smart", "--scheme", "J48", "--out", tmp_path, "--scheduler", address)
    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert f"no Dask scheduler answers at {address}" in ran.err


@pytest.mark.parametrize("address", ["", "nonsense://127.0.0.1", "127.0.0.1:99999", "127.0.0.1"])
def test_what_is_no_address(cli, tmp_path, address):
    ran = cli("compare", "smart", "--scheme", "J48", "--out", tmp_path, "--scheduler", address)
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert "--scheduler takes an address" in ran.err


def test_dask_is_missing(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(SetupError, match="needs Dask: pip install"):
        run_all([], None, "tcp://127.0.0.1:8786")
