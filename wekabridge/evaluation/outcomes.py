"""Predictions beside the true classes: what every measure is computed from."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wekabridge.evaluation.forecast import Forecast
from wekabridge.evaluation.intervals import TestRows
from wekabridge.jvm.evaluation import weka_measures
from wekabridge.learners.model import Prediction
from wekabridge.support.types import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Every row has a class, a weight and a prediction. The G-mean is over `classes`."""

    y: Ints
    prediction: Prediction
    rows: TestRows
    event: int
    classes: list[int]

    @cached_property
    def weka(self) -> dict[str, Any]:
        """What Weka's `Evaluation` finds."""
        return weka_measures(self.y, self.rows.weights, self.prediction.scores, self.event)

    @cached_property
    def decisions(self) -> Ints:
        return self.prediction.scores.argmax(axis=1)

    @cached_property
    def right(self) -> Mask:
        return self.decisions == self.y

    @cached_property
    def events(self) -> Mask:
        return self.y == self.event

    @cached_property
    def scores(self) -> Forecast:
        return self.forecast(self.prediction.scores[:, self.event])

    @cached_property
    def risks(self) -> Forecast:
        assert self.prediction.risks is not None
        return self.forecast(self.prediction.risks[:, self.event])

    def forecast(self, values: Floats) -> Forecast:
        return Forecast(values, self.events, self.rows)
