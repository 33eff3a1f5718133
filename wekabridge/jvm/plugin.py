"""The plugin's classes in our own JVM."""

from typing import Any

from wekabridge.jvm.runtime import java_class, java_errors, wrapper_module

MEASURE_TYPE = "weka.classifiers.evaluation.AbstractEvaluationMetric"
MEASURES = ("wekabridge.plugin.Measure$GMean", "wekabridge.plugin.Measure$RareRecall")


def wrapped_classifier(words: list[str]) -> Any:
    """python-weka-wrapper3's object for a full class name and options."""
    with java_errors(words[0]):
        for measure in MEASURES:
            java_class("weka.core.PluginManager").addPlugin(MEASURE_TYPE, measure, measure)
        classifier = java_class("weka.core.WekaPackageClassLoaderManager").objectForName(words[0])
        return wrapper_module("weka.classifiers").Classifier(
            jobject=classifier, options=words[1:] or None
        )
