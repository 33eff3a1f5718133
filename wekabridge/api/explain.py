"""A fitted estimator's reasons, as the shap library holds them."""

from typing import Any

import numpy as np

from wekabridge.api.base import Estimator, fitted_of
from wekabridge.api.inputs import prediction_inputs
from wekabridge.evaluation.reasons import Reasons


def explain(model: Estimator, rows: Any) -> Any:
    """Share out each row's risk among its columns, as a `shap.Explanation`.

    A model without risks has its score explained.

    Parameters
    ----------
    model
        One of our estimators, fitted. It is left as it is.
    rows
        Anything that `predict` takes.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> reasons = wb.explain(wb.MinimumRisk().fit(data), data.X[:5])
    >>> reasons.values.shape
    (5, 6)
    """
    import shap

    fitted_of(model)
    fitted, inputs = prediction_inputs(model, rows)
    reasons = Reasons.of(fitted, inputs, np.arange(inputs.shape[0]))
    X = reasons.X
    shown = [[reasons.value(i, j) for j in range(X.shape[1])] for i in range(len(X))]
    return shap.Explanation(
        reasons.contributions,
        base_values=np.full(len(X), reasons.base),
        data=X,
        display_data=np.array(shown, dtype=object),
        feature_names=list(fitted.header.names),
    )
