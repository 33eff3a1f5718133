import os
import subprocess
import sys
from pathlib import Path

import pytest

import wekabridge as wb
from tests.cohorts import cohort

SCRIPTS = Path(__file__).parents[2] / "scripts"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    Path("my data").mkdir()
    Path("my data/bad.arff").write_text("@relation bad\n")
    wb.write_data(cohort(), "my data/données 1.csv")


def script(name, *words):
    return subprocess.run([SCRIPTS / name, *words], capture_output=True, text=True, timeout=120)


def test_compare_folder():
    done = script("compare_folder.sh", "my data", "out", "--folds", "2")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "bad.arff" in done.stderr
    assert Path("out/results.csv").read_text().count("données 1.csv") == 4


def test_score_folder():
    done = script("score_folder.sh", "my data/données 1.csv", "my data", "out", "--scheme", "J48")
    assert done.returncode == 2
    assert {p.name for p in Path("out").iterdir()} == {"données 1.csv.scored.csv", "model.wbm"}
    assert "not scored: my data/bad.arff" in done.stderr
