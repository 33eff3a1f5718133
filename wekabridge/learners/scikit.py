"""scikit-learn's classifiers as learners. They need no JVM."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from wekabridge.data import limits
from wekabridge.data.matrix import filled, is_sparse
from wekabridge.data.table import Header
from wekabridge.learners.base import BaseLearner
from wekabridge.learners.encoding import medians, one_hot, one_hot_suits_sparse
from wekabridge.learners.frozen import frozen_model
from wekabridge.learners.model import Constant, Model, softmax
from wekabridge.learners.options import Kind, Text, option
from wekabridge.learners.sample import Sample
from wekabridge.support.errors import InputError, suggestion
from wekabridge.support.parallel import pmap
from wekabridge.support.types import Floats, Matrix

_CELLS_AT_ONCE = 1 << 22


class NameOrObject(Kind):
    allowed = "a scikit-learn classifier, or the name of one"

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) or (hasattr(value, "fit") and hasattr(value, "get_params"))


@dataclass(eq=False, repr=False)
class ScikitModel(Model):
    """`fill` replaces missing values; it is None for an estimator that takes them.

    With `graded`, an estimator that gives no probabilities is scored by its decision function.
    """

    kind = "scikit-learn"
    estimator: Any
    fill: Floats | None
    graded: bool = False

    def _scores(self, header: Header, X: Matrix) -> Floats:
        return self._scores_of([self], header, X)[0]

    @classmethod
    def _scores_of(cls, models: Sequence[Self], header: Header, X: Matrix) -> Floats:
        """A few rows are encoded at a time, since the zeros of every label are written out."""
        step = _CELLS_AT_ONCE // int(np.maximum(header.label_counts, 1).sum()) + 1
        blocks = (X[start : start + step] for start in range(0, X.shape[0], step))
        encoded = (one_hot(header.label_counts, block, sparse=False) for block in blocks)
        return np.concatenate([_all_scores(models, header, each) for each in encoded], axis=1)

    def encoded_scores(self, header: Header, encoded: Matrix) -> Floats:
        estimator, out = self.estimator, np.zeros((encoded.shape[0], header.n_classes))
        inputs, extra = _as_input(estimator, encoded, self.fill)
        with _refusals(estimator):
            if hasattr(estimator, "predict_proba"):
                out[:, estimator.classes_] = estimator.predict_proba(inputs, **extra)
            elif self.graded:
                out[:, estimator.classes_] = _from_margins(estimator.decision_function(inputs))
            else:
                out[np.arange(len(out)), estimator.predict(inputs)] = 1
        return out

    def describe(self, header: Header) -> str:
        return repr(self.estimator)


@dataclass(eq=False, repr=False)
class SparseScikitModel(ScikitModel):
    """It was fitted on a CSR array. `first_label` is as in `one_hot`."""

    kind = "sparse-scikit-learn"
    first_label: bool = True

    @classmethod
    def _scores_of(cls, models: Sequence[Self], header: Header, X: Matrix) -> Floats:
        (first_label,) = {model.first_label for model in models}
        encoded = one_hot(header.label_counts, X, sparse=True, first_label=first_label)
        return _all_scores(models, header, encoded)


def _all_scores(models: Sequence[ScikitModel], header: Header, encoded: Matrix) -> Floats:
    return np.stack(pmap(lambda model: model.encoded_scores(header, encoded), models))


@dataclass(eq=False, repr=False)
class ScikitLearner(BaseLearner):
    """A scikit-learn classifier.

    Nominal columns are one-hot, and missing values take the training median unless the classifier
    handles them. Sparse data, and labels by the hundred, reach it as a CSR array if it takes one.
    """

    name = "ScikitLearner"
    uses = ("scipy", "scikit-learn")
    estimator: Any = option(
        "-estimator", "DecisionTreeClassifier", NameOrObject(), "The classifier's class name."
    )
    params: str = option("-params", "", Text(), 'Its parameters, as in "max_depth=3, tol=0.01".')

    def check(self, header: Header | None = None) -> None:
        from sklearn.base import is_classifier

        super().check(header)
        template = self._template()
        if not hasattr(template, "__sklearn_tags__") or not is_classifier(template):
            raise InputError(f"{type(template).__name__} is not a scikit-learn classifier")

    def words(self, package: str | None = None) -> list[str]:
        name, params = self.estimator, self.params
        if not isinstance(name, str):
            name, params = _spelled(self._template())
        return [
            super().words(package)[0],
            "-estimator",
            name,
            *(["-params", params] * bool(params)),
        ]

    @property
    def _frozen(self) -> bool:
        return type(self.estimator).__name__ == "FrozenEstimator"

    def _template(self) -> Any:
        from sklearn.base import clone

        estimator = self.estimator
        with _refusals(estimator):
            template = _named(estimator)() if isinstance(estimator, str) else clone(estimator)
            return template if self._frozen else template.set_params(**literals(self.params))

    def _identity(self) -> str:
        import joblib

        return str(id(self.estimator) if self._frozen else joblib.hash(self._template()))

    def _abilities(self) -> tuple[bool, bool]:
        from sklearn.utils.validation import has_fit_parameter

        return has_fit_parameter(self._template(), "sample_weight"), True

    def _fit(self, samples: Sequence[Sample]) -> list[Model]:
        if self._frozen:
            return [frozen_model(self.estimator.estimator, sample.header) for sample in samples]
        return pmap(_Fitter(self._template()).fit, samples)


class _Fitter:
    """Fits copies of a template. On a small bag, scikit-learn's checks cost as much as the tree."""

    def __init__(self, template: Any) -> None:
        from sklearn.utils import get_tags

        self._template = template
        self._seeds = {k: v for k, v in template.get_params().items() if k.endswith("random_state")}
        self._class_weights = {
            name: weights
            for name, weights in template.get_params().items()
            if name.endswith("class_weight") and isinstance(weights, dict)
        }
        self._takes = get_tags(template).input_tags
        self._checked = False

    def fit(self, sample: Sample) -> Model:
        from sklearn import config_context

        sample = sample.labelled()
        if np.count_nonzero(sample.class_counts) < 2 or not sample.header.attributes:
            return Constant.of(sample)
        estimator = self._seeded(sample)
        for name, by_label in self._class_weights.items():
            estimator.set_params(**{name: _by_code(by_label, sample)})
        X = self._encoded(sample)
        # Those that take missing values take them only in dense rows.
        fill = None if self._takes.allow_nan and not is_sparse(X) else medians(X)
        X, extra = _as_input(estimator, X, fill)
        if sample.weights is not None:
            extra["sample_weight"] = sample.weights
        with _refusals(estimator), config_context(skip_parameter_validation=self._checked):
            estimator.fit(X, sample.y, **extra)
        self._checked = True
        # A one-against-one decision function has a column for each pair of classes.
        by_class = getattr(estimator, "decision_function_shape", "ovr") == "ovr"
        graded = by_class and hasattr(estimator, "decision_function")
        if is_sparse(X):
            return SparseScikitModel(estimator, fill, graded, not is_sparse(sample.table.X))
        return ScikitModel(estimator, fill, graded)

    def _encoded(self, sample: Sample) -> Matrix:
        counts, whole = sample.header.label_counts, sample.table.X
        if is_sparse(whole) or one_hot_suits_sparse(counts, whole):
            if self._takes.sparse:
                return one_hot(counts, sample.X, sparse=True, first_label=not is_sparse(whole))
            width = int(np.maximum(counts, 1).sum())
            limits.check_dense(type(self._template).__name__, len(sample), width)
        return one_hot(counts, sample.X, sparse=False)

    def _seeded(self, sample: Sample) -> Any:
        estimator, seed = deepcopy(self._template), sample.seed % 2**32
        # An unset seed is set too, or results would change from run to run and with n_jobs.
        names = [name for name, own in self._seeds.items() if sample.reseeds or own is None]
        if names == ["random_state"] and _is_tree(estimator):
            estimator.random_state = seed
            return estimator
        return estimator.set_params(**dict.fromkeys(names, seed))


