"""A learner behind a sampler (section III.3)."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from wekabridge.data.dataset import Dataset
from wekabridge.data.matrix import columns_of, each_column, side_by_side, stacked, with_columns
from wekabridge.data.table import Header, usable
from wekabridge.learners.c45.learner import C45
from wekabridge.learners.model import Model, Wrapping, section
from wekabridge.learners.options import Choice, option
from wekabridge.learners.sample import Sample
from wekabridge.sampling import samplers
from wekabridge.schemes.balanced_bagging import BalancedBagging
from wekabridge.schemes.base import Ensemble, learner_option, ratio_option
from wekabridge.support.errors import InputError
from wekabridge.support.text import grid
from wekabridge.support.types import Floats, Ints, Matrix

_BALANCING = {"under": samplers.under, "over": samplers.over, "smote": samplers.smote}
SAMPLERS = (*_BALANCING, "one-sided", "barycentres")


@dataclass(eq=False, repr=False)
class AfterSampling(Wrapping):
    kind = "after-sampling"
    before: Ints
    after: Ints

    def describe(self, header: Header) -> str:
        rows = [["rows", *header.classes], ["given", *self.before], ["used", *self.after]]
        return f"{grid(rows)}\n\n{section('The model', self.model, header)}"


@dataclass(eq=False, repr=False)
class Resampled(Ensemble):
    """Rebalances the training rows with a sampler, then fits one model on them."""

    name = "Resampled"
    estimator: Any = learner_option(C45())
    sampler: str = option("-sampler", "under", Choice(*SAMPLERS), "How the rows are rebalanced.")
    ratio: float | None = ratio_option(
        None,
        "Other rows for each event afterwards. Unset: 1, or no target for one-sided and "
        "barycentres, which reach one by undersampling.",
    )

    def resample(self, sample: Sample) -> Sample:
        if self.sampler in _BALANCING:
            return _BALANCING[self.sampler](sample, self.ratio or 1.0)
        if self.sampler == "one-sided":
            sample = samplers.one_sided(sample)
        else:
            sample = samplers.barycentres(sample, self.base_learner)
        return sample if self.ratio is None else samplers.under(sample, self.ratio)

    def _fit(self, sample: Sample) -> Model:
        chosen = self.resample(sample)
        model = self.base_learner.train(chosen.reweighted(chosen.w))
        return AfterSampling(model, sample.class_counts, chosen.class_counts)


class Resampling(NamedTuple):
    """The positions of the data's rows that are kept or repeated, and then the synthetic rows."""

    kept: Ints
    cells: Matrix
    weights: Floats


def resample_rows(data: Dataset, sample: Sample, scheme: Resampled) -> Resampling:
    """`data`, whose rows `sample` holds, after the sampler, with BalancedBagging as its learner.

    Rows that no sampler can use are kept. A synthetic row has no value where nothing is learned.
    """
    if sample.header.texts and scheme.sampler not in ("under", "over"):
        raise InputError(
            f"{scheme.sampler} would work on the words of a text, which the file cannot hold: "
            "leave out --type NAME=text, or evaluate the scheme Resampled"
        )
    rows = replace(sample.labelled().without_strays(), seed=scheme.random_state or 0)
    chosen = replace(scheme, estimator=BalancedBagging()).resample(rows)
    real = chosen.origin >= 0
    unusable = np.flatnonzero(~usable(sample.y, sample.w) | np.isin(sample.y, sample.roles.strays))
    kept, new = np.sort(np.concatenate([chosen.origin[real], unusable])), chosen.take(~real)
    return Resampling(kept, _as_in_file(new, data), new.w)


def resampled_data(data: Dataset, sample: Sample, scheme: Resampled) -> Dataset:
    rows, cells, weights = resample_rows(data, sample, scheme)
    kept = data.take(rows)
    note = f"Resampled ({scheme.sampler}), with {len(weights)} synthetic rows at the end."
    return replace(
        kept,
        matrix=stacked([kept.matrix, cells]),
        weights=np.concatenate([kept.weights, weights]),
        comment=f"{data.comment}\n{note}".strip(),
    )


def _as_in_file(sample: Sample, data: Dataset) -> Matrix:
    """The sample's rows under all the data's columns."""
    X, codes, names = sample.X, data.column_roles.codes, sample.header.names
    coded = [j for j, name in enumerate(names) if name in codes]
    pairs = zip(coded, each_column(X, coded), strict=False)
    X = with_columns(X, ((j, codes[names[j]][cells.astype(np.intp)]) for j, cells in pairs))
    places = {name: j for j, name in enumerate([*names, data.target.name])}
    cells = side_by_side([X, sample.y.astype(float), np.full(len(sample), np.nan)])
    return columns_of(cells, [places.get(column.name, len(places)) for column in data.columns])
