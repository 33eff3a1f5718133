"""Costs of mistakes. In a matrix, rows are true classes and columns are predictions."""

import os
import re
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from wekabridge.data.table import Header
from wekabridge.learners.model import normalised
from wekabridge.learners.options import Kind, Number, option
from wekabridge.learners.sample import Sample
from wekabridge.schemes.base import Ensemble
from wekabridge.support.errors import InputError
from wekabridge.support.text import grid
from wekabridge.support.types import Floats


class Matrix(Kind):
    """Numbers, "[0 1; 23 0]", or the path of a Weka `.cost` file."""

    allowed = "a square matrix such as [0 1; 23 0], or a .cost file"

    def accepts(self, value: Any) -> bool:
        return as_matrix(value) is not None

    def parse(self, text: str) -> Any:
        matrix = as_matrix(text)
        return text if matrix is None else matrix.tolist()

    def format(self, value: Any) -> str:
        matrix = as_matrix(value)
        assert matrix is not None
        return "[" + "; ".join(" ".join(map(Number().format, row)) for row in matrix) + "]"


@dataclass(eq=False, repr=False)
class CostSensitive(Ensemble):
    _: KW_ONLY
    cost: float | None = option(
        "-cost",
        None,
        Number(),
        "How many false alarms a missed event is worth. Unset: inverse class frequencies.",
    )
    cost_matrix: Any = option(
        "-cost-matrix",
        None,
        Matrix(),
        "The cost of each mistake, with true classes in rows. It takes the place of -cost.",
    )

    def check(self, header: Header | None = None) -> None:
        super().check(header)
        matrix = as_matrix(self.cost_matrix)
        if matrix is None:
            return
        if self.cost is not None:
            raise InputError(f"{self.name}: give -cost or -cost-matrix, not both")
        size, start = len(matrix), f"{self.name}: -cost-matrix (cost_matrix)"
        if (matrix < 0).any():
            raise InputError(f"{start} has a negative cost, {matrix.min():g}")
        if header is not None and size != header.n_classes:
            raise InputError(
                f"{start} is {size} by {size}, but the data has {header.n_classes} classes"
            )
        if (stakes(matrix) <= 0).any():
            row = stakes(matrix).argmin() + 1
            raise InputError(f"{start}: in row {row} no mistake costs more than being right")

    def costs(self, sample: Sample) -> Floats:
        matrix = as_matrix(self.cost_matrix)
        return class_costs(sample, self.cost) if matrix is None else matrix


def class_costs(sample: Sample, cost: float | None) -> Floats:
    """`cost` for missing the event and 1 for any other; without it, inverse frequencies."""
    weights = sample.class_weights
    if cost is None:
        each = np.divide(weights.max(), weights, out=np.ones(len(weights)), where=weights > 0)
    else:
        each = np.where(np.arange(len(weights)) == sample.event, float(cost), 1.0)
    return each[:, None] * (1 - np.eye(len(weights)))


def stakes(costs: Floats) -> Floats:
    """k: for each class, how much more costly its worst mistake is than being right."""
    return costs.max(axis=1) - costs.diagonal()


def least_cost_scores(probabilities: Floats, costs: Floats) -> Floats:
    """Graded scores whose largest is the class of least expected cost.

    A score is the expected saving against the worst answer, normalised: with two classes, the
    probability times the cost of missing it. `costs` is one matrix, or one for each row.
    """
    savings = costs.max(axis=-1, keepdims=True) - costs
    scores = normalised(_expected(probabilities, savings))
    # Rounding must not settle a tie differently from Weka, which compares the costs themselves.
    best = _expected(probabilities, costs).argmin(axis=1)
    off = np.flatnonzero(scores.argmax(axis=1) != best)
    scores[off, best[off]] = np.nextafter(scores[off].max(axis=1), np.inf)
    return scores


def describe_costs(costs: Floats, header: Header) -> str:
    rows = [
        [name, *(f"{c:.4g}" for c in row)] for name, row in zip(header.classes, costs, strict=True)
    ]
    return "Costs\n" + grid([["true \\ predicted", *header.classes], *rows], indent=4)


def as_matrix(value: Any) -> Floats | None:
    """None unless it is a square matrix of finite numbers."""
    try:
        if isinstance(value, str) and value.lstrip().startswith("["):
            value = [row.replace(",", " ").split() for row in value.strip("[] \t").split(";")]
        elif isinstance(value, str | os.PathLike):
            value = _cost_file(Path(value))
        matrix = np.array(value, dtype=np.float64)
    except (ValueError, TypeError, OSError):
        return None
    square = matrix.ndim == 2 and matrix.shape[0] == matrix.shape[1] > 0
    return matrix if square and np.isfinite(matrix).all() else None


def _cost_file(path: Path) -> Any:
    """Weka's format: the numbers of rows and columns, then the cells, with % for comments."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    rows, columns, *cells = re.sub("%.*", "", text).split()
    return np.reshape(cells, (int(rows), int(columns)))


def _expected(probabilities: Floats, amounts: Floats) -> Floats:
    out = np.zeros_like(probabilities)
    for true in range(probabilities.shape[1]):
        out += probabilities[:, [true]] * amounts[..., true, :]
    return out
