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
from wekabridge.support.types import Floats, Ints

_TARGET = Attribute("class", "nominal", ("rest", "event"))
#: No expert is believed beyond these log-odds, so none can overrule all the others.
_SUREST = 25


@dataclass(eq=False, repr=False)
class Odds(Model):
    """A model of events against the rest."""

    def log_odds(self, X: Floats) -> Floats:
        raise NotImplementedError


class Opinion(NamedTuple):
    """A model, and its log-odds for each training row as if that row had been left out."""

    model: Odds
    held_out: Floats


#: It is given all the rows of a table, in order. Class 1, the events, is the smaller class.
Expert = Callable[[Sample], Opinion]


@dataclass(eq=False, repr=False)
class OneAgainstRest(Model):
    """Member j's events are class `classes[j]`, or all the other classes if `signs[j]` is -1.

    Of two classes, the second has no member of its own.
    """

    kind = "one-against-rest"
    members: list[Odds]
    classes: Ints
    signs: Ints

    def _scores(self, header: Header, X: Floats) -> Floats:
        return self.combined(header, [member.log_odds(X) for member in self.members])

    def combined(self, header: Header, log_odds: list[Floats]) -> Floats:
        odds = np.clip(np.column_stack(log_odds) * self.signs, -_SUREST, _SUREST)
        scores = np.zeros((len(odds), header.n_classes))
        scores[:, self.classes] = sigmoid(np.hstack([odds, -odds]) if len(log_odds) == 1 else odds)
        return normalised(scores)

    def describe(self, header: Header) -> str:
        pairs = zip(self.classes, self.members, strict=False)
        return "\n".join(f"{header.classes[c]}: {member.describe(header)}" for c, member in pairs)


def consult(expert: Expert, sample: Sample) -> tuple[Model, Floats]:
    """The expert's model of all the classes, and its held-out scores."""
    classes = np.array(sample.classes_by_rarity)
    asked = classes[:1] if len(classes) == 2 else classes
    signs = np.where(2 * sample.class_counts[asked] <= len(sample), 1, -1)
    problems = [
        _two_classes(sample, (sample.y == c) == (sign > 0))
        for c, sign in zip(asked, signs, strict=True)
    ]
    opinions = pmap(expert, problems)
    model = OneAgainstRest([opinion.model for opinion in opinions], classes, signs)
    return model, model.combined(sample.header, [opinion.held_out for opinion in opinions])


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
