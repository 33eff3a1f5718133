"""Collapsing the splits that correct no error, and pruning by estimated errors."""

from typing import Any

import numpy as np

from wekabridge.learners.c45.branches import branch_of, errors_of, total
from wekabridge.learners.c45.layout import LEAF, NODE, SLACK, Nodes, Rules, TrainingRows
from wekabridge.learners.c45.tally import (
    Tally,
    add_complete,
    copy,
    divide_incomplete,
    list_subtree,
    new_tally,
    share_out,
    split_by_missing,
    start_from_complete,
)
from wekabridge.support.compiled import allocating, inlined
from wekabridge.support.types import Floats, Ints

#: A subtree is collapsed unless it corrects more than this weight of training errors.
_WORTH_KEEPING = 1e-3
#: The simpler tree wins if its estimated errors are within this of the other's.
_NEAR_ENOUGH = 0.1 + SLACK


@allocating
def finish(nodes: Nodes, rows: TrainingRows, rules: Rules) -> tuple[Nodes, Floats, Floats]:
    """The final nodes, with the class weights and the class probabilities of each."""
    complete, incomplete, weights = split_by_missing(rows, nodes)
    tally, room = new_tally(nodes, rules.classes), np.empty(len(nodes), np.int32)
    add_complete(tally, nodes, 0, rows, complete)
    places = room[: list_subtree(nodes, 0, room)]
    start_from_complete(tally, places)
    share_out(tally, nodes, places, rows, incomplete, weights)
    if rules.collapse:
        _collapse(nodes, tally, np.empty(len(nodes)))
    if rules.prune and nodes[0].kind != LEAF:
        _prune(nodes, tally, rows, complete, incomplete, weights, rules)
    return _packed(nodes, tally, room[: list_subtree(nodes, 0, room)], rules)


@inlined
def _collapse(nodes: Nodes, tally: Tally, errors: Floats) -> None:
    """Each subtree is judged as it was grown. Children come after their parent."""
    for at in range(len(nodes) - 1, -1, -1):
        node, as_leaf = nodes[at], errors_of(tally.reached[at])
        below = total(errors[node.first : node.first + node.branches])
        errors[at] = as_leaf if node.kind == LEAF else below
        if errors[at] >= as_leaf - _WORTH_KEEPING:
            _make_leaf(node)


@allocating
def _prune(
    nodes: Nodes,
    tally: Tally,
    rows: TrainingRows,
    complete: Ints,
    incomplete: Ints,
    weights: Floats,
    rules: Rules,
) -> None:
    """Bottom up, a node stays, becomes a leaf, or gives way to its heaviest branch.

    A node's rows without missing values are `complete[starts[at] : ends[at]]`.
    """
    trial, room = new_tally(nodes, rules.classes), np.empty(len(nodes), np.int32)
    starts, ends = np.zeros(len(nodes), np.int64), np.zeros(len(nodes), np.int64)
    ends[0], spare, estimates = len(complete), np.empty_like(complete), np.zeros(len(nodes))
    all_empty: Ints = np.zeros(len(nodes), np.int64)
    waiting = [(0, incomplete, weights, False)]
    while waiting:
        at, incomplete, weights, children_done = waiting.pop()
        node = nodes[at]
        if not children_done:
            waiting.append((at, incomplete, weights, True))
            _sort_by_branch(node, at, rows, complete, spare, starts, ends)
            sent, parts, bounds = incomplete, weights, all_empty
            if len(incomplete):
                sent, parts, bounds, _ = divide_incomplete(tally, node, rows, incomplete, weights)
            for branch in range(node.branches):
                if nodes[node.first + branch].kind != LEAF:
                    own = slice(bounds[branch], bounds[branch + 1])
                    waiting.append((node.first + branch, sent[own], parts[own], False))
            continue
        as_leaf, as_subtree, heaviest = _weighed(nodes, at, tally, estimates, rules)
        as_branch, places = np.inf, room[: list_subtree(nodes, heaviest, room)]
        if rules.raise_subtrees and len(places) > 1:
            _add_others(trial, tally, nodes, at, places, rows, complete, starts, ends)
            if len(incomplete):
                share_out(trial, nodes, places, rows, incomplete, weights)
            as_branch = _estimate_of_leaves(nodes, places, trial, rules)
        if as_leaf - min(as_subtree, as_branch) < _NEAR_ENOUGH:
            _make_leaf(node)
        elif as_branch - as_subtree < _NEAR_ENOUGH:
            nodes[at] = nodes[heaviest]
            copy(trial.complete, tally.complete, places)
            copy(trial.reached, tally.reached, places)
            copy(trial.allotted, tally.allotted, places)
            waiting.append((at, incomplete, weights, False))
        else:
            estimates[at] = as_subtree


