import csv
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import wekabridge as wb
from tests.cohorts import awkward, cohort
from wekabridge.data.attribute import Attribute
from wekabridge.data.table import Table
from wekabridge.jvm import batch
from wekabridge.jvm.runtime import java_class
from wekabridge.learners.instances import java_header
from wekabridge.storage.files import read_model

SCHEME = "BalancedBagging -I 3 -W J48"
ADDED = ["predicted", "score_well", "score_ill", "risk_well", "risk_ill"]


@pytest.fixture(autouse=True)
def folder(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wb.write_arff(cohort(), "train.arff")
    wb.write_arff(cohort(seed=1), "new.arff")
    assert cli("train", "train.arff", "--scheme", SCHEME, "--model", "m.wbm").status == 0


def rows(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def refused(ran, cause):
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err
    assert not Path("out.csv").exists()


@pytest.mark.parametrize("make", [cohort, awkward])
@pytest.mark.parametrize("out", ["out.arff", "out.csv"])
def test_the_input_then_the_schemes_decisions_and_calibrated_risks(cli, make, out):
    training, new = make(), make(seed=1)
    wb.write_arff(training, "train.arff")
    wb.write_arff(new, "new.arff")
    cli("train", "train.arff", "--scheme", SCHEME, "--model", "m.wbm")
    assert cli("predict", "m.wbm", "new.arff", "--out", out).status == 0
    written, k = wb.read_data(out, like=None if "arff" in out else new.columns), len(new.classes)
    np.testing.assert_array_equal(written.matrix[:, :5], new.matrix)
    np.testing.assert_array_equal(written.weights, new.weights)
    written = wb.read_data(out)
    scores = wb.from_scheme(SCHEME).fit(training).predict_proba(new)
    risks = wb.Calibrated(wb.from_scheme(SCHEME)).fit(training).predict_risk(new)
    np.testing.assert_array_equal(written.matrix[:, -2 * k :], np.hstack([scores, risks]))
    decided = [written.columns[5].values[int(code)] for code in written.matrix[:, 5]]
    assert decided == [new.classes[c] for c in scores.argmax(axis=1)]


def test_columns_and_labels_go_by_name_and_the_rest_is_kept(cli):
    cli("predict", "m.wbm", "new.arff", "--out", "expected.csv")
    expected = rows("expected.csv")[::-1]
    names = ["noise", "colour", "age", "dose"]
    lines = [
        ";".join([f"00{j}", *(row[name].replace(".", ",") for name in names), "Zoë, 1.50"])
        for j, row in enumerate(expected)
    ]
    text = "\r\n".join([";".join(["id", *names, "note"]), *lines])
    Path("new.csv").write_bytes(text.encode("cp1252"))
    ran = cli("predict", "m.wbm", "new.csv", "--out", "out.csv")
    found = rows("out.csv")
    assert (ran.status, ran.err, list(found[0])) == (0, "", ["id", *names, "note", *ADDED])
    for j, (row, wanted) in enumerate(zip(found, expected, strict=True)):
        del wanted["outcome"]
        assert row == wanted | {"id": f"00{j}", "note": "Zoë, 1.50"}


def test_an_unseen_label_is_missing_with_a_count_and_stays_in_the_output(cli):
    Path("new.csv").write_text("dose,age,noise,colour\n1,0,0,pink\n1,0,0,pink\n1,0,0,\n")
    ran = cli("predict", "m.wbm", "new.csv", "--out", "out.csv")
    pink, _, missing = rows("out.csv")
    assert "'pink', in 2 of 3 rows" in ran.err
    assert pink == missing | {"colour": "pink"}


def test_an_absent_column_is_refused(cli):
    Path("new.csv").write_text("dose,Age,noise,colour\n1,0,0,red\n")
    refused(cli("predict", "m.wbm", "new.csv", "--out", "out.csv"), "no column 'age'")


@pytest.mark.parametrize("count", [0, 1])
def test_no_row_and_one_row(cli, count):
    wb.write_data(cohort().take(slice(count)), "new.csv")
    assert cli("predict", "m.wbm", "new.csv", "--out", "out.csv").status == 0
    assert len(rows("out.csv")) == count


def test_many_rows_reach_java_in_slices_and_come_back_in_order(cli, monkeypatch):
    new, sizes, score = cohort((4000, 500), seed=2), [], batch.score
    wb.write_arff(new, "new.arff")
    expected = np.hstack(read_model("m.wbm").predict(new))
    monkeypatch.setattr(batch, "score", lambda m, h, X: sizes.append(len(X)) or score(m, h, X))
    cli("predict", "m.wbm", "new.arff", "--out", "out.arff")
    np.testing.assert_array_equal(wb.read_arff("out.arff").matrix[:, -4:], expected)
    assert max(sizes) < sum(sizes) == len(new)


def test_a_scored_file_needs_a_prefix(cli):
    cli("predict", "m.wbm", "new.arff", "--out", "once.csv")
    refused(cli("predict", "m.wbm", "once.csv", "--out", "out.csv"), "--prefix")
    cli("predict", "m.wbm", "once.csv", "--out", "out.csv", "--prefix", "b_")
    for row, first in zip(rows("out.csv"), rows("once.csv"), strict=True):
        assert row == first | {f"b_{name}": first[name] for name in ADDED}


def test_without_calibration_there_are_no_risks(cli):
    cli("train", "train.arff", "--scheme", SCHEME, "--model", "m.wbm", "--no-calibration")
    ran = cli("predict", "m.wbm", "new.arff", "--out", "out.csv")
    assert "not calibrated" in ran.err
    assert list(rows("out.csv")[0])[5:] == ADDED[:3]


@pytest.mark.parametrize("scheme", ["Calibrated -X 2 -S 1 -W J48", "AutoRouter -S 1"])
def test_a_scheme_with_risks_is_not_calibrated_again(cli, scheme):
    cli("train", "train.arff", "--scheme", scheme, "--model", "m.wbm")
    cli("predict", "m.wbm", "new.arff", "--out", "out.csv")
    assert read_model("m.wbm").scheme == scheme
    assert list(rows("out.csv")[0])[5:] == ADDED


def test_train_points_out_a_leak(cli):
    data = cohort()
    data.matrix[:, 1] = data.y
    wb.write_arff(data, "train.arff")
    assert "'age'" in cli("train", "train.arff", "--scheme", "J48", "--model", "m.wbm").err


def test_a_model_as_the_explorer_saves_it(cli):
    reader = java_class("weka.core.converters.ConverterUtils$DataSource")
    training, new = (reader.read(str(Path(name).resolve())) for name in ("train.arff", "new.arff"))
    for instances in (training, new):
        instances.setClassIndex(4)
    bayes = java_class("weka.classifiers.bayes.NaiveBayes")()
    bayes.buildClassifier(training)
    save_as_weka(bayes, training.stringFreeStructure())
    assert cli("predict", "weka.model", "new.arff", "--out", "out.csv").status == 0
    expected = [bayes.distributionForInstance(one)[1] for one in new]
    assert [float(row["score_ill"]) for row in rows("out.csv")] == expected


def save_as_weka(*objects):
    path = str(Path("weka.model").resolve())
    java_class("weka.core.SerializationHelper").writeAll(path, list(objects))


def test_a_truncated_model_is_refused_by_name(cli):
    whole = Path("m.wbm").read_bytes()
    for size in (40, len(whole) // 2, len(whole) - 1):
        Path("cut.wbm").write_bytes(whole[:size])
        ran = cli("predict", "cut.wbm", "new.arff", "--out", "out.csv")
        refused(ran, "cut.wbm: the model is truncated")


def rewritten(change):
    with zipfile.ZipFile("m.wbm") as old, zipfile.ZipFile("other.wbm", "w") as new:
        for name, content in change({name: old.read(name) for name in old.namelist()}).items():
            new.writestr(name, content)
    return "other.wbm"


def test_a_newer_model_is_refused_by_name(cli):
    def newer(entries):
        manifest = json.loads(entries["manifest.json"]) | {"version": 99}
        return entries | {"manifest.json": json.dumps(manifest)}

    ran = cli("predict", rewritten(newer), "new.arff", "--out", "out.csv")
    refused(ran, "other.wbm: the model has a newer format, version 99")


def test_a_class_outside_the_allow_list_is_refused_by_name(cli):
    save_as_weka(java_class("java.awt.Point")(), java_header(Table.of(cohort()).header))
    names = b"weka.classifiers.trees.J48", b"javax.swing.JInternalFrame"  # of equal length
    ours = rewritten(lambda entries: entries | {"weka.ser": entries["weka.ser"].replace(*names)})
    for model, name in (("weka.model", "java.awt.Point"), (ours, names[1].decode())):
        ran = cli("predict", model, "new.arff", "--out", "out.csv")
        refused(ran, f"{name} is outside the allow-list")
        assert model in ran.err


def test_formulas_reach_a_spreadsheet_as_text(cli):
    data = cohort()
    labelled = Attribute("outcome", "nominal", ("=1+1", "@ill"))
    wb.write_arff(replace(data, columns=(*data.columns[:4], labelled)), "train.arff")
    cli("train", "train.arff", "--scheme", "J48", "--model", "m.wbm")
    Path("new.csv").write_text("=A1,dose,age,noise,colour\n=1+1,-3,0,0,+red\n")
    cli("predict", "m.wbm", "new.csv", "--out", "out.csv")
    (row,) = rows("out.csv")
    cells = [row[name] for name in ("'=A1", "dose", "colour", "predicted")]
    assert cells == ["'=1+1", "-3", "'+red", "'=1+1"]


@pytest.mark.parametrize(
    "words",
    [
        ["train", "train.arff", "--model", "link.arff"],
        ["train", "train.arff", "--scheme", "MetaCost -cost-matrix a.cost", "--model", "a.cost"],
        ["predict", "m.wbm", "train.arff", "--out", "./train.arff"],
        ["predict", "m.wbm", "train.arff", "--out", "m.wbm"],
        ["convert", "link.arff", "train.arff"],
    ],
)
def test_an_output_that_is_an_input_is_refused(cli, words):
    Path("link.arff").symlink_to("train.arff")
    Path("a.cost").write_text("2 2\n0 1\n5 0\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    refused(cli(*words), "also an input")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["absent.wbm", "new.arff", "--out", "out.csv"], "absent.wbm"),
        (["new.arff", "m.wbm", "--out", "out.csv"], "not a wekabridge model"),
        (["m.wbm", "new.arff", "--out", "out.dta"], "must end in"),
        (["m.wbm", "new.arff", "--out", "out.csv", "--ignore", "age"], "the model needs it"),
    ],
)
def test_bad_input(cli, words, cause):
    refused(cli("predict", *words), cause)
