import numpy as np
import pytest

from wekabridge.data import limits
from wekabridge.data.attribute import Attribute
from wekabridge.support.errors import InputError, Notice

CLEAN = "age,dose,town,result\n61,1200.5,Orléans,no\n70,-0.25,Lyon,yes\n55,,Lyon,no\n"
ROWS = [[61, 1200.5, "Orléans", "no"], [70, -0.25, "Lyon", "yes"], [55, None, "Lyon", "no"]]
FRENCH = CLEAN.replace(",", ";").replace(".", ",")
SAVED_AS = {
    "cp1252": FRENCH.encode("cp1252"),
    "utf-16 tabs": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "pipes": CLEAN.replace(",", "|"),
    "sep line": "sep=;\n" + FRENCH,
    "title": "Trial export\n\n" + CLEAN,
    "padded title": "Trial export;;;\n;;;\n" + FRENCH,
    "title with commas": "Lyon, March\n" + CLEAN,
    "metadata": "Site,Lyon,,\nYear,2031,,\n" + CLEAN,
    "groups of columns": "Patient,Drug,Site,\n" + CLEAN,
    "blank rows": CLEAN.replace("\n70", "\n\n,,,\n  \n---,---,---,---\n70") + ",,,\n\n",
    "totals": CLEAN + "186,1200.25,Total,\n",
    "no last newline": CLEAN[:-1],
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "one trailing comma": CLEAN.replace("yes", "yes,"),
    "spaces": CLEAN.replace(",", " , "),
    "space before a quote": CLEAN.replace(",Lyon", ', "Lyon"'),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "thousands": CLEAN.replace("1200.5", '"1,200.50"'),
    "German thousands": FRENCH.replace("1200", "1.200"),
    "French thousands": FRENCH.replace("1200", "1\u202f200").replace("-", "\N{MINUS SIGN}"),
    "quoted decimal commas": CLEAN.replace("1200.5", '"1200,5"').replace("-0.25", '"-0,25"'),
    "currency": CLEAN.replace("1200.5", "$1200.50").replace("-0.25", "-$0.25"),
    "percent": CLEAN.replace("-0.25", "-25%"),
    "dash for missing": CLEAN.replace(",,", ",-,"),
}


def column(load, texts, name="x", **options):
    """Read these cells as the first of two columns."""
    rows = "".join(f"{text},{'ab'[i % 2]}\n" for i, text in enumerate(texts))
    return load(f"{name},result\n{rows}", **options)


@pytest.mark.parametrize("way", SAVED_AS)
def test_every_way_of_saving_gives_the_same_data(way, load, cells):
    data = load(SAVED_AS[way])
    assert [c.name for c in data.columns] == ["age", "dose", "town", "result"]
    assert cells(data) == ROWS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("-0.25", "0.2S"), "line 3: '0.2S' in column 'dose' is not a number"),
        ("Title\n\n" + CLEAN.replace("55", "#DIV/0!"), "line 6: '#DIV/0!' in column 'age'"),
        (CLEAN.replace(",yes", ""), "line 3 does not fit the 4 column names"),
        (CLEAN.replace(".", ","), "line 2 does not fit the 4 column names"),
        (CLEAN.replace("yes", '"yes'), "line 3: a quote is left open"),
        (CLEAN.replace("town", "age"), "line 1: duplicate column 'age'"),
        ('x,c\n"1,234",a\n12,b\n', "line 2: '1,234' .* decimal mark or a thousands separator"),
        ("x;c\n1.234;a\n12;b\n", "line 2: '1.234' .* decimal mark or a thousands separator"),
        ("x;c\n1,5;a\n2.5;b\n", "is not a number"),
        ("x,c\n01/02/2031,a\n03/04/2031,b\n", "line 2: .* the day or the month"),
        ("x,c\n2031-02-01,a\n2031-02-30,b\n", "line 3: '2031-02-30' .* is not a date"),
        ("{weight},x,c\n,1,a\n", "every row needs a number"),
        (",,\n,,\n", "empty"),
    ],
)
def test_refusals(text, cause, load):
    with pytest.raises(InputError, match=f"d.csv: .*{cause}"):
        load(text)


def test_a_stray_cell_among_zeros_and_ones_is_refused(load):
    with pytest.raises(InputError, match="line 42: 'O'"):
        column(load, ["0", "1"] * 20 + ["O"])


