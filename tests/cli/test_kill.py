"""SIGKILL at the worst moments. An audit hook in the child picks the moment, not a timer."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import wekabridge as wb
from tests.cohorts import cohort

KILLED_AT = """
import os, signal, sys
from wekabridge.cli.main import run

event, left = sys.argv.pop(1), int(sys.argv.pop(1))

def hook(name, args):
    global left
    if name == event:
        left -= 1
        if not left:
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(hook)
run()
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wb.write_arff(cohort(), "a.arff")


def kill_with_output_written(count, *words):
    """Dies when its `count`th output is written but has no name yet."""
    command = [sys.executable, "-c", KILLED_AT, "os.link", *map(str, (count, *words))]
    assert subprocess.run(command, timeout=120).returncode == -signal.SIGKILL


def contents(folder="."):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {os.path.relpath(path, folder): path.read_bytes() for path in files}


def test_train_and_predict_leave_the_folder_as_it_was(cli):
    cli("train", "a.arff", "--scheme", "ZeroR", "--model", "m.wbm")
    Path("out.csv").write_text("earlier")
    before = contents()
    kill_with_output_written(1, "train", "a.arff", "--scheme", "J48", "--model", "m.wbm")
    kill_with_output_written(1, "predict", "m.wbm", "a.arff", "--out", "out.csv")
    assert contents() == before


def test_a_resumed_sweep_equals_an_uninterrupted_one(cli):
    sweep = "sweep", "a.arff", "--vary", "ratio=0.7,1", "--vary", "I=2,3", "--folds", 3, "--out"
    cli(*sweep, "whole")
    Path("out").mkdir()
    Path("out/results.csv").write_text("earlier")
    kill_with_output_written(6, *sweep, "out", "--jobs", 1)
    left = contents("out")
    assert left.pop("results.csv") == b"earlier"
    assert len(left) == 5
    assert left.items() <= contents("whole").items()
    kept = {name: Path("out", name).stat().st_ino for name in left}
    assert cli(*sweep, "out").status == 0
    assert contents("out") == contents("whole")
    assert kept == {name: Path("out", name).stat().st_ino for name in left}
