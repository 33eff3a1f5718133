"""The router (section IV.4): a classifier that learns when to trust each expert."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.table import Header
from wekabridge.learners.base import Learner
from wekabridge.learners.model import Model, section
from wekabridge.learners.nested import Nested
from wekabridge.learners.options import option
from wekabridge.learners.sample import Sample
from wekabridge.sampling.held_out import inner_folds, out_of_fold
from wekabridge.sampling.splits import Fold
from wekabridge.schemes.balanced_bagging import BalancedBagging
from wekabridge.schemes.base import Ensemble, folds_option
from wekabridge.schemes.clustered_sampling import ClusteredSampling
from wekabridge.schemes.margin_boost import MarginBoost
from wekabridge.support.errors import notice
from wekabridge.support.parallel import pmap
from wekabridge.support.types import Floats, Matrix


@dataclass(eq=False, repr=False)
class Routed(Model):
    kind = "routed"
    names: list[str]
    experts: list[Model]
    router: Model

    @property
    def parts(self) -> Sequence[Model]:
        return self.experts

    def _scores(self, header: Header, X: Matrix) -> Floats:
        opinions = np.hstack([expert.scores(header, X) for expert in self.experts])
        return self.router.scores(opinion_header(self.names, header), opinions)

    def describe(self, header: Header) -> str:
        router = section("The router", self.router, opinion_header(self.names, header))
        pairs = zip(self.names, self.experts, strict=True)
        return "\n\n".join([router, *(section(f"Expert {n}", e, header) for n, e in pairs)])


@dataclass(eq=False, repr=False)
class Router(Ensemble):
    """Stacking: a router learns from the experts' out-of-fold scores alone.

    The experts are then fitted again on all rows. The defaults are those of the report's Table 11.
    """

    name = "Router"
    experts: Any = option(
        "-B",
        None,
        Nested(BalancedBagging(), ClusteredSampling(), MarginBoost(), many=True),
        "An expert; give it once for each.",
    )
    router: Any = option(
        "-M",
        None,
        Nested(BalancedBagging(ratio=0.775)),
        "The classifier that learns from the experts.",
    )
    folds: int = folds_option(7, "The folds that give the experts' out-of-fold scores.")

    def _fit(self, sample: Sample) -> Model:
        experts = self.nested("experts")
        folds = folds_with_notice(sample, self.folds)
        opinions = np.hstack(pmap(lambda expert: out_of_fold(expert, sample, folds), experts))
        # As in Weka's Stacking: rows go on in fold order.
        order = np.concatenate([fold.test for fold in folds])
        tested, names = sample.take(order), _names(experts)
        header = opinion_header(names, sample.header)
        router = self.nested("router")[0].train(
            tested.with_inputs(header, opinions[order], tested.w)
        )
        ordered = sample.take(np.concatenate([order, np.setdiff1d(np.arange(len(sample)), order)]))
        return Routed(names, pmap(lambda expert: expert.train(ordered), experts), router)


def folds_with_notice(sample: Sample, count: int) -> list[Fold]:
    if sample.class_counts[sample.event] < count:
        notice(f"there are fewer rare rows than the {count} inner folds, so some folds have none")
    return inner_folds(sample, count)


def opinion_header(names: list[str], header: Header) -> Header:
    """The router's inputs: each expert's score for each class."""
    columns = [Attribute(f"{name}:{label}") for name in names for label in header.classes]
    return Header(tuple(columns), replace(header.target, name="class"))


def _names(experts: list[Learner]) -> list[str]:
    names = [expert.words()[0].rpartition(".")[2] for expert in experts]
    return [f"{n}#{j + 1}" if names.count(n) > 1 else n for j, n in enumerate(names)]
