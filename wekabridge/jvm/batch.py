"""Fitting and scoring Weka classifiers by the batch. A table crosses into Java once."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from wekabridge.jvm.instances import shared_rows
from wekabridge.jvm.runtime import java_array, java_class, java_errors
from wekabridge.support import parallel
from wekabridge.support.errors import InputError
from wekabridge.support.types import Floats, Ints, Matrix

Vet = Callable[[bytes], object] | None
#: Whoever opens a pickle already trusts it.
_ANY_CLASS = [""]


class Jobs(NamedTuple):
    """Member j trains on `rows[ends[j - 1] : ends[j]]`.

    None stands for weights of 1, for the table's own labels, and for the classifier's own seed.
    """

    ends: Ints
    rows: Ints
    weights: Floats | None
    labels: Ints | None
    seeds: Ints | None


class JavaModel:
    """A fitted Weka classifier."""

    def __init__(self, java: Any) -> None:
        self._java = java

    @property
    def java(self) -> Any:
        # Unpickling must not need Java: a failure there would hang a process pool.
        if isinstance(self._java, bytes):
            self._java = thaw(self._java, _ANY_CLASS)[0].java
        return self._java

    def text(self) -> str:
        with java_errors("Weka cannot print the model"):
            return str(self.java.text())

    def graph(self) -> str | None:
        """The tree in GraphViz's language, if the classifier is one."""
        with java_errors("Weka cannot draw the model"):
            graph: str | None = self.java.graph()
        return graph

    def __reduce__(self) -> tuple[Any, ...]:
        frozen = isinstance(self._java, bytes)
        return JavaModel, (self._java if frozen else freeze([self], _ANY_CLASS),)


class Recipe:
    """A Weka classifier with its options, known to be valid."""

    def __init__(self, words: tuple[str, ...]) -> None:
        self._name = words[0].rpartition(".")[2]
        with java_errors(self._name):
            self._java = java_class("wekabridge.batch.Recipe").of(words[0], list(words[1:]))
        if self._java is None:
            raise UnknownSchemeError(words[0])
        self.class_name = str(self._java.className)
        #: As they were given, but with any name in full that Weka would find ambiguous.
        self.options = [str(word) for word in self._java.options]
        self.takes_weights = bool(self._java.takesWeights)
        self.takes_seed = bool(self._java.takesSeed)

    @cached_property
    def description(self) -> str:
        with java_errors(self._name):
            return str(self._java.describe())

    def fit(self, table: Any, jobs: Jobs) -> list[JavaModel]:
        with java_errors(self._name):
            return [JavaModel(java) for java in self.prepare(table, jobs).run(parallel.threads())]

    def prepare(self, table: Any, jobs: Jobs) -> Any:
        """The batch, on the Java side and not yet run. `table` is from `shared_rows`."""
        return java_class("wekabridge.batch.Fits")(
            self._java,
            table,
            java_array(jobs.ends, np.int32),
            java_array(jobs.rows, np.int32),
            java_array(jobs.weights, np.float64),
            java_array(jobs.labels, np.int32),
            java_array(jobs.seeds, np.int32),
        )


class UnknownSchemeError(InputError):
    def __str__(self) -> str:
        return f"unknown scheme {self.args[0]!r}: it is not ours, Weka's or an installed package's"


@lru_cache(maxsize=256)
def recipe(words: tuple[str, ...]) -> Recipe:
    return Recipe(words)


def score(members: Sequence[JavaModel], header: Any, X: Matrix) -> Floats:
    """Members by rows by classes. `header` is from `empty_instances`."""
    with java_errors("Weka cannot score the data"):
        flat = java_class("wekabridge.batch.Member").score(
            [member.java for member in members],
            shared_rows(header, X, np.full(X.shape[0], -1)),
            parallel.threads(),
        )
        return np.array(flat).reshape(len(members), X.shape[0], -1)


def freeze(members: Sequence[JavaModel], allowed: Sequence[str], vet: Vet = None) -> bytes:
    """The members in Java's serial form."""
    with freezer("cannot store the model", allowed, vet) as java:
        return bytes(java.freeze([member.java for member in members]))


def thaw(frozen: bytes, allowed: Sequence[str], vet: Vet = None) -> list[JavaModel]:
    with freezer("cannot load the model", allowed, vet) as java:
        return [JavaModel(member) for member in java.thaw(frozen)]


@contextmanager
def freezer(context: str, allowed: Sequence[str], vet: Vet) -> Iterator[Any]:
    """`allowed` adds class name prefixes to the allow-list.

    A Weka classifier can wrap one of ours. Afterwards, `vet` gets the archive of each such model.
    """
    with java_errors(context):
        java = java_class("wekabridge.batch.Freezer")(list(allowed))
        yield java
    if vet:
        for archive in java.archives:
            vet(bytes(archive))
