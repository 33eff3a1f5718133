"""A fitted tree, and its text and its graph in J48's own forms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from math import floor
from typing import Self

import numpy as np

from wekabridge.data.matrix import as_dense, columns_of, is_sparse
from wekabridge.data.table import Header
from wekabridge.learners.c45.layout import EACH_LABEL, LEAF, SLACK, THRESHOLD, Nodes
from wekabridge.learners.model import Model
from wekabridge.support.quoting import escaped
from wekabridge.support.types import Floats, Matrix, plain


@dataclass(eq=False, repr=False)
class Tree(Model):
    """`nodes` are `layout.NODE`s, the root first. The other arrays are nodes by classes."""

    kind = "c45"
    nodes: Nodes
    class_weights: Floats
    probabilities: Floats
    pruned: bool
    binary: bool

    def _scores(self, header: Header, X: Matrix) -> Floats:
        return self._scores_of([self], header, X)[0]

    @classmethod
    def _scores_of(cls, models: Sequence[Self], header: Header, X: Matrix) -> Floats:
        from wekabridge.learners.c45.scoring import add_scores

        scores = np.zeros((len(models), X.shape[0], header.n_classes))
        rows = None if is_sparse(X) else plain(X)
        for tree, out in zip(models, scores, strict=True):
            nodes, cells = tree._with_tested_columns(X) if rows is None else (tree.nodes, rows)
            add_scores(nodes, tree.probabilities, cells, out)
        return scores

    def _with_tested_columns(self, X: Matrix) -> tuple[Nodes, Floats]:
        """The columns that the tree tests, and its nodes with their places among those."""
        nodes = self.nodes.copy()
        tested, nodes["column"] = np.unique(nodes["column"], return_inverse=True)
        return nodes, plain(as_dense(columns_of(X, tested)))

    def describe(self, header: Header) -> str:
        lines = [""] * bool(self.nodes[0]["branches"]) or [f": {self._leaf(0, 0, header)}"]
        for parent, child, depth in self._edges():
            name = header.names[self.nodes[parent]["column"]]
            leaf = "" if self.nodes[child]["branches"] else f": {self._leaf(parent, child, header)}"
            lines.append(f"{'|   ' * depth}{name} {self._answer(parent, child, header)}{leaf}")
        title = f"J48 {'pruned' if self.pruned else 'unpruned'} tree\n------------------"
        leaves = f"Number of Leaves  : \t{np.count_nonzero(self.nodes['kind'] == LEAF)}"
        return "\n".join(
            [title, *lines, "", leaves, "", f"Size of the tree : \t{len(self.nodes)}\n"]
        )

    def graph(self, header: Header) -> str:
        numbers = {0: 0}

        def box(parent: int, at: int) -> str:
            if self.nodes[at]["branches"]:
                label, style = header.names[self.nodes[at]["column"]], ""
            else:
                label, style = self._leaf(parent, at, header), "shape=box style=filled "
            return f'N{numbers[at]} [label="{escaped(label)}" {style}]'

        lines = ["digraph J48Tree {", box(0, 0)]
        for parent, child, _ in self._edges():
            numbers[child], answer = len(numbers), escaped(self._answer(parent, child, header))
            lines.append(f'N{numbers[parent]}->N{numbers[child]} [label="{answer}"]')
            lines.append(box(parent, child))
        return "\n".join([*lines, "}\n"])

    def _edges(self) -> Iterator[tuple[int, int, int]]:
        """Each parent, child and the parent's depth, in the order of the printed tree."""
        waiting = [(0, 0, -1)]
        while waiting:
            parent, at, depth = waiting.pop()
            if at:
                yield parent, at, depth
            first, branches = int(self.nodes[at]["first"]), int(self.nodes[at]["branches"])
            waiting += [(at, first + b, depth + 1) for b in reversed(range(branches)) if first > at]

    def _answer(self, parent: int, child: int, header: Header) -> str:
        node = self.nodes[parent]
        branch, labels = child - node["first"], header.attributes[node["column"]].values
        if node["kind"] == THRESHOLD:
            shown = _as_in_java if self.binary else _six_places
            return f"{'>' if branch else '<='} {shown(float(node['value']))}"
        if node["kind"] == EACH_LABEL:
            return f"= {labels[branch]}"
        return f"{'!=' if branch else '='} {labels[int(node['value'])]}"

    def _leaf(self, parent: int, at: int, header: Header) -> str:
        """An empty leaf has its parent's class."""
        from wekabridge.learners.c45.branches import majority

        weights = self.class_weights[at]
        weight = sum(weights.tolist())
        best = majority(weights if weight > SLACK else self.class_weights[parent])
        errors = weight - weights[best]
        wrong = f"/{_two_places(errors)}" if errors > SLACK else ""
        return f"{header.classes[best]} ({_two_places(weight)}{wrong})"


def _six_places(number: float) -> str:
    """As Java's `DecimalFormat`: halves round away from zero, and no digit is made up."""
    digits = Decimal(repr(number))
    if int(digits.as_tuple().exponent) < -6:
        digits = Decimal(number).quantize(Decimal("1e-6"), ROUND_HALF_UP)
    text = f"{digits:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def _two_places(weight: float) -> str:
    return _as_in_java(floor(weight * 100 + 0.5) / 100)


def _as_in_java(number: float) -> str:
    if not number or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    return np.format_float_scientific(number, trim="0", exp_digits=1).upper().replace("+", "")
