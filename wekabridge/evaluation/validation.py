"""Checking a scheme against its twin in Java, under the same cross-validation."""

from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

import numpy as np

from wekabridge.data.dataset import Dataset
from wekabridge.data.table import Table
from wekabridge.evaluation.cross_validation import evaluate, learner_of
from wekabridge.evaluation.result import Result
from wekabridge.jvm import native
from wekabridge.jvm.runtime import java_array, java_class, java_errors
from wekabridge.learners.base import Learner
from wekabridge.learners.c45.learner import C45
from wekabridge.learners.fitted import with_named_event
from wekabridge.learners.instances import java_table
from wekabridge.learners.options import REFERENCE_PACKAGE
from wekabridge.learners.weka import WekaLearner
from wekabridge.support.errors import InputError
from wekabridge.support.quoting import split_words

TWINS = (
    "BalancedBagging",
    "MarginBoost",
    "ClusteredSampling",
    "Router",
    "MetaCost",
    "AdaCost",
    "CSB",
)
TOLERANCE = 1e-9

#: Fewer members than the defaults, for time. Two other departures keep the check from being idle:
#: AdaCost's variant 0 stops at its first member, and without -M, SMO gives MetaCost a single class.
DEFAULT_SCHEMES = tuple(
    scheme.format(learner=learner, graded=graded)
    for scheme in (
        "BalancedBagging -W {learner}",
        "MarginBoost -I 5 -W {learner}",
        "ClusteredSampling -I 5 -W {learner}",
        'Router -X 3 -B "BalancedBagging -I 3 -W {learner}" '
        '-B "ClusteredSampling -I 2 -W {learner}"',
        "MetaCost -I 3 -W {graded}",
        "AdaCost -I 4 -variant 2 -W {learner}",
        "CSB -I 4 -W {learner}",
    )
    for learner, graded in (("C45", "C45"), ("J48", "J48"), ("SMO", "SMO -- -M"))
)


@dataclass(frozen=True, eq=False)
class Validation:
    python: Result
    java: Result
    python_seconds: float
    java_seconds: float

    @property
    def labels_differing(self) -> int:
        return int((self.python.scores.argmax(axis=1) != self.java.scores.argmax(axis=1)).sum())

    @property
    def largest_difference(self) -> float:
        return float(np.abs(self.python.scores - self.java.scores).max())

    @property
    def agrees(self) -> bool:
        return self.labels_differing == 0 and self.largest_difference <= TOLERANCE


def validate(model: Any, data: Dataset, folds: int = 10, seed: int = 1) -> Validation:
    """Cross-validate `model` with `evaluate`, and its Java twin with Weka's `crossValidateModel`.

    Each side makes its own folds from the seed, and no role is inferred. Every row is compared,
    even one with no class.
    """
    if data.options.group or data.options.time:
        raise InputError("Weka's cross-validation knows no group or time, so neither does validate")
    learner = learner_of(model)
    data = with_named_event(data.with_roles(like_weka=True), learner)
    table = Table.of(data)
    twin = twin_of(learner)
    learner.check(table.header)  # starts Java, which should be on neither side's clock
    start = perf_counter()
    python = evaluate(learner, data, folds, seed)
    seconds = perf_counter() - start
    run = cross_validate_in_weka(twin, table, folds, seed)
    java = replace(python, scheme=twin, scores=run.scores)
    return Validation(python, java, seconds, run.seconds)


def cross_validate_in_weka(
    scheme: str, table: Table, folds: int = 10, seed: int = 1
) -> native.NativeRun:
    """The scheme under Weka's own cross-validation, with no Python in between."""
    with java_errors("Weka cannot run the scheme"):
        classifier = native.new_classifier(split_words(scheme))
        java_class(f"{REFERENCE_PACKAGE}.Event").tell(classifier, table.roles.event)
        data = java_table(table).select(None, java_array(table.weights, np.float64), None)
        return native.cross_validate(classifier, data, folds, seed)


def twin_of(learner: Learner) -> str:
    """The scheme string of the same classifier in Java alone. C45's twin is Weka's J48."""
    _check_has_twin(learner)
    return learner.to_scheme(REFERENCE_PACKAGE)


def _check_has_twin(learner: Learner) -> None:
    if learner.name not in TWINS and not isinstance(learner, WekaLearner | C45):
        raise InputError(
            f"{learner.name} has no twin in Java to be checked against: "
            f"only {', '.join(TWINS)}, C45 and Weka's own classifiers do"
        )
    for part in learner.parts():
        _check_has_twin(part)
