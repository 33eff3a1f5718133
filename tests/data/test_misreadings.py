"""Files that were once misread or refused. Each stands for a kind, which is tested beside it."""

import csv
import json
import shlex
from pathlib import Path

import numpy as np
import pytest

import wekabridge as wb

FAULTS = Path(__file__).with_name("faults")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def evaluated(cli):
    def run(name, *options):
        ran = cli(
            "evaluate",
            FAULTS / name,
            "--folds",
            3,
            "--scheme",
            "BalancedBagging",
            "--json",
            *options,
        )
        assert ran.status == 0, ran.err
        return json.loads(ran.out)

    return run


@pytest.fixture
def predicted(cli):
    def run(training, new, *options):
        assert (
            cli(
                "train", training, "--scheme", "BalancedBagging -I 3", "--model", "m.wbm", *options
            ).status
            == 0
        )
        ran = cli("predict", "m.wbm", new, "--out", "out.csv")
        assert ran.status == 0, ran.err
        with Path("out.csv").open() as lines:
            return list(csv.DictReader(lines)), ran.err

    return run


def first_column(load, texts, **options):
    rows = "".join(f"{text},{'ab'[i % 2]}\n" for i, text in enumerate(texts))
    data = load(f"x,result\n{rows}", **options)
    return data.columns[0], data.matrix[:, 0]


def day(text):
    return np.datetime64(text, "ms").astype(float)


def test_a_note_does_not_change_the_decimal_mark(predicted):
    training = FAULTS / "mark_train.csv"
    noted, clean = (
        predicted(training, FAULTS / f"mark_{n}.csv", "--ignore", "note")[0]
        for n in ("note", "clean")
    )
    assert [row | {"note": ""} for row in noted] == [row | {"note": ""} for row in clean]
    assert noted[0]["creatinine"] == "1.383"


@pytest.mark.parametrize("ignore", [[], ["icd"]])
def test_only_numeric_columns_show_the_decimal_mark(ignore):
    assert wb.read_data(FAULTS / "mark_icd.csv", ignore=ignore).matrix[:, 0].tolist() == [
        1.234,
        2.5,
        3.125,
    ]


def test_one_column_never_makes_thousands_of_anothers_fractions(load):
    text = 'creatinine,answers,y\n1.383,"2,3",a\n1.526,4,b\n'
    with pytest.raises(wb.InputError, match=r"'1\.383' .* --decimal"):
        load(text)
    assert load(text, types={"answers": "nominal"}).matrix[0, 0] == 1.383


@pytest.mark.parametrize(
    ("training", "options", "new", "value"),
    [
        ('x,y\n"1,234",a\n"12,000",b\n', {"decimal": "."}, 'x\n"2,345"\n', 2345),
        ("x\ty\n1.234\ta\n5\tb\n", {"decimal": ","}, "x\tz\n2.345\tq\n", 2345),
        ("x\ty\n1,5\ta\n2\tb\n", {}, "x\tz\n2,345\tq\n", 2.345),
        ("x;y\n1.5;a\n2;b\n", {}, "x;z\n2.345;q\n", 2.345),
        ("x,y\n1.5,a\n2,b\n", {}, "x;z\n2,345;q\n", 2.345),
        ("x;y\n1,5;a\n2;b\n", {}, "x,z\n2.345,q\n", 2.345),
        ("x,y\n50 kg,a\n60 kg,b\n", {}, "x\n70\n", 70),
        (
            "x,y\n20240131,a\n20240201,b\n",
            {"types": {"x": "date"}},
            "x\n20240305\n",
            day("2024-03-05"),
        ),
        ("x,y\n1/31/2024,a\n2/1/2024,b\n", {}, "x\n3/5/2024\n", day("2024-03-05")),
    ],
)
def test_a_saved_model_reads_new_files_as_it_read_its_own(training, options, new, value, load):
    wb.save_model(wb.WekaClassifier("ZeroR").fit(load(training, **options)), "m.wbm")
    header = wb.load_model("m.wbm").fitted_.header
    assert load(new, like=[*header.attributes, header.target]).matrix[0, 0] == value


