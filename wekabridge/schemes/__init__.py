"""The algorithms, and the scheme strings that name them.

An algorithm chooses rows, weights and labels, and never knows what a member is.
"""
