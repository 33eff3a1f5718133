"""What C45 and Weka's J48 have in common: their options, and what they cannot tell apart."""

from dataclasses import dataclass

import numpy as np

from wekabridge.data.matrix import as_dense, columns_of, count_cells
from wekabridge.learners.base import Learner
from wekabridge.learners.c45.layout import LEAST_GAP
from wekabridge.learners.options import Share, Switch, Whole, option
from wekabridge.learners.sample import Sample
from wekabridge.support.errors import notice

J48_CLASS = "weka.classifiers.trees.J48"
_ROWS_LOOKED_AT = 2000


@dataclass(eq=False, repr=False)
class TreeOptions(Learner):
    # J48 refuses some options together even at their defaults, as -C with -U.
    writes_defaults = False
    confidence: float = option("-C", 0.25, Share(), "Pruning confidence; less prunes more.")
    min_leaf: int = option("-M", 2, Whole(0), "The fewest rows in a leaf.")
    unpruned: bool = option("-U", False, Switch(), "Do not prune.")
    laplace: bool = option("-A", False, Switch(), "Smooth the leaves' probabilities.")
    binary_splits: bool = option("-B", False, Switch(), "Split one label from all the others.")
    no_subtree_raising: bool = option(
        "-S", False, Switch(), "In pruning, never replace a node by its heaviest branch."
    )
    no_collapsing: bool = option("-O", False, Switch(), "Keep splits that correct no error.")
    no_mdl_correction: bool = option(
        "-J", False, Switch(), "Do not charge a numeric split for the cuts that were tried."
    )


def notice_fine_columns(learner: str, sample: Sample) -> None:
    """Names the columns in which a tree could cut at under a tenth of the steps between values."""
    some = sample.take(np.arange(0, len(sample), len(sample) // _ROWS_LOOKED_AT + 1))
    fractions = count_cells(X := some.X, lambda cells: np.floor(cells) < cells, axis=0)
    fractional = np.flatnonzero(fractions > len(some) / 100)
    with np.errstate(invalid="ignore", over="ignore"):
        steps = np.diff(np.sort(as_dense(columns_of(X, fractional)), axis=0), axis=0)
    cuts, distinct = (steps > LEAST_GAP).sum(axis=0), (steps > 0).sum(axis=0)
    for column in fractional[10 * cuts < distinct]:
        notice(
            f"most values of the column {sample.header.names[column]!r} are within {LEAST_GAP:g} "
            f"of the next, and {learner} takes such values as equal: give the column in a smaller "
            "unit"
        )
