"""Columns of free text, under `--type NAME=text`."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from tests.cohorts import notes
from tests.estimators import name, small_estimators

TEXT = {"notes": "text"}


@pytest.mark.parametrize("model", small_estimators(), ids=name)
def test_every_scheme_learns_from_words_and_keeps_them(model, tmp_path):
    wb.save_model(model.fit(wb.read_data(notes(), types=TEXT)), tmp_path / "m.wbm")
    loaded, new = wb.load_model(tmp_path / "m.wbm"), notes(seed=1)
    np.testing.assert_array_equal(loaded.predict_proba(new), model.predict_proba(new))
    assert wb.assess(loaded, new).auc > 0.7


def test_the_vocabulary_is_the_training_rows_and_holds_no_text(tmp_path):
    frame = notes()
    frame.loc[150:, "notes"] += " unseen"
    model = wb.C45().fit(wb.read_data(frame, types=TEXT).take(np.arange(150)))
    wb.save_model(model, tmp_path / "m.wbm")
    manifest = zipfile.ZipFile(tmp_path / "m.wbm").read("manifest.json").decode().lower()
    assert '"fievre"' in manifest and "unseen" not in manifest and "name0x" not in manifest
    assert "notes: fievre > 0: ill" in str(model)


def test_texts_that_say_nothing_give_chance():
    result = wb.evaluate("AutoRouter", wb.read_data(notes(600, telling=False), types=TEXT), 3)
    assert result.inputs == ["age", "notes"] and abs(result.auc - 0.5) < 0.1


@pytest.mark.parametrize("texts", [["", "?!", "a"], ["same words"] * 3])
def test_a_column_without_telling_words_does_no_harm(texts):
    frame = notes(90).assign(notes=texts * 30)
    frame["age"] += 3 * (frame["outcome"] == "ill")
    assert wb.evaluate("AutoRouter", wb.read_data(frame, types=TEXT), 2).auc > 0.9


@pytest.mark.parametrize("kind", ["csv", "arff", "xlsx"])
def test_from_a_file_to_reasons(cli, kind, tmp_path):
    old, new, model = tmp_path / f"old.{kind}", tmp_path / f"new.{kind}", tmp_path / "m.wbm"
    for seed, path in enumerate((old, new)):
        wb.write_data(wb.read_data(notes(seed=seed), types=TEXT), path)
    data = [old, "--type", "notes=text", "--scheme", "BalancedBagging -I 3"]
    assert json.loads(cli("evaluate", *data, "--test", new, "--json").out)["auc"] > 0.95
    assert cli("evaluate", *data, "--folds", "2", "--report", tmp_path / "page").status == 0
    assert cli("train", *data, "--model", model).status == 0
    assert json.loads(cli("evaluate", new, "--model", model, "--json").out)["auc"] > 0.95
    assert cli("recalibrate", model, new, "--out", tmp_path / "again.wbm").status == 0
    assert (
        cli("explain", model, new, "--out", tmp_path / "why").out.split("\n")[1].startswith("notes")
    )
    assert cli("predict", model, new, "--reasons", "1", "--out", tmp_path / "out.csv").status == 0
    assert (
        pd.read_csv(tmp_path / "out.csv")["reason_1"].dropna().str.startswith("notes = word").all()
    )
    ran = cli("resample", *data[:3], "--sampler", "smote", "--out", tmp_path / "more.csv")
    assert ran.status == 2 and "would work on the words of a text" in ran.err


def test_an_array_cannot_stand_for_texts():
    data = wb.read_data(notes(), types=TEXT)
    with pytest.raises(wb.InputError, match="'notes' was fitted as text"):
        wb.C45().fit(data).predict(data.X)
