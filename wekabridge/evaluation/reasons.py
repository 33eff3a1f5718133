"""Why a model gives a row its risk: each input's Shapley value.

A row is reached from each reference row by changing one input after another, and each change goes
to the input that made it. The changes are taken in log-odds, where their order matters far less,
and then scaled so that they add up to the change of risk exactly. The steps of many rows are scored
in one batch, which the model-agnostic explainers of shap do not do.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from wekabridge.data.matrix import as_dense, rows_of
from wekabridge.data.summary import reference_rows
from wekabridge.data.table import Header
from wekabridge.learners.fitted import Fitted
from wekabridge.learners.model import checked_prediction
from wekabridge.support.errors import InputError
from wekabridge.support.types import Floats, Ints, Matrix

_MOST_INPUTS = 2000
#: With fewer inputs than this, there is time to start from each reference several times.
_STEPS = 32
#: It keeps the log-odds of 0 and 1 finite.
_OFFSET = 1e-3
_CELLS_AT_ONCE = 1 << 20
_LEAST_ROWS_FOR_REFERENCES = 20


@dataclass(frozen=True, eq=False)
class Reasons:
    """`base` and a row of `contributions` add up to its `output`, the event's risk or score."""

    header: Header
    event: str
    scale: str
    X: Floats
    base: float
    contributions: Floats

    @classmethod
    def of(
        cls, fitted: Fitted, X: Matrix, rows: Ints, progress: Callable[[int], object] = int
    ) -> Reasons:
        """For the `rows` of X, which are the model's inputs. `progress` is told of rows done."""
        header, references = fitted.header, _references(fitted, X)
        event, width = event_of(fitted), X.shape[1]
        if width > _MOST_INPUTS:
            raise InputError(f"explanations take up to {_MOST_INPUTS:,} inputs, not {width:,}")

        def output(cells: Floats) -> Floats:
            scores, risks = checked_prediction(fitted.model, header, cells)
            return (scores if risks is None else risks)[:, event]

        references = np.repeat(references, max(1, _STEPS // width), axis=0)
        cells = as_dense(rows_of(X, rows))
        starts, contributions = output(references), np.zeros((len(rows), width))
        at_once = max(1, _CELLS_AT_ONCE // (len(references) * width**2))
        for first in range(0, len(rows), at_once):
            chosen = cells[first : first + at_once]
            contributions[first : first + at_once] = _shapley(output, chosen, references, starts)
            progress(len(chosen))
        scale = "score" if fitted.model.predict(header, references).risks is None else "risk"
        base = float(starts.mean())
        return cls(header, header.classes[event], scale, cells, base, contributions)

    def first(self, count: int) -> Reasons:
        return replace(self, X=self.X[:count], contributions=self.contributions[:count])

    @property
    def output(self) -> Floats:
        return self.base + self.contributions.sum(axis=1)

    @property
    def importance(self) -> Floats:
        """Each input's mean absolute contribution."""
        return np.abs(self.contributions).mean(axis=0)

    def value(self, row: int, column: int) -> str:
        cell = self.X[row, column]
        return "missing" if np.isnan(cell) else self.header.attributes[column].shown(cell)

    def raising(self, row: int, count: int) -> list[str]:
        """The inputs that raise a row's output most, with their values."""
        own = self.contributions[row]
        largest = [j for j in np.argsort(-own, kind="stable")[:count].tolist() if own[j] > 0]
        return [f"{self.header.names[j]} = {self.value(row, j)} ({own[j]:+.2g})" for j in largest]


def event_of(fitted: Fitted) -> int:
    """A model that does not name its event is explained for its last class."""
    classes = fitted.header.classes
    return len(classes) - 1 if fitted.event is None else classes.index(fitted.event)


def _references(fitted: Fitted, X: Matrix) -> Floats:
    if fitted.summary and fitted.summary.references:
        return np.array(fitted.summary.references, dtype=float)
    if X.shape[0] < _LEAST_ROWS_FOR_REFERENCES:
        raise InputError(
            "this model keeps no summary of its training data to compare a row with: give at "
            f"least {_LEAST_ROWS_FOR_REFERENCES} rows, or train it again"
        )
    return reference_rows(fitted.header, X)


def _log_odds(risks: Floats) -> Floats:
    return np.log((risks + _OFFSET) / (1 - risks + _OFFSET))


def _mean_slope(start: Floats, end: Floats) -> Floats:
    """The change of risk for each unit of log-odds."""
    gap, at_start = _log_odds(end) - _log_odds(start), (start + _OFFSET) * (1 - start + _OFFSET)
    return np.divide(end - start, gap, out=at_start / (1 + 2 * _OFFSET), where=np.abs(gap) > 1e-6)


def _shapley(
    output: Callable[[Floats], Floats], X: Floats, references: Floats, starts: Floats
) -> Floats:
    """Each reference has its own order of the inputs, and the next has that order reversed."""
    count, width = references.shape
    forward = np.random.RandomState(0).rand(count, width).argsort(axis=1)[::2]
    turns = np.stack([forward, width - 1 - forward], axis=1).reshape(-1, width)[:count]
    same = (X[:, None] == references) | (np.isnan(X)[:, None] & np.isnan(references))
    row, reference, column = np.nonzero(~same)
    order = np.lexsort((turns[reference, column], reference, row))
    row, reference, column = row[order], reference[order], column[order]
    changed = turns[reference] <= turns[reference, column][:, None]
    after = _log_odds(output(np.where(changed, X[row], references[reference])))
    first_step = np.diff(row * count + reference, prepend=-1) > 0
    steps = after - np.where(first_step, _log_odds(starts)[reference], np.roll(after, 1))
    steps *= _mean_slope(starts[reference], output(X)[row])
    return np.bincount(row * width + column, steps, X.size).reshape(X.shape) / count
