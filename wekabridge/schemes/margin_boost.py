"""Cost-Sensitive MarginBoost (section IV.2): gradient descent on J = sum k c(margin)."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from wekabridge.data.table import NO_CLASS
from wekabridge.learners.options import Choice, Number, Switch, option
from wekabridge.learners.sample import Sample
from wekabridge.schemes.boosting import (
    LEAST_EDGE,
    Booster,
    BoostingRun,
    Stop,
    agreement,
    check_edge,
)
from wekabridge.support.types import Floats, Ints

#: log(-c'(z)) for each loss c, up to a constant. Logs keep large margins from underflowing.
LOG_SLOPES: dict[str, Callable[[Floats], Floats]] = {
    "exponential": lambda z: -z,  # c = exp(-z)
    "logistic": lambda z: -np.logaddexp(0, z),  # c = log(1 + exp(-z))
    "sigmoid": lambda z: -2 * np.logaddexp(z, -z),  # c = 1 - tanh(z)
}
_LONGEST_STEP = 16.0
_HALVINGS = 32


@dataclass(eq=False, repr=False)
class MarginBoost(Booster):
    """Boosting that minimises a loss of the margin, weighted by the cost of each class.

    Each member is fitted where the cost-weighted loss is steepest. The score is the members'
    weighted vote share, which is often overconfident.
    """

    name = "MarginBoost"
    loss: str = option("-loss", "exponential", Choice(*LOG_SLOPES), "The loss of the margin.")
    step: float | None = option(
        "-step",
        None,
        Number(zero=True),
        "A new member's vote against the others' total; 0 is a line search. Unset: equal votes.",
    )
    linear: bool = option(
        "-linear", False, Switch(), "Do not divide the margin by the total vote, as in AdaBoost."
    )
    unlabelled: bool = option(
        "-unlabelled", False, Switch(), "Also learn from rows that have no class."
    )

    def _training_rows(self, sample: Sample) -> Sample:
        return sample.without_strays() if self.unlabelled else super()._training_rows(sample)

    def _start(self, sample: Sample, k: Floats) -> BoostingRun:
        return _Descent(self, sample, k)


class _Descent:
    def __init__(self, scheme: MarginBoost, sample: Sample, k: Floats) -> None:
        self.scheme, self.sample = scheme, sample
        self.known = sample.y != NO_CLASS
        self.costs = sample.w * np.where(self.known, k[sample.y], 1)
        self.tally = np.zeros((len(sample), sample.header.n_classes))
        self.total = 0.0
        self.y = sample.y
        self.margins = np.zeros(len(sample))
        # A row without a class has no side to be on until there is a first member.
        self.weights = np.where(self.known, self.costs, 0)

    def training(self) -> Sample:
        return replace(self.sample, labels=self.y).reweighted(self.weights)

    def advance(self, predicted: Ints) -> float:
        right = agreement(predicted, self.y)
        vote = self._vote(right, right if self.scheme.linear else right - self.margins)
        rows = np.arange(len(predicted))
        self.tally[rows, predicted] += vote
        self.total += vote
        self.y = np.where(self.known, self.y, self.tally.argmax(axis=1))
        lead = 2 * self.tally[rows, self.y] - self.total
        self.margins = lead if self.scheme.linear else lead / self.total
        self.weights = self.costs * self._slopes(self.margins)
        return vote

    def _vote(self, right: Floats, direction: Floats) -> float:
        linear, step = self.scheme.linear, self.scheme.step
        edge = float(np.average(direction, weights=self.weights))
        if edge < LEAST_EDGE:
            raise Stop("could not lower the loss")
        if self.total > 1e200:
            raise Stop("would have had too large a vote to count")
        if step is None or not (linear or self.total):
            return 1.0
        if step == 0 and linear:
            check_edge(edge)
        size = step or self._line_search(right, direction)
        return size if linear else size * self.total

    def _line_search(self, right: Floats, direction: Floats) -> float:
        """Bisect for the step at which J stops falling.

        Rows with the same margin, on which the member is equally right or wrong, are summed once.
        """
        costs = self.costs if self.total else self.weights
        levels, level = np.unique(self.margins, return_inverse=True)
        pairs, group = np.unique(2 * level + (right > 0), return_inverse=True)
        before, sides = levels[pairs // 2], np.where(pairs % 2, 1.0, -1.0)
        pull = np.bincount(group, costs * direction)
        low, high = 0.0, _LONGEST_STEP
        for _ in range(_HALVINGS):
            step = (low + high) / 2
            margins = (before + step * sides) / (1 if self.scheme.linear else 1 + step)
            falling = (pull * self._slopes(margins)).sum() > 0
            low, high = (step, high) if falling else (low, step)
        return (low + high) / 2

    def _slopes(self, margins: Floats) -> Floats:
        logs = LOG_SLOPES[self.scheme.loss](margins)
        return np.exp(logs - logs.max())
