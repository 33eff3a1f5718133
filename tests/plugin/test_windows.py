"""What differs on Windows, with each condition simulated. Windows itself is untested."""

import errno
import re
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from tests.plugin.hosts import environment, java
from wekabridge.cli import train
from wekabridge.jvm.runtime import java_command
from wekabridge.learners.base import PACKAGE
from wekabridge.plugin.package import install

ACCENTS = Path(__file__).parents[1] / "data" / "faults" / "accents.arff"


def as_on_windows(home, *words):
    """Its Weka starts with this encoding, and its Python has the same on its pipes."""
    command = java("weka.Run", "-no-scan", *words, flags=["-Dfile.encoding=Cp1252"])
    variables = environment(home, PYTHONIOENCODING="cp1252")
    done = subprocess.run(command, env=variables, capture_output=True, errors="replace", text=True)
    return done.stdout + done.stderr


@pytest.mark.parametrize("scheme", [f"{PACKAGE}.MinimumRisk", "weka.classifiers.bayes.NaiveBayes"])
def test_a_model_of_accented_data_decides_as_weka_did(scheme, cli, tmp_path):
    install(tmp_path)
    saved, out = tmp_path / "saved.model", tmp_path / "scored.csv"
    printed = as_on_windows(tmp_path, scheme, "-t", ACCENTS, "-T", ACCENTS, "-d", saved, "-p", 0)
    codes = re.findall(r"^ *\d+ +\d:\S+ +(\d):", printed, re.MULTILINE)
    assert set(codes) == {"1", "2"}, printed
    assert cli("predict", saved, ACCENTS, "--out", out).status == 0
    scored = pd.read_csv(out)
    assert scored["predicted"].tolist() == [{"1": "non", "2": "décès"}[code] for code in codes]
    assert "score_décès" in scored


def test_the_workers_text_is_utf_8(tmp_path):
    install(tmp_path)
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.exit(sys.stderr.encoding)")
    command = java("weka.Run", "-no-scan", f"{PACKAGE}.MinimumRisk", "-t", ACCENTS)
    variables = environment(tmp_path, PYTHONIOENCODING="cp1252", PYTHONPATH=str(tmp_path))
    printed = subprocess.run(command, env=variables, capture_output=True, text=True).stderr
    assert "utf-8" in printed and "cp1252" not in printed


def refuse(monkeypatch, method, is_refused):
    """Tests may run as root, to whom no permission applies."""
    usual = getattr(Path, method)

    def guarded(path, *more, **named):
        if is_refused(path):
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return usual(path, *more, **named)

    monkeypatch.setattr(Path, method, guarded)


@pytest.mark.parametrize(("method", "cause"), [("open", "such as Excel"), ("touch", "its folder")])
def test_an_output_that_cannot_be_written_is_named_before_training(
    method, cause, cli, tmp_path, monkeypatch
):
    (out := tmp_path / "heart.wbm").write_text("earlier")
    with monkeypatch.context() as patch:
        patch.setattr(train, "fit", lambda *_, **__: pytest.fail("it began to train"))
        refuse(patch, method, lambda path: path.parent == tmp_path)
        ran = cli("train", "smart", "--model", out)
    assert ran.status == 2 and f"cannot write {out}" in ran.err and cause in ran.err
    assert ".tmp" not in ran.err and [p.read_text() for p in tmp_path.iterdir()] == ["earlier"]


def test_uninstalling_under_an_open_weka_leaves_the_package_whole(cli, tmp_path, monkeypatch):
    folder = install(tmp_path)
    before = sorted(folder.iterdir())
    refuse(monkeypatch, "unlink", lambda path: path.suffix == ".jar")
    ran = cli("install-plugin", "--weka-home", tmp_path, "--uninstall")
    assert ran.status == 2 and "close Weka" in ran.err and sorted(folder.iterdir()) == before


def test_backslashes_survive_in_the_java_options(monkeypatch):
    monkeypatch.setenv("WEKABRIDGE_JAVA_OPTIONS", r'-Da=C:\temp\ "-Db=C:\My Data\x" -Dc=#1')
    assert {"-Da=C:\\temp\\", r"-Db=C:\My Data\x", "-Dc=#1"} <= set(java_command())
