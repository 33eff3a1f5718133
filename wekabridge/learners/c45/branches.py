"""Sending rows down a node's branches, as growing, pruning and scoring all do."""

from typing import Any

import numpy as np

from wekabridge.learners.c45.layout import EACH_LABEL, SLACK, THRESHOLD
from wekabridge.support.compiled import allocating, inlined
from wekabridge.support.types import Floats, Ints

MISSING = -1


@inlined
def branch_of(node: Any, cell: float) -> int:
    if np.isnan(cell):
        return MISSING
    if node.kind == THRESHOLD:
        return int(cell > node.value)
    return int(cell) if node.kind == EACH_LABEL else int(cell != node.value)


@allocating
def divide(
    node: Any, cells: Floats, rows: Ints, weights: Floats, shares: Floats
) -> tuple[Ints, Floats, Ints]:
    """The branches' rows and weights, end to end, and the places where each branch starts and ends.

    A row with a missing value goes down every branch, in proportion to the known weights. `shares`
    comes with any known weight besides these rows', and is left holding those proportions.
    """
    count, missing = node.branches, 0
    bounds = np.zeros(count + 2, np.int64)
    for i in range(len(rows)):
        branch = branch_of(node, cells[rows[i]])
        if branch == MISSING:
            missing += 1
        else:
            shares[branch] += weights[i]
            bounds[branch + 2] += 1
    known = total(shares)
    for branch in range(count):
        shares[branch] = shares[branch] / known if known > 0 else 1 / count
        bounds[branch + 2] += bounds[branch + 1] + missing * (shares[branch] > SLACK)
    sent, parts = np.empty(bounds[-1], np.uint32), np.empty(bounds[-1])
    # Each branch's start, one place further on, moves up to its end as it fills.
    for i in range(len(rows)):
        branch = branch_of(node, cells[rows[i]])
        if branch != MISSING:
            sent[bounds[branch + 1]], parts[bounds[branch + 1]] = rows[i], weights[i]
            bounds[branch + 1] += 1
            continue
        for each in range(count):
            if shares[each] > SLACK:
                sent[bounds[each + 1]], parts[bounds[each + 1]] = rows[i], shares[each] * weights[i]
                bounds[each + 1] += 1
    return sent, parts, bounds


@inlined
def total(weights: Floats) -> float:
    result = 0.0
    for weight in weights:
        result += weight
    return result


@inlined
def majority(class_weights: Floats) -> int:
    """The heaviest class, and the first on a tie."""
    best, heaviest = 0, 0.0
    for c in range(len(class_weights)):
        if class_weights[c] - heaviest > SLACK:
            best, heaviest = c, class_weights[c]
    return best


@inlined
def errors_of(class_weights: Floats) -> float:
    return total(class_weights) - class_weights[majority(class_weights)]
