"""MetaCost (Table 1)."""

from dataclasses import dataclass, replace
from typing import Any

from wekabridge.data.table import Header
from wekabridge.learners.c45.learner import C45
from wekabridge.learners.model import Model, Wrapping, section
from wekabridge.learners.sample import Sample
from wekabridge.schemes.balanced_bagging import BalancedBagging
from wekabridge.schemes.base import learner_option, members_option
from wekabridge.schemes.costs import CostSensitive, describe_costs, least_cost_scores
from wekabridge.schemes.risks import for_probabilities
from wekabridge.support.types import Floats


@dataclass(eq=False, repr=False)
class Relabelled(Wrapping):
    kind = "relabelled"
    costs: Floats
    changed: int

    def describe(self, header: Header) -> str:
        title = f"The model, after relabelling {self.changed:,} of the rows"
        return f"{describe_costs(self.costs, header)}\n\n{section(title, self.model, header)}"


@dataclass(eq=False, repr=False)
class MetaCost(CostSensitive):
    """Relabels each row with its class of least expected cost, then fits one model.

    After Domingos. The probabilities come from a plain bag of the same learner.
    """

    name = "MetaCost"
    estimator: Any = learner_option(C45())
    n_estimators: int = members_option("The members of the bag that relabels.")

    def _fit(self, sample: Sample) -> Model:
        learner, costs = for_probabilities(self.base_learner), self.costs(sample)
        bagging = BalancedBagging(learner, self.n_estimators, plain=True, random_state=sample.seed)
        probabilities = bagging.train(sample).scores(sample.header, sample.X)
        labels = least_cost_scores(probabilities, costs).argmax(axis=1)
        relabelled = replace(sample, labels=labels).reweighted(sample.w)
        return Relabelled(learner.train(relabelled), costs, int((labels != sample.y).sum()))
