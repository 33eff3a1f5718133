"""Every measure: its name, its formula, its interval and its column in Weka's Experimenter.

Each command, page and file takes its measures from MEASURES, so a new one is one entry there.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from operator import neg, pos
from typing import Any

import numpy as np

from wekabridge.evaluation import intervals
from wekabridge.evaluation.intervals import UNKNOWN, Interval, mean_interval, share_interval
from wekabridge.evaluation.outcomes import Outcomes
from wekabridge.support.types import Floats


@dataclass(frozen=True)
class Measure:
    """`formula` and `interval` take the outcomes and, for a measure `by_class`, a class code.

    `merit` turns a value into one of which more is better; it is None for a measure by which
    schemes are not ranked. `printed` measures stand in a result's text. An undefined value is NaN.
    """

    name: str
    title: str
    formula: Callable[..., float]
    interval: Callable[..., Interval] = lambda *_: UNKNOWN
    weka_column: str = ""
    weka_scale: float = 1
    by_class: bool = False
    needs_risks: bool = False
    merit: Callable[[Any], Any] | None = pos
    printed: bool = True

    def suits(self, outcomes: Outcomes) -> bool:
        return not self.needs_risks or outcomes.prediction.risks is not None

    def of(self, outcomes: Outcomes, c: int | None = None) -> float:
        """For class `c`, which is the event unless it is given."""
        if not len(outcomes.y) or not self.suits(outcomes):
            return math.nan
        return float(self.formula(*self._arguments(outcomes, c)))

    def limits(self, outcomes: Outcomes, c: int | None = None) -> Interval:
        if math.isnan(self.of(outcomes, c)):
            return UNKNOWN
        return self.interval(*self._arguments(outcomes, c))

    def _arguments(self, outcomes: Outcomes, c: int | None) -> tuple[Any, ...]:
        return (outcomes, outcomes.event if c is None else c) if self.by_class else (outcomes,)


def _f_measure(o: Outcomes, c: int) -> float:
    """Weka's F is undefined for a class that is never predicted, which hides the worst case."""
    return float(np.nan_to_num(o.weka["f_measure"][c])) if (o.y == c).any() else math.nan


def _f_interval(o: Outcomes, c: int) -> Interval:
    """F is 2J / (1 + J), where J is the share of hits among the true or predicted rows."""
    low, high = share_interval(o.right, (o.y == c) | (o.decisions == c), o.rows)
    return 2 * low / (1 + low), 2 * high / (1 + high)


def _auc(o: Outcomes) -> float:
    return o.weka["auc"] if o.events.any() and not o.events.all() else math.nan


def _specificity(o: Outcomes) -> float:
    return o.rows.among(~o.events).mean(o.decisions[~o.events] != o.event)


def _average_precision_interval(o: Outcomes) -> Interval:
    half_width = o.rows.half_width(o.scores.average_precision_influence)
    return intervals.logit_interval(o.scores.average_precision, half_width)


def _normal_interval(o: Outcomes, estimate: float, influence: Floats) -> Interval:
    return estimate - o.rows.half_width(influence), estimate + o.rows.half_width(influence)


def _ratio_interval(o: Outcomes) -> Interval:
    low, high = _normal_interval(o, *o.risks.log_observed_over_expected)
    return math.exp(low), math.exp(min(high, 700))


_DEFINITIONS = (
    Measure(
        "g_mean",
        "G-mean",
        lambda o: np.prod(o.weka["recall"][o.classes]) ** (1 / len(o.classes)),
        lambda o: intervals.g_mean_interval(o.right, [o.y == c for c in o.classes], o.rows),
        weka_column="G_mean",
    ),
    Measure(
        "auc",
        "AUC",
        _auc,
        lambda o: intervals.auc_interval(_auc(o), o.scores.values, o.events, o.rows),
        weka_column="Area_under_ROC",
    ),
    Measure(
        "recall",
        "Recall",
        lambda o, c: o.weka["recall"][c],
        lambda o, c: share_interval(o.right, o.y == c, o.rows),
        weka_column="IR_recall",
        by_class=True,
    ),
    Measure(
        "specificity",
        "Specificity",
        _specificity,
        lambda o: share_interval(o.decisions != o.event, ~o.events, o.rows),
        weka_column="True_negative_rate",
        printed=False,
    ),
    Measure(
        "precision",
        "Precision",
        lambda o, c: o.weka["precision"][c],
        lambda o, c: share_interval(o.right, o.decisions == c, o.rows),
        weka_column="IR_precision",
        by_class=True,
    ),
    Measure(
        "negative_predictive_value",
        "Negative predictive value",
        lambda o: o.rows.among(o.decisions != o.event).mean(~o.events[o.decisions != o.event]),
        lambda o: share_interval(~o.events, o.decisions != o.event, o.rows),
        merit=None,
        printed=False,
    ),
    Measure("f_measure", "F", _f_measure, _f_interval, weka_column="F_measure", by_class=True),
    Measure(
        "accuracy",
        "Accuracy",
        lambda o: o.weka["confusion"].trace() / (o.weka["confusion"].sum() or math.nan),
        lambda o: share_interval(o.right, np.ones_like(o.right), o.rows),
        weka_column="Percent_correct",
        weka_scale=100,
        printed=False,
    ),
    Measure(
        "average_precision",
        "Average precision",
        lambda o: o.scores.average_precision,
        _average_precision_interval,
        weka_column="Average_precision",
    ),
    Measure(
        "event_rate",
        "Event rate",
        lambda o: o.scores.event_rate,
        lambda o: share_interval(o.events, np.ones_like(o.events), o.rows),
        merit=None,
    ),
    Measure(
        "mean_risk",
        "Mean risk",
        lambda o: o.risks.mean,
        lambda o: mean_interval(o.risks.values, o.rows),
        needs_risks=True,
        merit=None,
    ),
    Measure(
        "brier",
        "Brier score",
        lambda o: o.risks.brier,
        lambda o: mean_interval(o.risks.squared_errors, o.rows),
        weka_column="Brier_score",
        needs_risks=True,
        merit=neg,
    ),
    Measure(
        "calibration_slope",
        "Calibration slope",
        lambda o: o.risks.calibration_slope[0],
        lambda o: _normal_interval(o, *o.risks.calibration_slope),
        weka_column="Calibration_slope",
        needs_risks=True,
        merit=lambda slope: -np.abs(slope - 1),
    ),
    Measure(
        "calibration_intercept",
        "Calibration intercept",
        lambda o: o.risks.calibration_intercept[0],
        lambda o: _normal_interval(o, *o.risks.calibration_intercept),
        needs_risks=True,
        merit=None,
        printed=False,
    ),
    Measure(
        "observed_over_expected",
        "Observed over expected",
        lambda o: math.exp(o.risks.log_observed_over_expected[0]),
        _ratio_interval,
        needs_risks=True,
        merit=None,
        printed=False,
    ),
)
MEASURES = {measure.name: measure for measure in _DEFINITIONS}
