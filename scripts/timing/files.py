"""Reading and rebalancing files, in whole processes, beside what a user would otherwise run."""

import sys
from functools import cache
from pathlib import Path

import pandas as pd
import pyreadstat

from scripts.timing.inputs import generated
from scripts.timing.processes import CLI, Words, measured, median, scratch, weka_command
from scripts.timing.warm import Rows
from wekabridge.data.sources import write_data
from wekabridge.plugin.java_classes import FILTER_PACKAGE

_SIZES = (2_000, 200_000)
#: The quickest other reader of each format that gives a table with its types.
_READERS = {
    "arff": "import arff; arff.load(open(path))",
    "csv": "import pandas; pandas.read_csv(path, engine='pyarrow')",
    "xlsx": "import pandas; pandas.read_excel(path, engine='calamine')",
    "parquet": "import pandas; pandas.read_parquet(path)",
    "sav": "import pandas; pandas.read_spss(path)",
}
_SAMPLERS = {
    "under": "under_sampling import RandomUnderSampler",
    "smote": "over_sampling import SMOTE",
    "one-sided": "under_sampling import OneSidedSelection",
}
_RESAMPLE = (
    "import pandas; from imblearn.{} as Sampler; X = pandas.read_csv(path); y = X.pop('class');"
    "X, y = Sampler().fit_resample(X, y); X.assign(y=y).to_csv(path + '.out', index=False)"
)
_SPREAD = "weka.filters.supervised.instance.SpreadSubsample", "-M", "1"


def reading() -> Rows:
    yield ["Format", "Rows", "`wb.read_data`", "pandas, or liac-arff"]
    for rows in _SIZES:
        for suffix, theirs in _READERS.items():
            programs = "import wekabridge as wb; wb.read_data(path)", theirs
            usages = (median(_python(each, _file(rows, suffix)), 3) for each in programs)
            yield [f"`.{suffix}`", f"{rows:,}", *map(str, usages)]


def samplers() -> Rows:
    """Read, rebalance and write: CSV outside Weka, and ARFF inside it."""
    yield ["Sampler", "Rows", "`resample`", "imbalanced-learn", "Our filter", "`SpreadSubsample`"]
    measured([*CLI, "install-plugin", "--weka-home", scratch()])
    for rows in _SIZES:
        csv, out = _file(rows, "csv"), scratch() / "out.csv"
        files: Words = ["-i", _file(rows, "arff"), "-o", scratch() / "out.arff", "-c", "last"]
        for name, theirs in _SAMPLERS.items():
            usages = [
                measured([*CLI, "resample", csv, "--sampler", name, "--out", out]),
                measured(_python(_RESAMPLE.format(theirs), csv)),
                measured(
                    weka_command(f"{FILTER_PACKAGE}.Resample", "-sampler", name, before=files)
                ),
                measured(weka_command(*_SPREAD, before=files)) if name == "under" else "",
            ]
            yield [f"`{name}`", f"{rows:,}", *map(str, usages)]


def _python(program: str, path: Path) -> Words:
    return [sys.executable, "-c", f"path = {str(path)!r}; {program}"]


@cache
def _file(rows: int, suffix: str) -> Path:
    path = scratch() / f"numbers-{rows}.{suffix}"
    if suffix == "sav":
        pyreadstat.write_sav(pd.read_parquet(_file(rows, "parquet")), path)
    else:
        write_data(generated(rows, 0.05, nominal=0), path)
    return path
