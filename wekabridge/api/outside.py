"""A fitted estimator in another population."""

from copy import copy
from typing import Any

from wekabridge.api.base import Estimator, fitted_of
from wekabridge.api.estimators import Calibrated
from wekabridge.data.align import columns_to_read
from wekabridge.data.dataset import Dataset
from wekabridge.data.sources import as_data
from wekabridge.evaluation import outside
from wekabridge.evaluation.result import Result


def assess(
    model: Estimator, data: Any, *, by: str | None = None, against: str | None = None
) -> Result:
    """Measure a fitted model on other rows, without refitting it.

    Parameters
    ----------
    model
        One of our estimators, fitted. It is left as it is.
    data
        A Dataset, or anything that `read_data` takes. Columns and labels match by name.
    by
        The name of a column whose subgroups are also measured, such as the centre.
    against
        The name of a column that holds an existing score. Its AUC is compared with the model's,
        and it is not learned from.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> home, away = data.take(slice(0, None, 2)), data.take(slice(1, None, 2))
    >>> round(wb.assess(wb.MinimumRisk().fit(home), away).auc, 2)
    0.79
    """
    rows = _rows_for(model, data, against)
    return outside.assess(model.fitted_, rows).beside(rows, by, against)


def recalibrate(model: Estimator, data: Any) -> Estimator:
    """Make a new model whose risks are refitted to other rows.

    Its scores and decisions stay the same. A model without risks gains them.

    Parameters
    ----------
    model
        One of our estimators, fitted. It is left as it is.
    data
        The rows of the population that the risks are for, with their classes.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> home, away = data.take(slice(0, None, 2)), data.take(slice(1, None, 2))
    >>> model = wb.recalibrate(wb.MinimumRisk().fit(home), away)
    >>> round(wb.assess(model, away).observed_over_expected, 2)
    1.0
    """
    rows = _rows_for(model, data)
    fitted = outside.recalibrated(model.fitted_, rows)
    return (copy(model) if model.gives_risks() else Calibrated(model)).adopt(fitted)


def _rows_for(model: Estimator, data: Any, against: str | None = None) -> Dataset:
    fitted = fitted_of(model)
    return as_data(data, like=columns_to_read(fitted.header, fitted.follow_up, against))
