"""Training on the rows that Weka sends. Their roles are inferred as for any other data."""

import os
from dataclasses import replace

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.table import Table
from wekabridge.learners.base import Learner
from wekabridge.learners.fitted import Fitted, fit_unchecked, training_sample, with_named_event
from wekabridge.learners.sample import Sample
from wekabridge.schemes.calibrated import Calibrated
from wekabridge.schemes.registry import parse_scheme
from wekabridge.schemes.resampled import Resampled, Resampling, resample_rows
from wekabridge.support.errors import InputError, notice

#: With this environment variable at 1, the worker infers no role, as with --like-weka.
LIKE_WEKA = "WEKABRIDGE_LIKE_WEKA"


def fit_for_weka(scheme: str, data: Dataset) -> Fitted:
    """The class is the data's last column."""
    learner = parse_scheme(scheme)
    table = Table.of(_with_roles(data, learner))
    learner.check(table.header)
    sample = _trainable(table) or Sample.of(table)
    if table.roles.groups is not None:
        notice(
            "Weka's own cross-validation puts such rows on both sides of a fold, which flatters "
            "any model: for an honest estimate, run `wekabridge evaluate`"
        )
    learner.advise(sample)
    fitted = fit_unchecked(learner, sample).for_rows_of(data.columns[:-1])
    return replace(fitted, risks_in_weka=isinstance(learner, Calibrated))


def resample_for_weka(options: str, data: Dataset) -> Resampling:
    """`options` are those of `Resampled`."""
    scheme = parse_scheme(f"{Resampled.name} {options}")
    assert isinstance(scheme, Resampled)
    data = _with_roles(data, scheme)
    if sample := _trainable(Table.of(data)):
        return resample_rows(data, sample, scheme)
    return Resampling(np.arange(len(data)), data.matrix[:0], data.weights[:0])


def _with_roles(data: Dataset, learner: Learner) -> Dataset:
    return with_named_event(data.with_roles(like_weka=os.environ.get(LIKE_WEKA) == "1"), learner)


def _trainable(table: Table) -> Sample | None:
    try:
        return training_sample(table)
    except InputError as refusal:
        # A fold or an outer ensemble's bag can be like this, and Weka still expects an answer.
        notice(str(refusal))
        return None


def prepare(scheme: str) -> None:
    """Load what the scheme will need, before its rows have come."""
    columns = Attribute("input"), Attribute("class", "nominal", ("a", "b"))
    parse_scheme(scheme).warm_up(Sample.of(Table.of(Dataset(columns, np.eye(2), np.ones(2)))))
