"""A learner's risks in place of its scores, for the schemes that apply costs themselves."""

from collections.abc import Sequence
from dataclasses import dataclass

from wekabridge.data.table import Header
from wekabridge.learners.base import Learner
from wekabridge.learners.model import Model, Wrapping
from wekabridge.learners.sample import Sample
from wekabridge.support.types import Floats, Matrix


@dataclass(eq=False, repr=False)
class RisksAsScores(Wrapping):
    kind = "risks-as-scores"

    def _scores(self, header: Header, X: Matrix) -> Floats:
        risks = self.model.predict(header, X).risks
        assert risks is not None
        return risks

    def describe(self, header: Header) -> str:
        return f"The risks of this model, and not its decisions\n\n{self.model.describe(header)}"


@dataclass(eq=False, repr=False)
class _RiskLearner(Learner):
    learner: Learner

    def _train_many(self, samples: Sequence[Sample]) -> list[Model]:
        models: list[Model] = [RisksAsScores(model) for model in self.learner.train_many(samples)]
        for model in models:
            model.rows = model.parts[0].rows
        return models


def for_probabilities(learner: Learner) -> Learner:
    """The scores of a learner that gives risks have costs or a rebalancing in them already."""
    return _RiskLearner(learner) if learner.gives_risks() else learner
