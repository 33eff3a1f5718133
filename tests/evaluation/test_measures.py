import csv
import json

import pytest

import wekabridge as wb
from tests.cohorts import cohort
from wekabridge.evaluation.measures import MEASURES, Measure

SCHEMES = ["ZeroR", "MinimumRisk -W NaiveBayes", "BalancedBagging -I 3"]


@pytest.fixture
def compared(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wb.write_arff(cohort((300, 50)), "a.arff")

    def compare(measure):
        words = [word for scheme in SCHEMES for word in ("--scheme", scheme)]
        ran = cli("compare", "a.arff", *words, "--folds", 3, "--measure", measure, "--out", ".")
        assert ran.status == 0, ran.err
        with (tmp_path / "results.csv").open() as lines:
            return list(csv.DictReader(lines))

    return compare


def test_evaluate_and_compare_give_every_measure_alike(compared):
    for row in compared("brier"):
        found = wb.evaluate(
            wb.Calibrated(wb.from_scheme(row["scheme"])), cohort((300, 50)), 3
        ).to_dict()
        for name, measure in MEASURES.items():
            expected = found[name][1] if measure.by_class else found[name]
            assert (float(row[name]) if row[name] else None) == expected, name
        assert row["scheme"] != "ZeroR" or float(row["f_measure"]) == 0


@pytest.mark.parametrize("measure", ["average_precision", "brier", "calibration_slope"])
def test_the_best_comes_first_whichever_way_the_measure_runs(compared, measure):
    assert compared(measure)[-1]["scheme"] == "ZeroR"


def test_a_new_measure_is_one_definition(compared, cli, tmp_path, monkeypatch):
    youden = Measure("youden", "Youden's J", lambda o: o.weka["recall"].sum() - 1, weka_column="J")
    monkeypatch.setitem(MEASURES, "youden", youden)
    best = compared("youden")[0]
    words = "evaluate", "a.arff", "--scheme", best["scheme"], "--folds", 3
    assert json.loads(cli(*words, "--json").out)["youden"] == float(best["youden"]) > 0.3
    assert "Youden's J" in cli(*words, "--report", "r").out
    assert all("Youden" in (tmp_path / page).read_text() for page in ("index.html", "r/index.html"))
    assert wb.read_arff("experiment.arff").columns[-1].name == "J"
