"""A fitted estimator's reasons, as the shap library holds them."""

from typing import Any

import numpy as np

from wekabridge.api.estimators import Estimator, fitted_of
from wekabridge.api.inputs import prediction_inputs
from wekabridge.evaluation.reasons import Reasons


def explain(model: Estimator, rows: Any) -> Any:
    """A `shap.Explanation` of the event's risk, with one value for each row and input column.

    `rows` is anything that `predict` takes. A model without risks has its score explained.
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
