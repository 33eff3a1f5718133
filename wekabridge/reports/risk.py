"""The page and the figures of `evaluate --report`."""

import json
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from wekabridge.evaluation.forecast import Forecast
from wekabridge.evaluation.result import Result
from wekabridge.reports.figures import COLOURS, GREY, image, new_figure, save_figure
from wekabridge.reports.page import write_page
from wekabridge.support.files import write_text

PAGE = "index.html"
_SUMMARY = "summary.json"
_FIGURES = ("roc", "precision-recall", "calibration", "decision")
FILES = (PAGE, _SUMMARY, *(f"{name}.png" for name in _FIGURES))

_DECISIONS = "The scheme's decisions"
_GUIDE = {"color": GREY, "linestyle": "--", "linewidth": 1}


def write_report(result: Result, folder: Path) -> None:
    """Write FILES for a result that has risks."""
    assert result.risks is not None
    outcomes = result.outcomes
    scores, risks = outcomes.scores, outcomes.risks
    decisions = outcomes.forecast(1.0 * (outcomes.decisions == outcomes.event))
    drawn = (
        _roc(scores, decisions),
        _precision_recall(scores, decisions),
        _calibration(scores, risks),
        _decision(risks, decisions),
    )
    figures = dict(zip(_FIGURES, drawn, strict=True))
    summary = _summary(scores)
    for name, figure in figures.items():
        save_figure(figure, folder / f"{name}.png")
    plain = {name: None if math.isnan(value) else value for name, value in summary.items()}
    write_text(folder / _SUMMARY, json.dumps(result.to_dict() | plain, indent=2) + "\n")
    write_page(
        folder / PAGE,
        __package__,
        "risk.html",
        f"Predicting {result.header.target.name} = {result.event} in {result.data}",
        result=result,
        summary=summary,
        measures=[[measure.title, result.shown(measure)] for measure in result.measures],
        images={name: image(figure) for name, figure in figures.items()},
    )


def _summary(scores: Forecast) -> dict[str, float]:
    """What the risks are set beside."""
    rate = scores.event_rate
    return {
        "mean_score": scores.mean,
        "brier_of_scores": scores.brier,
        "brier_of_event_rate": rate * (1 - rate),
    }


def _roc(scores: Forecast, decisions: Forecast) -> Figure:
    figure, axes = _square("ROC curve", "False alarm rate (1 - specificity)", "Recall")
    axes.plot(*scores.roc(), label="Scores, at every cut")
    _mark(axes, decisions, *(rate[1] for rate in decisions.roc()))
    axes.plot([0, 1], [0, 1], label="Chance", **_GUIDE)
    axes.legend(loc="lower right")
    return figure


def _precision_recall(scores: Forecast, decisions: Forecast) -> Figure:
    figure, axes = _square("Precision-recall curve", "Recall", "Precision")
    recall, precision = scores.precision_recall()
    # A straight line between two cuts would promise precision that no cut has.
    axes.step([0, *recall], [precision[0], *precision], where="pre", label="Scores, at every cut")
    _mark(axes, decisions, *(rate[0] for rate in decisions.precision_recall()))
    axes.axhline(scores.event_rate, label="Chance", **_GUIDE)
    axes.legend(loc="best")
    return figure


def _calibration(scores: Forecast, risks: Forecast) -> Figure:
    figure, axes = _square("Calibration curve", "Predicted", "Observed event rate")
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
    return figure


def _decision(risks: Forecast, decisions: Forecast) -> Figure:
    figure, axes = _square("Decision curve", "Risk threshold", "Net benefit")
    rate = risks.event_rate or 0.01
    top = min(0.95, max(3 * rate, float(np.quantile(risks.values, 0.99))))
    thresholds = np.linspace(0, top, 201)[1:]
    everyone = replace(risks, values=np.ones(len(risks.values)))
    axes.plot(thresholds, risks.net_benefit(thresholds), label="Act at this risk or above")
    axes.plot(thresholds, decisions.net_benefit(thresholds), label=_DECISIONS)
    axes.plot(thresholds, everyone.net_benefit(thresholds), label="Act on all", **_GUIDE)
    axes.axhline(0, color="black", linewidth=1, label="Act on none")
    axes.set(xlim=(0, top), ylim=(-0.25 * rate, 1.1 * rate))
    axes.legend(loc="best")
    return figure


def _square(title: str, x: str, y: str) -> tuple[Figure, Any]:
    figure, axes = new_figure(5, 4.4)
    axes.set(title=title, xlabel=x, ylabel=y, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    axes.locator_params(nbins=6)
    return figure, axes


def _mark(axes: Any, decisions: Forecast, x: float, y: float) -> None:
    if decisions.values.any():
        axes.plot(x, y, "o", color=COLOURS[1], label=_DECISIONS)