@inlined
def _weighed(
    nodes: Nodes, at: int, tally: Tally, estimates: Floats, rules: Rules
) -> tuple[float, float, int]:
    """The estimated errors as a leaf and as it is, and the heaviest child (the last on a tie)."""
    as_subtree, heaviest, most = 0.0, 0, 0.0
    for child in range(nodes[at].first, nodes[at].first + nodes[at].branches):
        is_leaf, weight = nodes[child].kind == LEAF, total(tally.allotted[child])
        as_subtree += _estimate(tally.reached[child], rules) if is_leaf else estimates[child]
        if most - weight < SLACK:
            heaviest, most = child, weight
    return _estimate(tally.reached[at], rules), as_subtree, heaviest


@inlined
def _add_others(
    trial: Tally,
    tally: Tally,
    nodes: Nodes,
    at: int,
    places: Ints,
    rows: TrainingRows,
    complete: Ints,
    starts: Ints,
    ends: Ints,
) -> None:
    """Counts in `trial` the subtree `places`, given its siblings' complete rows as well."""
    top: Any = np.int64(places[0])
    copy(tally.complete, trial.complete, places)
    add_complete(trial, nodes, top, rows, complete[starts[at] : starts[top]])
    add_complete(trial, nodes, top, rows, complete[ends[top] : ends[at]])
    start_from_complete(trial, places)


@inlined
def _estimate_of_leaves(nodes: Nodes, places: Ints, tally: Tally, rules: Rules) -> float:
    errors = 0.0
    for place in places:
        if nodes[place].kind == LEAF:
            errors += _estimate(tally.reached[place], rules)
    return errors


@inlined
def _sort_by_branch(
    node: Any, at: int, table: TrainingRows, rows: Ints, spare: Ints, starts: Ints, ends: Ints
) -> None:
    """Sorts the node's stretch of `rows` in place, and notes the stretch of each child."""
    cells, start, end = table.cells[node.column], starts[at], ends[at]
    children = range(node.first, node.first + node.branches)
    for child in children:
        ends[child] = 0
    for i in range(start, end):
        spare[i] = rows[i]
        ends[node.first + branch_of(node, cells[rows[i]])] += 1
    filled = start
    for child in children:
        starts[child], filled = filled, filled + ends[child]
        ends[child] = starts[child]
    for row in spare[start:end]:
        child = node.first + branch_of(node, cells[row])
        rows[ends[child]] = row
        ends[child] += 1


@inlined
def _estimate(class_weights: Floats, rules: Rules) -> float:
    """The errors to expect of a leaf on new rows: an upper confidence limit on those it makes."""
    weight, errors = total(class_weights), errors_of(class_weights)
    if weight < SLACK:
        return 0.0
    if rules.confidence > 0.5:
        return errors
    if errors >= 1:
        return _upper_limit(weight, errors, rules.deviate)
    with_none = weight * (1 - rules.confidence ** (1 / weight))
    return with_none + errors * (_upper_limit(weight, 1.0, rules.deviate) - with_none)


@inlined
def _upper_limit(weight: float, errors: float, z: float) -> float:
    """Wilson's, with a continuity correction."""
    if errors + 0.5 >= weight:
        return max(weight, errors)
    rate, pull = (errors + 0.5) / weight, z * z / weight
    margin = z * np.sqrt((rate * (1 - rate) + pull / 4) / weight)
    return weight * (rate + pull / 2 + margin) / (1 + pull)


@inlined
def _make_leaf(node: Any) -> None:
    node.kind, node.column, node.first, node.branches, node.value = LEAF, 0, 0, 0, 0.0


@allocating
def _packed(nodes: Nodes, tally: Tally, places: Ints, rules: Rules) -> tuple[Nodes, Floats, Floats]:
    """The nodes that are left. An empty leaf speaks for its parent, and gets no share of a row."""
    packed, shape = np.zeros(len(places), NODE), (len(places), rules.classes)
    class_weights, probabilities = np.empty(shape), np.empty(shape)
    parents, filled = np.zeros(len(places), np.int32), 1
    for at, place in enumerate(places):
        packed[at] = nodes[place]
        node, parent, seen = packed[at], parents[at], tally.reached[place]
        if node.kind != LEAF:
            node.first, filled = filled, filled + node.branches
            parents[node.first : filled] = at
        allotted, above = tally.allotted[place], tally.reached[places[parent]]
        if total(seen) >= SLACK:
            node.share = total(allotted) / total(above)
        else:
            seen = allotted if total(allotted) > SLACK else above
        weight = total(seen) + rules.laplace * rules.classes
        for c in range(rules.classes):
            class_weights[at, c] = allotted[c]
            probabilities[at, c] = (seen[c] + rules.laplace) / weight if weight >= SLACK else 0.0
    return packed, class_weights, probabilities
