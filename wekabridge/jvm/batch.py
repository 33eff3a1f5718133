"""Fitting and scoring Weka classifiers by the batch. A table crosses into Java once."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from wekabridge import parallel
from wekabridge.data.dataset import Floats
from wekabridge.data.table import Header, Table
from wekabridge.errors import InputError
from wekabridge.jvm.runtime import java_array, java_class, java_errors

if TYPE_CHECKING:
    from wekabridge.learners.sample import Sample

Vet = Callable[[bytes], object] | None
#: Whoever opens a pickle already trusts it.
_ANY_CLASS = [""]
_CELLS_PER_CALL = 1 << 20
_tables: WeakKeyDictionary[Table, Any] = WeakKeyDictionary()
_tables_lock = threading.Lock()


class Member:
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
        return Member, (self._java if frozen else freeze([self], _ANY_CLASS),)


class Recipe:
    """A Weka classifier with its options, known to be valid."""

    def __init__(self, words: tuple[str, ...]) -> None:
        self._name = words[0].rpartition(".")[2]
        with java_errors(self._name):
            self._java = java_class("wekabridge.batch.Recipe").of(words[0], list(words[1:]))
        if self._java is None:
            raise UnknownSchemeError(words[0])
        self.class_name = str(self._java.className)
        self.takes_weights = bool(self._java.takesWeights)
        self.takes_seed = bool(self._java.takesSeed)

    def fit(self, samples: Sequence[Sample]) -> list[Member]:
        with java_errors(self._name):
            return [Member(java) for java in self.jobs(samples).run(parallel.threads())]

    def jobs(self, samples: Sequence[Sample]) -> Any:
        """The batch, on the Java side and not yet run. It crosses as a few long arrays."""
        first = samples[0]
        assert all(s.table is first.table and s.reseeds == first.reseeds for s in samples)
        weighted = any(sample.weights is not None for sample in samples)
        relabelled = any(sample.labels is not None for sample in samples)
        return java_class("wekabridge.batch.Fits")(
            self._java,
            java_table(first.table),
            java_array(np.cumsum([len(sample) for sample in samples]), np.int32),
            java_array(np.concatenate([sample.rows for sample in samples]), np.int32),
            java_array(np.concatenate([s.w for s in samples]) if weighted else None, np.float64),
            java_array(np.concatenate([s.y for s in samples]) if relabelled else None, np.int32),
            java_array(np.array([s.seed for s in samples]) if first.reseeds else None, np.int32),
        )


class UnknownSchemeError(InputError):
    def __str__(self) -> str:
        return f"unknown scheme {self.args[0]!r}: it is not ours, Weka's or an installed package's"


@lru_cache(maxsize=256)
def recipe(words: tuple[str, ...]) -> Recipe:
    return Recipe(words)


def score(members: Sequence[Member], header: Header, X: Floats) -> Floats:
    """Members by rows by classes."""
    with java_errors("Weka cannot score the data"):
        flat = java_class("wekabridge.batch.Member").score(
            [member.java for member in members],
            java_header(header),
            java_array(X.ravel(), np.float64),
            len(X),
            parallel.threads(),
        )
        return np.array(flat).reshape(len(members), len(X), header.n_classes)


def freeze(members: Sequence[Member], allowed: Sequence[str], vet: Vet = None) -> bytes:
    """The members in Java's serial form."""
    with freezer("cannot store the model", allowed, vet) as java:
        return bytes(java.freeze([member.java for member in members]))


def thaw(frozen: bytes, allowed: Sequence[str], vet: Vet = None) -> list[Member]:
    with freezer("cannot load the model", allowed, vet) as java:
        return [Member(member) for member in java.thaw(frozen)]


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


@lru_cache(maxsize=32)
def java_header(header: Header) -> Any:
    """An empty `Instances`, with the class last. A date is a number to every learner."""
    columns = java_class("wekabridge.batch.Columns")()
    for column in (*header.attributes, header.target):
        columns.add(column.name, list(column.values) if column.nominal else None, column.weight)
    return columns.header()


def java_table(table: Table) -> Any:
    with _tables_lock:
        if table not in _tables:
            rows = java_class("wekabridge.batch.Table")(java_header(table.header), len(table))
            step = max(1, _CELLS_PER_CALL // (table.X.shape[1] + 1))
            for start in range(0, len(table), step):
                X, y = table.X[start : start + step], table.y[start : start + step]
                rows.append(java_array(X.ravel(), np.float64), java_array(y, np.int32))
            _tables[table] = rows
        return _tables[table]
