"""Schemes that Weka also ships must give Weka's numbers, under Weka's own crossValidateModel."""

import re
import subprocess

import numpy as np
import pytest

import wekabridge as wb
from tests.cohorts import awkward, cohort
from wekabridge.data.sources import COHORTS, locate
from wekabridge.data.table import Table
from wekabridge.evaluation.validation import cross_validate_in_weka
from wekabridge.jvm import runtime


def load(source):
    if source == "three classes":  # Weka's Stacking refuses row weights
        return cohort((120, 60, 30), gaps=0.05, unlabelled=4)
    return awkward() if source == "awkward" else wb.read_data(source)


def both(ours, wekas, data, folds=10):
    theirs = cross_validate_in_weka(wekas, Table.of(data), folds).scores
    return wb.evaluate(ours, data, folds).scores, theirs


@pytest.mark.parametrize("learner", ["trees.J48", "functions.SMO", "trees.REPTree"])
@pytest.mark.parametrize("source", [*COHORTS, "awkward"])
def test_plain_bagging_is_wekas(source, learner):
    members, folds = (8, 10) if source == "awkward" else (2, 2)
    options = f"-I {members} -S 5 -W weka.classifiers.{learner}"
    ours, wekas = both(
        f"BalancedBagging -plain {options}", f"Bagging {options}", load(source), folds
    )
    np.testing.assert_allclose(ours, wekas, rtol=0, atol=1e-12)


@pytest.mark.parametrize("scheme", ["J48", "SMO -M", "NaiveBayes", "RandomForest -I 5 -S 3"])
def test_wekas_own_classifiers_are_unchanged(scheme):
    np.testing.assert_array_equal(*both(scheme, scheme, awkward()))


@pytest.mark.parametrize("learner", ["J48", "DecisionStump"])
@pytest.mark.parametrize("source", [*COHORTS, "three classes"])
def test_margin_boost_can_be_adaboost(source, learner):
    data = load(source)
    options = f"-I 6 -W {learner}"
    ours = f"MarginBoost -loss exponential -linear -step 0 -cost 1 {options}"
    ours, wekas = both(ours, f"AdaBoostM1 {options}", data, folds=3)
    np.testing.assert_array_equal(ours.argmax(axis=1), wekas.argmax(axis=1))


@pytest.mark.parametrize("router", ["J48", "SimpleLogistic", "REPTree"])
@pytest.mark.parametrize("source", ["indana-synthetic", "three classes"])
def test_the_router_is_stacking(source, router):
    options = f"-B NaiveBayes -B REPTree -B DecisionStump -M {router} -X 3 -S 4"
    ours, wekas = both(f"Router {options}", f"Stacking {options}", load(source), folds=3)
    np.testing.assert_allclose(ours, wekas, rtol=0, atol=1e-12)


@pytest.mark.parametrize("learner", ["J48", "NaiveBayes", '"IBk -K 6"'])
@pytest.mark.parametrize(
    ("data", "matrix"),
    [(cohort(), "[0 1; 5 0]"), (awkward(), "[0 1 2; 5 0.5 1; 9 3 0]")],
    ids=["two", "three"],
)
def test_minimum_risk_is_the_cost_sensitive_classifier(data, matrix, learner):
    name, _, rest = learner.strip('"').partition(" ")
    options = f'-cost-matrix "{matrix}" -W {name} -- {rest}'
    ours, wekas = both(f"MinimumRisk {options}", f"CostSensitiveClassifier -M {options}", data)
    np.testing.assert_array_equal(ours.argmax(axis=1), wekas.argmax(axis=1))
    assert len(np.unique(ours)) > 2


@pytest.mark.parametrize("source", ["smart", "indana-synthetic"])
def test_j48_gives_the_matrix_of_wekas_command_line(source):
    java = [runtime.java_home() / "bin/java", *runtime.COMMON_FLAGS]
    class_path = ":".join(map(str, runtime.weka_jars()))
    command = [*java, "-cp", class_path, "weka.classifiers.trees.J48", "-U", "-t", locate(source)]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rows = re.findall(r"^ *(\d+) +(\d+) \|", printed, re.MULTILINE)[-2:]
    confusion = wb.evaluate(wb.J48(unpruned=True), load(source)).confusion
    assert confusion.tolist() == [[int(cell) for cell in row] for row in rows]
    assert confusion.all()