def _by_code(class_weight: dict[Any, float], sample: Sample) -> dict[int, float]:
    """The user's keys are labels, and the estimator sees codes."""
    classes = sample.header.classes
    weights = dict.fromkeys(range(len(classes)), 1.0)
    for key, weight in class_weight.items():
        if (label := sample.header.target.label_like(key)) is None:
            raise InputError(
                f"class_weight has the key {key!r}, but the classes are {', '.join(classes)}"
            )
        weights[classes.index(label)] = weight
    return {code: weight for code, weight in weights.items() if sample.class_counts[code]}


def _from_margins(margins: Floats) -> Floats:
    """Scores in the margins' order, with a margin of 1 at odds of about 14 to 1.

    The inverse sinh keeps large margins from all being rounded to one score.
    """
    by_class = np.column_stack([-margins, margins]) if margins.ndim == 1 else margins
    return softmax(1.5 * np.arcsinh(by_class.astype(np.float64)))


def _is_tree(estimator: Any) -> bool:
    return type(estimator).__module__.startswith("sklearn.tree.")


def _as_input(estimator: Any, X: Matrix, fill: Floats | None) -> tuple[Any, dict[str, Any]]:
    """X and keywords for a call. A tree can skip its checks when given finite float32."""
    X = X if fill is None else filled(X, fill)
    if _is_tree(estimator) and not is_sparse(X) and (np.abs(X) < np.finfo(np.float32).max).all():
        return X.astype(np.float32), {"check_input": False}
    return X, {}


@contextmanager
def _refusals(estimator: Any) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (ValueError, TypeError) as error:
        name = estimator if isinstance(estimator, str) else type(estimator).__name__
        raise InputError(f"{name}: {' '.join(str(error).split())}") from error


@cache
def _classifiers() -> dict[str, type]:
    from sklearn.utils import all_estimators

    return dict(all_estimators("classifier"))


def _named(name: str) -> type:
    if name not in _classifiers():
        raise InputError(
            f"scikit-learn has no classifier {name!r}{suggestion(name, _classifiers())}"
        )
    return _classifiers()[name]


def literals(params: str) -> dict[str, Any]:
    """Keyword arguments from text. Nothing in it is ever run."""
    try:
        call = ast.parse(f"f({params})", mode="eval").body
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and not call.args:
            return {str(word.arg): ast.literal_eval(word.value) for word in call.keywords}
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        pass
    raise InputError(
        f"ScikitLearner: -params must be name=value pairs of plain literals, not {params!r}"
    )


def _spelled(estimator: Any) -> tuple[str, str]:
    """The name and changed parameters. Only scikit-learn's own, with literals, can be read back."""
    import inspect

    defaults = inspect.signature(type(estimator)).parameters
    changed = []
    for name, value in estimator.get_params(deep=False).items():
        text = repr(value.item() if isinstance(value, np.generic) else value)
        if name not in defaults or text != repr(defaults[name].default):
            changed.append(f"{name}={text if isinstance(value, str) else ' '.join(text.split())}")
    return type(estimator).__name__, ", ".join(changed)
