"""Weka's own tester reads our ARFF, and must find our means and our p-values."""

import csv

import pytest

import wekabridge as wb
from tests.cohorts import cohort
from wekabridge.jvm.runtime import java_class

SCHEMES = ["BalancedBagging -I 3", "MinimumRisk -W Logistic", "J48"]


def wekas_tester(path):
    """Set up as the Analyse tab sets it up."""
    results = java_class("weka.core.converters.ConverterUtils$DataSource").read(str(path))
    tester = java_class("weka.experiment.PairedCorrectedTTester")()

    def columns(*names):
        numbers = (str(results.attribute(name).index() + 1) for name in names)
        return java_class("weka.core.Range")(",".join(numbers))

    tester.setInstances(results)
    tester.setDatasetKeyColumns(columns("Key_Dataset"))
    tester.setResultsetKeyColumns(
        columns("Key_Scheme", "Key_Scheme_options", "Key_Scheme_version_ID")
    )
    tester.setRunColumn(results.attribute("Key_Run").index())
    tester.setFoldColumn(results.attribute("Key_Fold").index())
    return results, tester


@pytest.mark.parametrize(
    ("measure", "column", "scale"),
    [("g_mean", "G_mean", 1), ("auc", "Area_under_ROC", 1), ("accuracy", "Percent_correct", 100)],
)
def test_weka_finds_the_same_tests(cli, tmp_path, monkeypatch, measure, column, scale):
    monkeypatch.chdir(tmp_path)
    wb.write_arff(cohort((151, 26), shift=1), "it's a.arff")
    wb.write_arff(cohort((90, 4), seed=3, shift=3), "few.arff")  # one fold in five has no event
    words = [word for scheme in [*SCHEMES, "J48 -M 2"] for word in ("--scheme", scheme)]
    options = "--folds", 5, "--repeats", 2, "--measure", measure, "--out", "out"
    assert cli("compare", "it's a.arff", "few.arff", *words, *options).status == 0
    results, tester = wekas_tester(tmp_path / "out/experiment.arff")
    assert (tester.getNumResultsets(), tester.getNumDatasets()) == (3, 2)
    names = [str(tester.getResultsetName(j)) for j in range(3)]
    position = {
        scheme: next(j for j, name in enumerate(names) if scheme.split()[0] in name.split()[0])
        for scheme in SCHEMES
    }
    with (tmp_path / "out/tests.csv").open() as file:
        ours = [r for r in csv.DictReader(file) if {r["first"], r["second"]} <= set(SCHEMES)]
    assert len(ours) == 6
    for row in ours:
        example = next(one for one in results if one.stringValue(0) == row["data"])
        pair = position[row["first"]], position[row["second"]]
        theirs = tester.calculateStatistics(example, *pair, results.attribute(column).index())
        left_out = 2 * (row["data"] == "few.arff" and measure != "accuracy")
        assert theirs.count == int(row["folds"]) == 10 - left_out
        assert theirs.differencesStats.mean == pytest.approx(scale * float(row["difference"]))
        assert theirs.differencesProbability == pytest.approx(float(row["p"]), abs=1e-9)
