"""A Weka classifier run by Weka alone: what our results and times are compared with."""

from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from wekabridge.data.dataset import Attribute, Floats, Ints
from wekabridge.data.table import Header, Table
from wekabridge.jvm.batch import java_table, recipe
from wekabridge.jvm.runtime import java_array, java_class, java_errors
from wekabridge.quoting import split_words


class NativeRun(NamedTuple):
    """Rows by classes, in the data's order. `seconds` leaves out moving data to and from Java."""

    scores: Floats
    seconds: float


def cross_validate(scheme: str, table: Table, folds: int = 10, seed: int = 1) -> NativeRun:
    """Each row's out-of-fold distribution under Weka's `Evaluation.crossValidateModel`."""
    with java_errors("Weka cannot run the scheme"):
        classifier, data = _classifier(scheme), _instances(table)
        start = perf_counter()
        evaluation = java_class("weka.classifiers.Evaluation")(data)
        evaluation.crossValidateModel(classifier, data, folds, _random(seed))
        seconds = perf_counter() - start
        scores = np.empty((len(table), table.header.n_classes))
        scores[_test_order(table, folds, seed)] = _distributions(evaluation)
    return NativeRun(scores, seconds)


def _classifier(scheme: str) -> Any:
    words = split_words(scheme)
    name = recipe(tuple(words)).class_name
    return java_class("weka.classifiers.AbstractClassifier").forName(name, words[1:])


def _instances(table: Table) -> Any:
    return java_table(table).select(None, java_array(table.weights, np.float64), None)


def _random(seed: int) -> Any:
    return java_class("java.util.Random")(seed)


def _distributions(evaluation: Any) -> Floats:
    predictions = evaluation.predictions()
    scores = np.array([np.array(prediction.distribution()) for prediction in predictions])
    return scores.reshape(-1, evaluation.getHeader().numClasses())


def _test_order(table: Table, folds: int, seed: int) -> Ints:
    """Predictions do not say whose they are, so Weka deals the row numbers as it dealt the rows."""
    header = Header((Attribute("row"),), table.header.target)
    numbers = np.arange(len(table), dtype=float)[:, None]
    rows = _instances(Table(header, numbers, table.y, table.weights))
    rows.randomize(_random(seed))
    rows.stratify(folds)
    return np.array(rows.attributeToDoubleArray(0)).astype(np.intp)
