"""Weka's classifiers as learners."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from wekabridge.data.table import Header
from wekabridge.jvm import batch, packages
from wekabridge.learners.base import PACKAGE, BaseLearner
from wekabridge.learners.c45.options import J48_CLASS, TreeOptions, notice_fine_columns
from wekabridge.learners.instances import java_header, java_table
from wekabridge.learners.model import Model
from wekabridge.learners.options import Number, Switch, Text, option
from wekabridge.learners.sample import Sample
from wekabridge.support.errors import InputError, notice
from wekabridge.support.libraries import OF_FITS, versions
from wekabridge.support.quoting import split_words
from wekabridge.support.types import Floats, Matrix

#: SMO's time grows with the square of the rows, or faster. From here one fit takes minutes.
SLOW_SMO_ROWS = 30_000


@dataclass(eq=False, repr=False)
class WekaModel(Model):
    kind = "weka"
    member: batch.JavaModel

    def _scores(self, header: Header, X: Matrix) -> Floats:
        return self._scores_of([self], header, X)[0]

    @classmethod
    def _scores_of(cls, models: Sequence[Self], header: Header, X: Matrix) -> Floats:
        return batch.score([model.member for model in models], java_header(header), X)

    def describe(self, header: Header) -> str:
        return self.member.text()

    def graph(self, header: Header) -> str:
        return self.member.graph() or ""


@dataclass(eq=False, repr=False)
class WekaLearner(BaseLearner):
    def check(self, header: Header | None = None) -> None:
        super().check(header)
        if header is not None:
            self._recipe()

    def advise(self, sample: Sample) -> None:
        if any(word.rpartition(".")[2].strip('"') == "J48" for word in self.to_scheme().split()):
            notice_fine_columns("J48", sample)

    def libraries(self) -> dict[str, str]:
        """It may wrap one of our schemes."""
        description = self._recipe().description
        wrapped = versions(*OF_FITS) if PACKAGE in description else {}
        return super().libraries() | packages.versions_for(description) | wrapped

    def warm_up(self, sample: Sample) -> None:
        self._recipe()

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
        if package:
            return [self._recipe().class_name, *self._recipe().options]
        return split_words(self.scheme)


@dataclass(eq=False, repr=False)
class NamedWekaLearner(WekaLearner):
    """A Weka classifier whose main options are parameters, so that a grid search can set them."""

    java_class: ClassVar[str]
    writes_defaults = False

    def words(self, package: str | None = None) -> list[str]:
        return [self.java_class if package else self.name, *super().words()[1:]]

    def _recipe(self) -> batch.Recipe:
        return batch.recipe((self.java_class, *self.words()[1:]))


@dataclass(eq=False, repr=False)
class J48(TreeOptions, NamedWekaLearner):
    """Weka's C4.5 decision tree."""

    name = "J48"
    java_class = J48_CLASS


@dataclass(eq=False, repr=False)
class SMO(NamedWekaLearner):
    """Weka's support vector machine, linear unless given a kernel."""

    name = "SMO"
    java_class = "weka.classifiers.functions.SMO"
    C: float = option("-C", 1.0, Number(), "The penalty on margin errors.")
    kernel: Any = option("-K", None, Text(), 'A Weka kernel, such as "RBFKernel -G 0.1".')
    probability: bool = option("-M", False, Switch(), "Give graded scores, not only 0 and 1.")
