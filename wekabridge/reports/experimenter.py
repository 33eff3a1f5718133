"""An experiment's folds, as the ARFF that the Analyse tab of Weka's Experimenter opens."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.evaluation.experiment import Experiment
from wekabridge.evaluation.measures import MEASURES, Measure
from wekabridge.learners.base import PACKAGE
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support.quoting import join_words
from wekabridge.support.version import __version__

_KEYS = ("Dataset", "Run", "Fold", "Scheme", "Scheme_options", "Scheme_version_ID")
#: The corrected test finds its correction in these two.
_SIZES = ("Number_of_training_instances", "Number_of_testing_instances")


def experimenter_data(experiment: Experiment) -> Dataset:
    measures = [measure for measure in MEASURES.values() if measure.weka_column]
    cells = list(zip(*_rows(experiment, measures), strict=True))
    keys = [_key(name, texts) for name, texts in zip(_KEYS, cells, strict=False)]
    columns = (
        *(key for key, _ in keys),
        *map(Attribute, (*_SIZES, *(m.weka_column for m in measures))),
    )
    matrix = np.column_stack([*(codes for _, codes in keys), *cells[len(keys) :]])
    comment = "Recall, precision, F and AUC are for the event. Key_Run is the folds' seed."
    return Dataset(
        columns, matrix, np.ones(len(matrix)), relation="InstanceResultListener", comment=comment
    )


def _rows(experiment: Experiment, measures: list[Measure]) -> Iterator[list[Any]]:
    words = {entry: parse_scheme(entry.scheme).words(PACKAGE) for entry in experiment.entries}
    # Weka would take one scheme under two labels for twice as many runs.
    distinct = {(source, *words[entry]): m for (source, entry), m in experiment.measured.items()}
    for (source, name, *options), measured in distinct.items():
        for j, (repeat, fold, *sizes) in enumerate(measured.folds):
            where = source, experiment.design.seed + repeat, fold + 1
            values = (m.weka_scale * measured.by_fold[m.name][j] for m in measures)
            yield [*where, name, join_words(options), __version__, *sizes, *values]


def _key(name: str, cells: Sequence[object]) -> tuple[Attribute, list[int]]:
    codes = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
    return Attribute(f"Key_{name}", "nominal", tuple(map(str, codes))), [codes[c] for c in cells]
