"""Models that earlier releases wrote must still open, and give the scores that they gave.

The files under stored/ are never written again. A new scheme or format version has none yet: its
first run writes them and fails, so that they get committed. Router-boosting.wbm holds both of
scikit-learn's gradient boosters, as 1.7.0 saved them.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from tests.cohorts import cohort, notes
from tests.plugin.hosts import SMALL
from tests.storage.stored_rows import PRESENT, STORED, assert_still_predicts, rows_of
from wekabridge.jvm.runtime import wrapper_module
from wekabridge.schemes.registry import SCHEMES
from wekabridge.storage.archive import FORMAT_VERSION

TEXT = {"notes": "text"}
CURRENT = STORED / f"version-{FORMAT_VERSION}"
WANTED = [CURRENT / f"{scheme.name}.wbm" for scheme in SCHEMES]
WANTED += [CURRENT / "Router.model", CURRENT / "Calibrated-recalibrated.wbm"]
WANTED += [
    CURRENT / f"{name}.wbm" for name in ("AutoRouter-keys", "AutoRouter-text", "ScikitLearner-text")
]
FILES = sorted({*WANTED, *PRESENT})


def with_keys():
    """A column of many labels, two that matter only together, and a date."""
    random = np.random.default_rng(0)
    town, a, b = (random.integers(count, size=300) for count in (15, 2, 3))
    frame = pd.DataFrame({"town": [f"t{j}" for j in town], "a": a, "b": b})
    frame["seen"] = pd.to_datetime(random.integers(450_000, 460_000, 300), unit="h")
    return wb.read_data(frame.assign(ill=(town % 5 == 0) | ((a + b) % 2 == 0) & (b < 2)))


ROWS = {
    "rows": lambda: cohort((24, 12, 10), gaps=0.05, shift=3),
    "rows-with-keys": with_keys,
    "rows-with-text": lambda: wb.read_data(notes(), types=TEXT),
}


def store(path):
    rows = rows_of(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not rows.exists():
        wb.write_arff(ROWS[rows.stem](), rows)
    name, _, variant = path.stem.partition("-")
    data = wb.read_data(rows, types=TEXT if variant == "text" else None)
    model = wb.from_scheme(SMALL[name]).fit(data)
    model = wb.recalibrate(model, data) if variant == "recalibrated" else model
    if path.suffix == ".wbm":
        wb.save_model(model, path)
    else:
        loaded = wrapper_module("weka.core.converters").load_any_file(str(rows), class_index="last")
        in_weka = wb.to_weka(model)
        in_weka.build_classifier(loaded)
        in_weka.serialize(str(path), header=loaded.copy_structure())
    scores, risks = model.fitted_.predict(data)
    expected = {"scores": scores} | ({} if risks is None else {"risks": risks})
    text = json.dumps({name: array.round(7).tolist() for name, array in expected.items()})
    Path(f"{path}.json").write_text(text + "\n")


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_stored_model_still_predicts(path):
    if not path.exists():
        store(path)
        pytest.fail(f"{path.name} is new: commit it")
    assert_still_predicts(path)
