"""ARFF, and KEEL's dialect of it."""
