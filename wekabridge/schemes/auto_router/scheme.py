"""The router of section IV.4, over experts of different families, whose errors differ too."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.groups import intraclass_correlation, row_hashes
from wekabridge.data.table import Header
from wekabridge.learners.model import Constant, Model, Prediction
from wekabridge.learners.sample import Sample
from wekabridge.schemes.auto_router.base import Expert, consult, thinned
from wekabridge.schemes.auto_router.blas import single_threaded
from wekabridge.schemes.auto_router.blend import fit_blend
from wekabridge.schemes.auto_router.boosted import boosted_trees
from wekabridge.schemes.auto_router.derived import derive
from wekabridge.schemes.auto_router.forests import extra_trees, rotation_forest
from wekabridge.schemes.auto_router.inputs import Standardised
from wekabridge.schemes.auto_router.smooth import kernel, linear
from wekabridge.schemes.costs import CostSensitive, describe_costs, least_cost_scores
from wekabridge.schemes.router import Routed
from wekabridge.support.parallel import pmap
from wekabridge.support.randomness import JavaRandom
from wekabridge.support.types import Floats


class Seat(NamedTuple):
    """An expert, and the most rows of a class that are worth its time."""

    expert: Expert
    most_rows: float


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
    panel: ClassVar[Mapping[str, Seat]] = {
        "linear": Seat(linear, 20_000),
        "kernel": Seat(kernel, 7_000),
        "rotation forest": Seat(rotation_forest, 7_000),
        "extra trees": Seat(extra_trees, 20_000),
        "boosted trees": Seat(boosted_trees, np.inf),
    }

    def gives_risks(self) -> bool:
        return True

    def _constant(self, sample: Sample) -> Model:
        return AutoRouted(Constant.of(sample), self.costs(sample))

    def _fit(self, sample: Sample) -> Model:
        used = _without_copies(sample)
        # The evidence about a class is in its number of rows, however heavy they are.
        weights = used.w * used.class_counts[used.y] / used.class_weights[used.y]
        used = used.with_inputs(used.header, used.X, weights)
        with single_threaded():
            derived, header, X = derive(used, Constant.of(sample))
            scale = Standardised.of(header, X, derived.model)
            inputs = scale.inputs(X)
            if not inputs.size:
                return self._constant(sample)
            kinds = [header.names[j] for j in (*scale.measured, *scale.flagged)]
            columns = tuple(map(Attribute, kinds))
            weights = weights / _design_effect(used, inputs)
            used = used.with_inputs(Header(columns, header.target), inputs, weights)
            del X
            routed = self._routed(used, sample.class_weights)
        return AutoRouted(replace(derived, model=replace(scale, model=routed)), self.costs(sample))

    def _routed(self, sample: Sample, class_weights: Floats) -> Routed:
        """The router learns from the rows that every expert has seen."""
        few, common = thinned(sample, min(seat.most_rows for seat in self.panel.values()))

        def opinion(job: tuple[Seat, int]) -> tuple[Model, Floats]:
            (expert, most_rows), seed = job
            some, kept = thinned(sample, most_rows)
            model, held_out = consult(expert, some.seeded(seed))
            return model, held_out[common[kept]]

        seeds = JavaRandom(sample.seed).seeds(len(self.panel))
        jobs = zip(self.panel.values(), seeds, strict=True)
        experts, opinions = zip(*pmap(opinion, jobs), strict=True)
        router = fit_blend(np.hstack(opinions), few, class_weights)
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


def _design_effect(sample: Sample, inputs: Floats) -> float:
    """Moulton's factor: how many rows it takes to say as much as one independent row."""
    groups = sample.roles.groups
    if groups is None:
        return 1.0
    of_class = intraclass_correlation(1.0 * (sample.y == sample.event), groups)
    of_inputs = np.mean([intraclass_correlation(cells, groups) for cells in inputs.T])
    return float(1 + (np.bincount(groups)[groups].mean() - 1) * of_class * of_inputs)