def test_codes_among_words_are_labels_with_a_notice(load):
    with pytest.warns(Notice, match="'3\\+' among its numbers"):
        assert column(load, ["1", "2", "3+"] * 9).columns[0].values == ("1", "2", "3+")


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("x,c\n1.234,a\n", 1.234),
        ("x;c\n1,234;a\n", 1.234),
        ("x;y;c\n1.234;0,5;a\n", 1234),
        ("x;y;c\n1.234;0.5;a\n", 1.234),
        ('x,y,c\n"1,234",0.5,a\n', 1234),
    ],
)
def test_the_rest_of_the_file_settles_a_doubtful_number(text, first, load):
    assert load(text).matrix[0, 0] == first


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2031-03-25", "2031-03-25"),
        ("2031-03-25 06:30:01.250", "2031-03-25T06:30:01.250"),
        ("2031-03-25T06:30:00+02:00", "2031-03-25T04:30"),
        ("25/03/2031", "2031-03-25"),
        ("3/25/2031 12:05 AM", "2031-03-25T00:05"),
        ("02.03.2031", "2031-03-02"),
        ("2 Mar 2031", "2031-03-02"),
        ('"March 2, 2031"', "2031-03-02"),
    ],
)
def test_dates(text, moment, load):
    data = column(load, [text, "NA"])
    assert data.columns[0].type == "date"
    np.testing.assert_array_equal(data.X[:, 0], [np.datetime64(moment, "ms").astype(float), np.nan])


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("x", [f"{i:03}" for i in range(30)]),
        ("x", [f"12345678901234567{i:02}" for i in range(30)]),
        ("x", [f"P{i}" for i in range(30)]),
        ("x", [f"note {i % 1600}" for i in range(3000)]),
    ],
)
def test_identifiers_and_free_text_are_carried_along(name, texts, load, cells):
    with pytest.warns(Notice, match="not learned from"):
        data = column(load, texts, name)
    assert (data.attributes, [row[0] for row in cells(data)]) == ([], texts)


def test_an_ignored_column_keeps_its_exact_text(load, cells):
    data = column(load, ["1.50", "NA", " x", ""], ignore=["x"])
    assert [row[0] for row in cells(data)] == ["1.50", "NA", " x", None]


@pytest.mark.parametrize(
    ("texts", "classes"),
    [
        (["1", "0", "", "1.0", "0", "0", "0"], ["0", "1"]),
        (["1", "0", "1"], ["1", "0"]),
        (["ill", "well", "well"], ["well", "ill"]),
        (["10", "3", "7"] * 2, ["3", "7", "10"]),
        (["+", "-"], ["-", "+"]),
        (["None", "mild"], ["None", "mild"]),
        (["01", "02"], ["01", "02"]),
        (["0.5", "1.25", "2"] * 9, []),
        ([str(age) for age in range(40, 60)], []),
    ],
)
def test_the_class_is_nominal_unless_it_is_a_measurement(texts, classes, load):
    data = column(load, texts, class_name="x")
    assert (data.classes, data.target.nominal) == (classes, bool(classes))


@pytest.mark.parametrize("class_name", [None, "result"])
def test_a_models_types_win_and_its_class_may_be_absent(class_name, load, cells):
    like = [
        Attribute("grade", "nominal", ("1", "2", "NA")),
        Attribute("smoker", "nominal", ("true", "false")),
        Attribute("code"),
        Attribute("result", "nominal", ("0", "1")),
    ]
    text = "code,smoker,grade,note\n007,TRUE,2.0,1.50\n8,,NA,NA\n9,false,5,\n"
    data = load(text, like=like, class_name=class_name, ignore=["note"])
    assert cells(data) == [[7, "true", "2", "1.50"], [8, None, "NA", "NA"], [9, "false", "5", None]]
    assert cells(load(text, like=like)) == cells(data)
    with pytest.raises(InputError, match="line 2: 'low' in column 'code' is not a number"):
        load("code,grade\nlow,1\n", like=like)


def test_stray_quotes_and_delimiters_in_text(load, cells):
    data = load('size,tags,c\n5" disk,a;b,x\n3" disk,"c,;\nd",y\n')
    assert cells(data) == [['5" disk', "a;b", "x"], ['3" disk', "c,;\nd", "y"]]


def test_a_header_alone_is_no_rows(load):
    assert load("a,b,c\n").matrix.shape == load("a,b,c").matrix.shape == (0, 3)


@pytest.mark.parametrize(("limit", "value"), [("MAX_COLUMNS", 3), ("MAX_CELLS", 11)])
def test_limits(limit, value, load, monkeypatch):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=f"over the limit of {value}"):
        load(CLEAN)
