"""The page and the figures of `evaluate --report`."""

import json
import math
from pathlib import Path

import numpy as np

from wekabridge.data.matrix import count_cells
from wekabridge.evaluation.curves import CURVES, curve_figure
from wekabridge.evaluation.forecast import Forecast
from wekabridge.evaluation.intervals import share_interval
from wekabridge.evaluation.result import Result, with_interval
from wekabridge.reports.page import write_page
from wekabridge.support.figures import image, save_figure
from wekabridge.support.files import write_text
from wekabridge.support.text import counted

PAGE = "index.html"
_SUMMARY = "summary.json"
_KINDS = ("png", "svg")
FILES = (PAGE, _SUMMARY, *(f"{name}.{kind}" for name in CURVES for kind in _KINDS))

_FLAGGED_SHARES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75)
_EVENTS_FOR_EACH_PARAMETER = 10
_EVENTS_TO_MEASURE = 100
_CLINICAL_TITLES = {
    "recall": "Sensitivity (recall)",
    "precision": "Positive predictive value (precision)",
}


def write_report(result: Result, folder: Path, missed: list[list[str]]) -> None:
    """Write FILES for a result that has risks. `missed` is what sets the missed events apart."""
    outcomes, summary = result.outcomes, _summary(result.outcomes.scores)
    figures = {name: curve_figure(name, outcomes, result.against) for name in CURVES}
    for name, figure in figures.items():
        for kind in _KINDS:
            save_figure(figure, folder / f"{name}.{kind}")
    plain = {name: None if math.isnan(value) else value for name, value in summary.items()}
    write_text(folder / _SUMMARY, json.dumps(result.to_dict() | plain, indent=2) + "\n")
    write_page(
        folder / PAGE,
        __package__,
        "risk.html",
        f"Predicting {result.outcome} in {result.tested_on}",
        result=result,
        warnings=[*result.notices, *_too_few_events(result)],
        cohort=_cohort(result),
        missing=_missing(result),
        summary=summary,
        measures=[
            [_CLINICAL_TITLES.get(m.name, m.title), result.shown(m)] for m in result.measures
        ],
        thresholds=_thresholds(outcomes.risks),
        cut=_cut(result),
        missed=missed,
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


def _too_few_events(result: Result) -> list[str]:
    events, found = result.sizes[1], []
    parameters = int(np.maximum(result.header.label_counts - 1, 1).sum())
    if result.n_folds > 1 and events < _EVENTS_FOR_EACH_PARAMETER * parameters:
        found.append(
            f"{counted(events, 'event')} are few for {counted(len(result.inputs), 'column')} with "
            f"{counted(parameters, 'parameter')}: under {_EVENTS_FOR_EACH_PARAMETER} events for "
            "each, a model is often unstable"
        )
    if events < _EVENTS_TO_MEASURE:
        found.append(f"with under {_EVENTS_TO_MEASURE} events, every measure is imprecise")
    return found


def _cohort(result: Result) -> list[list[str]]:
    table, (rows, events) = result.table, result.sizes
    counts = {"Rows": len(table), "Rows measured": rows, "Events among them": events}
    if (groups := table.roles.groups) is not None:
        counts[f"Groups, by {table.roles.group or 'copies'}"] = len(np.unique(groups))
    if result.inputs:
        missing = count_cells(table.X, np.isnan, axis=1)
        counts |= {
            "Rows with a missing input": int((missing > 0).sum()),
            "Inputs": len(result.inputs),
        }
    return [[name, f"{count:,}"] for name, count in counts.items()]


def _missing(result: Result) -> list[list[str]]:
    counts, rows = count_cells(result.table.X, np.isnan, axis=0), len(result.table)
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return [[result.inputs[j], f"{counts[j]:,}", f"{counts[j] / rows:.1%}"] for j in order]


def _risk_that_flags(risks: Forecast, share: float) -> float:
    """To two digits, so that the table's rows can be checked from what it shows."""
    cut = np.quantile(risks.values, 1 - share, weights=risks.weights, method="inverted_cdf")
    return float(f"{cut:.2g}")


def _cut(result: Result) -> tuple[float, float]:
    """The share of rows that the scheme flags, and the risk from which as many would be."""
    outcomes = result.outcomes
    share = outcomes.rows.mean(outcomes.decisions == outcomes.event)
    return share, _risk_that_flags(outcomes.risks, min(share, 1))


def _thresholds(risks: Forecast) -> list[list[str]]:
    rows, events = [], risks.event
    for cut in sorted({_risk_that_flags(risks, share) for share in _FLAGGED_SHARES}):
        flagged = risks.values >= cut
        pairs = (flagged, events), (~flagged, ~events), (events, flagged), (~events, ~flagged)
        shares = [
            with_interval(
                risks.rows.among(among).mean(hits[among]), share_interval(hits, among, risks.rows)
            )
            for hits, among in pairs
        ]
        rows.append([f"{cut:g}", f"{risks.rows.mean(flagged):.1%}", *shares])
    return rows
