"""Evaluating a scheme on Weka's folds, or on a test set."""

from collections.abc import Callable
from typing import Any

import numpy as np

from wekabridge.data.align import table_like
from wekabridge.data.dataset import Dataset
from wekabridge.data.table import Table
from wekabridge.evaluation.result import Result, measure
from wekabridge.learners.base import Learner
from wekabridge.learners.fitted import training_sample
from wekabridge.learners.nested import as_learner
from wekabridge.learners.options import Whole
from wekabridge.learners.sample import Sample
from wekabridge.sampling.splits import Fold, held_out_predictions, stratified_folds
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support import parallel
from wekabridge.support.errors import InputError, notice


def evaluate(
    model: Any,
    data: Dataset,
    folds: int = 10,
    seed: int = 1,
    *,
    test: Dataset | None = None,
    progress: Callable[[], object] | None = None,
) -> Result:
    """Cross-validate as Weka does or, given `test`, train on `data` and measure on that.

    `model` is one of ours, a scikit-learn classifier or a scheme string, and is left as it is.
    `progress` is called after each fold.
    """
    learner = learner_of(model)
    if not isinstance(data, Dataset):
        raise InputError(f"data must be a Dataset, from read_data, not {type(data).__name__}")
    sample = training_sample(learner, Table.of(data))
    with parallel.using(learner.n_jobs):
        if test is None:
            table, method = sample.table, f"{folds}-fold cross-validation, seed {seed}"
            splits = checked_folds(sample, folds, seed)
            prediction = held_out_predictions(learner, sample, splits, progress)
        else:
            table, method = _test_table(sample, test), f"tested on {test.relation}"
            prediction = learner.train(sample).predict(table.header, table.X)
    result = measure(
        table, prediction, sample.rare_class, learner.to_scheme(), data.relation, method
    )
    _notice_one_answer(result)
    return result


def learner_of(model: Any) -> Learner:
    return parse_scheme(model) if isinstance(model, str) else as_learner(model)


def checked_folds(sample: Sample, folds: int, seed: int) -> list[Fold]:
    if not Whole(2).accepts(folds) or folds > len(sample):
        raise InputError(
            f"folds must be from 2 to the number of rows, {len(sample)}, not {folds!r}"
        )
    if not Whole().accepts(seed):
        raise InputError(f"seed must be {Whole().allowed}, not {seed!r}")
    if sample.class_counts[sample.rare_class] < folds:
        notice(f"there are fewer rare rows than the {folds} folds, so some folds test none")
    return stratified_folds(sample.y, folds, seed)


def _test_table(training: Sample, test: Dataset) -> Table:
    table = table_like(training.header, test)
    if not Sample.of(table).classes_by_rarity:
        raise InputError("no row of the test data has one of the training data's classes")
    return table


def _notice_one_answer(result: Result) -> None:
    given = np.flatnonzero(result.confusion.sum(axis=0))
    if len(given) == 1:
        notice(f"the model only ever predicts one class, {result.classes[given[0]]!r}")
