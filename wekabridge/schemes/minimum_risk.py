"""Deciding by least expected cost (section III.4), with costs that may vary by row (section VI)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge.data.matrix import column_of
from wekabridge.data.table import Header
from wekabridge.learners.model import Model, Prediction, Wrapping, section
from wekabridge.learners.options import Text, option
from wekabridge.learners.sample import Sample
from wekabridge.learners.weka import WekaClassifier
from wekabridge.schemes.base import learner_option
from wekabridge.schemes.costs import CostSensitive, describe_costs, least_cost_scores
from wekabridge.schemes.risks import RisksAsScores, for_probabilities
from wekabridge.support.errors import InputError, suggestion
from wekabridge.support.types import Floats, Matrix


@dataclass(eq=False, repr=False)
class LeastCost(Wrapping):
    """`column`, if there is one, holds each row's cost of missing the class `rare`."""

    kind = "least-cost"
    costs: Floats
    column: int | None
    rare: int

    def predict(self, header: Header, X: Matrix) -> Prediction:
        costs = self.costs if self.column is None else self._by_row(header, X, self.column)
        probabilities = self.model.scores(header, X)
        risks = probabilities if isinstance(self.model, RisksAsScores) else None
        return Prediction(least_cost_scores(probabilities, costs), risks)

    def _scores(self, header: Header, X: Matrix) -> Floats:
        return self.predict(header, X).scores

    def _by_row(self, header: Header, X: Matrix, column: int) -> Floats:
        amounts = _row_costs(header, X, column)
        costs = np.tile(self.costs, (X.shape[0], 1, 1))
        given, mistakes = ~np.isnan(amounts), np.arange(header.n_classes) != self.rare
        costs[given, self.rare] = amounts[given, None] * mistakes
        return costs

    def describe(self, header: Header) -> str:
        parts = [describe_costs(self.costs, header), section("The model", self.model, header)]
        if self.column is not None:
            name, rare = header.names[self.column], header.classes[self.rare]
            parts.insert(1, f"Where a row has {name}, that is its cost of missing {rare}.")
        return "\n\n".join(parts)


@dataclass(eq=False, repr=False)
class MinimumRisk(CostSensitive):
    """Fits the learner as it is, then picks the class of least expected cost.

    After Elkan, and Zadrozny and Elkan. It needs a learner whose probabilities are good, and
    takes the risks of one that gives them.
    """

    name = "MinimumRisk"
    estimator: Any = learner_option(WekaClassifier("Logistic"))
    cost_column: str | None = option(
        "-cost-column", None, Text(), "A numeric column with each row's cost of a missed event."
    )

    def check(self, header: Header | None = None) -> None:
        super().check(header)
        if header is not None:
            self._column(header)

    def gives_risks(self) -> bool:
        return self.base_learner.gives_risks()

    def _constant(self, sample: Sample) -> Model:
        return self._fit(sample) if self.gives_risks() else super()._constant(sample)

    def _fit(self, sample: Sample) -> Model:
        column = self._column(sample.header)
        if column is not None:
            _row_costs(sample.header, sample.X, column)
        model = for_probabilities(self.base_learner).train(sample)
        return LeastCost(model, self.costs(sample), column, sample.event)

    def _column(self, header: Header) -> int | None:
        if self.cost_column is None:
            return None
        numeric = [a.name for a in header.attributes if a.type == "numeric"]
        if self.cost_column not in numeric:
            raise InputError(
                f"{self.name}: -cost-column must be a numeric column that is not ignored, "
                f"not {self.cost_column!r}{suggestion(self.cost_column, numeric)}"
            )
        return header.names.index(self.cost_column)


def _row_costs(header: Header, X: Matrix, column: int) -> Floats:
    amounts = column_of(X, column)
    if (bad := (amounts < 0) | np.isinf(amounts)).any():
        name = header.names[column]
        raise InputError(
            f"the cost column {name!r} has a negative or infinite cost, {amounts[bad][0]:g}"
        )
    return amounts
