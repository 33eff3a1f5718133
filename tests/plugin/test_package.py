"""Installing the package, and using its classes from python-weka-wrapper3."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import wekabridge as wb
from tests.plugin.hosts import SMALL, compile_java, confusion, environment, java, matrix_in_weka
from wekabridge.jvm.runtime import PLUGIN_JAR, wrapper_module
from wekabridge.learners.options import Choice, option
from wekabridge.plugin import java_classes
from wekabridge.schemes.base import Ensemble
from wekabridge.schemes.registry import SCHEMES


def test_install_records_the_interpreter_and_uninstall_removes_only_ours(cli, tmp_path):
    home = tmp_path / "new" / "wekafiles"
    for _ in range(2):
        assert cli("install-plugin", "--weka-home", home).status == 0
    assert (home / "packages/wekabridge/python.txt").read_text() == f"{sys.executable}\n"
    (home / "packages/other").mkdir()
    assert cli("install-plugin", "--weka-home", home, "--uninstall").status == 0
    assert [path.name for path in (home / "packages").iterdir()] == ["other"]
    again = cli("install-plugin", "--weka-home", home, "--uninstall")
    assert again.status == 2 and "is not installed" in again.err


def test_the_default_home_is_wekas(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("WEKA_HOME", str(tmp_path / "chosen"))
    cli("install-plugin")
    monkeypatch.delenv("WEKA_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    cli("install-plugin")
    homes = {path.parents[2].name for path in tmp_path.rglob("Description.props")}
    assert homes == {"chosen", "wekafiles"}


def test_wekas_package_manager_installs_the_zip(cli, tmp_path, data, arff):
    package, home = tmp_path / "wekabridge.zip", tmp_path / "home"
    assert cli("install-plugin", "--zip", package, "--weka-home", home).status == 2
    assert cli("install-plugin", "--zip", package).status == 0
    for words in (
        ["weka.core.WekaPackageManager", "-offline", "-install-package", package],
        ["weka.Run", ".MinimumRisk", "-t", arff],
    ):
        done = subprocess.run(java(*words), env=environment(home), capture_output=True, text=True)
    expected = wb.evaluate("MinimumRisk", data).confusion
    np.testing.assert_allclose(confusion(done.stdout), expected, atol=0.0051)


def test_a_new_scheme_needs_no_java_by_hand(tmp_path, monkeypatch):
    @dataclass
    class Fresh(Ensemble):
        """A "new" scheme, with a \\ and an é."""

        name = "Fresh"
        tie_rule: str = option("-ties", "first", Choice("first", "last"), 'Which "wins".')

    monkeypatch.setattr(java_classes, "SCHEMES", [Fresh])
    source = java_classes.java_classes()["weka/classifiers/imbalance/Fresh.java"]
    (tmp_path / "Fresh.java").write_bytes(source)
    compile_java([tmp_path / "Fresh.java"], tmp_path, [PLUGIN_JAR])
    command = java("weka.classifiers.imbalance.Fresh", "-h", jars=[tmp_path, PLUGIN_JAR])
    done = subprocess.run(command, capture_output=True, text=True)
    assert '-ties <one of first, last>\n\tWhich "wins".' in done.stdout + done.stderr


@pytest.mark.parametrize("name", [scheme.name for scheme in SCHEMES])
def test_crossvalidate_model_gives_our_matrix(name, data, arff):
    rows = wrapper_module("weka.core.converters").load_any_file(str(arff), class_index="last")
    evaluation = wrapper_module("weka.classifiers").Evaluation(rows)
    random = wrapper_module("weka.core.classes").Random(1)
    model = wb.from_scheme(SMALL[name])
    evaluation.crossvalidate_model(wb.to_weka(model), rows, 2, random)
    np.testing.assert_allclose(evaluation.confusion_matrix, matrix_in_weka(SMALL[name], data, 2))


def test_to_weka_in_a_jvm_that_the_user_started(python, data, arff, tmp_path):
    ran = python(
        "import weka.core.jvm as jvm, wekabridge as wb\n"
        "from weka.classifiers import Evaluation\n"
        "from weka.core.classes import Random\n"
        "from weka.core.converters import load_any_file\n"
        "jvm.start()\n"
        f"rows = load_any_file({str(arff)!r}, class_index='last')\n"
        "ours = wb.to_weka('Calibrated -X 2 -W BalancedBagging -- -I 2')\n"
        "evaluation = Evaluation(rows)\n"
        "evaluation.crossvalidate_model(ours, rows, 3, Random(1))\n"
        "assert 'G-mean' in evaluation.summary()\n"
        "print(evaluation.confusion_matrix.tolist())\n"
        "jvm.stop()",
        JAVA_HOME=str(Path(shutil.which("javac")).resolve().parents[1]),
        WEKA_HOME=str(tmp_path),
    )
    assert ran.status == 0, ran.err
    np.testing.assert_allclose(json.loads(ran.out), matrix_in_weka(SMALL["Calibrated"], data, 3))
    assert list((tmp_path / "packages").iterdir()) == []


def test_to_weka_refuses_an_estimator_that_no_string_describes():
    assert "max_depth=2" in wb.to_weka(DecisionTreeClassifier(max_depth=2)).to_commandline()
    with pytest.raises(wb.InputError, match="Pipeline"):
        wb.to_weka(wb.BalancedBagging(make_pipeline(StandardScaler(), DecisionTreeClassifier())))
