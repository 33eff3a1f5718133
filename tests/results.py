"""Results of invented predictions, where the truth is known."""

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.roles import Roles
from wekabridge.data.table import Header, Table
from wekabridge.evaluation.design import Design, Task
from wekabridge.evaluation.result import Result
from wekabridge.evaluation.runner import Job
from wekabridge.learners.model import Prediction
from wekabridge.sampling.splits import EachGroupLeftOut, Fold
from wekabridge.schemes.registry import parse_scheme


def jobs(table, schemes, folds, seed=1, repeats=1, name=""):
    tasks = Design(folds, seed, repeats).tasks(table, name)
    return [Job(task, parse_scheme(scheme)) for scheme in schemes for task in tasks]


def table_of(y, weights=None, groups=None):
    header = Header((), Attribute("y", "nominal", ("a", "b")))
    weights = np.ones(len(y)) if weights is None else weights
    return Table(
        header, np.empty((len(y), 0)), y.astype(np.int32), weights, Roles(1, groups=groups)
    )


def result_of(table, scores, risks=None, fold=None):
    """`scores` and `risks` are the event's."""
    fold = np.zeros(len(table), dtype=int) if fold is None else fold
    folds = [Fold(np.flatnonzero(fold != j), np.flatnonzero(fold == j)) for j in np.unique(fold)]
    given = [np.column_stack([1 - each, each]) for each in (scores, risks) if each is not None]
    parts = [Prediction(*(each[one.test] for each in given)) for one in folds]
    return Result.of(Task(table, EachGroupLeftOut(), folds), "invented", parts)
