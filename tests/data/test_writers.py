import csv
import gzip
from dataclasses import replace

import arff
import numpy as np
import pytest

from wekabridge.data import cell_text
from wekabridge.data.arff.reader import read_arff
from wekabridge.data.arff.writer import write_arff
from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.sources import read_data, write_data
from wekabridge.data.text.writer import write_rows
from wekabridge.support.errors import InputError, Notice

PIECES = [*"ab'\"\\,;%{}?=+-@ \t\n\ré白🙂", "NA", "1", "@data", "<null>", "\\n"]
EDGES = [0, 1, -1, 1e-7, 5e-324, 1.7976931348623157e308, 2.0**53, 0.1 + 0.2, np.inf, -np.inf]
PATTERNS = ["yyyy-MM-dd", "dd/MM/yy HH:mm", "EEE, d MMM yyyy h:mm:ss a", "MMMM yyyy", "HH:mm"]
PATTERNS += ["yyyyMMdd'T'HHmmss.SSSZ", "yyyy-MM-dd HH 'o''clock' z", "yyyy-MM-dd'T'HH:mm:ssXXX"]


def random_texts(rng, count):
    texts = ("".join(rng.choice(PIECES, rng.integers(0, 4))) for _ in range(count))
    return tuple(dict.fromkeys(texts))


def random_data(seed):
    rng = np.random.default_rng(seed)
    rows = rng.integers(0, 12)
    columns, cells = [Attribute("row")], [np.arange(rows) / 2]
    for j, name in enumerate(random_texts(rng, 6)):
        kind = str(rng.choice(["numeric", "nominal", "string", "date"]))
        column = Attribute(f"{name}{j}x".lstrip(), kind, weight=float(rng.choice([1, 1, 0.3])))
        if kind == "numeric":
            values = rng.choice([*EDGES, *rng.normal(size=9) * 10.0 ** rng.integers(-30, 30)], rows)
        elif kind == "date":
            column = replace(column, format=str(rng.choice(PATTERNS)))
            values = rng.integers(-9000, 30000, rows) * rng.choice([86_400_000, 60_000, 12_345])
        else:
            column = replace(column, values=random_texts(rng, 5))
            values = rng.integers(0, len(column.values), rows)
        columns.append(column)
        cells.append(np.where(rng.random(rows) < 0.2, np.nan, values))
    weights = rng.choice([1, 1, 0, 1 / 3] if seed % 2 else [1.0], rows)
    return Dataset(
        tuple(columns),
        np.column_stack(cells),
        weights,
        relation=f"r{random_texts(rng, 1)[0]}",
        comment="first\n\n  @data indented",
        sparse=bool(seed % 3 == 0 and rows),
    )


def one_column(column, values):
    matrix = np.column_stack([np.arange(len(values)), values]).astype(float)
    return Dataset((Attribute("row"), column), matrix, np.ones(len(values)))


def trimmed(texts):
    return [text and text.strip() for text in texts]


def declared(data):
    return [(c.name, c.type, c.weight, c.nominal and c.values) for c in data.columns]


def test_arff_round_trip(tmp_path, cells, stock_weka, monkeypatch):
    monkeypatch.setattr(cell_text, "_CELLS_PER_CHUNK", 30)
    for data in map(random_data, range(120)):
        write_arff(data, tmp_path / "d.arff")
        copy = read_arff(tmp_path / "d.arff")
        assert (declared(copy), cells(copy)) == (declared(data), cells(data))
        assert (copy.relation, copy.comment, copy.sparse) == (
            data.relation,
            data.comment,
            data.sparse,
        )
        weka = stock_weka((tmp_path / "d.arff").read_text(encoding="utf-8"))
        assert [row.weight() for row in weka] == copy.weights.tolist() == data.weights.tolist()
        by_weka = np.reshape([list(row.toDoubleArray()) for row in weka], copy.matrix.shape)
        np.testing.assert_array_equal(by_weka, copy.matrix)


def test_liac_reads_what_we_write(tmp_path, cells):
    for data in map(random_data, range(0, 120, 2)):
        kept = [j for j, column in enumerate(data.columns) if column.type != "date"]
        # liac-arff knows no dates or weights, and no escapes in names.
        columns = tuple(replace(data.columns[j], name=f"c{j}", weight=1) for j in kept)
        data = Dataset(columns, data.matrix[:, kept], data.weights)
        write_arff(data, tmp_path / "d.arff")
        assert arff.loads((tmp_path / "d.arff").read_text(encoding="utf-8"))["data"] == cells(data)


