"""The boundary of training: data is checked once, and a model is kept with its header."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from wekabridge.data.align import header_for, inputs_like
from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.follow_up import FollowUp
from wekabridge.data.leaks import notice_censoring, notice_leaks
from wekabridge.data.summary import Summary, notice_empty_rows
from wekabridge.data.table import Header, Table
from wekabridge.learners.base import Learner
from wekabridge.learners.model import Model, Prediction, checked_prediction
from wekabridge.learners.sample import Sample
from wekabridge.support.errors import InputError, notice
from wekabridge.support.text import counted
from wekabridge.support.types import Matrix

_FEW_ROWS = 10


@dataclass(frozen=True, eq=False)
class Fitted:
    """A trained model.

    `event` and `summary` are None where a file does not hold them. Rows that come without names,
    from an array or from Weka, have the columns `layout` if the model takes only some of them.
    `python` is how it was fitted from arrays, if it was: see `Estimator`. With `risks_in_weka`,
    Weka is given the risks in place of the scores.
    """

    scheme: str
    header: Header
    model: Model
    python: dict[str, Any] = field(default_factory=dict)
    event: str | None = None
    layout: tuple[Attribute, ...] | None = None
    risks_in_weka: bool = False
    summary: Summary | None = None
    follow_up: FollowUp | None = None

    @property
    def given_columns(self) -> tuple[Attribute, ...]:
        return self.layout or self.header.attributes

    def for_rows_of(self, columns: tuple[Attribute, ...]) -> Fitted:
        """Of a column that the model does not take, only the name is kept: it may name people."""
        taken = set(self.header.names)
        layout = tuple(c if c.name in taken else Attribute(c.name, "string") for c in columns)
        return replace(self, layout=None if layout == self.header.attributes else layout)

    def aligned(self, data: Dataset) -> tuple[Fitted, Matrix]:
        """The model with the data's texts in its header, and the data's cells as its inputs."""
        return replace(self, header=header_for(self.header, data)), inputs_like(self.header, data)

    def predict(self, data: Dataset) -> Prediction:
        fitted, X = self.aligned(data)
        return fitted.predict_inputs(X)

    def predict_inputs(self, X: Matrix, part: Model | None = None) -> Prediction:
        """By the model, or one `part` of it. Rows unlike any training row get a notice."""
        notice_empty_rows(X)
        if self.summary:
            self.summary.notice_far_rows(self.header, X)
        return checked_prediction(part or self.model, self.header, X)

    def inputs_of(self, rows: Matrix) -> Matrix:
        """The model's inputs, from rows of the `given_columns`."""
        if self.layout is None:
            return rows
        return inputs_like(self.header, Dataset(self.layout, rows, np.ones(rows.shape[0])))

    def __str__(self) -> str:
        return f"{self.scheme}\n\n{self.model.describe(self.header).strip()}"


def with_named_event(data: Dataset, learner: Learner) -> Dataset:
    """The event is decided once, so a scheme's -event becomes the data's."""
    for label in learner.named_events():
        named = data.with_roles(event=label)
        if data.options.event not in (None, named.event):
            raise InputError(f"the event cannot be both {data.event!r} and {named.event!r}")
        data = named
    return data


def fit(learner: Learner, table: Table, *, find_leaks: bool = False) -> Fitted:
    learner.check(table.header)
    sample = training_sample(table, find_leaks=find_leaks)
    learner.advise(sample)
    return fit_unchecked(learner, sample)


def fit_unchecked(learner: Learner, sample: Sample) -> Fitted:
    header, model = header_for(sample.header, None), learner.train(sample)
    event, summary = header.classes[sample.event], Summary.of(sample.table)
    scheme, follow_up = learner.to_scheme(), sample.table.roles.follow_up
    return Fitted(scheme, header, model, event=event, summary=summary, follow_up=follow_up)


def training_sample(table: Table, *, find_leaks: bool = True) -> Sample:
    """All the table's rows, once it is known that they can be learned from.

    What the user should know of the data is said here, before any training.
    """
    sample, header = Sample.of(table), table.header
    _check_trainable(sample)
    for message in table.roles.notices:
        notice(message)
    if not header.attributes:
        raise InputError(
            "the data has no numeric, nominal or date column to learn from; to learn from the "
            "words of a column, use --type NAME=text"
        )
    if (events := int(sample.class_counts[sample.event])) < _FEW_ROWS:
        notice(
            f"class {header.classes[sample.event]!r} has only {counted(events, 'row')}: "
            "expect unsteady results"
        )
    if find_leaks:
        notice_leaks(table)
    if find_leaks and table.roles.follow_up:
        notice_censoring(table)
    return sample


def _check_trainable(sample: Sample) -> None:
    header, present = sample.header, sample.classes_by_rarity
    if not len(sample):
        raise InputError("the data has no rows to train on")
    if not present:
        cause = "has a class" if sample.w.any() else "has a weight above zero"
        raise InputError(f"no row {cause}, so there is nothing to train on")
    if len(present) == 1:
        raise InputError(
            f"the data has one class only, {header.classes[present[0]]!r} in column "
            f"{header.target.name!r}: training needs two"
        )
    if sample.event not in present:
        raise InputError(f"no row has the event, {header.classes[sample.event]!r}")
