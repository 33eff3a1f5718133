"""What an evaluation found, as numbers, text and JSON."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge.data.table import NO_CLASS, Table
from wekabridge.evaluation import intervals
from wekabridge.jvm.evaluation import weka_measures
from wekabridge.learners.model import Prediction
from wekabridge.support.text import grid
from wekabridge.support.types import Floats, Ints

_BY_CLASS = ("recall", "precision", "f_measure")


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Measures are pooled over the folds, and lists go by class in header order.

    `confusion` has true classes in rows. `auc` is the rare class's against the rest. `scores`,
    `risks`, `y` and `weights` have one entry for each row of the data, in its order.
    """

    scheme: str
    data: str
    method: str
    classes: list[str]
    rare_class: str
    confusion: Floats
    recall: Floats
    precision: Floats
    f_measure: Floats
    g_mean: float
    auc: float
    intervals: dict[str, Any]
    scores: Floats
    risks: Floats | None
    y: Ints
    weights: Floats

    def to_dict(self) -> dict[str, Any]:
        """The measures, ready for JSON: an undefined one is None."""
        names = ("scheme", "data", "method", "classes", "rare_class", "confusion", *_BY_CLASS)
        plain = {n: _plain(getattr(self, n)) for n in (*names, "g_mean", "auc", "intervals")}
        if (self.confusion % 1 == 0).all():
            plain["confusion"] = self.confusion.astype(int).tolist()
        return plain

    def __repr__(self) -> str:
        limits = self.intervals
        by_class = [
            [label, *(with_interval(getattr(self, n)[c], limits[n][c]) for n in _BY_CLASS)]
            for c, label in enumerate(self.classes)
        ]
        overall = [
            ["G-mean", with_interval(self.g_mean, limits["g_mean"])],
            ["AUC", with_interval(self.auc, limits["auc"])],
        ]
        counts = [
            [label, *(f"{round(cell, 2):.12g}" for cell in row)]
            for label, row in zip(self.classes, self.confusion, strict=True)
        ]
        return "\n\n".join(
            [
                f"{self.scheme}\n{self.data}: {self.method}; 95% intervals",
                grid([["class", "recall", "precision", "F"], *by_class], left=4),
                grid(overall, left=2),
                grid([["true \\ predicted", *self.classes], *counts]),
            ]
        )


def measure(
    table: Table, prediction: Prediction, rare: int, scheme: str, data: str = "", method: str = ""
) -> Result:
    """Weka's measures of a prediction for each row of the table."""
    known = table.y != NO_CLASS
    y, weights, scores = table.y[known], table.weights[known], prediction.scores[known]
    found = weka_measures(y, weights, scores, rare)
    limits = _limits_by_class(y, scores.argmax(axis=1), weights, table.header.n_classes)
    present = found["confusion"].sum(axis=1) > 0
    recalls = found["recall"][present]
    limits["g_mean"] = intervals.g_mean_interval(recalls, np.array(limits["recall"])[present])
    limits["auc"] = intervals.auc_interval(found["auc"], scores[:, rare], y == rare, weights)
    classes = list(table.header.classes)
    return Result(
        scheme,
        data,
        method,
        classes,
        classes[rare],
        **found,
        g_mean=float(np.prod(recalls) ** (1 / len(recalls))),
        intervals=limits,
        **prediction._asdict(),
        y=table.y,
        weights=table.weights,
    )


def with_interval(value: float, limits: intervals.Interval) -> str:
    """An undefined value is "?", as in Weka."""
    if math.isnan(value):
        return "?"
    return f"{value:.3f}" + ("" if math.isnan(limits[0]) else " ({:.3f}-{:.3f})".format(*limits))


def _limits_by_class(y: Ints, guesses: Ints, weights: Floats, count: int) -> dict[str, Any]:
    right, classes = guesses == y, range(count)
    return {
        "recall": [intervals.share_interval(right, y == c, weights) for c in classes],
        "precision": [intervals.share_interval(right, guesses == c, weights) for c in classes],
        "f_measure": [
            intervals.f_interval(right, (y == c) | (guesses == c), weights) for c in classes
        ],
    }


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, np.ndarray | list | tuple):
        return [_plain(part) for part in value]
    if isinstance(value, float):
        return None if math.isnan(value) else float(value)
    return value
