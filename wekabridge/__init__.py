"""Classifiers for rare events, written in Python, that work inside Weka.

Names load when they are first used, so importing this starts neither Java nor scikit-learn.
"""

from importlib import import_module
from typing import Any

from wekabridge.support.version import __version__ as __version__

_MODULES = {
    "data.arff.reader": "read_arff",
    "data.arff.writer": "write_arff",
    "data.attribute": "Attribute",
    "data.dataset": "Dataset",
    "data.sources": "read_data write_data",
    "support.errors": "InputError Notice SetupError",
    "api.estimators": (
        "AdaCost AutoRouter BalancedBagging C45 CSB Calibrated ClusteredSampling Cutoff J48 "
        "MarginBoost MetaCost MinimumRisk Resampled Router SMO ScikitLearner WekaClassifier "
        "from_scheme to_scheme save_model load_model"
    ),
    "evaluation.cross_validation": "evaluate",
    "evaluation.result": "Result",
    "learners.memo": "shared_fits",
    "api.explain": "explain",
    "api.outside": "assess recalibrate",
    "api.weka": "to_weka",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wekabridge' has no attribute {name!r}")
    return getattr(import_module(f"wekabridge.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
