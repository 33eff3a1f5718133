"""Growing a tree. Each column is sorted once, and a node's children inherit the order."""

from typing import Any

import numpy as np

from wekabridge.learners.c45.branches import MISSING, branch_of, divide, errors_of, total
from wekabridge.learners.c45.layout import (
    EACH_LABEL,
    NODE,
    ONE_LABEL,
    SLACK,
    THRESHOLD,
    Nodes,
    Rules,
    TrainingRows,
)
from wekabridge.learners.c45.splits import Node, Scratch, nominal_split, numeric_split
from wekabridge.support.compiled import allocating, inlined
from wekabridge.support.types import Floats, Ints

#: A split may have this much less gain than the mean, and still be chosen.
_NEARLY_MEAN = 1e-3
#: A column with this many labels for each training row has no say in the mean gain.
_MANY_LABELS = 0.3
_LOWEST = -np.finfo(np.float64).max


@allocating
def grow(rows: TrainingRows, rules: Rules) -> Nodes:
    """The unpruned tree. A node that waits to be split has a stretch of its parent's lists."""
    members, weights, order = _root(rows)
    nodes, size = np.zeros(64, NODE), 1
    branches = np.empty(len(rows.y), np.int32)
    in_mean = _in_mean(rows, rules)
    scratch, found = _scratch(len(rows.y), rules), np.empty((3, len(rows.cells)))
    ends = np.empty(len(scratch.by_label) + 1, np.uint32)
    room_for_shares = np.empty(len(ends))
    waiting = [(0, members, weights, order, 0, len(members))]
    while waiting:
        at, members, weights, order, start, end = waiting.pop()
        members, weights = members[start:end], weights[start:end]
        if not _try_columns(rows, members, weights, order, start, rules, scratch, found):
            continue
        column = _chosen(found, in_mean)
        if column < 0:
            continue
        _ask(nodes[at], column, found[2, column], rows, rules)
        nodes[at].first = first = size
        size += nodes[at].branches
        if size > len(nodes):
            nodes = _enlarged(nodes, 2 * size)
        node, cells = nodes[at], rows.cells[column]
        shares = room_for_shares[: node.branches]
        shares[:] = 0.0
        for row in members:
            branches[row] = branch_of(node, cells[row])
        members, weights, bounds = divide(node, cells, members, weights, shares)
        parents, order = order, np.empty((len(order), len(members)), np.uint32)
        _inherit(parents, start, end, branches, shares, bounds, order, ends)
        # The heaviest child waits longest, so that few parents' lists are alive at once.
        heaviest = np.argmax(shares)
        for step in range(node.branches):
            branch = (heaviest + step) % node.branches
            if bounds[branch + 1] - bounds[branch] > 1:  # one row is pure
                stretch = bounds[branch], bounds[branch + 1]
                waiting.append((first + branch, members, weights, order, stretch[0], stretch[1]))
    return nodes[:size]


@allocating
def _root(rows: TrainingRows) -> tuple[Ints, Floats, Ints]:
    """The rows that have a class, their weights, and their orders."""
    members, weights = np.empty(len(rows.y), np.uint32), np.empty(len(rows.y))
    places, count = np.full(len(rows.y), -1, np.int32), 0
    for row in range(len(rows.y)):
        if rows.y[row] >= 0:
            members[count], weights[count], places[row] = row, rows.weights[row], row
            count += 1
    order = rows.order if count == len(rows.y) else kept(rows.order, places, count)
    return members[:count], weights[:count], order


@allocating
def kept(order: Ints, places: Ints, count: int) -> Ints:
    """Each list's rows under their new numbers, without those whose place is negative."""
    kept, filled = np.empty(len(order) * count + 1, np.uint32), 0
    for rows in order:
        for row in rows:
            kept[filled] = places[row]
            filled += places[row] >= 0
    return kept[:filled].reshape(len(order), count)


@allocating
def _in_mean(rows: TrainingRows, rules: Rules) -> Ints:
    """1 for each column whose gain counts towards the mean."""
    drawn, counted, few = 0, np.empty(len(rules.label_counts), np.int32), 0
    for copies in rows.copies:
        drawn += copies
    for column, labels in enumerate(rules.label_counts):
        counted[column] = labels == 0 or _MANY_LABELS * drawn - labels > SLACK
        few += counted[column]
    if not few:
        counted[:] = 1
    return counted


