import gzip
import io
import json
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from tests.cohorts import awkward, cohort
from tests.estimators import name, small_estimators
from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.jvm import batch
from wekabridge.jvm.runtime import java_class
from wekabridge.storage.archive import from_bytes, to_bytes


@pytest.fixture(scope="module")
def content():
    return to_bytes(wb.MinimumRisk(wb.J48()).fit(cohort()).fitted_)


def entries(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {entry: archive.read(entry) for entry in archive.namelist()}


def rewritten(content, changed=None, **manifest):
    parts = entries(content) | (changed or {})
    parts["manifest.json"] = json.dumps(json.loads(parts["manifest.json"]) | manifest)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for entry, part in parts.items():
            archive.writestr(entry, part)
    return out.getvalue()


@pytest.mark.parametrize("model", small_estimators(), ids=name)
def test_a_loaded_model_is_the_saved_one(model, tmp_path):
    data, path = awkward(), tmp_path / "my model é.wbm"
    wb.save_model(model.fit(data), path)
    loaded = wb.load_model(path)
    assert type(loaded) is type(model) and loaded.fitted_.header == model.fitted_.header
    assert (wb.to_scheme(loaded), str(loaded)) == (wb.to_scheme(model), str(model))
    for ours, theirs in zip(loaded.fitted_.predict(data), model.fitted_.predict(data), strict=True):
        np.testing.assert_array_equal(ours, theirs)
    assert not any(b"wekabridge." in part for part in entries(path.read_bytes()).values())


@pytest.mark.parametrize(
    "labels",
    [[3, 7], [True, False], ["b", "a"], [2.0, 1.0], np.array(["2020", "2021"], "datetime64[D]")],
    ids=str,
)
def test_the_users_labels_come_back(labels, tmp_path):
    data = cohort()
    X, y = pd.DataFrame(data.X, columns=list("abcd")), np.array(labels)[data.y]
    model = wb.J48().fit(X, y)
    wb.save_model(model, tmp_path / "m.wbm")
    predicted = wb.load_model(tmp_path / "m.wbm").predict(X)
    np.testing.assert_array_equal(predicted, model.predict(X), strict=True)


def test_the_manifest_says_what_the_model_is(content):
    manifest = json.loads(entries(content)["manifest.json"])
    assert (manifest["format"], manifest["version"]) == ("wekabridge-model", 2)
    assert manifest["event"] == "ill"
    assert manifest["scheme"] == "MinimumRisk -S 1 -W J48"
    assert manifest["class"]["values"] == ["well", "ill"]
    assert manifest["libraries"]["numpy"] == np.__version__


def test_a_very_deep_tree_is_stored():
    # Alternating blocks make each split peel off one block.
    x = np.arange(3000.0)
    columns = (Attribute("x"), Attribute("y", "nominal", ("a", "b")))
    data = Dataset(columns, np.column_stack([x, x // 3 % 2]), np.ones(len(x)))
    model = wb.WekaClassifier("RandomTree").fit(data)
    assert (model.predict_proba(data).argmax(axis=1) == data.y).all()
    scores = from_bytes(to_bytes(model.fitted_)).predict(data).scores
    np.testing.assert_array_equal(scores, model.predict_proba(data))


def test_no_cut_or_changed_byte_gives_a_wrong_model(content):
    data, random = cohort(), np.random.default_rng(0)
    expected = from_bytes(content).predict(data).scores
    for position in random.integers(4, len(content), 150):
        with pytest.raises(wb.InputError, match="truncated or damaged"):
            from_bytes(content[:position])
        changed = bytearray(content)
        changed[position] ^= int(random.integers(1, 256))
        try:
            fitted = from_bytes(bytes(changed))
        except wb.InputError:
            continue
        np.testing.assert_array_equal(fitted.predict(data).scores, expected)


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ({"version": 99}, "newer format, version 99"),
        ({"version": "one"}, "damaged"),
        ({"format": "other"}, "not a wekabridge model"),
        ({"model": {"kind": "future", "fields": {}}}, "unknown kind of model, 'future'"),
        ({"model": {"kind": "average", "fields": {}}}, "damaged"),
        ({"model": {"array": "absent.npy"}}, "damaged"),
        ({"model": 3}, "damaged"),
        ({"scheme": None}, "damaged"),
        ({"attributes": None}, "damaged"),
    ],
)
def test_a_bad_manifest_is_refused(content, manifest, message):
    with pytest.raises(wb.InputError, match=message):
        from_bytes(rewritten(content, **manifest))


def test_an_array_of_objects_is_not_unpickled(content):
    out = io.BytesIO()
    np.save(out, np.array([{}], dtype=object))
    with pytest.raises(wb.InputError, match="damaged"):
        from_bytes(rewritten(content, {"arrays/0.npy": out.getvalue()}))


@pytest.mark.parametrize(
    ("held", "message"),
    [
        (b"", "it is empty"),
        (pickle.dumps({}), "it is not a wekabridge model"),
        (gzip.compress(bytes(1000))[:-9], "truncated or damaged"),
    ],
    ids=["empty", "pickle", "gzip"],
)
def test_other_files_are_refused_by_name(held, message, tmp_path):
    (tmp_path / "odd").write_bytes(held)
    with pytest.raises(wb.InputError, match=f"odd: .*{message}"):
        wb.load_model(tmp_path / "odd")


def saved_by_weka(path, scheme, data, *, header=True):
    """Trains and saves as the Explorer does. Gives Weka's own scores."""
    wb.write_arff(data, path.with_suffix(".arff"))
    source = java_class("weka.core.converters.ConverterUtils$DataSource")
    rows = source.read(str(path.with_suffix(".arff")))
    rows.setClassIndex(data.class_index)
    model = java_class(batch.recipe((scheme,)).class_name)()
    model.buildClassifier(rows)
    both = [model, rows.stringFreeStructure()]
    java_class("weka.core.SerializationHelper").writeAll(str(path), both[: 1 + header])
    return np.array([np.array(model.distributionForInstance(row)) for row in rows])


@pytest.mark.parametrize("scheme", ["J48", "Logistic", "RandomForest"])
def test_wekas_own_models_load_with_the_class_anywhere(scheme, tmp_path):
    data = cohort(gaps=0.05).with_class("colour")
    expected = saved_by_weka(tmp_path / "weka.model", scheme, data)
    loaded = wb.load_model(tmp_path / "weka.model")
    np.testing.assert_array_equal(loaded.predict_proba(data), expected)
    assert loaded.fitted_.scheme.split()[0].endswith(scheme)


def test_weka_models_that_we_cannot_use_are_refused_by_name(tmp_path):
    path, data = tmp_path / "weka.model", cohort()
    noted = Dataset(
        (Attribute("note", "string", ("a",)), data.target), np.zeros((3, 2)), np.ones(3)
    )
    for scheme, rows, header, message in [
        ("J48", data, False, "J48 was saved without its training header"),
        ("M5P", data.with_class("age"), True, "M5P predicts a number, 'age'"),
        ("ZeroR", noted, True, "ZeroR was trained with the string column 'note'"),
    ]:
        saved_by_weka(path, scheme, rows, header=header)
        with pytest.raises(wb.InputError, match=message):
            wb.load_model(path)
    java_class("weka.core.SerializationHelper").write(str(path), "only text")
    with pytest.raises(wb.InputError, match="not a Weka classifier"):
        wb.load_model(path)


def test_a_cut_weka_model_is_refused(tmp_path):
    saved_by_weka(tmp_path / "whole.model", "J48", cohort())
    whole = (tmp_path / "whole.model").read_bytes()
    for position in np.linspace(2, len(whole) - 1, 40).astype(int):
        (tmp_path / "cut.model").write_bytes(whole[:position])
        with pytest.raises(wb.InputError, match="truncated or damaged"):
            wb.load_model(tmp_path / "cut.model")
