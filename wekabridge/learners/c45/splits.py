"""The best way to split a node's rows on one column.

Information is entropy in nats times weight. A gain is in bits for each unit of the node's weight.
"""

from typing import NamedTuple

import numpy as np

from wekabridge.learners.c45.branches import total
from wekabridge.learners.c45.layout import LEAST_GAP, SLACK, Rules
from wekabridge.support.compiled import inlined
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


class Scratch(NamedTuple):
    """Room to work in. The arrays from `places` on have an entry for each cut of a column."""

    class_weights: Floats
    known: Floats
    by_label: Floats
    by_row: Floats
    places: Ints
    left: Floats
    left_by_class: Floats
    ceilings: Floats


@inlined
def numeric_split(cells: Floats, order: Ints, node: Node, rules: Rules, scratch: Scratch) -> Split:
    """The first cut with the greatest gain. `order` is the node's rows, sorted by their cells."""
    known, left, end, drawn = scratch.known, scratch.left, len(order), node.drawn
    for c in range(rules.classes):
        known[c] = node.class_weights[c]
    while end and np.isnan(cells[order[end - 1]]):
        end -= 1
        known[node.y[order[end]]] -= node.weights[order[end]]
        drawn -= node.copies[order[end]]
    weight = total(known)
    least = 0.1 * weight / rules.classes
    least = rules.min_leaf if least - rules.min_leaf < SLACK else min(least, 25.0)
    if not end or 2 * least - drawn > SLACK:
        return Split(False, 0.0, 0.0, 0.0)
    first, last = 0, _list_cuts(cells, order[:end], node, scratch)
    while first < last and least - left[first] >= SLACK:
        first += 1
    while first < last and least - (weight - left[last - 1]) >= SLACK:
        last -= 1
    charge = np.log(max(1, last - first)) if rules.mdl_correction else 0.0
    if not _any_could_gain(charge, first, last, scratch):
        return Split(False, 0.0, 0.0, 0.0)
    best, information = _best_cut(first, last, charge, node, scratch)
    gain = (information - charge) / _LN2 / node.weight
    if gain < SLACK:
        return Split(False, 0.0, 0.0, 0.0)
    low, high = cells[order[scratch.places[best] - 1]], cells[order[scratch.places[best]]]
    sides = _x_ln_x(left[best]) + _x_ln_x(weight - left[best])
    middle = (low + high) / 2 if low <= (low + high) / 2 < high else low
    return Split(True, gain, _ratio(gain, sides, weight, node), middle)


@inlined
def _list_cuts(cells: Floats, order: Ints, node: Node, scratch: Scratch) -> int:
    """Notes the weights to the left of each cut, and counts the cuts, without branching."""
    y, weights, places, left = node.y, node.weights, scratch.places, scratch.left
    cuts, rest = np.uint64(0), scratch.left_by_class[0]
    for c in range(1, max(2, len(scratch.known))):
        cuts, of_class = np.uint64(0), scratch.left_by_class[c]
        weight, own, row = 0.0, 0.0, order[0]
        for i, following in enumerate(order[1:]):
            weight += weights[row]
            own += weights[row] * (y[row] == c)
            places[cuts], left[cuts], of_class[cuts] = i + 1, weight, own
            cuts += np.uint64(cells[row] + LEAST_GAP < cells[following])
            row = following
        others = left if c == 1 else rest
        for cut in range(cuts):
            rest[cut] = others[cut] - of_class[cut]
    return int(np.int64(cuts))


@inlined
def _any_could_gain(information: float, first: int, last: int, scratch: Scratch) -> bool:
    """Notes each cut's ceiling: Pearson's chi-squared, which takes no logarithm.

    The information that a cut gains is never more, but for what `_x_ln_x` rounds to zero.
    """
    known, left, ceilings = scratch.known, scratch.left[first:last], scratch.ceilings[first:last]
    weight, margin, hopeful = total(known), 1e-4 * len(known), 0
    ceilings[:] = 0.0
    for c in range(len(known)):
        of_class, expected = scratch.left_by_class[c, first:last], known[c] / weight
        scale = weight**2 / max(known[c], SLACK)
        for cut in range(len(left)):
            ceilings[cut] += scale * (of_class[cut] - expected * left[cut]) ** 2
    for cut in range(len(left)):
        ceilings[cut] = ceilings[cut] / max(left[cut] * (weight - left[cut]), 1e-300) + margin
        hopeful += ceilings[cut] > information
    return hopeful > 0


