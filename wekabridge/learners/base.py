"""A scheme: parameters, and the way from a sample to a model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, ClassVar

import numpy as np

from wekabridge import parallel
from wekabridge.data.table import Header
from wekabridge.learners.memo import fit_once
from wekabridge.learners.model import Model
from wekabridge.learners.sample import Sample
from wekabridge.options import Nested, Option, Switch, options_of
from wekabridge.quoting import join_words

#: Where our schemes live inside Weka.
PACKAGE = "weka.classifiers.imbalance"


@dataclass(eq=False, repr=False)
class Learner:
    """Constructors only store; `check` refuses bad values before any training."""

    name: ClassVar[str]
    n_jobs: int | None = field(default=None, kw_only=True)

    def train(self, sample: Sample) -> Model:
        return self.train_many([sample])[0]

    def train_many(self, samples: Sequence[Sample]) -> list[Model]:
        """One model for each sample of one table. The batch is fitted on all cores."""
        with parallel.using(self.n_jobs):
            return self._train_many(samples)

    def check(self, header: Header | None = None) -> None:
        """Refuse bad options, here and in nested schemes; with a header, unfit ones too."""
        for option in options_of(type(self)):
            option.check(self.name, getattr(self, option.name))
            if isinstance(option.kind, Nested):
                for learner in self.nested(option.name):
                    learner.check(header)

    def nested(self, name: str) -> list[Learner]:
        """The learners in a parameter: its defaults if it is None."""
        kind = next(option.kind for option in options_of(type(self)) if option.name == name)
        assert isinstance(kind, Nested)
        value = getattr(self, name)
        if value is None:
            return [_default(text) for text in kind.default]
        return [as_learner(part) for part in (value if kind.many else [value])]

    def to_scheme(self, package: str | None = None) -> str:
        """The scheme string. With a package, such as PACKAGE, class names are in full."""
        return join_words(self.words(package))

    def words(self, package: str | None = None) -> list[str]:
        # -W comes last, since all that follows its `--` is the base learner's.
        options = sorted(options_of(type(self)), key=lambda option: option.flag == "-W")
        name = f"{package}.{self.name}" if package else self.name
        return [name, *(word for option in options for word in self._words(option, package))]

    def _words(self, option: Option, package: str | None) -> list[str]:
        value = getattr(self, option.name)
        if option.flag == "-W":
            name, *rest = self.nested(option.name)[0].words(package)
            return ["-W", name, *(["--", *rest] if rest else [])]
        if isinstance(option.kind, Nested):
            parts = self.nested(option.name)
            return [word for part in parts for word in (option.flag, part.to_scheme(package))]
        if isinstance(option.kind, Switch):
            return [option.flag] if value else []
        return [] if value is None else [option.flag, option.kind.format(value)]

    def _train_many(self, samples: Sequence[Sample]) -> list[Model]:
        raise NotImplementedError


@dataclass(eq=False, repr=False)
class LibraryLearner(Learner):
    """A learner that another library fits. Identical fits are shared here."""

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


def as_learner(classifier: Any) -> Learner:
    """One of ours as it is, and a scikit-learn classifier wrapped."""
    from wekabridge.learners.scikit import ScikitLearner

    return classifier if isinstance(classifier, Learner) else ScikitLearner(classifier)


@cache
def _default(scheme: str) -> Learner:
    from wekabridge.schemes import parse_scheme

    return parse_scheme(scheme)


def _without_weights(sample: Sample) -> Sample:
    if sample.weights is None or not len(sample) or np.ptp(sample.weights) == 0:
        return replace(sample, weights=None)
    return sample.resampled()
