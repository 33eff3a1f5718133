"""The best way to split a node's rows on one column. Gains are in bits for each unit of weight."""

from typing import NamedTuple

import numpy as np

from wekabridge.learners.c45.branches import total
from wekabridge.learners.c45.layout import LEAST_GAP, SLACK, Rules
from wekabridge.support.compiled import compiled
from wekabridge.support.types import Floats, Ints

_LN2 = np.log(2)
_X_LN_X = np.arange(4096) * np.log(np.arange(4096).clip(1))


class Node(NamedTuple):
    """The rows at a node: `weights` is indexed by row, and holds nothing useful for other rows."""

    y: Ints
    copies: Ints
    weights: Floats
    class_weights: Floats
    weight: float
    drawn: int


class Split(NamedTuple):
    """`value` is the midpoint of a cut, or the label that is set apart."""

    usable: bool
    gain: float
    ratio: float
    value: float


@compiled
def numeric_split(cells: Floats, order: Ints, node: Node, rules: Rules, scratch: Floats) -> Split:
    """The first cut with the greatest gain. `order` is the node's rows, sorted by their cells."""
    y, weights, classes = node.y, node.weights, rules.classes
    below, known, inverse = scratch[0], scratch[1], scratch[2]
    for c in range(classes):
        below[c], known[c] = 0.0, node.class_weights[c]
    end, count = len(order), node.drawn
    while end and np.isnan(cells[order[end - 1]]):
        end -= 1
        known[y[order[end]]] -= weights[order[end]]
        count -= node.copies[order[end]]
    weight = total(known)
    least = 0.1 * weight / classes
    least = rules.min_leaf if least - rules.min_leaf < SLACK else min(least, 25.0)
    if not end or 2 * least - count > SLACK:
        return Split(False, 0.0, 0.0, 0.0)
    for c in range(classes):
        inverse[c] = 1 / max(known[c], SLACK)
    # `best` and `slack` are in nats times weight, which spares a division at each cut.
    before, slack = _information(known), SLACK * _LN2 * node.weight
    best, best_at, best_left, cuts = 0.0, 0, 0.0, 0
    left, cell = 0.0, cells[order[0]]
    for i in range(1, end):
        row, previous, cell = order[i - 1], cell, cells[order[i]]
        below[y[row]] += weights[row]
        left += weights[row]
        if not previous + LEAST_GAP < cell or least - left >= SLACK:
            continue
        right = weight - left
        if least - right >= SLACK:
            break
        cuts += 1
        # Pearson's chi-squared is never less than the gain, and takes no logarithm.
        chi_squared = 0.0
        for c in range(classes):
            chi_squared += (below[c] * weight - left * known[c]) ** 2 * inverse[c]
        if chi_squared < (best - 1e-4 * classes) * left * right:
            continue
        after = _x_ln_x(left) + _x_ln_x(right)
        for c in range(classes):
            after -= _x_ln_x(below[c]) + _x_ln_x(known[c] - below[c])
        gain = before - after
        if gain - best > slack and gain * weight >= slack:
            best, best_at, best_left = gain, i, left
    if not best_at:
        return Split(False, 0.0, 0.0, 0.0)
    gain = (best - (np.log(cuts) if rules.mdl_correction else 0.0)) / _LN2 / node.weight
    low, high = cells[order[best_at - 1]], cells[order[best_at]]
    sides = _x_ln_x(best_left) + _x_ln_x(weight - best_left)
    middle = (low + high) / 2 if low <= (low + high) / 2 < high else low
    return Split(gain >= SLACK, gain, _ratio(gain, sides, weight, node), middle)


@compiled
def nominal_split(
    cells: Floats, rows: Ints, labels: int, node: Node, rules: Rules, scratch: Floats
) -> Split:
    """A branch for each label or, with binary splits, the best label against the others."""
    known, others, by_label = scratch[0], scratch[1], scratch[2 : 2 + labels]
    scratch[: 2 + labels] = 0.0
    for row in rows:
        if not np.isnan(cells[row]):
            by_label[int(cells[row]), node.y[row]] += node.weights[row]
    after, sides, heavy = 0.0, 0.0, 0
    for label in range(labels):
        for c in range(rules.classes):
            known[c] += by_label[label, c]
        side = total(by_label[label])
        after += _information(by_label[label])
        sides += _x_ln_x(side)
        heavy += rules.min_leaf - side < SLACK
    weight, before = total(known), _information(known)
    if not rules.binary:
        gain = _gain(before - after, weight, node)
        return Split(heavy > 1, gain, _ratio(gain, sides, weight, node), 0.0)
    best = Split(False, 0.0, 0.0, 0.0)
    for label in range(labels):
        side = total(by_label[label])
        if rules.min_leaf - min(side, weight - side) < SLACK:
            for c in range(rules.classes):
                others[c] = known[c] - by_label[label, c]
            after = _information(by_label[label]) + _information(others)
            gain = _gain(before - after, weight, node)
            ratio = _ratio(gain, _x_ln_x(side) + _x_ln_x(weight - side), weight, node)
            better = label == 0 or ratio - best.ratio > SLACK
            best = Split(True, gain, ratio, float(label)) if better else _as_usable(best)
    return best


@compiled
def _as_usable(split: Split) -> Split:
    return Split(True, split.gain, split.ratio, split.value)


@compiled
def _gain(information: float, known: float, node: Node) -> float:
    """From the information gained on the known rows. It is scaled by their share of the weight."""
    bits = information / _LN2 / node.weight
    return 0.0 if abs(bits * known) < SLACK else bits


@compiled
def _ratio(gain: float, sides: float, known: float, node: Node) -> float:
    """`sides` is x ln x of the branches' weights, summed. Missing values are one more branch."""
    spread = (_x_ln_x(node.weight) - sides - _x_ln_x(node.weight - known)) / _LN2
    return gain / (spread / node.weight) if known > SLACK and abs(spread) >= SLACK else 0.0


@compiled
def _information(class_weights: Floats) -> float:
    """The entropy in nats, times the weight."""
    result = _x_ln_x(total(class_weights))
    for weight in class_weights:
        result -= _x_ln_x(weight)
    return result


@compiled
def _x_ln_x(x: float) -> float:
    if x < SLACK:
        return 0.0
    if x < len(_X_LN_X) and x == int(x):
        return _X_LN_X[np.uint32(x)]
    return x * np.log(x)
