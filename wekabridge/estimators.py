"""Every scheme as a scikit-learn estimator.

The algorithms do not import scikit-learn, which takes longer than starting Java. This module adds
its interface to each of them.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from wekabridge import parallel, schemes
from wekabridge.data.align import inputs_like
from wekabridge.data.dataset import Attribute, Dataset, Floats, Ints
from wekabridge.data.frames import from_frame
from wekabridge.data.table import Header, Table
from wekabridge.errors import InputError
from wekabridge.files import PathLike
from wekabridge.fitted import Fitted, fit
from wekabridge.learners.base import Learner, as_learner
from wekabridge.learners.model import Model, Prediction
from wekabridge.storage.files import read_model, write_model


class Estimator(ClassifierMixin, BaseEstimator, Learner):
    """X is a Dataset, an array or a DataFrame, whose category and text columns are nominal.

    `classes_` is in declared order after fitting a Dataset, and sorted after fitting X and y.
    `fitted_` holds the header and the model, and `print` shows it.
    """

    fitted_: Fitted

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        python: dict[str, Any] = {}
        if isinstance(X, Dataset):
            if y is not None:
                raise InputError("a Dataset brings its own class column: call fit(data), without y")
            table = Table.of(X)
        else:
            table, python = self._table(X, y)
        if sample_weight is not None:
            table = replace(table, weights=table.weights * _weights(sample_weight, len(table)))
        return self.adopt(replace(fit(self, table), python=python))

    def predict(self, X: Any) -> NDArray[Any]:
        scores = self.predict_proba(X)
        return self.classes_[scores.argmax(axis=1)]

    def predict_proba(self, X: Any) -> Floats:
        """Scores whose largest is the decision. After rebalancing they are not risks."""
        return self._prediction(X).scores

    def adopt(self, fitted: Fitted) -> Self:
        """Become fitted, with a model from `fit` or from a file."""
        python = fitted.python
        self.fitted_ = fitted
        self.classes_ = np.array(python.get("classes", fitted.header.classes), python.get("dtype"))
        self.n_features_in_ = len(fitted.header.attributes)
        if python.get("named"):
            self.feature_names_in_ = np.array(fitted.header.names, dtype=object)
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
        tags.input_tags.allow_nan = True
        return tags

    def _table(self, X: Any, y: Any) -> tuple[Table, dict[str, Any]]:
        validate_data(self, X, y, skip_check_array=True)
        named = hasattr(self, "feature_names_in_")
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        if hasattr(X, "iloc"):
            names = list(X.columns) if named else _numbered(X.shape[1])
            data = from_frame(X, names)
            attributes, inputs = data.columns, data.matrix
        else:
            inputs = self._numbers(X)
            names = list(self.feature_names_in_) if named else _numbered(inputs.shape[1])
            attributes = tuple(map(Attribute, names))
        check_consistent_length(inputs, y)
        name = "class" if "class" not in names else max(names, key=len) + "_"
        header = Header(attributes, Attribute(name, "nominal", tuple(map(str, classes))))
        python = {"classes": classes.tolist(), "dtype": classes.dtype.str, "named": named}
        return Table(header, inputs, codes.astype(np.int32), np.ones(len(y))), python

    def _prediction(self, X: Any, model: Model | None = None) -> Prediction:
        check_is_fitted(self)
        header = self.fitted_.header
        with parallel.using(self.n_jobs):
            return (model or self.fitted_.model).predict(header, self._inputs(X, header))

    def _inputs(self, X: Any, header: Header) -> Floats:
        if isinstance(X, Dataset):
            return inputs_like(header, X)
        if hasattr(X, "iloc") and not self.fitted_.python:
            return inputs_like(header, from_frame(X, [str(name) for name in X.columns]))
        if hasattr(X, "iloc"):
            validate_data(self, X, reset=False, skip_check_array=True)
            return inputs_like(header, from_frame(X, header.names))
        inputs = self._numbers(X, min_rows=0)
        validate_data(self, X, reset=False, skip_check_array=True)
        _check_codes(header, inputs, by_label=bool(self.fitted_.python))
        return inputs

    def _numbers(self, X: Any, min_rows: int = 1) -> Floats:
        return check_array(
            X,
            dtype=np.float64,
            ensure_all_finite="allow-nan",
            ensure_min_samples=min_rows,
            estimator=self,
        )


class RiskEstimator(Estimator):
    def predict_risk(self, X: Any) -> Floats:
        """Calibrated probabilities, one column for each class."""
        risks = self._prediction(X).risks
        assert risks is not None
        return risks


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


class BalancedBagging(Estimator, schemes.BalancedBagging): ...


class MarginBoost(Estimator, schemes.MarginBoost): ...


class ClusteredSampling(Estimator, schemes.ClusteredSampling): ...


class Router(Estimator, schemes.Router): ...


class MetaCost(Estimator, schemes.MetaCost): ...


class MinimumRisk(Estimator, schemes.MinimumRisk): ...


class AdaCost(Estimator, schemes.AdaCost): ...


class CSB(Estimator, schemes.CSB): ...


class Resampled(Estimator, schemes.Resampled): ...


class Calibrated(RiskEstimator, schemes.Calibrated): ...


class AutoRouter(RiskEstimator, schemes.AutoRouter): ...


class ScikitLearner(Estimator, schemes.ScikitLearner): ...


class J48(Estimator, schemes.J48): ...


class SMO(Estimator, schemes.SMO): ...


class WekaClassifier(Estimator, schemes.WekaClassifier): ...


ESTIMATORS: dict[str, type[Estimator]] = {name: globals()[name] for name in schemes.CLASSES}
for _name, _estimator in ESTIMATORS.items():
    _estimator.__doc__ = schemes.scheme_help(schemes.CLASSES[_name])


def from_scheme(scheme: str) -> Estimator:
    """The estimator that a Weka scheme string describes."""
    estimator = schemes.parse_scheme(scheme, ESTIMATORS)
    assert isinstance(estimator, Estimator)
    return estimator


def to_scheme(model: Any) -> str:
    """The scheme string of one of our estimators, or of a scikit-learn classifier."""
    learner = as_learner(model)
    learner.check()
    return learner.to_scheme()


def save_model(model: Estimator, path: PathLike) -> None:
    """Write a fitted estimator in our model format, which holds no pickle."""
    if not isinstance(model, Estimator):
        raise InputError(f"cannot save a {type(model).__name__}: fit it inside wb.ScikitLearner")
    check_is_fitted(model)
    write_model(model.fitted_, path)


def load_model(path: PathLike) -> Estimator:
    """A fitted estimator, from `save_model`, `wekabridge train` or the Explorer."""
    fitted = read_model(path)
    # A scheme that no string can rebuild, such as a Pipeline, still predicts; it refuses to refit.
    estimator = schemes.parse_unchecked(fitted.scheme, ESTIMATORS)
    assert isinstance(estimator, Estimator)
    return estimator.adopt(fitted)


def _numbered(count: int) -> list[str]:
    return [f"x{j}" for j in range(count)]


def _weights(sample_weight: Any, count: int) -> Floats:
    weights = check_array(sample_weight, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weights.shape != (count,):
        raise InputError(f"sample_weight has shape {weights.shape}, but there are {count} rows")
    return weights


def _check_codes(header: Header, X: Floats, *, by_label: bool) -> None:
    """In an array, a nominal cell is a label's index, as in `Dataset.X`."""
    for j in np.flatnonzero(header.label_counts):
        name, cells = header.names[j], X[:, j]
        if by_label:
            raise InputError(f"column {name!r} was fitted as a category: predict on a DataFrame")
        if not np.isin(cells[~np.isnan(cells)], np.arange(header.label_counts[j])).all():
            raise InputError(f"column {name!r} is nominal: its cells must be indices of its labels")
