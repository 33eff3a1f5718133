"""A model beside an existing score, on the rows that have both."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from wekabridge.evaluation.forecast import Forecast
from wekabridge.evaluation.intervals import Interval, Z, effective_rows
from wekabridge.evaluation.outcomes import Outcomes
from wekabridge.support.errors import InputError, notice
from wekabridge.support.text import counted
from wekabridge.support.types import Floats


@dataclass(frozen=True, eq=False)
class Against:
    """`auc` is the score's, and `difference` is the model's less that. `p` is DeLong's, paired."""

    name: str
    score: Forecast
    auc: float
    difference: float
    interval: Interval
    p: float

    @classmethod
    def of(cls, name: str, values: Floats, outcomes: Outcomes) -> Against:
        known = np.isfinite(values)
        rows, events = outcomes.rows.among(known), outcomes.events[known]
        if min(effective_rows(rows.weights[events == side]) for side in (True, False)) <= 1:
            raise InputError(f"a comparison with {name!r} takes two events and two other rows")
        if not known.all():
            lacking = counted(int((~known).sum()), "row")
            notice(f"{name!r} is missing in {lacking}, which the comparison with it leaves out")
        ours, score = (Forecast(v[known], events, rows) for v in (outcomes.scores.values, values))
        (own, own_influence), (auc, influence) = ours.auc, score.auc
        if auc < 0.5:
            notice(f"{name!r} is lower for events: if low means at risk, turn its sign")
        difference, half = own - auc, rows.half_width(own_influence - influence)
        p = math.erfc(abs(difference) * Z / half / math.sqrt(2)) if half else float(not difference)
        return cls(name, score, auc, difference, (difference - half, difference + half), p)

    @property
    def is_risk(self) -> bool:
        values = self.score.values
        return bool(values.min() >= 0 and values.max() <= 1 and (values % 1).any())

    @property
    def risks(self) -> Forecast:
        """Points that are no risks become so by a logistic regression on these rows."""
        score = self.score
        if self.is_risk:
            return score
        scaled = (score.values - score.values.mean()) / (score.values.std() or 1)
        return Forecast(score.regressed_on(scaled)[1], score.event, score.rows)

    def to_dict(self) -> dict[str, object]:
        return {key: getattr(self, key) for key in ("name", "auc", "difference", "interval", "p")}

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"The AUC of {self.name} is {self.auc:.3f}. The model's differs by "
            f"{self.difference:+.3f} ({low:+.3f} to {high:+.3f}); "
            f"DeLong's paired p is {self.p:.2g}."
        )
