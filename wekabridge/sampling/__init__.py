"""Choosing rows: folds, bags, clusters and samplers."""
