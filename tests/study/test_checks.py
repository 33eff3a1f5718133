"""Verdicts on invented predictions, where the truth is known."""

import math

import numpy as np
import pytest

from tests.cohorts import cohort
from tests.results import result_of
from wekabridge.data.table import Table
from wekabridge.study import checks
from wekabridge.study.claims import CLAIMS, Judged
from wekabridge.study.cohort import Cohort
from wekabridge.study.tables import Cell, margins

DATA = cohort((4000, 1000))
TABLE = Table.of(DATA)


def runs(wrong, confidence=0.7, table=TABLE):
    answers = np.where(wrong, 1 - table.y, table.y)
    event = np.where(answers == 1, confidence, 1 - confidence)
    fold = np.argsort(np.argsort(table.y, kind="stable")) % 10
    return [result_of(table, event, fold=fold)]


def errs(rate, seed):
    return np.random.default_rng(seed).random(len(TABLE)) < rate


def judged(check, first, second=None):
    return check.judge({"a": first, "b": second})


@pytest.mark.parametrize(
    ("rates", "better", "level"),
    [
        ((0.1, 0.4), "holds", "fails"),
        ((0.4, 0.1), "fails", "fails"),
        ((0.05, 0.05), "within noise", "holds"),
        ((0.2, 0.25), "holds", "within noise"),
    ],
)
def test_beating_and_matching(rates, better, level):
    first, second = (runs(errs(rate, seed)) for seed, rate in enumerate(rates, 1))
    finding = judged(checks.beats("a", "b", ""), first, second)
    assert finding.verdict == better
    assert finding.difference == pytest.approx(rates[1] - rates[0], abs=0.02)
    assert judged(checks.matches("a", "b", 0.05), first, second).verdict == level


def test_a_model_does_not_beat_itself():
    same = runs(errs(0.3, 1))
    assert judged(checks.beats("a", "b", ""), same, same).verdict == "no practical difference"


def test_finding_none_of_few_events_proves_nothing():
    check, few = checks.recall_under("a", 0.1, ""), Table.of(cohort((200, 12)))
    assert judged(check, runs(TABLE.y == 1)).verdict == "holds"
    assert judged(check, runs(few.y == 1, table=few)).verdict == "within noise"
    assert judged(check, runs(errs(0.5, 1))).verdict == "fails"


def test_overconfidence_counts_the_errors_only():
    wrong, check = errs(0.3, 1), checks.surer_when_wrong("a", "b")
    rash, wise = runs(wrong, np.where(wrong, 1, 0.6)), runs(wrong, np.where(wrong, 0.6, 1))
    assert (judged(check, rash, wise).verdict, judged(check, wise, rash).verdict) == (
        "holds",
        "fails",
    )


def test_errors_shared_by_chance_do_not_count():
    # Both miss most events and little else, so they overlap much with nothing in common.
    rate = np.where(TABLE.y == 1, 0.9, 0.05)
    first, second = runs(errs(rate, 1)), runs(errs(rate, 2))
    assert judged(checks.share_errors("a", "b", 0.5), first, second).verdict == "holds"
    finding = judged(checks.share_errors("a", "b", None), first, second)
    assert finding.verdict == "within noise"
    assert finding.second == pytest.approx((1000 * 0.81 + 4000 * 0.0025) / 1100, abs=0.02)
    assert judged(checks.share_errors("a", "b", None), first, first).first == 1


def test_a_claim_needs_every_comparison_and_fails_with_one():
    check = checks.beats("a", "b", "")
    limits = (0.1, 0.2), (-0.1, 0.1), (-0.2, -0.1), (math.nan, math.nan)
    good, unsure, bad, unknown = (checks.Finding(check, 0, 0, *pair) for pair in limits)
    sets = [good, good], [good, unsure], [good, unknown], [good, unsure, bad]
    verdicts = [Judged(CLAIMS[0], findings).verdict for findings in sets]
    assert verdicts == ["holds", "within noise", "within noise", "fails"]


def test_an_error_falls_in_one_band_of_confidence():
    confidence = np.resize([1, 0.99, 0.9 + 1e-16, 0.85, 0.6, 0.51], len(TABLE))
    (run,) = runs(np.arange(len(TABLE)) < 600, confidence)
    for number, wanted in ((6, [100, 100, 200, 0, 0, 200]), (9, [100, 300, 0, 0, 200])):
        table = margins(Cohort.of(DATA, __file__), number, run).values()
        assert [common.ours + event.ours for common, event in table] == wanted
        assert sum(event.share for _, event in table) == pytest.approx(1)


def test_a_published_figure_is_inside_as_far_as_it_is_printed():
    assert Cell(1, 1, 0.999, 0.997, 0.9997).inside
    assert not Cell(1, 1, 0.998, 0.996, 0.9994).inside
    assert Cell(61.6, 0.616, 0.6, 0.58, 0.62).inside
