import json
from dataclasses import replace
from pathlib import Path

import pytest
from sklearn.metrics import brier_score_loss

import wekabridge as wb
from tests.browser import opened
from tests.cohorts import awkward, cohort
from wekabridge.data.attribute import Attribute
from wekabridge.reports.risk import FILES


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_decisions_stay_and_the_risks_are_calibrated_in_each_fold(cli):
    label, data = "<b>$ill_$</b>", cohort()
    target = Attribute("outcome", "nominal", ("well", label))
    wb.write_arff(replace(data, columns=(*data.columns[:4], target)), "a.arff")
    words = "evaluate", "a.arff", "--scheme", "BalancedBagging -I 3", "--folds", 3, "--json"
    assert cli(*words, "--report", "r").out == cli(*words).out
    assert {path.name for path in Path("r").iterdir()} == set(FILES)
    risks = wb.evaluate("Calibrated -W BalancedBagging -- -I 3", data, 3).risks[:, 1]
    brier = json.loads(Path("r/summary.json").read_text())["brier"]
    assert brier == pytest.approx(brier_score_loss(data.y, risks))
    with opened("r/index.html") as seen:
        assert seen.page.locator("h1").inner_text() == f"Predicting outcome = {label} in invented"
        assert f"{brier:.4f}" in seen.page.locator("table").nth(2).inner_text()
        assert seen.page.locator("img").count() == 4
        assert (seen.errors, seen.requests, seen.broken_images()) == ([], [], [])
        assert not seen.overflows(375)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_test_file_without_events_and_a_model_that_never_flags(cli):
    data = awkward()
    wb.write_arff(data, "a.arff")
    wb.write_arff(data.take(data.y != 2), "b.arff")
    ran = cli("evaluate", "a.arff", "--scheme", "ZeroR", "--test", "b.arff", "--report", "r")
    summary = json.loads(Path("r/summary.json").read_text())
    assert (ran.status, summary["event_rate"], summary["average_precision"]) == (0, 0, None)
