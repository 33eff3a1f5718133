"""What all our schemes share: a seed, and the rows that they train on."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np

from wekabridge.learners.base import Learner
from wekabridge.learners.model import Constant, Model
from wekabridge.learners.nested import Nested
from wekabridge.learners.options import Label, Number, Whole, option
from wekabridge.learners.sample import Sample
from wekabridge.support.parallel import pmap


@dataclass(eq=False, repr=False)
class Ensemble(Learner):
    _: KW_ONLY
    random_state: int | None = option("-S", 1, Whole(), "The random seed.")
    event: Any = option(
        "-event",
        None,
        Label(),
        "The class that costs and rebalancing are about. Unset: the rarest.",
    )

    def named_events(self) -> list[object]:
        nested = super().named_events()
        return nested if self.event is None else [self.event, *nested]

    @property
    def base_learner(self) -> Learner:
        return self.nested("estimator")[0]

    def _train_many(self, samples: Sequence[Sample]) -> list[Model]:
        return pmap(self._train_one, samples)

    def _train_one(self, sample: Sample) -> Model:
        seed = sample.seed if sample.reseeds else self.random_state
        seed = np.random.randint(2**31 - 1) if seed is None else int(seed)
        sample = replace(sample, seed=seed, reseeds=False)
        sample = self._training_rows(sample)
        # A fold or an outer bag can lack every class but one.
        learnable = len(sample.classes_by_rarity) > 1 and sample.header.attributes
        model = self._fit(sample) if learnable else self._constant(sample)
        model.rows = sample.origin
        return model

    def _training_rows(self, sample: Sample) -> Sample:
        return sample.labelled().without_strays()

    def _constant(self, sample: Sample) -> Model:
        return Constant.of(sample)

    def _fit(self, sample: Sample) -> Model:
        """Train on rows of at least two classes, drawing from `sample.seed`."""
        raise NotImplementedError


def learner_option(default: Learner) -> Any:
    return option("-W", None, Nested(default), "The base learner.")


def members_option(help: str = "The number of members.") -> Any:
    return option("-I", 30, Whole(1), help)


def ratio_option(default: float | None, help: str) -> Any:
    return option("-ratio", default, Number(), help)


def folds_option(default: int, help: str) -> Any:
    return option("-X", default, Whole(2), help)
