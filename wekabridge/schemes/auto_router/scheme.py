"""The router of section IV.4, over experts of different families, whose errors differ too."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.groups import intraclass_correlation, row_hashes
from wekabridge.data.matrix import as_dense, columns_of, each_column, is_sparse, side_by_side
from wekabridge.data.table import Header
from wekabridge.learners.model import Constant, Model, Prediction
from wekabridge.learners.sample import Sample
from wekabridge.schemes.auto_router.base import SPARSE, Expert, fit_expert, thinned
from wekabridge.schemes.auto_router.blas import single_threaded
from wekabridge.schemes.auto_router.blend import fit_blend
from wekabridge.schemes.auto_router.boosted import boosted_trees
from wekabridge.schemes.auto_router.derived import derive
from wekabridge.schemes.auto_router.forests import extra_trees, rotation_forest
from wekabridge.schemes.auto_router.inputs import Preprocessing, Standardised
from wekabridge.schemes.auto_router.smooth import kernel, linear
from wekabridge.schemes.auto_router.sparse_experts import naive_bayes_linear, tf_idf_linear
from wekabridge.schemes.auto_router.sparse_inputs import SparseInputs, is_wide, ordinary_columns
from wekabridge.schemes.costs import CostSensitive, describe_costs, least_cost_scores
from wekabridge.schemes.router import Routed
from wekabridge.support.libraries import OF_FITS
from wekabridge.support.parallel import pmap
from wekabridge.support.randomness import JavaRandom
from wekabridge.support.types import Floats, Matrix

_COLUMNS_COMPARED = 500


class PanelExpert(NamedTuple):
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

    def predict(self, header: Header, X: Matrix) -> Prediction:
        risks = self.model.scores(header, X)
        return Prediction(least_cost_scores(risks, self.costs), risks)

    def _scores(self, header: Header, X: Matrix) -> Floats:
        return self.predict(header, X).scores

    def describe(self, header: Header) -> str:
        return f"{self.model.describe(header)}\n\n{describe_costs(self.costs, header)}"


@dataclass(eq=False, repr=False)
class AutoRouter(CostSensitive):
    """A router over rebalanced experts of different families, which needs no tuning.

    The experts are a linear model, a kernel model, two forests and boosted trees; on wide,
    sparse data, two linear models and boosted trees. The router blends them into a risk, and the
    decision is the class of least expected cost.
    """

    name = "AutoRouter"
    uses = OF_FITS
    panel: ClassVar[Mapping[str, PanelExpert]] = {
        "linear": PanelExpert(linear, 20_000),
        "kernel": PanelExpert(kernel, 7_000),
        "rotation forest": PanelExpert(rotation_forest, 7_000),
        "extra trees": PanelExpert(extra_trees, 20_000),
        "boosted trees": PanelExpert(boosted_trees, np.inf),
    }
    sparse_panel: ClassVar[Mapping[str, PanelExpert]] = {
        "tf-idf linear": PanelExpert(tf_idf_linear, 50_000),
        "naive Bayes linear": PanelExpert(naive_bayes_linear, 50_000),
        "boosted trees": PanelExpert(boosted_trees, np.inf),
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
            steps, kinds, inputs = (_wide_inputs if is_wide(used.table.X) else _usual_inputs)(used)
            if not kinds:
                return self._constant(sample)
            header = replace(used.header, attributes=tuple(map(Attribute, kinds)))
            used = used.with_inputs(header, inputs, weights / _design_effect(used, inputs))
            model: Model = self._routed(used, sample.class_weights)
        for step in reversed(steps):
            model = replace(step, model=model)
        return AutoRouted(model, self.costs(sample))

    def _routed(self, sample: Sample, class_weights: Floats) -> Routed:
        """The router learns from the rows that every expert has seen."""
        panel = self.sparse_panel if is_sparse(sample.table.X) else self.panel
        few, common = thinned(sample, min(each.most_rows for each in panel.values()))

        def fitted(job: tuple[PanelExpert, int]) -> tuple[Model, Floats]:
            (expert, most_rows), seed = job
            some, kept = thinned(sample, most_rows)
            model, held_out = fit_expert(expert, some.seeded(seed))
            return model, held_out[common[kept]]

        seeds = JavaRandom(sample.seed).seeds(len(panel))
        jobs = zip(panel.values(), seeds, strict=True)
        experts, expert_scores = zip(*pmap(fitted, jobs), strict=True)
        router = fit_blend(np.hstack(expert_scores), few, class_weights)
        return Routed(list(panel), list(experts), router)


class _Inputs(NamedTuple):
    """The steps from a row to the experts' inputs, each input's kind, and the training rows'."""

    steps: list[Preprocessing]
    kinds: list[str]
    X: Matrix


def _usual_inputs(sample: Sample) -> _Inputs:
    sample = sample.with_inputs(sample.header, as_dense(sample.table.X), sample.w)
    derived, header, X = derive(sample, Constant.of(sample))
    scale = Standardised.of(header, X, derived.model)
    kinds = [header.names[j] for j in (*scale.measured, *scale.flagged)]
    return _Inputs([derived, scale], kinds, scale.inputs(X))


def _wide_inputs(sample: Sample) -> _Inputs:
    ordinary, X = ordinary_columns(sample), sample.table.X
    columns = tuple(sample.header.attributes[j] for j in ordinary)
    header = replace(sample.header, attributes=columns)
    usual = _usual_inputs(sample.with_inputs(header, columns_of(X, ordinary), sample.w))
    step = SparseInputs.of(sample, ordinary, usual.steps)
    sparse = step.sparse_inputs(X)
    kinds = usual.kinds + [SPARSE] * sparse.shape[1]
    return _Inputs([step], kinds, side_by_side([usual.X, sparse]))


def _without_copies(sample: Sample) -> Sample:
    """Within a group, equal rows become one that has their weight. A copy is no more evidence."""
    groups = sample.roles.groups
    if groups is None:
        return sample
    hashes = row_hashes(side_by_side([sample.X, 1.0 * groups]), sample.y)
    _, firsts, kinds = np.unique(hashes, return_index=True, return_inverse=True)
    weights = np.bincount(firsts[kinds], sample.w, len(sample)).astype(np.float64)
    return replace(sample, weights=weights).take(weights > 0)


def _design_effect(sample: Sample, inputs: Matrix) -> float:
    """Moulton's factor: how many rows it takes to say as much as one independent row."""
    groups = sample.roles.groups
    if groups is None:
        return 1.0
    of_class = intraclass_correlation(1.0 * (sample.y == sample.event), groups)
    some = range(0, inputs.shape[1], inputs.shape[1] // _COLUMNS_COMPARED + 1)
    of_inputs = np.mean(
        [intraclass_correlation(cells, groups) for cells in each_column(inputs, some)]
    )
    return float(1 + (np.bincount(groups)[groups].mean() - 1) * of_class * of_inputs)
