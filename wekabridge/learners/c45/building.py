"""One tree, from the rows that were drawn for it out of its batch's."""

import numpy as np

from wekabridge.learners.c45.growing import grow, kept
from wekabridge.learners.c45.layout import Nodes, Rules, TrainingRows
from wekabridge.learners.c45.pruning import finish
from wekabridge.support.compiled import allocating, compiled
from wekabridge.support.types import Floats, Ints


@compiled
def build(
    cells: Floats, order: Ints, y: Ints, drawn: Ints, weights: Floats, rules: Rules
) -> tuple[Nodes, Floats, Floats]:
    """The arrays of a `Tree`. The first three arguments are the batch's, as in `TrainingRows`."""
    rows = _drawn_rows(cells, order, y, drawn, weights)
    return finish(grow(rows, rules), rows, rules)


@allocating
def _drawn_rows(cells: Floats, order: Ints, y: Ints, drawn: Ints, weights: Floats) -> TrainingRows:
    places, distinct, count = np.full(len(y), -1, np.int32), np.empty(len(drawn), np.uint32), 0
    for row in drawn:
        if places[row] < 0:
            places[row], distinct[count] = count, row
            count += 1
    rows = TrainingRows(
        np.empty((len(cells), count)),
        kept(order, places, count),
        np.empty(count, np.int32),
        np.zeros(count),
        np.zeros(count, np.int32),
    )
    for i in range(len(drawn)):
        place = places[drawn[i]]
        rows.y[place] = y[drawn[i]]
        rows.weights[place] += weights[i]
        rows.copies[place] += 1
    for column in range(len(cells)):
        for place in range(count):
            rows.cells[column, place] = cells[column, distinct[place]]
    return rows
