"""Weka's cross-validation folds, row for row."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wekabridge.learners.base import Learner
from wekabridge.learners.model import Prediction
from wekabridge.learners.sample import Sample
from wekabridge.support.parallel import pmap
from wekabridge.support.randomness import JavaRandom
from wekabridge.support.types import Floats, Ints


@dataclass(frozen=True)
class Fold:
    """Positions in the rows that were split."""

    train: Ints
    test: Ints


def stratified_folds(y: Ints, count: int, seed: int) -> list[Fold]:
    """What `Evaluation.crossValidateModel` makes. Joined, the tests are Weka's row order."""
    random = JavaRandom(seed)
    grouped = _grouped(random.shuffled(np.arange(len(y), dtype=np.int32)), y)
    tests = [grouped[start::count] for start in range(count)]
    return [
        Fold(random.shuffled(np.concatenate(tests[:j] + tests[j + 1 :])), test)
        for j, test in enumerate(tests)
    ]


def out_of_fold(learner: Learner, sample: Sample, folds: list[Fold]) -> Floats:
    return held_out_predictions(learner, sample, folds).scores


def held_out_predictions(
    learner: Learner,
    sample: Sample,
    folds: list[Fold],
    progress: Callable[[], object] | None = None,
) -> Prediction:
    """For each row, what the model that did not see it says. Folds run side by side."""

    def held_out(fold: Fold) -> Prediction:
        model = learner.train(sample.take(fold.train))
        prediction = model.predict(sample.header, sample.take(fold.test).X)
        if progress:
            progress()
        return prediction

    return pooled(folds, pmap(held_out, folds))


def pooled(folds: list[Fold], parts: list[Prediction]) -> Prediction:
    """The folds' predictions, back in the order of the rows."""
    back = np.argsort(np.concatenate([fold.test for fold in folds]))
    scores = np.concatenate([part.scores for part in parts])[back]
    risks = [part.risks for part in parts if part.risks is not None]
    return Prediction(scores, np.concatenate(risks)[back] if len(risks) == len(parts) else None)


def _grouped(rows: Ints, y: Ints) -> Ints:
    """Classes side by side. Weka gathers each by swapping, so this is not a stable sort."""
    order, labels = rows.tolist(), y[rows]
    start = 0
    while start < len(order):
        for j in (start + np.flatnonzero(labels[start:] == labels[start])).tolist():
            order[start], order[j] = order[j], order[start]
            start += 1
        labels = y[order]
    return np.array(order, dtype=np.int32)
