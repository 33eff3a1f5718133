import json
import os
import pty
import re
import subprocess
import sys
import termios

import pytest

import wekabridge as wb
from tests.cohorts import cohort


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wb.write_arff(cohort(), "données 1.arff")
    wb.write_arff(cohort((40, 0)), "one.arff")
    wb.write_arff(cohort().take(slice(0)), "empty.arff")
    wb.write_data(cohort(seed=1), "test.csv")


def test_json_holds_the_python_result(cli, folder):
    ran = cli("evaluate", "données 1.arff", "--folds", 4, "--seed", 9, "--ignore", "age", "--json")
    expected = wb.evaluate(wb.AutoRouter(), cohort().ignoring(["age"]), 4, 9)
    assert (ran.status, ran.err) == (0, "")
    assert json.loads(ran.out) == expected.to_dict()


def test_a_csv_test_file(cli, folder):
    ran = cli("evaluate", "données 1.arff", "--test", "test.csv", "--json")
    expected = wb.evaluate(wb.AutoRouter(), cohort(), test=cohort(seed=1))
    assert json.loads(ran.out)["confusion"] == expected.confusion.tolist()


def test_notices_go_once_to_standard_error(cli, folder):
    ran = cli("evaluate", "données 1.arff", "--scheme", "Router -X 30 -B ZeroR -M ZeroR")
    assert [line.split()[0] for line in ran.err.splitlines()] == ["notice:"] * 2
    assert "only ever predicts one class" in ran.err
    assert re.search(r"G-mean +0.000", ran.out)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["absent.arff"], "absent.arff"),
        (["smart", "--class", "age"], "'age' is numeric"),
        (["smart", "--class", "agee"], "did you mean 'age'"),
        (["one.arff"], "one class only"),
        (["empty.arff"], "no rows"),
        (["smart", "--scheme", "Nonsense"], "unknown scheme 'Nonsense'"),
        (["smart", "--scheme", "BalancedBagging -Z"], "no option '-Z'"),
        (["smart", "--scheme", "J48 -Z"], "-Z"),
        (["smart", "--folds", "1"], "folds must be from 2"),
        (["smart", "--jobs", "0"], "jobs"),
        (["smart", "--fast"], "--fast"),
        (["smart", "--test", "one.arff"], "no column"),
        (["smart", "--test", "smart", "--folds", "3"], "takes no --folds"),
        ([], "DATA"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(cli, folder, words, cause):
    ran = cli("evaluate", *words)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err


def test_a_terminal_gets_a_progress_bar(folder):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [sys.executable, "-m", "wekabridge", "evaluate", "données 1.arff", "--scheme", "J48"]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, check=True)
    os.close(terminal)
    assert b"0/10" in os.read(screen, 4096)
    assert b"fold/s" not in done.stdout
