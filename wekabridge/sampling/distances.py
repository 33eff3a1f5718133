"""The compiled loops of `Space` and of k-means. Sums run in Weka's order, to the last digit."""

import numpy as np

from wekabridge.support.compiled import compiled, inlined
from wekabridge.support.types import Floats, Ints, Mask

_ROUNDING = 1e-9


@inlined
def _squared_distance(point: Floats, centre: Floats, nominal: Mask) -> float:
    result = 0.0
    for j in range(len(point)):
        squared = (point[j] - centre[j]) * (point[j] - centre[j])
        result += 1.0 if nominal[j] and squared > 0 else squared
    return result


@compiled
def fill_distances(points: Floats, centres: Floats, nominal: Mask, out: Floats) -> None:
    for row in range(len(points)):
        for c in range(len(centres)):
            out[c, row] = _squared_distance(points[row], centres[c], nominal)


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
