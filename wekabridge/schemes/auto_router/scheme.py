"""The router of section IV.4, over experts of different families, whose errors differ too."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.groups import intraclass_correlation, row_hashes
from wekabridge.data.table import Header
from wekabridge.learners.model import Constant, Model, Prediction
from wekabridge.learners.sample import Sample
from wekabridge.schemes.auto_router.base import Expert, consult
from wekabridge.schemes.auto_router.blas import single_threaded
from wekabridge.schemes.auto_router.blend import fit_blend
from wekabridge.schemes.auto_router.boosted import boosted_trees
from wekabridge.schemes.auto_router.forests import extra_trees, rotation_forest
from wekabridge.schemes.auto_router.inputs import Standardised
from wekabridge.schemes.auto_router.smooth import kernel, linear
from wekabridge.schemes.costs import CostSensitive, describe_costs, least_cost_scores
from wekabridge.schemes.router import Routed
from wekabridge.support.parallel import pmap
from wekabridge.support.randomness import JavaRandom
from wekabridge.support.types import Floats

#: Of a larger class, this many rows are taken at random. That bounds time and memory.
_MAX_CLASS_ROWS = 100_000


@dataclass(eq=False, repr=False)
class AutoRouted(Model):
    """`model` gives risks, and the costs turn them into scores."""

    kind = "auto-routed"
    model: Model
    costs: Floats

    @property
    def parts(self) -> Sequence[Model]:
        return self.model.parts

    def predict(self, header: Header, X: Floats) -> Prediction:
        risks = self.model.scores(header, X)
        return Prediction(least_cost_scores(risks, self.costs), risks)

    def _scores(self, header: Header, X: Floats) -> Floats:
        return self.predict(header, X).scores

    def describe(self, header: Header) -> str:
        return f"{self.model.describe(header)}\n\n{describe_costs(self.costs, header)}"


@dataclass(eq=False, repr=False)
class AutoRouter(CostSensitive):
    """A router over rebalanced experts of different families, which needs no tuning.

    The experts are a linear model, a kernel model, two forests and boosted trees. The router
    blends them into a risk, and the decision is the class of least expected cost.
    """

    name = "AutoRouter"
    panel: ClassVar[Mapping[str, Expert]] = {
        "linear": linear,
        "kernel": kernel,
        "rotation forest": rotation_forest,
        "extra trees": extra_trees,
        "boosted trees": boosted_trees,
    }

    def gives_risks(self) -> bool:
        return True

    def _constant(self, sample: Sample) -> Model:
        return AutoRouted(Constant.of(sample), self.costs(sample))

    def _fit(self, sample: Sample) -> Model:
        used = _thinned(_without_copies(sample))
        X = used.X
        scale = Standardised.of(sample.header, X, Constant.of(sample))
        inputs = scale.inputs(X)
        if not inputs.size:
            return self._constant(sample)
        with single_threaded():
            routed = self._routed(_on_inputs(used, inputs), sample.class_weights)
        return AutoRouted(replace(scale, model=routed), self.costs(sample))

    def _routed(self, sample: Sample, class_weights: Floats) -> Routed:
        seeds = JavaRandom(sample.seed).seeds(len(self.panel))
        jobs = zip(self.panel.values(), map(sample.seeded, seeds), strict=True)
        experts, opinions = zip(*pmap(lambda job: consult(*job), jobs), strict=True)
        for expert in experts:
            expert.rows = sample.origin
        router = fit_blend(np.hstack(opinions), sample, class_weights)
        return Routed(list(self.panel), list(experts), router)


def _without_copies(sample: Sample) -> Sample:
    """Within a group, equal rows become one that has their weight. A copy is no more evidence."""
    groups = sample.roles.groups
    if groups is None:
        return sample
    hashes = row_hashes(np.column_stack([sample.X, groups]), sample.y)
    _, firsts, kinds = np.unique(hashes, return_index=True, return_inverse=True)
    weights = np.bincount(firsts[kinds], sample.w, len(sample)).astype(np.float64)
    return replace(sample, weights=weights).take(weights > 0)


def _thinned(sample: Sample) -> Sample:
    if sample.class_counts.max() <= _MAX_CLASS_ROWS:
        return sample
    luck = JavaRandom(sample.seed).doubles(len(sample))
    return sample.take(luck * sample.class_counts[sample.y] < _MAX_CLASS_ROWS)


def _on_inputs(sample: Sample, inputs: Floats) -> Sample:
    """A table of its own, whose weights have mean 1 in each class.

    The evidence about a class is in its number of rows, however heavy they are. Where the rows
    of a group are alike, it is less than that, and so are the weights.
    """
    y = sample.y
    weights = sample.w * sample.class_counts[y] / sample.class_weights[y]
    weights /= _design_effect(sample, inputs)
    columns = tuple(Attribute(f"input {j + 1}") for j in range(inputs.shape[1]))
    return sample.with_inputs(Header(columns, sample.header.target), inputs, weights)


def _design_effect(sample: Sample, inputs: Floats) -> float:
    """Moulton's factor: how many rows it takes to say as much as one independent row."""
    groups = sample.roles.groups
    if groups is None:
        return 1.0
    of_class = intraclass_correlation(1.0 * (sample.y == sample.event), groups)
    of_inputs = np.mean([intraclass_correlation(cells, groups) for cells in inputs.T])
    return float(1 + (np.bincount(groups)[groups].mean() - 1) * of_class * of_inputs)
