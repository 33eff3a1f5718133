"""The page of curves and thresholds, for the predictions of a result in the Explorer."""

import threading
import webbrowser
from pathlib import Path

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.roles import Roles
from wekabridge.data.table import Header, Table, class_codes, usable
from wekabridge.evaluation.design import Task
from wekabridge.evaluation.result import Result
from wekabridge.learners.model import Prediction
from wekabridge.reports.risk import PAGE, write_report
from wekabridge.sampling.splits import Fold, TestSet
from wekabridge.support.errors import InputError
from wekabridge.support.types import Floats

_TAKEN_AS_RISKS = (
    "Weka's probabilities are taken as the risks. Those of a rebalanced or cost-sensitive scheme "
    "overstate the event, as the calibration curve then shows: put such a scheme inside Calibrated"
)


class _InWeka(TestSet):
    @property
    def method(self) -> str:
        return "as Weka tested it"


def open_report(folder: Path, target: Attribute, event: int, rows: Floats) -> str:
    """Each row is a distribution, a class and a weight. It returns any message for the user."""
    scores, y, weights = rows[:, :-2], class_codes(rows[:, -2]), rows[:, -1]
    events = y[usable(y, weights)] == event
    if events.all() or not events.any():
        raise InputError(f"The curves need test rows of {target.values[event]}, and of others.")
    table = Table(Header((), target), np.empty((len(y), 0)), y, weights, Roles(event))
    name, fold = "the Explorer's data", Fold(np.arange(0), np.arange(len(y)))
    task = Task(table, _InWeka(table, name), [fold], name, [_TAKEN_AS_RISKS])
    folder.mkdir(parents=True, exist_ok=True)
    write_report(Result.of(task, "The chosen result", [Prediction(scores, scores)]), folder, [])
    try:
        browser, address = webbrowser.get(), (folder / PAGE).absolute().as_uri()
    except webbrowser.Error:
        return f"No browser was found. The page is {folder / PAGE}"
    # Some browsers do not return until they are closed.
    threading.Thread(target=browser.open, args=[address], daemon=True).start()
    return ""
