"""The claims over several data sets."""

import csv
import math
import sys
from pathlib import Path

import numpy as np
import pytest

import wekabridge as wb
from tests.browser import opened
from tests.cohorts import cohort
from tests.results import result_of
from wekabridge.data.table import Table
from wekabridge.study import checks, claims, suite
from wekabridge.study.pooled import pool

BEATS = checks.beats("a", "b", "")
QUICK = ("--folds", "2", "--repeats", "1")


def finding(difference, half=0.05):
    return checks.Finding(BEATS, 0.7 + difference, 0.7, difference - half, difference + half)


@pytest.mark.parametrize("count", [2, 5, 28])
@pytest.mark.parametrize("between", [0, 0.03])
def test_without_a_true_difference_a_claim_seldom_holds(count, between):
    """The sets' errors differ tenfold, and their true differences average zero."""
    random, verdicts = np.random.default_rng(count), []
    for _ in range(1000):
        errors = 0.005 * 10 ** random.random(count)
        seen = random.normal(0, errors) + between * random.standard_t(3, count)
        verdicts.append(pool(list(map(finding, seen, 2 * errors))).verdict)
    assert verdicts.count("holds") <= 50 and verdicts.count("fails") <= 50


def test_from_predictions_a_planted_difference_holds_and_none_does_not():
    tables = [Table.of(cohort((20 * events, events))) for events in range(25, 85, 5)]

    def verdict(lead, seed):
        random = np.random.default_rng(seed)

        def runs(table, rate):
            answers = np.where(random.random(len(table)) < rate, 1 - table.y, table.y)
            fold = np.argsort(np.argsort(table.y, kind="stable")) % 3
            return [result_of(table, 0.3 + 0.4 * answers, fold=fold)]

        casts = ({"a": runs(table, 0.3 - lead), "b": runs(table, 0.3)} for table in tables)
        return pool([BEATS.judge(cast) for cast in casts]).verdict

    assert [verdict(0, seed) for seed in range(20)].count("holds") <= 1
    assert (verdict(0.1, 0), verdict(-0.1, 0)) == ("holds", "fails")


def test_the_pooled_interval():
    assert (
        pool([finding(d, 0.001) for d in (0.002, 0.003, 0.004)]).verdict
        == "no practical difference"
    )
    assert pool([finding(0.02, 0.1)] * 2).verdict == "within noise"  # they agree by luck
    pooled = pool([finding(0.1, 0), finding(0.2, 0), finding(0.3, 0), finding(math.nan)])
    assert (pooled.low, pooled.high) == pytest.approx((-0.0484, 0.4484), abs=1e-4)


def test_the_headline_tells_failing_from_unsettled():
    def headline(*findings):
        return claims.headline(claims.Judged(claims.CLAIMS[0], [one]) for one in findings)

    assert (
        headline(finding(0), finding(0))
        == "Of 2 claims, none holds, none fails and 2 are unsettled"
    )
    assert headline(finding(1), finding(1), finding(-1), finding(0, 0)) == (
        "Of 4 claims, 2 hold, 1 fails, 1 shows no practical difference and none is unsettled"
    )


def test_several_files_are_pooled_and_a_bad_one_stops_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("other").mkdir()
    for seed, name in enumerate(["a <b>.arff", "other/a <b>.csv"]):
        wb.write_data(cohort((90, 24), seed=seed), name)
    wb.write_data(cohort((40, 20, 20)), "three.arff")
    files = "absent.csv", "a <b>.arff", "three.arff", "other/a <b>.csv", "./a <b>.arff"
    ran = cli("reproduce", *files, "--out", "out", *QUICK)
    assert ran.status == 2 and "Claims, over 2 data sets" in ran.out
    assert "2 data sets: about 1 minute" in ran.err and "[2/2] a-b-2" in ran.err
    assert "wekabridge: three: the study needs two classes" in ran.err
    with Path("out/claims.csv").open() as lines:
        rows = [row for row in csv.DictReader(lines) if row["claim"] == "More members help"]
    assert [row["data"] for row in rows] == ["a-b", "a-b-2", "(pooled)"]
    first, second, pooled = (float(row["difference"]) for row in rows)
    assert pooled == pytest.approx((first + second) / 2)
    with opened("out/report.html") as seen:
        page = seen.page
        assert (
            page.locator("#verdicts .verdict").count() == 11 and page.locator("img").count() == 12
        )
        assert "a <b>.arff" in page.inner_text("#data-sets") and "absent" in page.inner_text(
            "#failures"
        )
        links = page.eval_on_selector_all(
            "a:not([href^='#'])", "all => all.map(a => a.getAttribute('href'))"
        )
        assert len(links) == 9 and all(Path("out", link).is_file() for link in links)
        assert not (seen.errors or seen.requests or seen.broken_images())
        assert not any(map(seen.overflows, (1280, 375)))
    kept = {path: path.stat().st_mtime_ns for path in Path("out/cache").iterdir()}
    alone = cli("reproduce", "a <b>.arff", "other/a <b>.csv", "--tables", 4, "--out", "out", *QUICK)
    assert alone.status == 0 and "Of 2 claims" in alone.out
    assert {path: path.stat().st_mtime_ns for path in kept} == kept


def test_the_suite_keeps_to_its_own_rule():
    assert len({one.name for one in suite.SETS}) == len(suite.SETS) >= 20
    for one in suite.SETS:
        data = one.load()
        events = int((data.y == data.event_code).sum())
        assert 25 <= events < len(data) / 4 and len(data) <= 5500 and len(data.attributes) <= 50


def test_the_suite_names_its_extra_and_takes_no_reading_option(cli, tmp_path, monkeypatch):
    assert (
        "the suite is fixed" in cli("reproduce", "suite", "--ignore", "age", "--out", tmp_path).err
    )
    monkeypatch.setitem(sys.modules, "SurvSet", None)
    ran = cli("reproduce", "suite", "--out", tmp_path)
    assert ran.status == 1 and 'pip install "wekabridge[suite]"' in ran.err
