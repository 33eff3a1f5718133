"""The rows that each stored model is tried on. It imports nothing that only tests need."""

import json
from pathlib import Path

import numpy as np

import wekabridge as wb

STORED = Path(__file__).parent / "stored"
PRESENT = sorted([*STORED.glob("*/*.wbm"), *STORED.glob("*/*.model")])


def rows_of(path):
    variant = path.stem.partition("-")[2]
    return STORED / (f"rows-with-{variant}.arff" if variant in ("keys", "text") else "rows.arff")


def assert_still_predicts(path):
    model = wb.load_model(path)
    name = path.stem.partition("-")[0]
    assert type(model).__name__ == name and str(model).startswith(name)
    prediction = model.fitted_.predict(wb.read_arff(rows_of(path)))._asdict()
    for name, expected in json.loads(Path(f"{path}.json").read_text()).items():
        np.testing.assert_allclose(prediction[name], expected, atol=1e-5, err_msg=str(path))