def test_the_model_remembers_that_the_day_comes_first(predicted, cli):
    assert (
        predicted(FAULTS / "dmy_train.csv", FAULTS / "dmy_new.csv")[0][0]["visit"] == "2024-12-03"
    )
    Path("us.csv").write_text("visit\n03/12/2024\n12/31/2024\n")
    assert (
        "is not a date with the day first"
        in cli("predict", "m.wbm", "us.csv", "--out", "o.csv").err
    )
    assert (
        cli("predict", "m.wbm", "us.csv", "--out", "o.csv", "--type", "visit=date:mdy").status == 0
    )
    assert "2024-03-12" in Path("o.csv").read_text()


def test_another_unit_than_the_models_is_refused(load):
    training = load("x,y\n50 kg,a\n60 kg,b\n")
    with pytest.raises(wb.InputError, match="'130 lb' in column 'x' is not a number in 'kg'"):
        load("x\n130 lb\n140 lb\n", like=training.columns)


def test_plus_and_minus_are_labels(cells):
    assert ["".join(row) for row in cells(wb.read_data(FAULTS / "plusminus.csv"))] == [
        "+-+",
        "---",
        "-+-",
        "---",
        "+++",
    ]


def test_predict_drops_no_row_and_says_which_are_empty(predicted):
    rows, said = predicted(FAULTS / "mark_train.csv", FAULTS / "gaprow.csv", "--ignore", "note")
    assert [row["age"] for row in rows] == ["50", "", "", "", "60"]
    assert "no value at all for the model in 3 rows" in said
    Path("one.csv").write_text("visit\n03/12/2024\n\n04/12/2024\n")
    assert len(predicted(FAULTS / "dmy_train.csv", "one.csv")[0]) == 3


@pytest.mark.parametrize(("last", "count"), [("Sum,70,1.1", 3), ("Total,110,3.4", 2)])
def test_predict_leaves_out_totals_only_if_they_add_up(predicted, last, count):
    Path("new.csv").write_text(f"name,age,creatinine\nLi,50,1.2\nWu,60,2.2\n{last}\n")
    assert len(predicted(FAULTS / "mark_train.csv", "new.csv", "--ignore", "note")[0]) == count


def test_a_rare_word_that_recurs_among_a_few_codes_is_a_label(load):
    texts = ["9", "10", "11"] * 200 + ["other"] * 3
    assert first_column(load, texts)[0].values == ("9", "10", "11", "other")


def test_accents_match_in_either_unicode_form(load):
    assert first_column(load, ["Köln", "Köln", "Ko\u0308ln", "Lyon"])[0].values == ("Köln", "Lyon")


def test_a_limit_of_detection(evaluated):
    found = evaluated("lod.csv")
    assert found["recall"][1] > 0.95
    assert "'<0.01' is taken as 0.005" in found["notices"][0]


def test_one_capital(evaluated):
    found, clean = evaluated("one_capital.csv"), evaluated("base.csv")
    assert (found["classes"], found["auc"]) == (clean["classes"], clean["auc"])
    assert "both 'yes' and 'Yes'" in found["notices"][0]


def test_padded_labels():
    assert wb.read_data(FAULTS / "tab_padded_labels.csv").columns[1].values == ("no", "yes")


def test_zero_padded_codes_are_a_predictor(evaluated):
    assert evaluated("zero_padded_codes.csv")["auc"] == 1


def test_codes_among_numbers_are_labels():
    with pytest.warns(wb.Notice, match="among its numbers"):
        assert {"428", "V57", "250.83"} < set(
            wb.read_data(FAULTS / "mixed_codes.csv").columns[1].values
        )


