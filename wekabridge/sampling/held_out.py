"""A scheme's own cross-validation, inside its training rows."""

from dataclasses import replace

import numpy as np

from wekabridge.learners.base import Learner
from wekabridge.learners.sample import Sample
from wekabridge.sampling.splits import Fold, split_for
from wekabridge.support.parallel import pmap
from wekabridge.support.types import Floats


def inner_folds(sample: Sample, count: int) -> list[Fold]:
    """Folds that keep to the same roles as those of an evaluation."""
    folds = split_for(sample, count, sample.seed).folds(sample)
    return folds or timeless_folds(sample, count)


def timeless_folds(sample: Sample, count: int) -> list[Fold]:
    """Folds that keep groups together and test every row, whatever its time."""
    table = replace(sample.table, roles=replace(sample.table.roles, times=None))
    timeless = replace(sample, table=table)
    return split_for(timeless, count, sample.seed).folds(timeless)


def out_of_fold(learner: Learner, sample: Sample, folds: list[Fold]) -> Floats:
    """Each row's scores under the model that did not see it; NaN for a row that no fold tests."""

    def held_out(fold: Fold) -> Floats:
        model = learner.train(sample.take(fold.train))
        return model.scores(sample.header, sample.take(fold.test).X)

    return pooled(sample, folds, pmap(held_out, folds))


def pooled(sample: Sample, folds: list[Fold], parts: list[Floats]) -> Floats:
    """The folds' scores, back in the order of the rows."""
    scores = np.full((len(sample), sample.header.n_classes), np.nan)
    for fold, part in zip(folds, parts, strict=True):
        scores[fold.test] = part
    return scores
