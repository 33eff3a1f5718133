"""Our classifiers for python-weka-wrapper3."""

from typing import Any

from wekabridge.evaluation.cross_validation import learner_of
from wekabridge.jvm.plugin import wrapped_classifier
from wekabridge.learners.base import PACKAGE
from wekabridge.schemes.registry import parse_scheme


def to_weka(model: Any) -> Any:
    """An untrained `weka.classifiers.Classifier` with the options of an estimator or a scheme."""
    learner = learner_of(model)
    learner.check()
    # Only a scheme string crosses into Weka, so an estimator that has none is refused now.
    return wrapped_classifier(parse_scheme(learner.to_scheme()).words(PACKAGE))
