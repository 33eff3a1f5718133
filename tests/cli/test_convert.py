from pathlib import Path

import numpy as np
import pytest

import wekabridge as wb
from tests.cohorts import awkward


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_there_and_back(cli):
    data = awkward()
    wb.write_arff(data, "a.arff")
    assert cli("convert", "a.arff", "b.csv.gz").out == "b.csv.gz: 240 rows, 5 columns\n"
    cli("convert", "b.csv.gz", "c.arff")
    back = wb.read_arff("c.arff")
    np.testing.assert_array_equal(back.matrix[:, :3], data.matrix[:, :3])
    np.testing.assert_array_equal(back.weights, data.weights)
    assert [back.classes[int(c)] for c in back.y[5:]] == [data.classes[int(c)] for c in data.y[5:]]


def test_class_and_ignore_choose_the_types(cli):
    Path("a.csv").write_text("died;code;age\n0;12;51,5\n1;13;60\n")
    ran = cli("convert", "a.csv", "a.arff", "--class", "died", "--ignore", "code")
    assert [c.type for c in wb.read_arff("a.arff").columns] == ["nominal", "string", "numeric"]
    assert ran.err == "notice: a.arff: the class, 'died', is not last: name it with --class\n"


def test_a_keel_column_that_is_no_input_is_pointed_out(cli):
    header = "@attribute n real[0,9]\n@attribute x real[0,9]\n@attribute y {a,b}\n"
    Path("k.dat").write_text(f"@relation k\n{header}@inputs x\n@outputs y\n@data\n1,2,a\n")
    assert "'n' as ignored" in cli("convert", "k.dat", "k.arff").err


def test_a_format_that_we_do_not_write(cli):
    ran = cli("convert", "smart", "a.dta")
    assert (ran.status, list(Path().iterdir())) == (2, [])
