"""Build smart.arff and framingham.arff from SurvSet: `python scripts/build_cohorts.py [FOLDER]`."""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from SurvSet.data import SurvLoader

from wekabridge.data.arff.writer import write_arff
from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.support.types import Floats

NO_YES = {"0": "no", "1": "yes"}
HABIT = {"1": "never", "2": "former", "3": "current"}
LABELS = {
    "sex": {"1": "male", "2": "female"},
    **dict.fromkeys(["diabetes", "cerebral", "aaa", "periph", "stenosis"], NO_YES),
    "albumin": {"1": "no", "2": "micro", "3": "macro"},
    "smoking": HABIT,
    "alcohol": HABIT,
}
CREDIT = """\
People whose follow-up ended earlier without an event are left out.
Taken from SurvSet (Erik Drysdale, 2022, arXiv:2203.03094), which is distributed under the
GNU General Public License, version 3; so is this file. Built by scripts/build_cohorts.py."""


@dataclass(frozen=True)
class Cohort:
    survset_name: str
    days: int
    about: str


COHORTS = {
    "smart": Cohort(
        "smarto",
        730,
        """\
SMART: patients with arterial disease, University Medical Centre Utrecht, the Netherlands.
Published with E. W. Steyerberg, Clinical Prediction Models (Springer, 2008), and as `smarto`
in the R package hdnom.

cerebral, aaa, periph: earlier cerebral disease, abdominal aortic aneurysm, peripheral disease
stenosis: carotid stenosis over 50%; imt: intima-media thickness (mm); albumin: albuminuria
systbp, diastbp: blood pressure, automatic; systh, diasth: by hand (mmHg)
length (m), weight (kg), bmi (kg/m2); chol, hdl, ldl, trig: lipids (mmol/l)
homoc, glut, creat: homocysteine, glutamine, creatinine clearance, as hdnom describes them
packyrs: pack-years of smoking

EVENT is a cardiovascular event within 730 days.""",
    ),
    "framingham": Cohort(
        "Framingham",
        3652,
        """\
Framingham Heart Study (US National Heart, Lung, and Blood Institute): the teaching extract
of 4,699 people distributed by Vanderbilt University.

sbp, dbp: systolic and diastolic blood pressure (mmHg); scl: serum cholesterol (mg/dl)
age (years), bmi (kg/m2)

EVENT is coronary heart disease within 3,652 days.""",
    ),
}


def build(name: str) -> Dataset:
    cohort = COHORTS[name]
    frame = SurvLoader().load_dataset(cohort.survset_name)["df"]
    event = (frame["event"] == 1) & (frame["time"] <= cohort.days)
    known = event | (frame["time"] > cohort.days)
    inputs = frame[known].drop(columns=["pid", "event", "time", "fac_month"], errors="ignore")
    columns, cells = zip(*(_column(inputs[label]) for label in inputs), strict=True)
    return Dataset(
        (*columns, Attribute("class", "nominal", ("NO_EVENT", "EVENT"))),
        np.column_stack([*cells, event[known]]),
        np.ones(len(inputs)),
        relation=name,
        comment=f"{cohort.about}\n{CREDIT}",
    )


def _column(series: pd.Series) -> tuple[Attribute, Floats]:
    kind, name = str(series.name).split("_", 1)
    if kind == "num":
        # Some columns passed through float32: 28.399999618 was recorded as 28.4.
        return Attribute(name), series.fillna(np.nan).to_numpy(np.float32).astype(str).astype(float)
    codes = {code: index for index, code in enumerate(LABELS[name])} | {"missing": np.nan}
    cells = np.array([codes[str(code)] for code in series], float)
    return Attribute(name, "nominal", tuple(LABELS[name].values())), cells


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parent.parent / "arff"
    for cohort_name in COHORTS:
        write_arff(build(cohort_name), folder / f"{cohort_name}.arff")
