"""The compiled loops of `Space` and of k-means. Sums run in Weka's order, to the last digit."""

import numpy as np

from wekabridge.support.compiled import compiled, inlined
from wekabridge.support.types import Floats, Ints, Mask

_ROUNDING = 1e-9
_POINTS_AT_ONCE = 512


@inlined
def _term(cell: float, centre: float, nominal: bool) -> float:
    squared = (cell - centre) * (cell - centre)
    return 1.0 if nominal and squared > 0 else squared


@inlined
def _squared_distance(point: Floats, centre: Floats, nominal: Mask) -> float:
    result = 0.0
    for j in range(len(point)):
        result += _term(point[j], centre[j], nominal[j])
    return result


@compiled
def fill_distances(columns: Floats, centres: Floats, nominal: Mask, out: Floats) -> None:
    """`columns` is columns by points, so that the processor takes several points at once."""
    for start in range(0, columns.shape[1], _POINTS_AT_ONCE):
        for c in range(len(centres)):
            sums = out[c, start : start + _POINTS_AT_ONCE]
            sums[:] = 0.0
            for j in range(len(columns)):
                cells, centre, is_label = columns[j, start:], centres[c, j], nominal[j]
                for row in range(len(sums)):
                    sums[row] += _term(cells[row], centre, is_label)


@compiled
def fill_sparse_distances(
    starts: Ints,
    places: Ints,
    cells: Floats,
    zero: Floats,
    centres: Floats,
    nominal: Mask,
    out: Floats,
) -> None:
    """The points are a CSR array's, and each is the point `zero` but for its stored cells."""
    for c, centre in enumerate(centres):
        from_zero = _squared_distance(zero, centre, nominal)
        for row in range(len(starts) - 1):
            distance = from_zero
            for k in range(starts[row], starts[row + 1]):
                j = places[k]
                own = _term(cells[k], centre[j], nominal[j])
                distance += own - _term(zero[j], centre[j], nominal[j])
            out[c, row] = max(distance, 0.0)


@compiled
def fill_least(distances: Floats, least: Ints) -> None:
    """For each row, the places of its least distances, in rising order. A tie goes to the first."""
    last = least.shape[1] - 1
    for row, own in enumerate(distances):
        places, worst = least[row], np.inf
        for place, distance in enumerate(own):
            if place <= last or distance < worst:
                at = min(place, last)
                while at and distance < own[places[at - 1]]:
                    places[at] = places[at - 1]
                    at -= 1
                places[at] = place
                worst = own[places[min(place, last)]]


@compiled
def assign(
    points: Floats, centres: Floats, nominal: Mask, drift: Floats, lead: Floats, groups: Ints
) -> bool:
    """Puts each point in the group of its nearest centre, and says whether any changed group.

    `lead` is how much nearer a point is to its own centre than to any other, at the least. It loses
    its group's `drift`, and the point is measured again only when none is left.
    """
    changed = False
    for row in range(len(points)):
        lead[row] -= drift[groups[row]]
        if not lead[row] < _ROUNDING:
            continue
        nearest, least, second = 0, np.inf, np.inf
        for c in range(len(centres)):
            distance = _squared_distance(points[row], centres[c], nominal)
            if distance < least:
                nearest, least, second = c, distance, least
            else:
                second = min(second, distance)
        changed |= nearest != groups[row]
        groups[row], lead[row] = nearest, np.sqrt(second) - np.sqrt(least)
    return changed


@compiled
def add_rows(numbers: Floats, slots: Ints, weights: Floats, groups: Ints, sums: Floats) -> None:
    """Adds each row to its group's sums: its weighted numbers, then its weight at each slot."""
    for row in range(len(groups)):
        own, weight = sums[groups[row]], weights[row]
        for j in range(numbers.shape[1]):
            own[j] += weight * numbers[row, j]
        for slot in slots[row]:
            own[slot] += weight