@inlined
def _best_cut(
    first: int, last: int, charge: float, node: Node, scratch: Scratch
) -> tuple[int, float]:
    """The cut and the information that it gains. A later cut must do better by a margin.

    Cuts that cannot pay the `charge` are passed over. One of them could still settle a chain of
    near ties, so unless some cut clears all before it by the margin, the search is done in full.
    """
    known, margin = scratch.known, SLACK * _LN2 * node.weight
    weight, before = total(known), _information(known)
    for floor in (charge, 0.0):
        best, most, highest, clear = first, 0.0, floor, floor == 0
        for cut in range(first, last):
            if scratch.ceilings[cut] <= max(most, floor):
                continue
            gained = before - _x_ln_x(scratch.left[cut]) - _x_ln_x(weight - scratch.left[cut])
            for c in range(len(known)):
                left = scratch.left_by_class[c, cut]
                gained += _x_ln_x(left) + _x_ln_x(known[c] - left)
            if gained - most > margin and gained * weight >= margin:
                best, most, clear = cut, gained, clear or gained - highest > margin
            highest = max(highest, gained)
        if clear or highest == floor:
            break
    return best, most


@inlined
def nominal_split(
    cells: Floats, rows: Ints, labels: int, node: Node, rules: Rules, scratch: Scratch
) -> Split:
    """A branch for each label or, with binary splits, the best label against the others."""
    known, by_label = scratch.known, scratch.by_label[:labels]
    for c in range(rules.classes):
        known[c] = 0.0
        for label in range(labels):
            by_label[label, c] = 0.0
    y, weights = node.y, node.weights
    for row in rows:
        if not np.isnan(cells[row]):
            by_label[np.uint32(cells[row]), np.uint32(y[row])] += weights[row]
    for label in range(labels):
        for c in range(rules.classes):
            known[c] += by_label[label, c]
    if rules.binary:
        return _one_label(by_label, known, scratch.by_label[labels], node, rules)
    return _each_label(by_label, known, node, rules)


@inlined
def _each_label(by_label: Floats, known: Floats, node: Node, rules: Rules) -> Split:
    after, sides, heavy, weight = 0.0, 0.0, 0, total(known)
    for label in range(len(by_label)):
        heavy += rules.min_leaf - total(by_label[label]) < SLACK
    if heavy < 2:
        return Split(False, 0.0, 0.0, 0.0)
    for label in range(len(by_label)):
        after += _information(by_label[label])
        sides += _x_ln_x(total(by_label[label]))
    gain = _gain(_information(known) - after, weight, node)
    return Split(True, gain, _ratio(gain, sides, weight, node), 0.0)


@inlined
def _one_label(by_label: Floats, known: Floats, others: Floats, node: Node, rules: Rules) -> Split:
    """`others` is room for the class weights of the other labels."""
    weight, before, best = total(known), _information(known), Split(False, 0.0, 0.0, 0.0)
    for label in range(len(by_label)):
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


@inlined
def _as_usable(split: Split) -> Split:
    return Split(True, split.gain, split.ratio, split.value)


@inlined
def _gain(information: float, known: float, node: Node) -> float:
    """From the information gained on the known rows. It is scaled by their share of the weight."""
    bits = information / _LN2 / node.weight
    return 0.0 if abs(bits * known) < SLACK else bits


@inlined
def _ratio(gain: float, sides: float, known: float, node: Node) -> float:
    """`sides` is x ln x of the branches' weights, summed. Missing values are one more branch."""
    spread = (_x_ln_x(node.weight) - sides - _x_ln_x(node.weight - known)) / _LN2
    return gain / (spread / node.weight) if known > SLACK and abs(spread) >= SLACK else 0.0


@inlined
def _information(class_weights: Floats) -> float:
    result = _x_ln_x(total(class_weights))
    for weight in class_weights:
        result -= _x_ln_x(weight)
    return result


@inlined
def _x_ln_x(x: float) -> float:
    if x < SLACK:
        return 0.0
    if x < len(_X_LN_X) and x == int(x):
        return _X_LN_X[np.uint32(x)]
    return x * np.log(x)
