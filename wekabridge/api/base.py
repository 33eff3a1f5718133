"""scikit-learn's interface, which every scheme gains by inheritance."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from wekabridge.api.inputs import prediction_inputs, row_weights, training_data, with_groups
from wekabridge.data.dataset import Dataset
from wekabridge.data.table import Table
from wekabridge.learners.base import Learner
from wekabridge.learners.fitted import Fitted, fit, with_named_event
from wekabridge.learners.model import Model, Prediction
from wekabridge.support import parallel
from wekabridge.support.errors import InputError
from wekabridge.support.types import Floats, Ints


class Estimator(ClassifierMixin, BaseEstimator, Learner):
    """The methods and attributes that every classifier has.

    Wherever X is taken, it may be a Dataset, a dense or sparse array, or a pandas, polars or Arrow
    table. Printing a fitted classifier shows its scheme string and its model.

    Attributes
    ----------
    classes_
        The labels, in the order of the columns of every score. That is the declared order after
        fitting a Dataset, and sorted order after fitting X and y.
    event_
        The label of the class that costs and risks are about.
    """

    fitted_: Fitted

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None, groups: Any = None) -> Self:
        """Train on a Dataset, or on X and y.

        `groups` has a value for each row, such as its patient. The rows of one value stay together
        in any folds that the scheme makes inside its training.
        """
        if isinstance(X, Dataset) and y is not None:
            raise InputError("a Dataset brings its own class column: call fit(data), without y")
        data, python = (X, {}) if isinstance(X, Dataset) else training_data(self, X, y)
        if sample_weight is not None:
            data = replace(data, weights=data.weights * row_weights(sample_weight, len(data)))
        table = Table.of(with_named_event(data, self))
        fitted = fit(self, table if groups is None else with_groups(table, groups))
        if python:
            fitted = replace(fitted.for_rows_of(data.columns[:-1]), python=python)
        return self.adopt(fitted)

    def predict(self, X: Any) -> NDArray[Any]:
        """The decision for each row, which heeds the costs and any rebalancing."""
        scores = self.predict_scores(X)
        return self.classes_[scores.argmax(axis=1)]

    def predict_scores(self, X: Any) -> Floats:
        """Scores whose largest is the decision. After rebalancing they are not risks."""
        return self._prediction(X).scores

    def predict_proba(self, X: Any) -> Floats:
        """The risks if the scheme gives them, and otherwise the scores."""
        scores, risks = self._prediction(X)
        return scores if risks is None else risks

    @available_if(lambda self: self.gives_risks())
    def predict_risk(self, X: Any) -> Floats:
        """Calibrated probabilities, one column for each class."""
        risks = self._prediction(X).risks
        if risks is None:
            raise InputError("this model was saved without risks: train it again")
        return risks

    def adopt(self, fitted: Fitted) -> Self:
        """Become fitted, with a model from `fit` or from a file."""
        python = fitted.python
        self.fitted_ = fitted
        self.classes_ = np.array(python.get("classes", fitted.header.classes), python.get("dtype"))
        known = fitted.event is not None
        self.event_ = (
            self.classes_[fitted.header.classes.index(str(fitted.event))] if known else None
        )
        self.n_features_in_ = len(fitted.given_columns)
        if python.get("named"):
            self.feature_names_in_ = np.array([c.name for c in fitted.given_columns], dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        return self

    @property
    def estimators_(self) -> list[Member]:
        """The members or experts."""
        check_is_fitted(self)
        return [Member(self, part) for part in self.fitted_.model.parts]

    @property
    def estimators_samples_(self) -> list[Ints | None]:
        """The rows that each member saw, as indices into the data; -1 is a synthetic row."""
        return [member.model.rows for member in self.estimators_]

    def __str__(self) -> str:
        return str(self.fitted_) if self.__sklearn_is_fitted__() else repr(self)

    def __sklearn_is_fitted__(self) -> bool:
        return "fitted_" in vars(self)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _prediction(self, X: Any, model: Model | None = None) -> Prediction:
        check_is_fitted(self)
        fitted, inputs = prediction_inputs(self, X)
        with parallel.using(self.n_jobs):
            return fitted.predict_inputs(inputs, model)


@dataclass(frozen=True, repr=False)
class Member:
    """One part of a fitted ensemble."""

    owner: Estimator
    model: Model

    def predict_proba(self, X: Any) -> Floats:
        return self.owner._prediction(X, self.model).scores

    def predict(self, X: Any) -> NDArray[Any]:
        return self.owner.classes_[self.predict_proba(X).argmax(axis=1)]

    def __repr__(self) -> str:
        return self.model.describe(self.owner.fitted_.header)


def fitted_of(model: Any) -> Fitted:
    if not isinstance(model, Estimator):
        raise InputError(
            f"the model must be one of ours, not {type(model).__name__}: open a file with "
            "wb.load_model, and fit a scikit-learn classifier inside wb.ScikitLearner"
        )
    check_is_fitted(model)
    return model.fitted_
