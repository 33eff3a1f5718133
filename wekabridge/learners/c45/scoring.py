"""The class probabilities that a tree gives to rows."""

import numpy as np

from wekabridge.learners.c45.branches import MISSING, branch_of
from wekabridge.learners.c45.layout import LEAF, Nodes
from wekabridge.support.compiled import compiled_with_checks
from wekabridge.support.types import Floats


@compiled_with_checks
def add_scores(nodes: Nodes, probabilities: Floats, X: Floats, scores: Floats) -> None:
    """Adds each row's probabilities to `scores`. A missing value sends it down every branch."""
    places, shares = np.empty(len(nodes), np.int64), np.empty(len(nodes))
    for row in range(len(X)):
        places[0], shares[0], waiting = 0, 1.0, 1
        while waiting:
            waiting -= 1
            at, share = places[waiting], shares[waiting]
            while nodes[at].kind != LEAF:
                node = nodes[at]
                if node.first <= at:
                    raise IndexError("a node of the tree is its own ancestor")
                branch = branch_of(node, X[row, node.column])
                if branch == MISSING:
                    break
                at = node.first + branch
            node = nodes[at]
            if node.kind == LEAF:
                for c in range(scores.shape[1]):
                    scores[row, c] += share * probabilities[at, c]
            for child in range(node.first + node.branches - 1, node.first - 1, -1):
                if nodes[child].share > 0:
                    places[waiting], shares[waiting] = child, nodes[child].share * share
                    waiting += 1
