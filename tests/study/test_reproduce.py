import csv
import io
import os
import pty
import signal
import subprocess
import sys
import termios
from contextlib import redirect_stdout
from dataclasses import replace

import numpy as np
import pytest

from tests.browser import opened
from tests.cohorts import cohort
from wekabridge.cli.main import main
from wekabridge.data.attribute import Attribute
from wekabridge.data.sources import read_data, write_data
from wekabridge.data.table import Table
from wekabridge.evaluation.cross_validation import evaluate
from wekabridge.evaluation.validation import cross_validate_in_weka
from wekabridge.learners.base import PACKAGE
from wekabridge.study import published

EVENT = "<b>ill</b> $x$"
QUICK = ("--folds", "2", "--repeats", "2")


def awkward_pair():
    """The rare class first, with gaps, weights, rows of no class, and names that are markup."""
    data = cohort((24, 100), gaps=0.04, weighted=True, unlabelled=2, shift=1)
    target = Attribute("outcome", "nominal", (EVENT, "well"))
    return replace(data, columns=(Attribute("<script>"), *data.columns[1:-1], target))


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    write_data(awkward_pair(), folder / "mine.arff")
    with redirect_stdout(io.StringIO()) as out:
        assert main(["reproduce", str(folder / "mine.arff"), "--out", str(folder), *QUICK]) == 0
    return folder, out.getvalue()


@pytest.fixture
def small(tmp_path):
    write_data(cohort((100, 24)), tmp_path / "small.arff")
    return tmp_path / "small.arff"


def rows_of(folder):
    with (folder / "tables.csv").open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines))


def test_the_whole_study(whole):
    """One test, so that the study runs once however the tests are shared out."""
    folder, summary = whole
    rows = rows_of(folder)
    assert [(int(r["table"]), float(r["value"])) for r in rows] == [
        (column.table, column.value) for column in published.columns()
    ]
    assert rows[-5]["recall_0_published"] == "0.616"
    assert rows[-5]["misprint"] == "recall_0 printed as 61.6"
    inside = sum(
        round(float(r[f"{m}_low"]), 3)
        <= float(r[f"{m}_published"])
        <= round(float(r[f"{m}_high"]), 3)
        for r in rows
        for m in ("recall_0", "recall_1")
    )
    assert summary.startswith("mine.arff: your own file\n122 rows")
    assert f"intervals: {inside} of 140" in summary
    assert len(list((folder / "figures").glob("*.png"))) == 8
    check_against_weka(folder, rows)
    check_page(folder, rows, inside)


def check_against_weka(folder, rows):
    """Sharing fits changes nothing: a column is what it is alone, and in the Java reference."""
    data, predictions = read_data(folder / "mine.arff"), read_data(folder / "predictions.arff")
    assert np.array_equal(predictions.y, data.y, equal_nan=True)
    pairs = {c.table: (c, row) for c, row in zip(published.columns(), rows, strict=True)}
    pairs[11] = published.columns()[-5], rows[-5]
    for column, row in pairs.values():
        scores = predictions.matrix[:, predictions.index(column.name)]
        alone = evaluate(row["scheme"], data, folds=2)
        assert np.array_equal(scores, alone.scores[:, 0])
        assert [float(row["recall_1"]), float(row["recall_0"])] == alone.recall.tolist()
        twin = row["scheme"].replace(PACKAGE, "weka.classifiers.reference")
        known = ~np.isnan(data.y)
        weka = cross_validate_in_weka(twin, Table.of(data), 2).scores[known, 0]
        assert scores[known] == pytest.approx(weka, abs=1e-9)


def check_page(folder, rows, inside):
    with opened(folder / "report.html") as seen:
        page = seen.page
        assert (seen.errors, seen.requests, seen.broken_images()) == ([], [], [])
        assert (page.locator("img").count(), page.locator("script").count()) == (8, 0)
        assert page.inner_text("#data").startswith("Data: mine.arff, your own file")
        assert f"events ({EVENT})" in page.inner_text("#data")
        assert "<script>" in page.text_content("#centres")
        assert page.locator(".columns code").all_inner_texts() == [row["scheme"] for row in rows]
        assert page.locator("td.inside").count() == inside
        assert page.locator("td.misprint").count() == 7
        assert page.locator("h3[id^=table-]").count() == 11
        assert page.locator("#verdicts .verdict").count() == 11
        assert "Size of the tree" in page.inner_text("pre")
        assert not any(map(seen.overflows, (1280, 800, 375, 320)))


def test_some_tables_bring_only_their_own_claims(cli, small, tmp_path):
    ran = cli("reproduce", small, "--out", tmp_path / "a" / "b", "--tables", "4, 6", *QUICK)
    assert ran.status == 0
    assert "More members help" in ran.out
    assert "MetaCost" not in ran.out
    assert [row["table"] for row in rows_of(tmp_path / "a" / "b")] == ["4"] * 15


def test_a_margin_table_alone(cli, small, tmp_path):
    ran = cli("reproduce", small, "--out", tmp_path, "--tables", 9, *QUICK)
    assert ran.status == 0
    assert "MarginBoost's errors, by confidence" in ran.out
    assert "nothing to repeat" in ran.err


def test_a_run_shows_progress_and_resumes_after_ctrl_c(cli, small, tmp_path):
    words = ["reproduce", str(small), "--tables", "1,2", "--folds", "8", "--out"]
    cache = tmp_path / "cut" / "cache"
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    command = [sys.executable, "-m", "wekabridge", *words, cache.parent]
    with subprocess.Popen(command, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"/104" not in shown or len(list(cache.glob("*.fold"))) < 2:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
    os.close(screen)
    kept = {path: path.stat().st_mtime_ns for path in cache.glob("*.fold")}
    assert process.returncode == -signal.SIGINT
    assert len(kept) < 104
    assert not (cache.parent / "report.html").exists()

    assert cli(*words, cache.parent).status == cli(*words, tmp_path / "uncut").status == 0
    assert {path: path.stat().st_mtime_ns for path in kept} == kept
    assert rows_of(cache.parent) == rows_of(tmp_path / "uncut")


def test_a_leak_is_pointed_out_on_the_page(cli, tmp_path):
    data = cohort((100, 24))
    data.matrix[:, 2] = np.where(data.y == 1, data.matrix[:, 2] ** 2, np.nan)
    write_data(data, tmp_path / "leaky.arff")
    words = ["reproduce", tmp_path / "leaky.arff", "--out", tmp_path, "--tables", 2, "--folds", 2]
    assert "outcome away" in cli(*words).out
    assert "--ignore noise" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert cli(*words, "--ignore", "noise").err == ""


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--tables", "12"], "numbers from 1 to 11"),
        (["--tables", ""], "numbers from 1 to 11"),
        (["--repeats", 0], "repeats must be a whole number of at least 1"),
        (["--folds", 1], "folds must be from 2"),
        (["--seed", 2**31 - 1], "seed must be"),
        (
            ["--class", "colour"],
            "needs two classes, an event and its absence, but the column 'colour' has 3",
        ),
        (["--class", "dose"], "must be nominal"),
    ],
)
def test_bad_options_are_refused_before_any_work(cli, small, tmp_path, options, cause):
    ran = cli("reproduce", small, "--out", tmp_path / "out", *options)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err
    assert not (tmp_path / "out").exists()


def test_the_data_is_not_overwritten(cli, small, tmp_path):
    source = small.rename(tmp_path / "predictions.arff")
    ran = cli("reproduce", source, "--out", tmp_path)
    assert ran.status == 2
    assert "also an input" in ran.err
