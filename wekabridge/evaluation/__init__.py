"""Measuring a scheme: Weka's folds, and Weka's `Evaluation`."""
