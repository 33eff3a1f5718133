"""The weight of each class at each node, as it is and as it would be with more rows.

A row with every tested value takes one path, whatever the other rows are, so it is counted once
and for all. Rows with gaps are shared out by the others' weights, and are counted anew each time.
"""

from typing import Any, NamedTuple

import numpy as np

from wekabridge.learners.c45.branches import branch_of, divide, total
from wekabridge.learners.c45.layout import LEAF, SLACK, Nodes, Rows
from wekabridge.support.compiled import compiled
from wekabridge.support.types import Floats, Ints


class Tally(NamedTuple):
    """Nodes by classes: the weight of the rows without gaps, and that of all the rows.

    `allotted` also has the shares that were too small to send down. J48 prints these weights.
    """

    complete: Floats
    reached: Floats
    allotted: Floats


@compiled
def new_tally(nodes: Nodes, classes: int) -> Tally:
    shape = len(nodes), classes
    return Tally(np.zeros(shape), np.zeros(shape), np.zeros(shape))


@compiled
def split_by_gaps(rows: Rows, nodes: Nodes) -> tuple[Ints, Ints, Floats]:
    """The rows with a class that have every tested value, then the others, and their weights."""
    tested, has_gap = np.zeros(len(rows.cells), np.int32), np.zeros(len(rows.y), np.int32)
    for node in nodes:
        if node.kind != LEAF and not tested[node.column]:
            tested[node.column] = 1
            for row, cell in enumerate(rows.cells[node.column]):
                has_gap[row] |= np.isnan(cell)
    complete, gappy = np.empty(len(rows.y), np.int32), np.empty(len(rows.y), np.int32)
    weights, completes, gaps = np.empty(len(rows.y)), 0, 0
    for row in range(len(rows.y)):
        if rows.y[row] >= 0 and has_gap[row]:
            gappy[gaps], weights[gaps] = row, rows.weights[row]
            gaps += 1
        elif rows.y[row] >= 0:
            complete[completes] = row
            completes += 1
    return complete[:completes], gappy[:gaps], weights[:gaps]


@compiled
def subtree(nodes: Nodes, top: int, room: Ints) -> Ints:
    """The nodes from `top` down, level by level, in the start of `room`."""
    room[0], done, count = top, 0, 1
    while done < count:
        node = nodes[room[done]]
        for branch in range(node.branches):
            room[count + branch] = node.first + branch
        done, count = done + 1, count + node.branches
    return room[:count]


@compiled
def copy(source: Floats, target: Floats, places: Ints) -> None:
    for at in places:
        for c in range(source.shape[1]):
            target[at, c] = source[at, c]


@compiled
def add_complete(tally: Tally, nodes: Nodes, top: int, rows: Rows, complete: Ints) -> None:
    for row in complete:
        at, c, weight = top, rows.y[row], rows.weights[row]
        tally.complete[at, c] += weight
        while nodes[at].kind != LEAF:
            node = nodes[at]
            at = node.first + branch_of(node, rows.cells[node.column, row])
            tally.complete[at, c] += weight


@compiled
def share_out(
    tally: Tally, nodes: Nodes, places: Ints, rows: Rows, gappy: Ints, weights: Floats
) -> None:
    """Counts the subtree `places` anew, from its complete rows and these rows with gaps."""
    copy(tally.complete, tally.reached, places)
    copy(tally.complete, tally.allotted, places)
    if not len(gappy):
        return
    waiting = [(np.int64(places[0]), gappy, weights)]
    while waiting:
        at, gappy, weights = waiting.pop()
        for i in range(len(gappy)):
            tally.reached[at, rows.y[gappy[i]]] += weights[i]
            tally.allotted[at, rows.y[gappy[i]]] += weights[i]
        node = nodes[at]
        if node.kind == LEAF:
            continue
        shares = complete_weights(tally, node)
        sent, parts, bounds = divide(node, rows.cells[node.column], gappy, weights, shares)
        for branch in range(node.branches):
            start, end = bounds[branch], bounds[branch + 1]
            if start < end:
                waiting.append((node.first + branch, sent[start:end], parts[start:end]))
            for i in range(len(gappy) if 0 < shares[branch] <= SLACK else 0):
                if np.isnan(rows.cells[node.column, gappy[i]]):
                    allotted = tally.allotted[node.first + branch]
                    allotted[rows.y[gappy[i]]] += shares[branch] * weights[i]


@compiled
def complete_weights(tally: Tally, node: Any) -> Floats:
    """Of each branch, the weight of the rows without gaps."""
    weights = np.empty(node.branches)
    for branch in range(len(weights)):
        weights[branch] = total(tally.complete[node.first + branch])
    return weights
