"""An expert tells one class from the rest, and scores each training row without having seen it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.table import Header
from wekabridge.learners.model import Model, normalised
from wekabridge.learners.sample import Sample
from wekabridge.support.parallel import pmap
from wekabridge.support.randomness import JavaRandom
from wekabridge.support.types import Floats, Ints, Mask, Matrix

_TARGET = Attribute("class", "nominal", ("rest", "event"))
#: An expert's inputs are named by their kind: a column's own, a key's effect or count, or one that
#: is mostly zero in a sparse table.
PLAIN, EFFECT, COUNT, SPARSE = "plain", "effect", "count", "sparse"
#: No expert is believed beyond these log-odds, so none can overrule all the others.
_MAX_LOG_ODDS = 25


@dataclass(eq=False, repr=False)
class LogOddsModel(Model):
    """A model of events against the rest."""

    def log_odds(self, X: Matrix) -> Floats:
        raise NotImplementedError


class ExpertFit(NamedTuple):
    """A model, and its log-odds for each training row as if that row had been left out."""

    model: LogOddsModel
    held_out: Floats


#: It is given all the rows of a table, in order. Class 1, the events, is the smaller class.
Expert = Callable[[Sample], ExpertFit]


@dataclass(eq=False, repr=False)
class OneAgainstRest(Model):
    """Member j's events are class `classes[j]`, or all the other classes if `signs[j]` is -1.

    Of two classes, the second has no member of its own.
    """

    kind = "one-against-rest"
    members: list[LogOddsModel]
    classes: Ints
    signs: Ints

    def _scores(self, header: Header, X: Matrix) -> Floats:
        return self.combined(header, [member.log_odds(X) for member in self.members])

    def combined(self, header: Header, log_odds: list[Floats]) -> Floats:
        odds = np.clip(np.column_stack(log_odds) * self.signs, -_MAX_LOG_ODDS, _MAX_LOG_ODDS)
        scores = np.zeros((len(odds), header.n_classes))
        scores[:, self.classes] = sigmoid(np.hstack([odds, -odds]) if len(log_odds) == 1 else odds)
        return normalised(scores)

    def describe(self, header: Header) -> str:
        pairs = zip(self.classes, self.members, strict=False)
        return "\n".join(f"{header.classes[c]}: {member.describe(header)}" for c, member in pairs)


class BinaryProblems(NamedTuple):
    """The two-class samples whose models make up a `OneAgainstRest`."""

    samples: list[Sample]
    classes: Ints
    signs: Ints


def problems(sample: Sample) -> BinaryProblems:
    classes = np.array(sample.classes_by_rarity)
    asked = classes[:1] if len(classes) == 2 else classes
    signs = np.where(2 * sample.class_counts[asked] <= len(sample), 1, -1)
    samples = [
        _two_classes(sample, (sample.y == c) == (sign > 0))
        for c, sign in zip(asked, signs, strict=True)
    ]
    return BinaryProblems(samples, classes, signs)


def fit_expert(expert: Expert, sample: Sample) -> tuple[Model, Floats]:
    """The expert's model of all the classes, and its held-out scores."""
    samples, classes, signs = problems(sample)
    fits = pmap(expert, samples)
    model = OneAgainstRest([fit.model for fit in fits], classes, signs)
    model.rows = sample.origin
    return model, model.combined(sample.header, [fit.held_out for fit in fits])


def thinned(sample: Sample, most: float) -> tuple[Sample, Mask]:
    """A table of up to about `most` rows of each class, and which rows those are.

    The rarest class has up to half that, and so stays the rarest. The rows for a smaller `most` are
    among those for a larger.
    """
    limits = np.where(sample.y == sample.classes_by_rarity[0], most / 2, most)
    kept = JavaRandom(sample.seed).doubles(len(sample)) * sample.class_counts[sample.y] < limits
    if kept.all():
        return sample, kept
    some = sample.take(kept)
    return some.with_inputs(some.header, some.X, some.w), kept


def inputs_of_kind(sample: Sample, *kinds: str) -> Mask:
    return np.isin(sample.header.names, kinds)


def sigmoid(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.maximum(log_odds, -700)))


def log_loss(log_odds: Floats, y: Ints, weights: Floats) -> float:
    return float(weights @ np.logaddexp(0, np.where(y, -log_odds, log_odds)))


def prior_log_odds(sample: Sample) -> float:
    rest, events = sample.class_weights
    return float(np.log(events / rest))


def generator(sample: Sample) -> np.random.RandomState:
    """NumPy promises that this stream, unlike `default_rng`'s, will never change."""
    return np.random.RandomState(sample.seed % 2**32)


def _two_classes(sample: Sample, events: Ints) -> Sample:
    header = replace(sample.header, target=_TARGET)
    roles, y = replace(sample.table.roles, event=1, strays=()), events.astype(np.int32)
    return replace(sample, table=replace(sample.table, header=header, y=y, roles=roles))
