"""Weka's classifiers as learners."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from wekabridge.data.table import Header
from wekabridge.jvm import batch
from wekabridge.learners.base import LibraryLearner
from wekabridge.learners.instances import java_header, java_table
from wekabridge.learners.model import Model
from wekabridge.learners.options import Number, Option, Switch, Text, Whole, option
from wekabridge.learners.sample import Sample
from wekabridge.support.errors import InputError, notice
from wekabridge.support.quoting import split_words
from wekabridge.support.types import Floats

#: SMO's time grows with the square of the rows, or faster. From here one fit takes minutes.
SLOW_SMO_ROWS = 30_000
#: J48 never cuts between values that are closer than this.
_J48_TOLERANCE = 1e-5
_ROWS_LOOKED_AT = 2000


@dataclass(eq=False, repr=False)
class WekaModel(Model):
    kind = "weka"
    member: batch.Member

    def _scores(self, header: Header, X: Floats) -> Floats:
        return self._scores_of([self], header, X)[0]

    @classmethod
    def _scores_of(cls, models: Sequence[Self], header: Header, X: Floats) -> Floats:
        return batch.score([model.member for model in models], java_header(header), X)

    def describe(self, header: Header) -> str:
        return self.member.text()


@dataclass(eq=False, repr=False)
class WekaLearner(LibraryLearner):
    def check(self, header: Header | None = None) -> None:
        super().check(header)
        if header is not None:
            self._recipe()

    def advise(self, sample: Sample) -> None:
        if any(word.rpartition(".")[2].strip('"') == "J48" for word in self.to_scheme().split()):
            for name in _too_fine_for_j48(sample):
                notice(
                    f"most values of the column {name!r} are within {_J48_TOLERANCE:g} of the "
                    "next, and J48 takes such values as equal: give the column in a smaller unit"
                )

    def _recipe(self) -> batch.Recipe:
        return batch.recipe(tuple(self.words()))

    def _abilities(self) -> tuple[bool, bool]:
        recipe = self._recipe()
        return recipe.takes_weights, recipe.takes_seed

    def _fit(self, samples: Sequence[Sample]) -> list[Model]:
        recipe = self._recipe()
        if recipe.class_name == SMO.java_class and max(map(len, samples)) >= SLOW_SMO_ROWS:
            notice(
                f"SMO is about to fit {SLOW_SMO_ROWS:,} rows or more at once, which can take "
                "hours: -W Logistic is also linear and takes seconds"
            )
        members = recipe.fit(java_table(samples[0].table), _jobs(samples))
        return [WekaModel(member) for member in members]


def _too_fine_for_j48(sample: Sample) -> list[str]:
    """The columns in which J48 could cut at under a tenth of the steps between values."""
    some = sample.take(np.arange(0, len(sample), len(sample) // _ROWS_LOOKED_AT + 1))
    with np.errstate(invalid="ignore", over="ignore"):
        steps = np.diff(np.sort(some.X, axis=0), axis=0)
    cuts, distinct = (steps > _J48_TOLERANCE).sum(axis=0), (steps > 0).sum(axis=0)
    return [sample.header.names[j] for j in np.flatnonzero(10 * cuts < distinct)]


def _jobs(samples: Sequence[Sample]) -> batch.Jobs:
    """The samples cross into Java as a few long arrays."""
    first = samples[0]
    assert all(s.table is first.table and s.reseeds == first.reseeds for s in samples)
    weighted = any(sample.weights is not None for sample in samples)
    relabelled = any(sample.labels is not None for sample in samples)
    return batch.Jobs(
        np.cumsum([len(sample) for sample in samples]),
        np.concatenate([sample.rows for sample in samples]),
        np.concatenate([sample.w for sample in samples]) if weighted else None,
        np.concatenate([sample.y for sample in samples]) if relabelled else None,
        np.array([sample.seed for sample in samples]) if first.reseeds else None,
    )


@dataclass(eq=False, repr=False)
class WekaClassifier(WekaLearner):
    """Any Weka classifier, given as the scheme string that the Explorer copies."""

    name = "WekaClassifier"
    scheme: str = "J48"

    def check(self, header: Header | None = None) -> None:
        if not isinstance(self.scheme, str) or not self.scheme.strip():
            raise InputError(f"scheme must name a Weka classifier, not {self.scheme!r}")
        self._recipe()

    def words(self, package: str | None = None) -> list[str]:
        name, *options = split_words(self.scheme)
        return [self._recipe().class_name if package else name, *options]


@dataclass(eq=False, repr=False)
class NamedWekaLearner(WekaLearner):
    """A Weka classifier whose main options are parameters, so that a grid search can set them."""

    java_class: ClassVar[str]

    def words(self, package: str | None = None) -> list[str]:
        return [self.java_class if package else self.name, *super().words()[1:]]

    def _words(self, option: Option, package: str | None) -> list[str]:
        # Weka refuses some options together even at their defaults, as J48's -C with -U.
        unchanged = getattr(self, option.name) == option.default
        return [] if unchanged else super()._words(option, package)

    def _recipe(self) -> batch.Recipe:
        return batch.recipe((self.java_class, *self.words()[1:]))


@dataclass(eq=False, repr=False)
class J48(NamedWekaLearner):
    """Weka's C4.5 decision tree."""

    name = "J48"
    java_class = "weka.classifiers.trees.J48"
    confidence: float = option("-C", 0.25, Number(), "Pruning confidence; less prunes more.")
    min_leaf: int = option("-M", 2, Whole(0), "The fewest rows in a leaf.")
    unpruned: bool = option("-U", False, Switch(), "Do not prune.")
    laplace: bool = option("-A", False, Switch(), "Smooth the leaves' probabilities.")


@dataclass(eq=False, repr=False)
class SMO(NamedWekaLearner):
    """Weka's support vector machine, linear unless given a kernel."""

    name = "SMO"
    java_class = "weka.classifiers.functions.SMO"
    C: float = option("-C", 1.0, Number(), "The penalty on margin errors.")
    kernel: Any = option("-K", None, Text(), 'A Weka kernel, such as "RBFKernel -G 0.1".')
    probability: bool = option("-M", False, Switch(), "Give graded scores, not only 0 and 1.")
