"""A Weka classifier run by Weka alone: what our results and times are compared with."""

from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from wekabridge.jvm.batch import recipe
from wekabridge.jvm.instances import Column, empty_instances, shared_rows
from wekabridge.jvm.runtime import java_class
from wekabridge.support.types import Floats, Ints


class NativeRun(NamedTuple):
    """Rows by classes, in the data's order. `seconds` leaves out moving data to and from Java."""

    scores: Floats
    seconds: float


def cross_validate(classifier: Any, data: Any, folds: int, seed: int) -> NativeRun:
    """Each row's out-of-fold distribution under Weka's `Evaluation.crossValidateModel`."""
    start = perf_counter()
    evaluation = java_class("weka.classifiers.Evaluation")(data)
    evaluation.crossValidateModel(classifier, data, folds, _random(seed))
    seconds = perf_counter() - start
    in_test_order = _distributions(evaluation)
    return NativeRun(in_test_order[np.argsort(_test_order(data, folds, seed))], seconds)


def new_classifier(words: list[str]) -> Any:
    name = recipe(tuple(words)).class_name
    return java_class("weka.classifiers.AbstractClassifier").forName(name, words[1:])


def _random(seed: int) -> Any:
    return java_class("java.util.Random")(seed)


def _distributions(evaluation: Any) -> Floats:
    predictions = evaluation.predictions()
    scores = np.array([np.array(prediction.distribution()) for prediction in predictions])
    return scores.reshape(-1, evaluation.getHeader().numClasses())


def _test_order(data: Any, folds: int, seed: int) -> Ints:
    """Predictions do not say whose they are, so Weka deals the row numbers as it dealt the rows."""
    classes = tuple(map(str, range(data.numClasses())))
    header = empty_instances([Column("row"), Column("class", classes)])
    y = np.nan_to_num(np.array(data.attributeToDoubleArray(data.classIndex())), nan=-1)
    numbers = np.arange(len(y), dtype=float)[:, None]
    rows = shared_rows(header, numbers, y.astype(np.int32)).select(None, None, None)
    rows.randomize(_random(seed))
    rows.stratify(folds)
    return np.array(rows.attributeToDoubleArray(0)).astype(np.intp)
