"""Estimators to and from scheme strings and model files."""

from typing import Any

from sklearn.utils.validation import check_is_fitted

from wekabridge.api.base import Estimator
from wekabridge.api.estimators import ESTIMATORS
from wekabridge.learners.nested import as_learner
from wekabridge.schemes import registry
from wekabridge.storage.files import read_model, write_model
from wekabridge.support.errors import InputError
from wekabridge.support.files import PathLike


def from_scheme(scheme: str) -> Estimator:
    """Make the unfitted estimator that a scheme string describes.

    Parameters
    ----------
    scheme
        A classifier's name and options, as Weka writes them. It may be any of ours or of Weka's.

    Examples
    --------
    >>> import wekabridge as wb
    >>> model = wb.from_scheme("BalancedBagging -I 10 -W J48 -- -M 20")
    >>> model.n_estimators, model.estimator.min_leaf
    (10, 20)
    """
    estimator = registry.parse_scheme(scheme, ESTIMATORS)
    assert isinstance(estimator, Estimator)
    return estimator


def to_scheme(model: Any) -> str:
    """Write the scheme string of an estimator, for the command line or for Weka.

    Parameters
    ----------
    model
        One of our estimators, or a scikit-learn classifier.

    Examples
    --------
    >>> import wekabridge as wb
    >>> wb.to_scheme(wb.BalancedBagging(wb.SMO(), ratio=0.775))
    'BalancedBagging -I 30 -ratio 0.775 -S 1 -W SMO'
    """
    learner = as_learner(model)
    learner.check()
    return learner.to_scheme()


def save_model(model: Estimator, path: PathLike) -> None:
    """Write a fitted estimator in our model format, which holds no pickle.

    Parameters
    ----------
    model
        One of our estimators, fitted.
    path
        The file to write. By custom its name ends in `.wbm`.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> wb.save_model(wb.MinimumRisk().fit(data), "heart.wbm")
    """
    if not isinstance(model, Estimator):
        raise InputError(f"cannot save a {type(model).__name__}: fit it inside wb.ScikitLearner")
    check_is_fitted(model)
    write_model(model.fitted_, path)


def load_model(path: PathLike) -> Estimator:
    """Open a fitted estimator.

    Parameters
    ----------
    path
        A file from `save_model`, from `wekabridge train`, or from the Explorer's "Save model".

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> wb.save_model(wb.MinimumRisk().fit(data), "heart.wbm")
    >>> print(wb.load_model("heart.wbm").event_)
    EVENT
    """
    fitted = read_model(path)
    # A scheme that no string can rebuild, such as a Pipeline, still predicts; it refuses to refit.
    estimator = registry.parse_unchecked(fitted.scheme, ESTIMATORS)
    assert isinstance(estimator, Estimator)
    return estimator.adopt(fitted)
