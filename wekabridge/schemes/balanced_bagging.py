"""BalancedBagging (section IV.1)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge.data.table import Header
from wekabridge.learners.c45.learner import C45
from wekabridge.learners.model import Model, normalised, scores_of, section
from wekabridge.learners.options import Switch, option
from wekabridge.learners.sample import Sample
from wekabridge.sampling.bags import balanced_bags, plain_bags
from wekabridge.schemes.base import Ensemble, learner_option, members_option, ratio_option
from wekabridge.support.errors import InputError
from wekabridge.support.text import counted
from wekabridge.support.types import Floats, Matrix

#: Past this a bag is no longer a rebalancing, and would only exhaust memory.
_MAX_BAG_ROWS = 100_000_000


@dataclass(eq=False, repr=False)
class Average(Model):
    kind = "average"
    members: list[Model]

    @property
    def parts(self) -> Sequence[Model]:
        return self.members

    def _scores(self, header: Header, X: Matrix) -> Floats:
        return normalised(np.add.reduce(scores_of(self.members, header, X)))

    def describe(self, header: Header) -> str:
        title = f"The average of {counted(len(self.members), 'member')}"
        return f"{title}\n\n{section('The first member', self.members[0], header)}"


@dataclass(eq=False, repr=False)
class BalancedBagging(Ensemble):
    """Bagging in which every bag holds the classes in a chosen proportion.

    Each member draws, with replacement, as many events as there are and `ratio` times as many
    of each other class. The members' distributions are averaged.
    """

    name = "BalancedBagging"
    estimator: Any = learner_option(C45())
    n_estimators: int = members_option()
    ratio: float = ratio_option(1.0, "Rows of each other class, for each event in a bag.")
    plain: bool = option("-plain", False, Switch(), "Do not rebalance: Weka's own Bagging.")

    def check(self, header: Header | None = None) -> None:
        super().check(header)
        if self.plain and self.ratio != 1:
            raise InputError(f"{self.name}: -plain does not rebalance, so it takes no -ratio")

    def _training_rows(self, sample: Sample) -> Sample:
        return sample if self.plain else super()._training_rows(sample)

    def _fit(self, sample: Sample) -> Model:
        if self.plain:
            bags = plain_bags(sample, self.n_estimators)
        else:
            if self.ratio * sample.class_counts[sample.classes_by_rarity[0]] > _MAX_BAG_ROWS:
                raise InputError(f"-ratio {self.ratio:g} makes bags of over {_MAX_BAG_ROWS:,} rows")
            bags = balanced_bags(sample, self.n_estimators, self.ratio)
        return Average(self.base_learner.train_many(bags))
