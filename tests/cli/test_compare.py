import csv
import os
from pathlib import Path

import numpy as np
import pytest

import wekabridge as wb
from tests.browser import opened
from tests.cohorts import awkward, cohort
from wekabridge.evaluation import experiment
from wekabridge.reports import experiment as report

SCHEMES = "--scheme", "BalancedBagging -I 3", "--scheme", "ZeroR", "--folds", 3


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wb.write_arff(cohort(), "a.arff")
    wb.write_arff(awkward(), "b.arff")


def rows(name):
    with Path("out", name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_results_are_those_of_evaluate_averaged_over_repeats(cli, monkeypatch):
    monkeypatch.setattr(experiment, "_CELLS_PER_BATCH", 4000)  # parts one file's repeats
    ran = cli("compare", "a.arff", "b.arff", *SCHEMES, "--seed", 4, "--repeats", 2, "--out", "out")
    assert (ran.status, ran.err) == (0, "")
    assert "Over 2 files" in ran.out
    assert {path.name for path in Path("out").iterdir()} == {*report.FILES, "cache"}
    assert [row["rank"] for row in rows("results.csv")] == ["1.0", "2.0"] * 2
    for row in rows("results.csv"):
        results = [wb.evaluate(row["scheme"], wb.read_arff(row["data"]), 3, s) for s in (4, 5)]
        rare = results[0].classes.index(row["rare_class"])
        assert float(row["g_mean"]) == np.mean([result.g_mean for result in results])
        assert float(row["auc"]) == np.mean([result.auc for result in results])
        assert float(row["recall"]) == np.mean([result.recall[rare] for result in results])
    folds = [(row["seed"], row["fold"]) for row in rows("folds.csv")]
    assert folds == [(seed, fold) for seed in "45" for fold in "123"] * 4


def test_bad_files_and_a_failing_scheme_leave_the_rest_and_the_page_shows_text(cli):
    odd = "=<img src=x> $a_$ 患者.arff"
    Path("a.arff").rename(odd)
    Path("cut.arff").write_text("@relation cut\n@attribute a")
    wb.write_arff(cohort((30, 0)), "one.arff")
    files = "cut.arff", odd, "absent.csv", "one.arff"
    ran = cli("compare", *files, *SCHEMES, "--scheme", "NaiveBayesMultinomial", "--out", "out")
    assert (ran.status, ran.err.count("\n")) == (2, 4)
    assert {(row["data"], row["scheme"]) for row in rows("failures.csv")} == {
        *((name, "") for name in files if name != odd),
        (f"'{odd}", "NaiveBayesMultinomial"),
    }
    assert [row["data"] for row in rows("results.csv")] == [f"'{odd}"] * 2
    with opened("out/index.html") as seen:
        assert seen.page.locator("h2").first.inner_text() == odd
        assert seen.page.locator(".warning li").count() == 4
        assert (seen.errors, seen.requests, seen.broken_images()) == ([], [], [])
        assert not seen.overflows(375)


def test_a_run_in_which_nothing_finishes_keeps_the_earlier_results(cli):
    Path("out").mkdir()
    Path("out/results.csv").write_text("earlier")
    ran = cli("compare", "a.arff", *SCHEMES, "--class", "absent", "--out", "out")
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert Path("out/results.csv").read_text() == "earlier"


def test_a_file_name_that_is_not_utf8(cli):
    name = os.fsdecode("données.arff".encode("cp1252"))
    Path("a.arff").rename(name)
    assert cli("compare", name, f"absent {name}", *SCHEMES, "--out", "out").status == 2
    assert len(rows("results.csv")) == 2


def test_sweep(cli):
    vary = "--vary", "ratio=0.5,2", "--vary", "n_estimators=2,3"
    ran = cli("sweep", "a.arff", *vary, "--folds", 2, "--measure", "recall", "--out", "out")
    found = rows("results.csv")
    assert (ran.status, len(found), len(rows("tests.csv"))) == (0, 4, 6)
    assert [row["recall"] for row in found] == sorted((r["recall"] for r in found), reverse=True)
    for row in found:
        model = wb.BalancedBagging(n_estimators=int(row["n_estimators"]), ratio=float(row["ratio"]))
        assert float(row["auc"]) == wb.evaluate(model, cohort(), 2).auc
    assert Path("out/plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["compare", "a.arff", "results.csv", *SCHEMES, "--out", "."], "also an input"),
        (["sweep", "results.csv", "--vary", "I=2", "--out", "."], "also an input"),
        (["evaluate", "a.arff", "--test", "summary.json", "--report", "."], "also an input"),
        (["compare", "a.arff", *SCHEMES, "--out", "a.arff"], "not a folder"),
        (["compare", "a.arff", "--scheme", "Nonsense", "--out", "out"], "unknown scheme"),
        (["compare", "a.arff", *SCHEMES, "--repeats", 0, "--out", "out"], "repeats must be"),
        (["compare", "a.arff", *SCHEMES, "--folds", 1, "--out", "out"], "folds must be"),
        (["compare", "a.arff", *SCHEMES, "--jobs", 0, "--out", "out"], "jobs"),
        (["sweep", "a.arff", "--vary", "I=0", "--out", "out"], "at least 1"),
    ],
)
def test_refusals_change_nothing(cli, words, cause):
    wb.write_data(cohort(), "results.csv")
    Path("summary.json").symlink_to("a.arff")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    ran = cli(*words)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
