"""Our classifiers for python-weka-wrapper3."""

from typing import Any

from wekabridge.evaluation.cross_validation import learner_of
from wekabridge.jvm.plugin import wrapped_classifier
from wekabridge.learners.base import PACKAGE
from wekabridge.schemes.registry import parse_scheme


def to_weka(model: Any) -> Any:
    """Make an untrained `weka.classifiers.Classifier`, for python-weka-wrapper3.

    It starts Java, or joins the JVM that you have started.

    Parameters
    ----------
    model
        One of our estimators, a scikit-learn classifier or a scheme string.

    Examples
    --------
    >>> import wekabridge as wb
    >>> wb.to_weka(wb.BalancedBagging()).classname
    'weka.classifiers.imbalance.BalancedBagging'
    """
    learner = learner_of(model)
    learner.check()
    # Only a scheme string crosses into Weka, so an estimator that has none is refused now.
    return wrapped_classifier(parse_scheme(learner.to_scheme()).words(PACKAGE))