@allocating
def _scratch(rows: int, rules: Rules) -> Scratch:
    most = 0
    for labels in rules.label_counts:
        most = max(most, labels)
    return Scratch(
        np.empty(rules.classes),
        np.empty(rules.classes),
        np.empty((most + 1, rules.classes)),
        np.empty(rows),
        np.empty(rows, np.uint32),
        np.empty(rows),
        np.empty((max(2, rules.classes), rows)),
        np.empty(rows),
    )


@inlined
def _try_columns(
    rows: TrainingRows,
    members: Ints,
    weights: Floats,
    order: Ints,
    start: int,
    rules: Rules,
    scratch: Scratch,
    found: Floats,
) -> bool:
    """Fills `found` with each column's gain (NaN if it has no split), gain ratio and value.

    It is False, and fills nothing, for a node that is pure or too light to split.
    """
    by_row, class_weights, drawn = scratch.by_row, scratch.class_weights, 0
    class_weights[:] = 0.0
    for i, row in enumerate(members):
        by_row[row] = weights[i]
        class_weights[rows.y[row]] += weights[i]
        drawn += rows.copies[row]
    node = Node(rows.y, rows.copies, by_row, class_weights, total(class_weights), drawn)
    if 2 * rules.min_leaf - node.weight > SLACK or errors_of(class_weights) < SLACK:
        return False
    numeric = 0
    for column, labels in enumerate(rules.label_counts):
        if labels:
            split = nominal_split(rows.cells[column], members, labels, node, rules, scratch)
        else:
            by_value = order[numeric, start : start + len(members)]
            split = numeric_split(rows.cells[column], by_value, node, rules, scratch)
            numeric += 1
        found[0, column] = split.gain if split.usable else np.nan
        found[1, column], found[2, column] = split.ratio, split.value
    return True


@inlined
def _chosen(found: Floats, in_mean: Ints) -> int:
    """The first column with the greatest gain ratio, of those with about the mean gain or more."""
    gains, ratios, sum_of_gains, count = found[0], found[1], 0.0, 0
    for column in range(len(gains)):
        if in_mean[column] and not np.isnan(gains[column]):
            sum_of_gains += gains[column]
            count += 1
    chosen, best = -1, 0.0
    for column in range(len(gains) if count else 0):
        if gains[column] >= sum_of_gains / count - _NEARLY_MEAN and ratios[column] - best > SLACK:
            chosen, best = column, ratios[column]
    return chosen


@inlined
def _ask(node: Any, column: int, value: float, rows: TrainingRows, rules: Rules) -> None:
    """A threshold is the largest value in the tree's whole data that is at most the midpoint."""
    labels = rules.label_counts[column]
    node.column, node.value = column, value
    node.kind = THRESHOLD if not labels else ONE_LABEL if rules.binary else EACH_LABEL
    node.branches = labels if node.kind == EACH_LABEL else 2
    if labels:
        return
    numeric = 0
    for earlier in rules.label_counts[:column]:
        numeric += earlier == 0
    cells, order = rows.cells[column], rows.order[numeric]
    low, high = 0, len(order)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if cells[order[middle]] <= value else (low, middle)
    node.value = max(cells[order[low]], _LOWEST)
    if node.value != 0:
        return
    for cell in cells:
        if cell == 0:  # J48 prints 0 or -0, whichever comes first
            node.value = cell
            break


@inlined
def _inherit(
    order: Ints,
    start: int,
    end: int,
    branches: Ints,
    shares: Floats,
    bounds: Ints,
    lists: Ints,
    ends: Ints,
) -> None:
    """Fills `lists` with the children's sorted rows, end to end as `divide` has them."""
    for column in range(len(order)):
        out = lists[column]
        for branch in range(len(shares)):
            ends[branch] = bounds[branch]
        for row in order[column, start:end]:
            branch = branches[row]
            if branch != MISSING:
                out[ends[branch]] = row
                ends[branch] += 1
                continue
            for each in range(len(shares)):
                if shares[each] > SLACK:
                    out[ends[each]] = row
                    ends[each] += 1


@allocating
def _enlarged(nodes: Nodes, size: int) -> Nodes:
    """New nodes are all zeros, which is a leaf."""
    more = np.zeros(size, NODE)
    for at in range(len(nodes)):
        more[at] = nodes[at]
    return more