@pytest.mark.parametrize(
    ("name", "names", "said"),
    [
        ("space_separated.txt", "age sbp event", None),
        ("no_header.data", "V1 V2 V3", "holds values and no names"),
        ("two_header_rows.csv", "ID age sbp event", "names are on line 2"),
        ("r_write_table.tsv", "rownames age sbp event", "its row name"),
    ],
)
def test_layouts(name, names, said, cli):
    data, found = wb.read_data(FAULTS / name), cli("inspect", FAULTS / name)
    assert [column.name for column in data.columns] == names.split()
    assert (data.X[:2].tolist(), len(data)) == ([[50, 131], [78, 125.6]], 48)
    assert said in found.err if said else not found.err


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("  a   b  c\n 50  131.5  no \n 60   120 yes\n 70 100 no\n", {}),
        (
            '"a" "b" "c"\n"1" 50 131.5 "no"\n"2" 60 120 "yes"\n"3" 70 100 "no"\n',
            {"ignore": ["rownames"]},
        ),
        ("50,131.5,no\n60,120,yes\n70,100,no\n", {}),
        ("50 131.5 no\n60 120 yes\n70 100 no\n", {}),
        ("a,b,c\nyears,mmHg,\n50,131.5,no\n60,120,yes\n70,100,no\n", {}),
        ("a,b,c\nyears,$,\n50,131.5,no\n60,120,yes\n70,100,no\n", {}),
        ("2019,2020,c\n50,131.5,no\n60,120,yes\n70,100,no\n", {}),
        ('say "a,b,c\nd;e;f\n1,2,3\n50,131.5,no\n60,120,yes\n70,100,no\n', {"header_row": 3}),
        ("50,131.5,no\n60,120,yes\n70,100,no", {"header_row": 0}),
    ],
)
def test_other_layouts(text, options, load):
    data = load(text, **options)
    assert (data.X.tolist(), data.y.tolist()) == ([[50, 131.5], [60, 120], [70, 100]], [0, 1, 0])


def test_quoted_thousands_are_read_with_the_option_that_the_refusal_names(cli):
    ran = cli("inspect", FAULTS / "quoted_thousands.csv")
    assert (ran.status, "--decimal ." in ran.err) == (2, True)
    assert wb.read_data(FAULTS / "quoted_thousands.csv", decimal=".").matrix[1, 0] == 78001


def test_a_numeric_class_in_arff(evaluated):
    assert evaluated("numeric_class.arff")["classes"] == ["0", "1"]


NUMBERS = [f"{n / 4}" for n in range(1, 41)]


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["50 kg", "61.5kg", "70 Kg", "80"], [50, 61.5, 70, 80]),
        (["1 year", "2 years", "36 years"], [1, 2, 36]),
        (["5.1 mmol/L", "<0.5 mmol/L", "7 mmol/L"], [5.1, 0.25, 7]),
        (["0.5", "≥60", "> 90", "90+", "<=2"], [0.5, 60, 90, 90, 1]),
        (["0.5", "Unknown", "not recorded", "1.5"], [0.5, np.nan, np.nan, 1.5]),
        (
            [*(f"{hour}:30" for hour in range(13)), "02:15:00", "NA"],
            [*(hour + 0.5 for hour in range(13)), 2.25, np.nan],
        ),
        (["2024-01", "2023-12"], [day("2024-01"), day("2023-12")]),
        (["1/10/24", "1/31/99"], [day("2024-01-10"), day("1999-01-31")]),
        (["Jan-24", "03/2024", "2024Q2"], [day("2024-01"), day("2024-03"), day("2024-04")]),
        (["05MAR2024", "5-Mar-24", "05.03.24"], [day("2024-03-05")] * 3),
    ],
)
def test_values_that_are_not_labels(texts, values, load):
    np.testing.assert_array_equal(first_column(load, texts)[1], values)


@pytest.mark.parametrize(
    "texts",
    [
        ["<=20", "20-50", ">50"],
        ["<5", ">=5"],
        ["1st", "2nd", "3rd"],
        ["3G", "4G", "5G"],
        ["AA", "Aa", "aa"],
        ["1.2.10", "1.3.11"],
        ["10-19", "20-29"],
        ["1:10", "1:20", "1:40"],
        ["1", "2", "3", "4", "1OT"],
        [*map(str, range(98100, 98130)), "98115-4820"],
        [f"{n}{seat}" for n in range(1, 9) for seat in "ABC"],
        [f"UA{n}" for n in range(4700)],
        [*map(str, range(100, 130)), *(f"A/{n} 21171" for n in range(6))],
    ],
    ids=lambda texts: texts[-1],
)
def test_labels(texts, load):
    assert first_column(load, texts * 3)[0].values == tuple(texts)


