"""How arff/indana-synthetic.arff was drawn: `python scripts/build_synthetic.py FILE`.

The figures and the seed were fixed before any classifier saw the data. Do not adjust them.
"""

import sys

import numpy as np
from numpy.random import RandomState  # its streams are frozen, unlike Generator's
from scipy.stats import truncnorm

from wekabridge.data.arff.writer import write_arff
from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.support.types import Floats

ROWS, EVENTS, SEED = 2229, 107, 2002
ECG = ("ecg_1", "ecg_2", "ecg_3")
LABELS = {
    "sex": ("male", "female"),
    **dict.fromkeys(ECG, ("normal", "minor", "major")),
    **dict.fromkeys(
        ["diabetes", "prior_infarction", "prior_stroke", "smoker", "missing_indicator"],
        ("no", "yes"),
    ),
    "class": ("NO_EVENT", "EVENT"),
}
COMMENT = """\
SYNTHETIC DATA. No row is a real person, and no result on this file is a result on INDANA.

A stand-in for the private INDANA (SHEP) cohort of Pitti's 2002 report, with the attributes of
its annex, its 2,229 rows and its 107 cardiovascular deaths. Time to death gives the outcome away
and is left out, as in the report. Drawn once by scripts/build_synthetic.py, and never adjusted.

Age, sex and blood pressure follow SHEP (JAMA 1991;265:3255), and 4% with a prior infarction the
report. Hazard ratios for age, sex, smoking, systolic pressure and cholesterol follow the INDANA
score (Pocock et al., BMJ 2001;323:75). Everything else is assumed, the ECG categories included.

age (years), height (cm), weight (kg), heart_rate (per minute), sbp and dbp (mmHg),
cholesterol (mmol/l), bmi (kg/m2). missing_indicator has no bearing on the class.
Licence: GNU General Public License, version 3 or later."""


def patients(random: RandomState) -> dict[str, Floats]:
    def share(p: float) -> Floats:
        return (random.random_sample(ROWS) < p).astype(float)

    def normal(centre: float, spread: float, low: float, high: float) -> Floats:
        bounds = (low - centre) / spread, (high - centre) / spread
        return truncnorm.ppf(random.random_sample(ROWS), *bounds, centre, spread)

    female = share(0.57)
    height = np.round(173 - 14 * female + normal(0, 6.5, -22, 22))
    weight = np.round(normal(27.5, 5, 15, 50) * (height / 100) ** 2)
    # Cutting a tail moves the mean and the SD. After it, age has 72 (6.7) and dbp 77 (9.7).
    return {
        "sex": female,
        "age": np.round(normal(70.9, 7.7, 59.5, 100)),
        "height": height,
        "weight": weight,
        "diabetes": share(0.10),
        "heart_rate": np.round(normal(71, 10.5, 40, 120)),
        "sbp": np.round(np.minimum(160 + random.gamma(1.13, 8.84, ROWS), 219)).astype(float),
        "dbp": np.round(normal(91.5, 16.9, 30, 89.5)),
        **{name: random.choice(3, ROWS, p=[0.8, 0.14, 0.06]).astype(float) for name in ECG},
        "cholesterol": np.round(normal(6.1, 1.1, 2.5, 11), 2),
        "prior_infarction": share(0.04),
        "prior_stroke": share(0.014),
        "smoker": share(0.13),
        "bmi": np.round(weight / (height / 100) ** 2, 1),
        "missing_indicator": share(0.02),
    }


def hazard(x: dict[str, Floats]) -> Floats:
    return (
        1.5 ** ((x["age"] - 72) / 5)
        * 1.8 ** (1 - x["sex"] + x["smoker"] + x["diabetes"])
        * 1.12 ** ((x["sbp"] - 170) / 10)
        * 1.1 ** (x["cholesterol"] - 6.1)
        * 2.2 ** (x["prior_infarction"] + x["prior_stroke"])
        * 1.35 ** sum(x[name] > 0 for name in ECG)
    )


def build() -> Dataset:
    random = RandomState(SEED)
    cells = patients(random)
    # Follow-up ends at the 107th death.
    death = random.standard_exponential(ROWS) / hazard(cells)
    cells["class"] = (death <= np.sort(death)[EVENTS - 1]).astype(float)
    columns = tuple(
        Attribute(name, "nominal", LABELS[name]) if name in LABELS else Attribute(name)
        for name in cells
    )
    matrix = np.column_stack(list(cells.values()))
    return Dataset(columns, matrix, np.ones(ROWS), relation="indana-synthetic", comment=COMMENT)


if __name__ == "__main__":
    write_arff(build(), sys.argv[1])