@pytest.mark.parametrize("name", ["d.csv", "d.tsv.gz"])
def test_csv_round_trip(name, tmp_path, cells):
    for data in map(random_data, range(80)):
        write_data(data, tmp_path / name)
        inferred = read_data(tmp_path / name)
        for copy in read_data(tmp_path / name, like=data.columns), inferred:
            assert [c.name for c in copy.columns] == [c.name for c in data.columns]
            assert copy.weights.tolist() == data.weights.tolist()
            for j, column in enumerate(data.columns):
                if column.values and copy.columns[j].type == "numeric":  # CSV has no types
                    texts = {row[j] for row in cells(data)} - {None, "", "?", "NA"}
                    assert all(set(text) <= set("1+-, '\t\r\n") for text in texts)
                elif not (copy.columns[j] == copy.target and copy.classes and not column.values):
                    found, given = ([row[j] for row in cells(each)] for each in (copy, data))
                    assert found == given or (copy is inferred and found == trimmed(given))


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_date_column_keeps_its_pattern(pattern, load, stock_weka, tmp_path):
    header = f'@relation r\n@attribute d date "{pattern}"\n@data\n'
    texts = [stock_weka(header).attribute(0).formatDate(day * 8.7e7) for day in (9000.0, 20000.4)]
    data = load(header + "".join(f'"{text}"\n' for text in texts), "d.arff")
    write_arff(data, tmp_path / "copy.arff")
    copy = read_arff(tmp_path / "copy.arff")
    assert (copy.columns, copy.matrix.tolist()) == (data.columns, data.matrix.tolist())


def test_old_dates_follow_javas_calendar(load, tmp_path):
    rows = "0001-01-01\n1500-02-29\n1582-10-04\n1582-10-15\n9999-12-31\n"
    write_arff(
        load(f"@relation r\n@attribute d date yyyy-MM-dd\n@data\n{rows}", "d.arff"),
        tmp_path / "c.arff",
    )
    assert (tmp_path / "c.arff").read_text().endswith(rows)


def test_gzip_goes_by_suffix_and_is_repeatable(tmp_path):
    for name in "d.arff", "d.arff.gz", "e.ARFF.GZ":
        write_data(random_data(1), tmp_path / name)
    assert (
        gzip.decompress((tmp_path / "d.arff.gz").read_bytes()) == (tmp_path / "d.arff").read_bytes()
    )
    assert (tmp_path / "d.arff.gz").read_bytes() == (tmp_path / "e.ARFF.GZ").read_bytes()


@pytest.mark.parametrize("name", ["d.arff", "d.csv"])
def test_a_refused_write_keeps_the_earlier_file(name, tmp_path):
    (tmp_path / name).write_text("earlier")
    with pytest.raises(InputError, match="as a date"):
        write_data(one_column(Attribute("d", "date"), [1e18]), tmp_path / name)
    with pytest.raises(InputError, match="two columns named 'row'"):
        write_data(one_column(Attribute("row"), [1]), tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_formulas_reach_a_spreadsheet_as_text(tmp_path, cells):
    texts = ("=1+1", "+1", "-A1", "@SUM(A1)", " =1", "\tx", "'=1", "-2.5", "'tis")
    data = one_column(Attribute("=name", "string", texts), range(len(texts)))
    data.matrix[:, 0] *= -1.5
    write_data(data, tmp_path / "d.csv")
    header, *rows = csv.reader((tmp_path / "d.csv").read_text().splitlines())
    assert header == ["row", "'=name"]
    assert [row[1] for row in rows] == [*(f"'{text}" for text in texts[:-2]), "-2.5", "'tis"]
    assert rows[1][0] == "-1.5"
    assert cells(read_data(tmp_path / "d.csv", like=data.columns)) == cells(data)


def test_row_weights_make_a_column(tmp_path):
    data = replace(one_column(Attribute("x"), [5, 12345678901234]), weights=np.array([1, 0.5]))
    with pytest.warns(Notice, match="row weights"):
        write_data(data, tmp_path / "d.csv")
    assert (tmp_path / "d.csv").read_text() == "{weight},row,x\n1,0,5\n0.5,1,12345678901234\n"


def test_a_row_of_missing_cells_is_not_a_blank_line(tmp_path):
    data = one_column(Attribute("x"), [0.5, np.nan, 1.5, 2.5])
    data.matrix[1] = np.nan
    write_data(data, tmp_path / "d.csv")
    np.testing.assert_array_equal(read_data(tmp_path / "d.csv").matrix, data.matrix)


def test_write_rows(tmp_path):
    rows = [["=1+1", -0.1, np.float64(1e-9)], ['a "b", c', None, np.nan], ["x", np.int64(3), True]]
    write_rows(tmp_path / "r.csv", ["@a", "b", "c"], iter(rows))
    assert (tmp_path / "r.csv").read_text() == (
        '\'@a,b,c\n\'=1+1,-0.1,1e-09\n"a ""b"", c",,\nx,3,True\n'
    )
