"""The loop that MarginBoost, AdaCost and CSB share."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Protocol

import numpy as np

from wekabridge.data.table import Header
from wekabridge.learners.model import Model, normalised, scores_of, section
from wekabridge.learners.options import Switch, option
from wekabridge.learners.sample import Sample
from wekabridge.learners.weka import SMO
from wekabridge.schemes.base import learner_option, members_option
from wekabridge.schemes.costs import CostSensitive, describe_costs, least_cost_scores, stakes
from wekabridge.support.randomness import JavaRandom
from wekabridge.support.text import counted, grid
from wekabridge.support.types import Floats, Ints, Matrix

#: AdaBoostM1 stops at an error within 1e-6 of one half or of zero; an edge is 1 - 2 x error.
LEAST_EDGE = 2e-6


class Stop(Exception):
    """Ends boosting without the latest member, unless that is the first. It says why."""


class BoostingRun(Protocol):
    """One run of a booster: what the next member trains on, and what its predictions change."""

    def training(self) -> Sample: ...

    def advance(self, predicted: Ints) -> float:
        """The member's vote. May raise Stop."""


@dataclass(eq=False, repr=False)
class Vote(Model):
    """Each member gives its vote to one class. With `by_cost` the least expected cost then wins."""

    kind = "vote"
    members: list[Model]
    votes: list[float]
    costs: Floats
    by_cost: bool
    stopped: str

    @property
    def parts(self) -> Sequence[Model]:
        return self.members

    def _scores(self, header: Header, X: Matrix) -> Floats:
        tally = np.zeros((X.shape[0], header.n_classes))
        predicted = scores_of(self.members, header, X).argmax(axis=2)
        for classes, vote in zip(predicted, self.votes, strict=True):
            tally[np.arange(X.shape[0]), classes] += vote
        shares = normalised(tally)
        return least_cost_scores(shares, self.costs) if self.by_cost else shares

    def describe(self, header: Header) -> str:
        shares = [[j + 1, f"{vote / sum(self.votes):.4f}"] for j, vote in enumerate(self.votes)]
        return "\n\n".join(
            [
                f"The vote of {counted(len(self.members), 'member')}. "
                f"Boosting stopped because {self.stopped}.",
                describe_costs(self.costs, header),
                "Votes\n" + grid([["member", "share"], *shares], indent=4, left=0),
                section("The first member", self.members[0], header),
            ]
        )


@dataclass(eq=False, repr=False)
class Booster(CostSensitive):
    estimator: Any = learner_option(SMO())
    n_estimators: int = members_option("The most members; boosting can stop sooner.")
    _: KW_ONLY
    resample: bool = option(
        "-Q",
        False,
        Switch(),
        "Draw rows by their weights, in place of weighting them.",
    )
    _votes_by_cost = False

    def _start(self, sample: Sample, k: Floats) -> BoostingRun:
        """`k` is the cost of missing each class."""
        raise NotImplementedError

    def _fit(self, sample: Sample) -> Model:
        costs, learner, X = self.costs(sample), self.base_learner, sample.X
        run = self._start(sample, stakes(costs))
        members: list[Model] = []
        votes: list[float] = []
        stopped = "it reached the limit on members (-I)"
        for seed in JavaRandom(sample.seed).seeds(self.n_estimators):
            training = run.training().seeded(seed)
            member = learner.train(training.resampled() if self.resample else training)
            try:
                votes.append(run.advance(member.scores(sample.header, X).argmax(axis=1)))
            except Stop as stop:
                stopped = f"member {len(members) + 1} {stop}"
                members, votes = members or [member], votes or [1.0]
                break
            members.append(member)
        return Vote(members, votes, costs, self._votes_by_cost, stopped)


def check_edge(edge: float) -> None:
    """AdaBoost's two ways to end. The edge is weighted agreement, from -1 to 1."""
    if edge < LEAST_EDGE:
        raise Stop("did no better than chance on the weighted rows")
    if edge > 1 - LEAST_EDGE:
        raise Stop("made no weighted error")


def vote_for(edge: float) -> float:
    """ln((1 + r) / (1 - r)) / 2, rounded to float32 so that Java's `log` gives the same."""
    check_edge(edge)
    return float(np.float32(np.log((1 + edge) / (1 - edge)) / 2))


def agreement(predicted: Ints, y: Ints) -> Floats:
    """y h: 1 where the prediction is right and -1 where it is wrong, for any number of classes."""
    return np.where(predicted == y, 1.0, -1.0)
