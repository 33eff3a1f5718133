"""Small files with one oddity each, against the readings in cases/expected.json."""

import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from wekabridge.data.arff import reader as arff_reader
from wekabridge.data.arff.reader import read_arff
from wekabridge.data.sources import read_data, write_data
from wekabridge.support.errors import InputError

CASES = Path(__file__).with_name("cases")
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
AS_WEKA = [name for name, case in EXPECTED.items() if "weka" in case]
AS_PLAIN = [name for name, case in EXPECTED.items() if case["right"].startswith("the same rows")]
REFUSALS = {
    "08_sparse_unordered.arff": "line 14: indices have to be ordered",
    "29_number_python_nan.arff": "line 10: number expected: read 'nan'",
    "42_undeclared_nominal.arff": "line 21: nominal value not declared.*'Red' in column 'clay'",
    "43_short_row.arff": "line 21: the row has 3 values, and there are 4 columns",
    "44_empty_cell.arff": "line 21: number expected.*column 'soak'",
    "46_one_extra_value.arff": "line 21: extra value 'kept'",
    "47_two_extra_values.arff": "line 21: extra value 'kept'",
    "48_duplicate_attribute.arff": "line 4: duplicate column 'peak'",
    "49_duplicate_label.arff": r"line 5: .*duplicate labels \(red\)",
    "50_unquoted_label_with_space.arff": "line 11: the label 'cracked rim' has a space",
    "53_cut_off_in_header.arff": "there is no @data section",
}
#: The cells in which a file differs from 01_plain.arff.
CHANGES = {
    "32_keel_full.dat": {(4, 1): None},
    "55_missing_spellings.csv": {(1, 0): None, (3, 0): None, (4, 1): None},
    "56_apostrophe.csv": {(6, 2): "potter's"},
}
OTHERS = ["36_cp1252.arff", "52_header_only.arff", "58_numeric_class.csv"]
READABLE = [name for name in EXPECTED if name not in REFUSALS]


@pytest.fixture(params=["small", "large"])
def either_size(request, monkeypatch):
    """Large files take a short cut, which must change nothing."""
    if request.param == "large":
        monkeypatch.setattr(arff_reader, "_LARGE_BYTES", 0)


def test_every_case_is_checked():
    assert sorted([*AS_WEKA, *AS_PLAIN, *REFUSALS, *CHANGES, *OTHERS]) == sorted(EXPECTED)
    assert len(EXPECTED) == 58


def assert_declared(column, wanted):
    assert (column.name, column.type) == (wanted["name"], wanted["type"])
    assert (column.format, column.weight) == (wanted.get("format", ""), wanted.get("weight", 1))
    for child, declared in zip(column.children, wanted.get("attributes", []), strict=True):
        assert_declared(child, declared)
    if column.type == "relational":
        bags = [json.loads("[[" + bag.replace("\n", "],[") + "]]") for bag in column.values]
        assert bags == wanted["bags"]
    else:
        assert list(column.values) == wanted.get("values", [])


@pytest.mark.parametrize("name", AS_WEKA)
def test_values_are_wekas(name, either_size):
    data, weka = read_arff(CASES / name), EXPECTED[name]["weka"]
    for column, wanted in zip(data.columns, weka["attributes"], strict=True):
        assert_declared(column, wanted)
    np.testing.assert_array_equal(data.matrix, np.array(weka["matrix"], float))
    assert data.weights.tolist() == weka["weights"]
    assert data.sparse == ("sparse" in name)


@pytest.mark.parametrize("name", [*AS_PLAIN, *CHANGES])
def test_rows_are_those_of_the_plain_file(name, cells):
    data, wanted = read_data(CASES / name), cells(read_data(CASES / "01_plain.arff"))
    for (row, column), value in CHANGES.get(name, {}).items():
        wanted[row][column] = value
    assert cells(data) == wanted
    assert [column.name for column in data.attributes] == ["peak", "soak", "clay"]


@pytest.mark.parametrize("name", REFUSALS)
def test_refusal_names_file_line_and_cause(name, either_size):
    with pytest.raises(InputError, match=f"{name}: {REFUSALS[name]}"):
        read_data(CASES / name)
    with pytest.raises(InputError, match=name):
        read_arff(CASES / name, engine="liac")


def test_the_other_cases():
    accents, header_only, coded = (read_data(CASES / name) for name in OTHERS)
    assert accents.columns[2].values == ("grès", "brûlé", "white")
    assert header_only.matrix.shape == (0, 4)
    assert coded.classes == ["0", "1"]
    assert coded.y.tolist() == read_data(CASES / "01_plain.arff").y.tolist()


def test_liac_agrees_with_weka_or_refuses(cells):
    agreed = set()
    for name in READABLE:
        with suppress(InputError):
            liac, weka = read_arff(CASES / name, engine="liac"), read_arff(CASES / name)
            assert (liac.relation, liac.columns) == (weka.relation, weka.columns)
            assert (cells(liac), list(liac.weights)) == (cells(weka), list(weka.weights))
            agreed.add(int(name[:2]))
    assert agreed >= {1, 4, 5, 10, 12, 13, 14, 26, 30, 32, 33, 34, 36, 37, 38, 39, 40, 52}


@pytest.mark.parametrize("name", READABLE)
def test_what_we_write_reads_back_the_same(name, cells, tmp_path):
    data = read_data(CASES / name)
    write_data(data, tmp_path / "copy.arff")
    copy = read_data(tmp_path / "copy.arff")
    assert (copy.columns, copy.relation, copy.sparse) == (data.columns, data.relation, data.sparse)
    write_data(data, tmp_path / "copy.csv")
    for each in copy, read_data(tmp_path / "copy.csv", like=data.columns):
        assert (cells(each), list(each.weights)) == (cells(data), list(data.weights))
