"""Opening scikit-learn members that another version of the library saved."""

import inspect
import sys
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from wekabridge.learners.fitted import Fitted
from wekabridge.support.errors import InputError
from wekabridge.support.libraries import versions

#: Up to 1.8 the compiled losses gave their module's name without its package.
LOSSES = ("_loss", "sklearn._loss._loss")
Scores = list[list[float]]


def other_versions(saved: dict[str, str]) -> dict[str, str]:
    """Of the libraries that wrote the members, those that are installed in another version."""
    installed = versions("scikit-learn", "skops")
    return {name: saved[name] for name in installed if saved[name] != installed[name]}


def answer_to_old_names() -> None:
    sys.modules.setdefault(LOSSES[0], import_module(LOSSES[1]))


def complete(members: list[Any]) -> None:
    """Give every estimator within the attributes that this version expects and it lacks."""
    for estimator in _estimators_in(members, set()):
        cls: type = type(estimator)
        for name, default in _defaults(cls).items():
            vars(estimator).setdefault(name, default)
        # In 1.7 the ridge classifiers looked their classes up.
        if hasattr(estimator, "_label_binarizer") and not hasattr(estimator, "classes_"):
            estimator.classes_ = estimator._label_binarizer.classes_


@cache
def _defaults(cls: type) -> dict[str, Any]:
    parameters = inspect.signature(cls).parameters.values()
    return {p.name: p.default for p in parameters if p.default is not p.empty}


def _estimators_in(value: Any, seen: set[int]) -> Iterator[Any]:
    if id(value) in seen:
        return
    seen.add(id(value))
    parts: Any = ()
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.dtype == object):
        parts = value.flat if isinstance(value, np.ndarray) else value
    elif isinstance(value, dict):
        parts = value.values()
    elif type(value).__module__.startswith("sklearn."):
        parts = list(getattr(value, "__dict__", {}).values())
        if hasattr(value, "get_params"):
            yield value
    for part in parts:
        yield from _estimators_in(part, seen)


def reference_scores(fitted: Fitted) -> Scores | None:
    """Its scores for its reference rows, or None if a member refuses rows that are made up."""
    references = fitted.summary and fitted.summary.references
    rows = np.array(references or [[None] * len(fitted.header.attributes)], dtype=float)
    try:
        return list(np.nan_to_num(fitted.model.scores(fitted.header, rows)).tolist())
    except InputError:
        return None


def verified(load: Callable[[], Fitted], expected: Scores | None, saved: dict[str, str]) -> Fitted:
    """The model, once it is known to work as it did under the `saved` versions."""
    try:
        scores = reference_scores(fitted := load())
    except InputError:
        raise
    except Exception as error:
        raise _refusal(saved, " ".join(str(error).split())) from error
    if expected and not (scores and np.allclose(scores, expected, atol=1e-5)):
        raise _refusal(saved, "it would give other scores")
    return fitted


def _refusal(saved: dict[str, str], cause: str) -> InputError:
    then, now = (
        " and ".join(f"{name} {version}" for name, version in each.items())
        for each in (saved, versions(*saved))
    )
    wanted = " ".join(f"{name}=={version}" for name, version in saved.items())
    return InputError(
        f"it was saved under {then}, and does not work under {now} ({cause}): pip install {wanted}"
    )
