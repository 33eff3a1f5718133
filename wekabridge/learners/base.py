"""A scheme: parameters, and the way from a sample to a model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from wekabridge.data.table import Header
from wekabridge.learners.memo import fit_once
from wekabridge.learners.model import Model
from wekabridge.learners.options import Option, options_of
from wekabridge.learners.sample import Sample
from wekabridge.learners.words import train_on_words
from wekabridge.support import parallel
from wekabridge.support.libraries import versions
from wekabridge.support.quoting import join_words
from wekabridge.support.version import __version__

#: Where our schemes live inside Weka.
PACKAGE = "weka.classifiers.imbalance"


@dataclass(eq=False, repr=False)
class Learner:
    """Constructors only store; `check` refuses bad values before any training."""

    name: ClassVar[str]
    #: Whether the scheme string has the options that are at their defaults too.
    writes_defaults: ClassVar[bool] = True
    #: Advice for someone who gives an option that the scheme does not have.
    other_options: ClassVar[str] = ""
    #: The libraries, besides NumPy, that its own results depend on.
    uses: ClassVar[tuple[str, ...]] = ()
    n_jobs: int | None = field(default=None, kw_only=True)

    def train(self, sample: Sample) -> Model:
        return self.train_many([sample])[0]

    def train_many(self, samples: Sequence[Sample]) -> list[Model]:
        """One model for each sample of one table. The batch is fitted on all cores."""
        with parallel.using(self.n_jobs):
            if samples and samples[0].header.texts:
                return parallel.pmap(lambda sample: train_on_words(self.train, sample), samples)
            return self._train_many(samples)

    def check(self, header: Header | None = None) -> None:
        """Refuse bad options, here and in nested schemes; with a header, unfit ones too."""
        for option in options_of(type(self)):
            option.check(self.name, getattr(self, option.name))
        for learner in self.parts():
            learner.check(header)

    def advise(self, sample: Sample) -> None:
        """Give a notice of anything in the data that this scheme or a nested one handles badly."""
        for learner in self.parts():
            learner.advise(sample)

    def warm_up(self, sample: Sample) -> None:
        """Load what training will need, such as Java. `sample` is a tiny one to try it on."""
        for learner in self.parts():
            learner.warm_up(sample)

    def libraries(self) -> dict[str, str]:
        """The version of all that its results depend on, nested schemes included."""
        found = {"wekabridge": __version__, **versions("numpy", *self.uses)}
        for learner in self.parts():
            found |= learner.libraries()
        return found

    def named_events(self) -> list[object]:
        """The labels that it and its nested schemes are told to take as the event."""
        return [label for learner in self.parts() for label in learner.named_events()]

    def gives_risks(self) -> bool:
        """Whether its models give calibrated probabilities beside their scores."""
        return False

    def nested(self, name: str) -> list[Learner]:
        """The learners in a parameter: its defaults if it is None."""
        value = getattr(self, name)
        (option,) = (option for option in options_of(type(self)) if option.name == name)
        return option.kind.learners(value)

    def parts(self) -> list[Learner]:
        """The learners in all the parameters."""
        options = options_of(type(self))
        return [part for o in options for part in o.kind.learners(getattr(self, o.name))]

    def to_scheme(self, package: str | None = None) -> str:
        """The scheme string. With a package, such as PACKAGE, class names are in full."""
        return join_words(self.words(package))

    def short_scheme(self) -> str:
        """The scheme string without the options that have their defaults."""
        changed = [o for o in self._ordered_options() if getattr(self, o.name) != o.default]
        return join_words([self.words()[0], *(w for o in changed for w in self._words(o, None))])

    def words(self, package: str | None = None) -> list[str]:
        name = f"{package}.{self.name}" if package else self.name
        return [name, *(word for o in self._ordered_options() for word in self._words(o, package))]

    def _ordered_options(self) -> list[Option]:
        # -W comes last, since all that follows its `--` is the base learner's.
        return sorted(options_of(type(self)), key=lambda option: option.flag == "-W")

    def _words(self, option: Option, package: str | None) -> list[str]:
        value = getattr(self, option.name)
        written = self.writes_defaults or value != option.default
        return option.kind.words(option.flag, value, package) if written else []

    def _train_many(self, samples: Sequence[Sample]) -> list[Model]:
        raise NotImplementedError


@dataclass(eq=False, repr=False)
class BaseLearner(Learner):
    """A learner that holds no other: C45, or a library's. Identical fits are shared here."""

    def _train_many(self, samples: Sequence[Sample]) -> list[Model]:
        takes_weights, takes_seed = self._abilities()
        if not takes_weights:
            samples = [_without_weights(sample) for sample in samples]
        return fit_once(self._identity, takes_seed, samples, self._fit_and_mark)

    def _fit_and_mark(self, samples: Sequence[Sample]) -> list[Model]:
        models = self._fit(samples)
        for model, sample in zip(models, samples, strict=True):
            model.rows = sample.origin
        return models

    def _identity(self) -> str:
        """Equal only for learners that give equal models."""
        return self.to_scheme()

    def _abilities(self) -> tuple[bool, bool]:
        """Whether it heeds row weights, and whether it heeds a seed."""
        raise NotImplementedError

    def _fit(self, samples: Sequence[Sample]) -> list[Model]:
        raise NotImplementedError


def _without_weights(sample: Sample) -> Sample:
    if sample.weights is None or not len(sample) or np.ptp(sample.weights) == 0:
        return replace(sample, weights=None)
    return sample.resampled()
