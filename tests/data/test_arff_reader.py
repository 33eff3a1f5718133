import gzip
import random
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from wekabridge.data import limits
from wekabridge.data.arff import reader as arff_reader
from wekabridge.data.arff import text as arff_text
from wekabridge.data.arff.reader import parse_arff, read_arff
from wekabridge.data.arff.writer import write_arff
from wekabridge.data.sources import read_data
from wekabridge.jvm import runtime
from wekabridge.jvm.runtime import java_class
from wekabridge.support.errors import InputError

HEADER = "@relation r\n@attribute x numeric\n@attribute c {a,b}\n@data\n"
NUMBERS = ["1", "-2.5", "+.5e-3", "1e400", "3.", "?", " ?", "NaN", "nan", "inf", "-Infinity"]
NUMBERS += ["4d", "0x1p3", "1_0", "٣", "", "'7'", "1e", " 8 ", "0.1234567890123456789", "-0"]
LABELS = ["a", "'a'", '"a"', "'b c'", "b c", "?", "'?'", "é", r"'it\'s'", "it's", "A", "", " a"]
LABELS += ["'x,y'", r"'\\'", "\\", "a%", "'50%'", "a\xa0", "'a'a", r"'\q'", "1", "1.0", "''"]
LISTS = ["{a,'b c',é,1}", r"""{ "a" , '?', 'it\'s', 'x,y', '\\', '50%', '' }""", "{a,?,\\}"]


def random_file(rng):
    kinds = rng.choices(
        ["numeric", "integer", "real [0, 1]", "string", *LISTS], k=rng.randint(1, 3)
    )
    names = rng.sample(["x", "'y z'", r"'o\'k'", '"é"', "'x'", "'?'", "a\\b"], len(kinds))
    lines = ["@relation r", *map("@attribute {} {}".format, names, kinds), "@data"]
    for _ in range(rng.randint(1, 2)):
        pools = [NUMBERS if kind[0] in "nir" else LABELS for kind in kinds]
        row = [rng.choice(pool[: rng.choice([3, 99])]) for pool in pools]
        if rng.random() < 0.2:
            pairs = rng.sample(list(enumerate(row)), rng.randint(0, len(row)))
            lines.append("{" + ",".join(f"{j} {cell}" for j, cell in pairs) + "}")
        else:
            end = rng.choice([""] * 12 + [",", ",a", " {2}", " % note"])
            lines.append(rng.choice([",", ",", ", ", "\t"]).join(row) + end)
    return "\n".join(lines).encode()


def test_the_three_parsers_agree_on_random_files(monkeypatch, cells):
    runtime.start()

    def reading(text, engine="weka", large=False):
        monkeypatch.setattr(arff_reader, "_LARGE_BYTES", 0 if large else 1 << 20)
        try:
            data = parse_arff(text, "d.arff", engine)
        except InputError:
            return None
        return data.columns, cells(data), data.weights.tolist(), data.sparse

    rng, read_by_liac = random.Random(1), 0
    for text in (random_file(rng) for _ in range(1500)):
        weka, liac = reading(text), reading(text, "liac")
        assert reading(text, large=True) == weka, text
        assert liac in (weka, None), text
        read_by_liac += liac is not None
    assert read_by_liac > 200


@pytest.mark.parametrize("large", [0, 1 << 20])
def test_blocks_keep_rows_weights_and_line_numbers(large, load, monkeypatch):
    monkeypatch.setattr(arff_text, "_BLOCK_BYTES", 64)
    monkeypatch.setattr(arff_reader, "_LARGE_BYTES", large)
    text = HEADER + "".join(f"{i},b{' {3}' * (i == 50)}\n" for i in range(100))
    data = load(text, "d.arff")
    assert data.X.ravel().tolist() == list(range(100))
    assert np.flatnonzero(data.weights == 3).tolist() == [50]
    with pytest.raises(InputError, match=r"line 82: .*'z'"):
        load(text.replace("77,b", "77,z"), "d.arff")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,a {-1}", "weight must be"),
        ("1,a {heavy}", "weight must be"),
        ("1,a {2} b", "end of line expected"),
        ("{0 1", "no closing brace"),
        ("{5 1}", "out of bounds"),
        ("{x 1}", "'x' is not the index"),
        ("{0 1} 2", "extra value '2'"),
        ("1", "the row has 1 values"),
    ],
)
def test_bad_last_row(row, cause, load):
    with pytest.raises(InputError, match=f"line 6: .*{cause}"):
        load(f"{HEADER}1,a\n{row}", "d.arff")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"", "empty"),
        (b"PK\3\4\0\0", "not a text file"),
        (gzip.compress(HEADER.encode(), mtime=0)[:-9], "cannot read"),
        ("@data\n1\n", "line 1: keyword @relation expected"),
        ("@relation r\n@data\n", "no attributes"),
        ("@relation r\n@attribute x text\n@data\n", "line 2: .*'text'"),
        ("@relation r\n@attribute x {a,b\n@data\n", "line 2: } expected"),
        ("@relation r\n@attribute x relational\n@attribute y real\n@data", "line 4"),
        (HEADER.replace("@data", "@outputs y\n@data"), "@outputs must name one declared column"),
    ],
)
def test_bad_file(text, cause, load):
    with pytest.raises(InputError, match=cause):
        load(text, "d.arff")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, newline, load):
    text = f"% 5 €\n{HEADER}1,b\n".replace("b}", "é}").replace(",b", ",é").replace("\n", newline)
    data = load(text.encode(encoding), "d.txt")
    assert (data.comment, data.classes, data.y.tolist()) == ("5 €", ["a", "é"], [1])


