"""Weka's `Evaluation`, through python-weka-wrapper3, over predictions that we already have."""

from typing import Any

import numpy as np

from wekabridge.data.dataset import Attribute, Floats, Ints
from wekabridge.data.table import Header
from wekabridge.jvm.batch import java_header
from wekabridge.jvm.runtime import java_array, java_class, java_errors, wrapper_module


def weka_measures(
    target: Attribute, y: Ints, weights: Floats, scores: Floats, rare: int
) -> dict[str, Any]:
    """The confusion matrix, the measures by class, and the rare class's AUC."""
    with java_errors("Weka cannot evaluate the predictions"):
        header = java_header(Header((), target))
        instances = wrapper_module("weka.core.dataset").Instances(header)
        evaluation = wrapper_module("weka.classifiers").Evaluation(instances)
        java_class("wekabridge.batch.Tally").record(
            evaluation.jobject,
            header,
            java_array(scores.ravel(), np.float64),
            java_array(y, np.int32),
            java_array(weights, np.float64),
        )
        classes = range(len(target.values))
        return {
            "confusion": np.array(evaluation.confusion_matrix),
            "recall": np.array([float(evaluation.recall(c)) for c in classes]),
            "precision": np.array([float(evaluation.precision(c)) for c in classes]),
            "f_measure": np.array([float(evaluation.f_measure(c)) for c in classes]),
            "auc": float(evaluation.area_under_roc(rare)),
        }
