"""Evaluating one scheme, on folds or on a test set."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np

from wekabridge.data.align import columns_to_read, table_like
from wekabridge.data.dataset import Dataset
from wekabridge.data.sources import as_data
from wekabridge.data.subgroups import score_column, subgroups_of
from wekabridge.data.summary import Summary
from wekabridge.data.table import Table
from wekabridge.evaluation.design import Design
from wekabridge.evaluation.result import Result
from wekabridge.evaluation.runner import Job, run_or_raise
from wekabridge.learners.base import Learner
from wekabridge.learners.fitted import with_named_event
from wekabridge.learners.nested import as_learner
from wekabridge.sampling.splits import ScikitSplit, Split, TestSet
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support import parallel
from wekabridge.support.errors import InputError, kept_notices, notice
from wekabridge.support.text import counted


def evaluate(
    model: Any,
    data: Any,
    folds: int = 10,
    seed: int = 1,
    *,
    test: Any = None,
    cv: Any = None,
    by: str | None = None,
    against: str | None = None,
    progress: Callable[[], object] | None = None,
) -> Result:
    """Cross-validate a model, or train it on `data` and measure it on `test`.

    The folds are Weka's, unless the data has groups, copied rows or a time.

    Parameters
    ----------
    model
        One of our estimators, a scikit-learn classifier or a scheme string. It is left as it is.
    data
        A Dataset, or anything that `read_data` takes.
    folds
        The number of folds.
    seed
        The seed that deals the rows into folds.
    test
        Rows to measure on, in place of folds. Columns and labels match by name.
    cv
        A scikit-learn splitter, whose folds replace ours.
    by
        The name of a column whose subgroups are also measured, such as the centre.
    against
        The name of a column that holds an existing score. Its AUC is compared with the model's,
        and it is not learned from.
    progress
        A function that is called after each fold.

    Examples
    --------
    >>> import wekabridge as wb
    >>> result = wb.evaluate("BalancedBagging -I 10", "framingham", folds=3)
    >>> result.event, round(result.auc, 2)
    ('EVENT', 0.76)
    """
    learner = learner_of(model)
    if isinstance(cv, Integral):
        folds, cv = int(cv), None
    with kept_notices() as notices, parallel.using(learner.n_jobs):
        data = with_named_event(as_data(data), learner)
        if against in (column.name for column in data.columns):
            data = data.ignoring(str(against))
        table = Table.of(data)
        like = columns_to_read(table.header, table.roles.follow_up, against)
        test = None if test is None else as_data(test, like)
        tested = data if test is None else test
        for name, check in (by, subgroups_of), (against, score_column):
            if name is not None:
                check(tested, name)
        learner.check(table.header)
        design = Design(folds, seed, split=_given_split(data, table, test, cv))
        (task,) = design.tasks(table, data.relation)
        (result,) = run_or_raise([Job(task, learner)], progress=progress)
        given = np.flatnonzero(result.confusion.sum(axis=0))
        if len(given) == 1:
            notice(f"the model only ever predicts one class, {result.classes[given[0]]!r}")
    result.notices.extend(message for message in notices if message not in result.notices)
    return result.beside(tested, by, against)


def learner_of(model: Any) -> Learner:
    return parse_scheme(model) if isinstance(model, str) else as_learner(model)


def _given_split(data: Dataset, table: Table, test: Dataset | None, cv: Any) -> Split | None:
    if test is not None:
        if cv is not None:
            raise InputError("a test set makes no folds, so give test or cv, not both")
        return _test_set(data, table, test)
    if cv is None or isinstance(cv, Split):
        return cv
    from sklearn.model_selection import check_cv

    try:
        return ScikitSplit(check_cv(cv))
    except ValueError:
        raise InputError(f"cv must be a scikit-learn splitter, not {cv!r}") from None


def _test_set(data: Dataset, training: Table, test: Dataset) -> TestSet:
    table, group = table_like(training.header, training.roles, test), data.column_roles.group
    Summary.of(training).notice_far_rows(table.header, table.X)
    both = group is not None and group in (column.name for column in test.columns)
    if both and (shared := _values(data, str(group)) & _values(test, str(group))):
        notice(
            f"the test data and the training data share {counted(len(shared), 'value')} of "
            f"{group!r}: if they are the same people or cases, that flatters the model"
        )
    return TestSet(table, test.relation)


def _values(data: Dataset, name: str) -> set[str]:
    column, cells = data.columns[data.index(name)], data.cells(name)
    return set(map(column.text, np.unique(cells[~np.isnan(cells)])))