@pytest.mark.parametrize(
    "texts",
    [
        [*NUMBERS, "#DIV/0!"],
        [*NUMBERS, *["not done"] * 90],
        [*(f"{n} kg" for n in NUMBERS), *(f"{n} lb" for n in NUMBERS[:30])],
        ["01/02/2031", "03/04/2031"],
        [f"{year}-03-{d:02}" for year in (23, 24) for d in range(1, 29)],
        ["2031-02-01", "2031-02-02", "soon"],
    ],
    ids=lambda texts: texts[-1],
)
def test_each_type_that_a_refusal_names_settles_it(texts, load):
    with pytest.raises(wb.InputError, match=r"line \d+") as refusal:
        first_column(load, texts)
    words = shlex.split(str(refusal.value).partition(";")[2].replace(",", ""))
    kinds = [words[j + 1].removeprefix("x=") for j, word in enumerate(words) if word == "--type"]
    assert len(kinds) == 2
    for kind in kinds:
        column, values = first_column(load, texts, types={"x": kind})
        assert (column.type, np.isnan(values[0])) == (kind.partition(":")[0], False)


@pytest.mark.parametrize("name", ["d.csv", "d.arff"])
def test_a_type_makes_a_column_an_input(name):
    matrix = np.column_stack([np.arange(60), np.arange(60) % 3, np.arange(60) % 2])
    target = wb.Attribute("y", "nominal", ("a", "b"))
    wb.write_data(
        wb.Dataset((wb.Attribute("id"), wb.Attribute("grade"), target), matrix, np.ones(60)), name
    )
    assert wb.read_data(name).attributes == [wb.Attribute("grade")]
    data = wb.read_data(name, types={"id": "numeric", "grade": "nominal"})
    assert data.attributes == [
        wb.Attribute("id"),
        wb.Attribute("grade", "nominal", ("0", "1", "2")),
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--type", "x"], "NAME=TYPE"),
        (["--type", "x=real"], "must be one of nominal, numeric, date"),
        (["--type", "xx=numeric"], "did you mean 'x'"),
        (["--type", "x=date"], "is not a date"),
        (["--type", "x=numeric", "--ignore", "x"], "cannot be ignored too"),
        (["--decimal", ";"], "must be '.' or ','"),
        (["--header-row", -1], "a line's number"),
        (["--header-row", 9999], "line 9999 is empty"),
        (["--sheet", "data"], "--sheet has no meaning"),
    ],
)
def test_bad_options(cli, options, cause):
    ran = cli("inspect", FAULTS / "base.csv", *options)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err


def test_predict_says_how_many_rows_are_far_outside_the_training_range(predicted):
    Path("new.csv").write_text("age,creatinine\n54,1.2\n540,1.2\n95,1.3\n60,120\n")
    said = predicted(FAULTS / "mark_train.csv", "new.csv", "--ignore", "note")[1]
    assert "far outside the training range in 2 rows: in row 2, 'age' is 540" in said


def test_a_column_with_none_of_the_models_labels_is_refused(predicted, cli):
    training = FAULTS / "tab_padded_labels.csv"
    Path("new.csv").write_text("age,diabetes\n" + "50,YES\n60,No\n" * 15)
    assert predicted(training, "new.csv")[1] == ""
    Path("new.csv").write_text("age,diabetes\n" + "50,oui\n60,non\n" * 15)
    ran = cli("predict", "m.wbm", "new.csv", "--out", "refused.csv")
    assert (ran.status, Path("refused.csv").exists()) == (2, False)
    assert "it has 'oui', 'non', and the model has 'no', 'yes'" in ran.err
