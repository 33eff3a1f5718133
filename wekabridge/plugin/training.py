"""Training on the rows that Weka sends. Their roles are inferred as for any other data."""

import os
from dataclasses import replace

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.table import Table
from wekabridge.learners.fitted import Fitted, fit_unchecked, training_sample
from wekabridge.learners.sample import Sample
from wekabridge.schemes.calibrated import Calibrated
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support.errors import InputError, notice

#: With this environment variable at 1, the worker infers no role, as with --like-weka.
LIKE_WEKA = "WEKABRIDGE_LIKE_WEKA"


def fit_for_weka(scheme: str, data: Dataset) -> Fitted:
    """The class is the data's last column."""
    learner = parse_scheme(scheme)
    table = Table.of(data.with_roles(like_weka=os.environ.get(LIKE_WEKA) == "1"))
    learner.check(table.header)
    try:
        sample = training_sample(table)
    except InputError as refusal:
        # A fold or an outer ensemble's bag can be like this, and Weka still expects a model.
        notice(str(refusal))
        sample = Sample.of(table)
    if table.roles.groups is not None:
        notice(
            "Weka's own cross-validation puts such rows on both sides of a fold, which flatters "
            "any model: for an honest estimate, run `wekabridge evaluate`"
        )
    learner.advise(sample)
    fitted = fit_unchecked(learner, sample).for_rows_of(data.columns[:-1])
    return replace(fitted, risks_in_weka=isinstance(learner, Calibrated))


def prepare(scheme: str) -> None:
    """Load what the scheme will need, before its rows have come."""
    columns = Attribute("input"), Attribute("class", "nominal", ("a", "b"))
    parse_scheme(scheme).warm_up(Sample.of(Table.of(Dataset(columns, np.eye(2), np.ones(2)))))
