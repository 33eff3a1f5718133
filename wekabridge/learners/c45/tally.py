"""The weight of each class at each node, as it is and as it would be with more rows.

A row with every tested value takes one path, whatever the other rows are, so it is counted once
and for all. Rows with missing values are shared out by the others' weights, and are counted anew
each time.
"""

from typing import Any, NamedTuple

import numpy as np

from wekabridge.learners.c45.branches import branch_of, divide, total
from wekabridge.learners.c45.layout import LEAF, SLACK, Nodes, TrainingRows
from wekabridge.support.compiled import allocating, inlined
from wekabridge.support.types import Floats, Ints


class Tally(NamedTuple):
    """Nodes by classes: the weight of the rows without missing values, and that of all the rows.

    `allotted` also has the shares that were too small to send down. J48 prints these weights.
    """

    complete: Floats
    reached: Floats
    allotted: Floats


@allocating
def new_tally(nodes: Nodes, classes: int) -> Tally:
    shape = len(nodes), classes
    return Tally(np.zeros(shape), np.zeros(shape), np.zeros(shape))


@allocating
def split_by_missing(rows: TrainingRows, nodes: Nodes) -> tuple[Ints, Ints, Floats]:
    """The rows with a class that have every tested value, then the others, and their weights."""
    tested, has_missing = np.zeros(len(rows.cells), np.int32), np.zeros(len(rows.y), np.int32)
    for node in nodes:
        if node.kind != LEAF and not tested[node.column]:
            tested[node.column] = 1
            for row, cell in enumerate(rows.cells[node.column]):
                has_missing[row] |= np.isnan(cell)
    complete, incomplete = np.empty(len(rows.y), np.uint32), np.empty(len(rows.y), np.uint32)
    weights, completes, incompletes = np.empty(len(rows.y)), 0, 0
    for row in range(len(rows.y)):
        if rows.y[row] >= 0 and has_missing[row]:
            incomplete[incompletes], weights[incompletes] = row, rows.weights[row]
            incompletes += 1
        elif rows.y[row] >= 0:
            complete[completes] = row
            completes += 1
    return complete[:completes], incomplete[:incompletes], weights[:incompletes]


@inlined
def list_subtree(nodes: Nodes, top: int, room: Ints) -> int:
    """Lists in `room` the nodes from `top` down, level by level, and counts them."""
    room[0], done, count = top, 0, 1
    while done < count:
        node = nodes[room[done]]
        for branch in range(node.branches):
            room[count + branch] = node.first + branch
        done, count = done + 1, count + node.branches
    return count


@inlined
def copy(source: Floats, target: Floats, places: Ints) -> None:
    for at in places:
        for c in range(source.shape[1]):
            target[at, c] = source[at, c]


@inlined
def add_complete(tally: Tally, nodes: Nodes, top: int, rows: TrainingRows, complete: Ints) -> None:
    for row in complete:
        at, c, weight = top, rows.y[row], rows.weights[row]
        tally.complete[at, c] += weight
        while nodes[at].kind != LEAF:
            node = nodes[at]
            at = node.first + branch_of(node, rows.cells[node.column, row])
            tally.complete[at, c] += weight


@inlined
def start_from_complete(tally: Tally, places: Ints) -> None:
    copy(tally.complete, tally.reached, places)
    copy(tally.complete, tally.allotted, places)


@allocating
def share_out(
    tally: Tally, nodes: Nodes, places: Ints, rows: TrainingRows, incomplete: Ints, weights: Floats
) -> None:
    """Adds the incomplete rows to the subtree `places`, which has its other rows already."""
    top: Any = np.int64(places[0])
    _add_incomplete(tally, top, rows, incomplete, weights)
    waiting = [(top, incomplete, weights)]
    while waiting and len(places) > 1:
        at, incomplete, weights = waiting.pop()
        node = nodes[at]
        sent, parts, bounds, shares = divide_incomplete(tally, node, rows, incomplete, weights)
        _add_branches(tally, node, rows, sent, parts, bounds)
        _allot_crumbs(tally, node, rows, incomplete, weights, shares)
        for branch in range(node.branches):
            start, end = bounds[branch], bounds[branch + 1]
            if start < end and nodes[node.first + branch].kind != LEAF:
                waiting.append((node.first + branch, sent[start:end], parts[start:end]))


@allocating
def divide_incomplete(
    tally: Tally, node: Any, rows: TrainingRows, incomplete: Ints, weights: Floats
) -> tuple[Ints, Floats, Ints, Floats]:
    """What `divide` gives for the rows with missing values, and the branches' shares."""
    shares = np.empty(node.branches)
    _fill_complete_weights(tally, node, shares)
    sent, parts, bounds = divide(node, rows.cells[node.column], incomplete, weights, shares)
    return sent, parts, bounds, shares


@inlined
def _fill_complete_weights(tally: Tally, node: Any, weights: Floats) -> None:
    for branch in range(node.branches):
        weights[branch] = total(tally.complete[node.first + branch])


@inlined
def _add_incomplete(
    tally: Tally, at: int, rows: TrainingRows, incomplete: Ints, weights: Floats
) -> None:
    for i, row in enumerate(incomplete):
        tally.reached[at, rows.y[row]] += weights[i]
        tally.allotted[at, rows.y[row]] += weights[i]


@inlined
def _add_branches(
    tally: Tally, node: Any, rows: TrainingRows, sent: Ints, parts: Floats, bounds: Ints
) -> None:
    for branch in range(node.branches):
        own = slice(bounds[branch], bounds[branch + 1])
        _add_incomplete(tally, node.first + branch, rows, sent[own], parts[own])


@inlined
def _allot_crumbs(
    tally: Tally, node: Any, rows: TrainingRows, incomplete: Ints, weights: Floats, shares: Floats
) -> None:
    """The shares that are too small to be sent down a branch are still allotted to it."""
    for branch, share in enumerate(shares):
        if not 0 < share <= SLACK:
            continue
        for i in range(len(incomplete)):
            if np.isnan(rows.cells[node.column, incomplete[i]]):
                tally.allotted[node.first + branch, rows.y[incomplete[i]]] += share * weights[i]
