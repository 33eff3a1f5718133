"""The expert that adds up trees by gradient boosting, which LightGBM does."""

import re
from typing import Any

import numpy as np

from wekabridge.data.matrix import columns_of, is_sparse
from wekabridge.learners.sample import Sample
from wekabridge.sampling.held_out import timeless_folds
from wekabridge.sampling.splits import Fold
from wekabridge.schemes.auto_router.base import EFFECT, ExpertFit, inputs_of_kind, prior_log_odds
from wekabridge.schemes.auto_router.smooth import Linear
from wekabridge.schemes.auto_router.sparse_experts import telling_columns
from wekabridge.schemes.auto_router.trees import TreeArrays, Trees
from wekabridge.support.errors import SetupError
from wekabridge.support.parallel import pmap
from wekabridge.support.types import Ints

#: The folds of most tables, and of one with more than `_MANY_ROWS`.
_FOLDS = (6, 3)
_MANY_ROWS = 150_000
#: Rounds between looks at the held-out loss.
_STAGE = 20
_MAX_STAGES = 40
_ROWS_COPIED = 20_000
#: Rows times rounds in one fold. A large table takes fewer rounds, and longer steps.
_MAX_WORK = 160_000_000
_LEARNING_RATES = (0.04, 0.25)
_ROWS_AT_THE_LEAST_RATE = 40_000
#: A sparse row costs a round about as much as this many dense ones.
_SPARSE_ROW = 30


def boosted_trees(sample: Sample) -> ExpertFit:
    """Boosting in each fold, for as long as the held-out loss falls; then the folds' average."""
    lightgbm, X, prior = _lightgbm(), sample.table.X, prior_log_odds(sample)
    folds, held_out = (
        timeless_folds(sample, _FOLDS[_effort(sample) > _MANY_ROWS]),
        np.full(len(sample), prior),
    )
    # The fold that holds out a lone event has nothing to learn from, and stays at the prior.
    able = [fold for fold in folds if sample.take(fold.train).class_counts.all()]
    if not able:  # each class is one group
        return ExpertFit(Linear(np.zeros(X.shape[1]), prior), held_out)
    settings = _settings(sample)
    rising = _directions(sample)

    def binned(X: Any, settings: dict[str, Any]) -> Any:
        labels = {"label": sample.y, "weight": sample.w, "init_score": held_out}
        return lightgbm.Dataset(X, **labels, params=settings).construct()

    shared = None if is_sparse(X) else binned(X, settings)

    def start(fold: Fold) -> tuple[Any, Ints]:
        """The booster and its columns, which for sparse rows each fold chooses for itself."""
        columns: Ints = np.arange(X.shape[1])
        own = shared
        if own is None:
            from scipy.sparse import csr_matrix

            columns = telling_columns(sample.take(fold.train))
            own = binned(csr_matrix(columns_of(X, columns)), settings)
        train, test = (own.subset(np.sort(rows)).construct() for rows in fold)
        constrained = settings | {"monotone_constraints": rising[columns].tolist()}
        return lightgbm.Booster(constrained, train).add_valid(test, "held out"), columns

    def advance(booster: Any) -> float:
        booster.reset_parameter({"verbosity": -1})  # each thread has a level of its own
        for _ in range(_STAGE):
            booster.update()
        return float(booster.eval_valid()[0][2])

    started = pmap(start, able)
    boosters, best = [booster for booster, _ in started], np.inf
    weights = [sample.w[fold.test].sum() for fold in able]
    for _ in range(np.clip(_MAX_WORK // (_STAGE * len(sample)), 5, _MAX_STAGES)):
        loss = np.dot(pmap(advance, boosters), weights)
        if loss > best - max(1, 0.001 * loss):
            break
        best = loss
    grown = pmap(lambda pair: _trees(*pair), started)

    def score(job: tuple[Fold, list[TreeArrays]]) -> None:
        (_, test), trees = job[0], Trees.of(job[1], prior)
        for rows in np.array_split(test, len(test) // _ROWS_COPIED + 1):
            held_out[rows] = trees.log_odds(X[rows])

    pmap(score, zip(able, grown, strict=True))
    shares = [tree._replace(values=tree.values / len(folds)) for trees in grown for tree in trees]
    return ExpertFit(Trees.of(shares, prior), held_out)


def _effort(sample: Sample) -> int:
    """The table's size, in dense rows."""
    return len(sample) * (_SPARSE_ROW if is_sparse(sample.table.X) else 1)


def _directions(sample: Sample) -> Ints:
    """For each input, 1 if the trees may only rise with it, -1 if only fall, and 0 if either.

    A label's effect is low in the fold that has the label's events. A tree that may only rise with
    the effect cannot read that.
    """
    effects, directions = inputs_of_kind(sample, EFFECT), np.zeros(len(sample.header.names), int)
    directions[effects] = np.sign((sample.y - sample.y.mean()) @ sample.table.X[:, effects])
    return directions


def _settings(sample: Sample) -> dict[str, Any]:
    """A split must earn its gain, so trees are small on a faint signal and large on a clear one."""
    least, most = _LEARNING_RATES
    rate = least * np.sqrt(_effort(sample) / _ROWS_AT_THE_LEAST_RATE)
    return {
        "objective": "binary",
        "metric": "binary_logloss",
        "learning_rate": float(np.clip(rate, least, most)),
        "num_leaves": 63,
        "min_gain_to_split": 0.8,
        "min_data_in_leaf": 5,
        "min_sum_hessian_in_leaf": 0.1,
        "lambda_l2": 4,
        "path_smooth": 30,
        "feature_fraction_bynode": 0.5,
        "bagging_fraction": 0.8 if len(sample) > 20 else 1,
        "bagging_freq": 1,
        "use_missing": False,
        "feature_pre_filter": False,
        "seed": sample.seed % 2**31,
        # The folds run side by side. One thread each keeps the trees the same on any machine.
        "num_threads": 1,
        "force_row_wise": True,
        "verbosity": -1,
    }


def _trees(booster: Any, columns: Ints) -> list[TreeArrays]:
    """From LightGBM's text, in which a child below zero is the complement of a leaf's number."""
    text, grown = booster.model_to_string(), []
    names = "split_feature", "threshold", "left_child", "right_child", "leaf_value"
    for lines in zip(*(re.findall(rf"\n{name}=(.*)", text) for name in names), strict=True):
        tested, thresholds, left, right, leaves = (np.array(line.split(), float) for line in lines)
        below, blank = np.stack([left, right]).astype(int), np.zeros(len(leaves), int)
        children = np.hstack([np.where(below < 0, len(tested) + ~below, below), [blank - 1] * 2])
        tested, values = (
            np.append(columns[tested.astype(int)], blank),
            np.append(0 * tested, leaves),
        )
        grown.append(TreeArrays(tested, np.append(thresholds, blank), children, values))
    return grown


def _lightgbm() -> Any:
    try:
        import lightgbm
    except OSError as error:
        raise SetupError(
            "AutoRouter needs the OpenMP library, for LightGBM: on macOS, brew install libomp; on "
            "Debian, apt-get install libgomp1"
        ) from error
    return lightgbm
