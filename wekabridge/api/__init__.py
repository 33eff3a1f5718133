"""The Python interface: every scheme as a scikit-learn estimator, or as a Weka classifier."""
