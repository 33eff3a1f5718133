"""A fitted estimator in another population."""

from copy import copy
from typing import Any

from wekabridge.api.estimators import Calibrated, Estimator, fitted_of
from wekabridge.data.align import columns_to_read
from wekabridge.data.dataset import Dataset
from wekabridge.data.sources import as_data
from wekabridge.evaluation import outside
from wekabridge.evaluation.result import Result


def assess(
    model: Estimator, data: Any, *, by: str | None = None, against: str | None = None
) -> Result:
    """Measure a fitted model, not refitted, on a Dataset or anything that `read_data` takes.

    `by` and `against` are as in `evaluate`.
    """
    rows = _rows_for(model, data, against)
    return outside.assess(model.fitted_, rows).beside(rows, by, against)


def recalibrate(model: Estimator, data: Any) -> Estimator:
    """A new model whose risks are refitted to these rows. Its scores and decisions are the same."""
    rows = _rows_for(model, data)
    fitted = outside.recalibrated(model.fitted_, rows)
    return (copy(model) if model.gives_risks() else Calibrated(model)).adopt(fitted)


def _rows_for(model: Estimator, data: Any, against: str | None = None) -> Dataset:
    fitted = fitted_of(model)
    return as_data(data, like=columns_to_read(fitted.header, fitted.follow_up, against))
