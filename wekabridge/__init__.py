"""Classifiers for rare events, written in Python, that work inside Weka."""
