"""An experiment's folds, as the ARFF that the Analyse tab of Weka's Experimenter opens."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from wekabridge.data.dataset import Attribute, Dataset
from wekabridge.evaluation.experiment import Experiment
from wekabridge.learners.base import PACKAGE
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support.quoting import join_words
from wekabridge.support.version import __version__

_KEYS = ("Dataset", "Run", "Fold", "Scheme", "Scheme_options", "Scheme_version_ID")
#: The corrected test finds its correction in these two.
_SIZES = ("Number_of_training_instances", "Number_of_testing_instances")
_MEASURES = {
    "accuracy": "Percent_correct",
    "g_mean": "G_mean",
    "auc": "Area_under_ROC",
    "recall": "IR_recall",
    "specificity": "True_negative_rate",
    "precision": "IR_precision",
    "f_measure": "F_measure",
}


def experimenter_data(experiment: Experiment) -> Dataset:
    cells = list(zip(*_rows(experiment), strict=True))
    keys = [_key(name, texts) for name, texts in zip(_KEYS, cells, strict=False)]
    columns = (*(key for key, _ in keys), *map(Attribute, (*_SIZES, *_MEASURES.values())))
    matrix = np.column_stack([*(codes for _, codes in keys), *cells[len(keys) :]])
    comment = "Recall, precision, F and AUC are for the rare class. Key_Run is the folds' seed."
    return Dataset(
        columns, matrix, np.ones(len(matrix)), relation="InstanceResultListener", comment=comment
    )


def _rows(experiment: Experiment) -> Iterator[list[Any]]:
    folds = experiment.folds
    words = {entry: parse_scheme(entry.scheme).words(PACKAGE) for entry in experiment.entries}
    # Weka would take one scheme under two labels for twice as many runs.
    distinct = {(source, *words[entry]): m for (source, entry), m in experiment.measured.items()}
    for (source, name, *options), measured in distinct.items():
        rows = measured.test_rows[:folds].sum()
        by_fold = measured.by_fold | {"accuracy": 100 * measured.by_fold["accuracy"]}
        for j, tested in enumerate(measured.test_rows):
            where = source, experiment.seeds[j // folds], j % folds + 1
            scheme = name, join_words(options), __version__
            yield [*where, *scheme, rows - tested, tested, *(by_fold[m][j] for m in _MEASURES)]


def _key(name: str, cells: Sequence[object]) -> tuple[Attribute, list[int]]:
    codes = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
    return Attribute(f"Key_{name}", "nominal", tuple(map(str, codes))), [codes[c] for c in cells]
