"""The data sets and the methods of `benchmark_accuracy.py`."""
