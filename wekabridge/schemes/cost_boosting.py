"""AdaCost and CSB, the cost-sensitive boosters that the report compares with (Tables 2 and 3)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wekabridge.learners.options import Choice, option
from wekabridge.learners.sample import Sample
from wekabridge.schemes.boosting import Booster, BoostingRun, Stop, agreement, vote_for
from wekabridge.support.types import Floats, Ints

#: From the weights (sum 1), y h and each row's cost: the vote, and each weight's factor.
Update = Callable[[Floats, Floats, Floats], tuple[float, Floats]]


class _Reweighting:
    """Weights start in proportion to the costs, and each round multiplies them."""

    def __init__(self, sample: Sample, k: Floats, update: Update) -> None:
        self.sample, self.update = sample, update
        self.k = k[sample.y]
        self.weights = sample.w * self.k

    def training(self) -> Sample:
        return self.sample.reweighted(self.weights)

    def advance(self, predicted: Ints) -> float:
        shares = self.weights / self.weights.sum()
        vote, factors = self.update(shares, agreement(predicted, self.sample.y), self.k)
        self.weights = shares * factors
        return vote


@dataclass(eq=False, repr=False)
class AdaCost(Booster):
    """AdaBoost in which costly rows gain weight faster when missed, and lose it more slowly.

    After Fan, Stolfo, Zhang and Chan. Where the classes overlap, the original's first vote is
    negative, so it stops there with one cost-weighted member.
    """

    name = "AdaCost"
    variant: int = option(
        "-variant",
        0,
        Choice(0, 1, 2),
        "0: the original. 1: the adjustment is the cost itself. 2: as 1, but not in the vote.",
    )

    def _start(self, sample: Sample, k: Floats) -> BoostingRun:
        return _Reweighting(sample, k, self._update)

    def _update(self, shares: Floats, right: Floats, k: Floats) -> tuple[float, Floats]:
        c = k / k.max()
        b = (1 - right * c) / 2 if self.variant == 0 else c
        r = float((shares * right * (1 if self.variant == 2 else b)).sum())
        if r < 0:
            raise Stop("would have had a negative vote, which inverts the classifier")
        vote = vote_for(r)
        return vote, np.exp(-vote * right * b)


@dataclass(eq=False, repr=False)
class CSB(Booster):
    """Boosting that multiplies the weight of each mistake by its cost.

    After Ting. The members' vote then goes to the class of least expected cost.
    """

    name = "CSB"
    variant: int = option(
        "-variant",
        2,
        Choice(0, 1, 2),
        "0: the cost alone. 1: also exp(-y h). 2: also exp(-a y h), with AdaBoost's a.",
    )
    _votes_by_cost = True

    def _start(self, sample: Sample, k: Floats) -> BoostingRun:
        # A mistake's weight is multiplied by k itself, so the costs' unit must not be in it.
        return _Reweighting(sample, k / k[sample.classes_by_rarity].min(), self._update)

    def _update(self, shares: Floats, right: Floats, k: Floats) -> tuple[float, Floats]:
        vote = vote_for(float((shares * right).sum()))
        pace = (0, 1, vote)[self.variant]
        return vote, np.where(right < 0, k, 1) * np.exp(-pace * right)