def test_keel_names_the_class_and_the_inputs(load):
    columns = "@attribute c {a,b}\n@attribute n integer[1,9]\n@attribute x real"
    data = load(f"@relation r\n{columns}\n@inputs x\n@outputs c\n@data\nb, 1, 2\n", "d.dat")
    assert (data.target.name, data.X.tolist()) == ("c", [[2]])


def test_dates_ignore_the_zone_and_language_of_the_jvm(load):
    zone, locale = java_class("java.util.TimeZone"), java_class("java.util.Locale")
    before = zone.getDefault(), locale.getDefault()
    zone.setDefault(zone.getTimeZone("Europe/Paris"))
    locale.setDefault(locale.FRANCE)
    try:
        # Paris skipped this half hour.
        text = "@relation r\n@attribute d date 'd MMM yyyy HH:mm'\n@data\n'28 Mar 2021 02:30'"
        assert load(text, "d.arff").matrix[0, 0] == np.datetime64("2021-03-28T02:30", "ms").astype(
            float
        )
    finally:
        zone.setDefault(before[0])
        locale.setDefault(before[1])


def test_a_wide_file_takes_memory_only_for_what_it_stores(load):
    header = "".join(f"@attribute x{j} numeric\n" for j in range(5000))
    tracemalloc.start()
    try:
        assert len(load(f"@relation r\n{header}@data\n" + "{1 1}\n" * 60_000, "d.arff")) == 60_000
        with pytest.raises(InputError, match="60,000 rows of 5,000 columns are over the limit"):
            load(f"@relation r\n{header}@data\n" + "1\n" * 60_000, "d.arff")
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()
    assert len(load(f"@relation r\n{header}@data\n{{1 1}}" + "\n% c" * 60_000, "d.arff")) == 1


def test_deep_nesting_is_refused(load):
    def nested(depth):
        inner = "@attribute b relational\n" * depth + "@attribute x real\n" + "@end b\n" * depth
        return load(f"@relation r\n{inner}@data\n", "d.arff")

    assert nested(limits.MAX_NESTING).target.type == "relational"
    with pytest.raises(InputError, match="nested beyond the limit"):
        nested(50_000)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_size_limit_is_on_unpacked_text(pack, load, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", len(HEADER) + 400)
    assert len(load(pack((HEADER + "1,a\n" * 100).encode()), "d.arff")) == 100
    with pytest.raises(InputError, match="over the limit"):
        load(pack((HEADER + "1,a\n" * 101).encode()), "d.arff")


def test_unknown_engine():
    with pytest.raises(InputError, match="'weka' or 'liac', not 'scipy'"):
        read_arff("d.arff", engine="scipy")


def test_each_path_loads_only_what_it_needs(tmp_path):
    write_arff(read_data("smart").take(np.arange(20_000) % 2000), tmp_path / "large.arff")
    small = Path(__file__).with_name("cases") / "01_plain.arff"

    def loaded(*calls):
        report = (
            "print(*[m for m in 'jpype pandas pyarrow scipy.sparse'.split() if m in sys.modules])"
        )
        lines = ["import sys", "from wekabridge.data.arff.reader import read_arff"]
        lines += [f"read_arff(*{tuple(map(str, call))}); {report}" for call in calls]
        return subprocess.check_output([sys.executable, "-c", "\n".join(lines)], text=True)

    (tmp_path / "weighted.arff").write_text(HEADER + "1,b {3}\n")
    assert loaded([tmp_path / "weighted.arff"]) == "jpype pyarrow\n"
    assert loaded([small]) == "pyarrow\n"
    assert loaded([small, "liac"], [tmp_path / "large.arff"]) == "\npyarrow\n"
