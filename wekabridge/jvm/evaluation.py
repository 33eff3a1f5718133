"""Weka's `Evaluation`, through python-weka-wrapper3, over predictions that we already have."""

from typing import Any

import numpy as np

from wekabridge.jvm.instances import Column, empty_instances
from wekabridge.jvm.runtime import java_array, java_class, java_errors, wrapper_module
from wekabridge.support.types import Floats, Ints


def weka_measures(y: Ints, weights: Floats, scores: Floats, event: int) -> dict[str, Any]:
    """The confusion matrix, the measures by class, and the event's AUC."""
    with java_errors("Weka cannot evaluate the predictions"):
        classes = range(scores.shape[1])
        header = empty_instances([Column("class", tuple(map(str, classes)))])
        instances = wrapper_module("weka.core.dataset").Instances(header)
        evaluation = wrapper_module("weka.classifiers").Evaluation(instances)
        java_class("wekabridge.batch.Tally").record(
            evaluation.jobject,
            header,
            java_array(scores.ravel(), np.float64),
            java_array(y, np.int32),
            java_array(weights, np.float64),
        )
        return {
            "confusion": np.array(evaluation.confusion_matrix),
            "recall": np.array([float(evaluation.recall(c)) for c in classes]),
            "precision": np.array([float(evaluation.precision(c)) for c in classes]),
            "f_measure": np.array([float(evaluation.f_measure(c)) for c in classes]),
            "auc": float(evaluation.area_under_roc(event)),
        }
