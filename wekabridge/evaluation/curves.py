"""The ROC, precision-recall, calibration and decision curves."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from wekabridge.evaluation.against import Against
from wekabridge.evaluation.forecast import Forecast
from wekabridge.evaluation.outcomes import Outcomes
from wekabridge.support.figures import COLOURS, GREY, new_figure

_SIZE = 5, 4.4
_DECISIONS = "The scheme's decisions"
_GUIDE = {"color": GREY, "linestyle": "--", "linewidth": 1}


def curve_figure(name: str, outcomes: Outcomes, against: Against | None) -> Figure:
    figure, axes = new_figure(*_SIZE)
    CURVES[name](axes, outcomes, against)
    return figure


def curves_figure(outcomes: Outcomes, against: Against | None) -> Figure:
    """All in one. The last two need risks."""
    rows = 1 if outcomes.prediction.risks is None else 2
    figure, _ = new_figure(2 * _SIZE[0], rows * _SIZE[1], nrows=rows, ncols=2)
    for axes, draw in zip(figure.axes, CURVES.values(), strict=False):
        draw(axes, outcomes, against)
    return figure


def _roc(axes: Any, outcomes: Outcomes, against: Against | None) -> None:
    scores, decisions = outcomes.scores, _decisions(outcomes)
    _square(axes, "ROC curve", "False alarm rate (1 - specificity)", "Recall")
    axes.plot(*scores.roc(), label="Scores, at every cut")
    _mark(axes, decisions, *(rate[1] for rate in decisions.roc()))
    if against:
        axes.plot(*against.score.roc(), color=COLOURS[2], label=f"The score {against.name}")
    axes.plot([0, 1], [0, 1], label="Chance", **_GUIDE)
    axes.legend(loc="lower right")


def _precision_recall(axes: Any, outcomes: Outcomes, _: Against | None) -> None:
    scores, decisions = outcomes.scores, _decisions(outcomes)
    _square(axes, "Precision-recall curve", "Recall", "Precision")
    recall, precision = scores.precision_recall()
    # A straight line between two cuts would promise precision that no cut has.
    axes.step([0, *recall], [precision[0], *precision], where="pre", label="Scores, at every cut")
    _mark(axes, decisions, *(rate[0] for rate in decisions.precision_recall()))
    axes.axhline(scores.event_rate, label="Chance", **_GUIDE)
    axes.legend(loc="best")


def _calibration(axes: Any, outcomes: Outcomes, _: Against | None) -> None:
    scores, risks = outcomes.scores, outcomes.risks
    _square(axes, "Calibration curve", "Predicted", "Observed event rate")
    predicted, observed, low, high = risks.calibration().T
    spread = np.abs([observed - low, high - observed])
    axes.errorbar(predicted, observed, spread, marker="o", markersize=4, label="Risks")
    raw = scores.calibration().T
    axes.plot(*raw[:2], marker="s", markersize=4, color=COLOURS[4], label="Scores, read as risks")
    axes.plot([0, 1], [0, 1], label="Perfect", **_GUIDE)
    # Risks of a rare event would crowd into one corner of the whole square.
    top = min(1, 1.15 * max(predicted.max(), high.max(), raw[0].min()))
    axes.set(xlim=(-0.02 * top, 1.02 * top), ylim=(-0.02 * top, 1.02 * top))
    axes.legend(loc="upper left")


def _decision(axes: Any, outcomes: Outcomes, against: Against | None) -> None:
    risks, decisions = outcomes.risks, _decisions(outcomes)
    _square(axes, "Decision curve", "Risk threshold", "Net benefit")
    rate = risks.event_rate or 0.01
    top = min(0.95, max(3 * rate, float(np.quantile(risks.values, 0.99))))
    thresholds = np.linspace(0, top, 201)[1:]
    everyone = replace(risks, values=np.ones(len(risks.values)))
    axes.plot(thresholds, risks.net_benefit(thresholds), label="Act at this risk or above")
    axes.plot(thresholds, decisions.net_benefit(thresholds), label=_DECISIONS)
    if against:
        benefit = against.risks.net_benefit(thresholds)
        axes.plot(thresholds, benefit, color=COLOURS[2], label=f"Act on {against.name}")
    axes.plot(thresholds, everyone.net_benefit(thresholds), label="Act on all", **_GUIDE)
    axes.axhline(0, color="black", linewidth=1, label="Act on none")
    axes.set(xlim=(0, top), ylim=(-0.25 * rate, 1.1 * rate))
    axes.legend(loc="best")


def _decisions(outcomes: Outcomes) -> Forecast:
    return outcomes.forecast(1.0 * (outcomes.decisions == outcomes.event))


def _square(axes: Any, title: str, x: str, y: str) -> None:
    axes.set(title=title, xlabel=x, ylabel=y, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    axes.locator_params(nbins=6)


def _mark(axes: Any, decisions: Forecast, x: float, y: float) -> None:
    if decisions.values.any():
        axes.plot(x, y, "o", color=COLOURS[1], label=_DECISIONS)


CURVES = {
    "roc": _roc,
    "precision-recall": _precision_recall,
    "calibration": _calibration,
    "decision": _decision,
}
