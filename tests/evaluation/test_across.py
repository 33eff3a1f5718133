import subprocess

import numpy as np
import pytest
from scipy import stats

from wekabridge.evaluation.across import Across, SignedRanks, Trend
from wekabridge.reports.across import AcrossReport


def across(leads, sets=20, seed=0, names=None):
    random = np.random.default_rng(seed)
    values = random.uniform(0.5, 0.8, (sets, 1)) + random.normal(leads, 0.02, (sets, len(leads)))
    return Across(
        "AUC", [f"set {j}" for j in range(sets)], names or list("abcde"[: len(leads)]), values
    )


def test_the_tests_are_scipys_and_the_bars_join_what_they_cannot_part():
    found = across([0, 0.1, 0.002, 0.102, 0.2])
    assert found.friedman == pytest.approx(tuple(stats.friedmanchisquare(*found.values.T)))
    assert found.order[0] == 4 and set(found.order[1:3]) == {1, 3}
    assert found.cliques == [(1, 2), (3, 4)]
    least = min(found.pairs, key=lambda pair: pair.test.p)
    assert least.test == (
        20,
        0,
        0,
        stats.wilcoxon(*found.values.T[[least.first, least.second]]).pvalue,
    )
    assert least.adjusted_p == pytest.approx(10 * least.test.p)


def test_where_less_is_better_the_least_leads():
    found = across([0.1, 0])
    lower = Across("Brier", found.sets, found.schemes, found.values, np.negative)
    assert (found.order, lower.order) == ([0, 1], [1, 0])
    assert lower.pairs[0].test.wins == 20 and np.isnan(lower.friedman).all()


def test_equal_schemes_seldom_differ():
    alarms = [across([0] * 4, 12, seed).cliques != [(0, 3)] for seed in range(200)]
    assert np.mean(alarms) <= 0.05


def test_ties_and_undefined_values():
    assert SignedRanks.of(np.array([0.1, 1e-17, np.nan, -0.2, 0.3]))[:3] == (2, 1, 1)
    assert SignedRanks.of(np.zeros(5)) == (0, 5, 0, 1)
    assert Across("AUC", ["x", "y"], list("abc"), np.ones((2, 3))).friedman == (0, 1)
    assert Trend.of(range(6), np.arange(6.0) ** 2).rho == pytest.approx(1)
    assert np.isnan(Trend.of(range(6), np.zeros(6)).rho)


@pytest.mark.parametrize("padding", ["", " and a very long name" * 3])
def test_the_latex_compiles_and_runs_no_command_of_the_users(padding, tmp_path):
    names = ["a_1 & 5% #$", r"\undefined{ ~^ <|> é" + padding, '[x] -- "y"\n*']
    found = across([0, 0.1, 0.05], 3, names=names)
    AcrossReport(Across("G_mean", names, names, found.values)).write(tmp_path)
    body = r"\input{across}\par\input{across-tests}\par\includegraphics{critical-difference.png}"
    paper = (
        rf"\documentclass{{article}}\usepackage{{graphicx}}\begin{{document}}{body}\end{{document}}"
    )
    (tmp_path / "paper.tex").write_text(paper)
    command = [
        "pdflatex",
        "-halt-on-error",
        "-interaction=nonstopmode",
        "-no-shell-escape",
        "paper",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    assert r"a\_1 \& 5\% \#\$" in (tmp_path / "across.tex").read_text()
