"""The unit of work, here or on a cluster: one fold of one table, under a group of schemes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from wekabridge.data.table import Table
from wekabridge.learners.memo import shared_fits
from wekabridge.learners.model import Prediction
from wekabridge.learners.sample import Sample
from wekabridge.sampling.splits import Fold, held_out_predictions
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support.errors import InputError, SetupError, kept_notices


@dataclass(frozen=True, eq=False)
class Unit:
    """`number` counts from 0 among the `folds` that `seed` makes."""

    table: Table
    name: str
    folds: int
    seed: int
    number: int
    fold: Fold
    schemes: list[str]


@dataclass(frozen=True, eq=False)
class Part:
    """One scheme's prediction for a fold's test rows, in the table's order."""

    prediction: Prediction
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Failure:
    """Why work was not done. `status` is the exit status that the cause calls for."""

    message: str
    status: int = 1

    @classmethod
    def of(cls, error: BaseException) -> Failure:
        text = printable(" ".join(str(error).split()))
        if isinstance(error, InputError | SetupError):
            return cls(text, 2 if isinstance(error, InputError) else 1)
        return cls(f"{type(error).__name__}: {text}".removesuffix(": "))


Outcome = tuple[str, Part | Failure]


def printable(text: str) -> str:
    """A file's name can hold bytes that are not UTF-8, and the results cannot."""
    return text.encode(errors="backslashreplace").decode()


def fit_fold(table: Table, fold: Fold, schemes: Iterable[str], name: str = "") -> Iterator[Outcome]:
    """Each scheme with its outcome, as soon as it is known.

    No fit is common to two folds, so the shared ones are dropped at the end of each.
    """
    sample = Sample.of(table)
    with shared_fits():
        for scheme in schemes:
            yield scheme, _outcome(scheme, sample, fold, name)


def _outcome(scheme: str, sample: Sample, fold: Fold, name: str) -> Part | Failure:
    try:
        with kept_notices(name) as notices:
            prediction = held_out_predictions(parse_scheme(scheme), sample, [fold])
    except Exception as error:  # whatever one scheme does, the others go on
        return Failure.of(error)
    return Part(prediction, tuple(dict.fromkeys(notices)))
