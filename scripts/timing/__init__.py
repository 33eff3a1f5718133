"""The parts of scripts/benchmark.py. Each gives a table, heading first."""
