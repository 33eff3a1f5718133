"""A model's reasons: in Python, on the page and beside predictions."""

from dataclasses import replace
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
import shap

import wekabridge as wb
from tests.browser import opened
from tests.cohorts import awkward, cohort

DATA = cohort((720, 80), gaps=0.05, shift=1.5)
STORED = Path(__file__).parents[1] / "storage" / "stored"


@pytest.fixture(scope="module")
def model():
    return wb.AutoRouter().fit(DATA)


@pytest.mark.parametrize("scheme", ["AutoRouter", "J48", "Calibrated -W BalancedBagging -- -I 3"])
@pytest.mark.parametrize("data", [DATA, awkward()], ids=["plain", "awkward"])
def test_contributions_add_up(scheme, data):
    fitted, rows = wb.from_scheme(scheme).fit(data), data.take(slice(None, None, 9))
    found = wb.explain(fitted, rows)
    expected = fitted.predict_proba(rows)[:, data.event_code]
    np.testing.assert_allclose(found.base_values + found.values.sum(axis=1), expected, atol=1e-9)
    assert found.feature_names == [column.name for column in data.attributes]


def test_they_are_near_the_exact_shapley_values_and_noise_is_last(model):
    X, references = DATA.X[::20], np.array(model.fitted_.summary.references, float)
    exact = shap.KernelExplainer(lambda rows: model.predict_risk(rows)[:, 1], references)
    expected, found = exact.shap_values(X, silent=True, l1_reg=False), wb.explain(model, X)
    assert np.abs(found.values - expected).mean() < 0.2 * np.abs(expected).mean()
    assert np.corrcoef(found.values.ravel(), expected.ravel())[0, 1] > 0.97
    least = np.argsort(np.abs(found.values).mean(axis=0))[:2]  # with two classes, age is noise too
    assert {found.feature_names[j] for j in least} == {"age", "noise"}


def test_a_row_has_the_same_reasons_alone_and_after_saving(model, tmp_path):
    wb.save_model(model, tmp_path / "m.wbm")
    alone = wb.explain(wb.load_model(tmp_path / "m.wbm"), DATA.X[7:8])
    np.testing.assert_allclose(alone.values[0], wb.explain(model, DATA.X[:20]).values[7], atol=1e-9)


def test_shaps_plots_take_them(model):
    matplotlib.use("agg")
    found = wb.explain(model, DATA.take(slice(50)))
    labels = [label.get_text() for label in shap.plots.bar(found, show=False).get_yticklabels()]
    assert set(labels) == set(found.feature_names)
    labels = shap.plots.waterfall(found[0], show=False).figure.axes[0].get_yticklabels()
    assert any(f"{found.display_data[0, 3]} = colour" in label.get_text() for label in labels)
    matplotlib.pyplot.close("all")


def test_a_model_without_references_takes_them_from_the_rows():
    old, rows = (
        wb.load_model(STORED / "version-1/AutoRouter.wbm"),
        wb.read_data(STORED / "rows.arff"),
    )
    found = wb.explain(old, rows)
    total = found.base_values + found.values.sum(axis=1)
    np.testing.assert_allclose(total, old.predict_risk(rows)[:, -1], atol=1e-9)
    with pytest.raises(wb.InputError, match="at least 20 rows"):
        wb.explain(old, rows.take(slice(1)))


def test_the_page_and_the_reasons_of_flagged_rows(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "=<b>$dose_$"
    data = replace(DATA, columns=(replace(DATA.columns[0], name=name), *DATA.columns[1:]))
    wb.write_data(data, "a.csv")
    assert cli("train", "a.csv", "--scheme", "MinimumRisk", "--model", "m.wbm").status == 0
    assert cli("predict", "m.wbm", "a.csv", "--reasons", 2, "--out", "b.csv").status == 0
    scored = pd.read_csv("b.csv")
    assert (scored.reason_1.notna() == (scored.predicted == data.event)).all()
    assert scored.reason_1.str.startswith(f"'{name} = ").any()
    assert cli("explain", "m.wbm", "a.csv", "--row", 3, "--out", "e").status == 0
    with opened("e/index.html") as seen:
        text = seen.page.locator("main").inner_text()
        assert f"Row 3: a risk of {scored[f'risk_{data.event}'][2]:.4f}" in text
        assert name in text and "not causes" in text
        assert (seen.errors, seen.requests, seen.broken_images()) == ([], [], [])
        assert not seen.overflows(375)
    assert "no row 801" in cli("explain", "m.wbm", "a.csv", "--row", 801, "--out", "e").err
