"""The unit of work, here or on a cluster: one fold of one table, under a group of schemes."""

from __future__ import annotations

from dataclasses import dataclass, field

from wekabridge.data.matrix import rows_of
from wekabridge.data.table import Table
from wekabridge.evaluation.design import Task
from wekabridge.learners.base import Learner
from wekabridge.learners.model import Prediction, checked_prediction
from wekabridge.learners.sample import Sample
from wekabridge.sampling.splits import Fold
from wekabridge.support.errors import InputError, SetupError, kept_notices
from wekabridge.support.libraries import versions


@dataclass(frozen=True, eq=False)
class Unit:
    """Fold `number` of a task, from 0, and the learners to fit on it, by their scheme strings."""

    task: Task
    number: int
    learners: dict[str, Learner]

    def libraries(self, scheme: str) -> dict[str, str]:
        return libraries_for(self.task.table, self.learners[scheme])

    @property
    def fold(self) -> Fold:
        return self.task.folds[self.number]


def libraries_for(table: Table, learner: Learner) -> dict[str, str]:
    """The versions that a fold's result depends on."""
    of_vectoriser = versions("scikit-learn") if table.header.texts else {}
    return learner.libraries() | of_vectoriser


@dataclass(frozen=True, eq=False)
class Part:
    """One scheme's prediction for a fold's test rows."""

    prediction: Prediction
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Failure:
    """Why work was not done. `status` is the exit status that the cause calls for."""

    message: str
    status: int = 1
    #: For a caller that raises it again. It does not come back from a cluster.
    error: BaseException | None = field(default=None, compare=False)

    @classmethod
    def of(cls, error: BaseException) -> Failure:
        text = printable(" ".join(str(error).split()))
        if isinstance(error, InputError | SetupError):
            return cls(text, 2 if isinstance(error, InputError) else 1, error)
        return cls(f"{type(error).__name__}: {text}".removesuffix(": "), 1, error)


Outcome = tuple[str, Part | Failure]


def printable(text: str) -> str:
    """A file's name can hold bytes that are not UTF-8, and the results cannot."""
    return text.encode(errors="backslashreplace").decode()


def fit_fold(table: Table, tested: Table, fold: Fold, learner: Learner) -> Part | Failure:
    """Train on the fold's rows of `table`, and predict its rows of `tested`."""
    try:
        with kept_notices() as notices:
            model = learner.train(Sample.of(table).take(fold.train))
            X = rows_of(tested.X, fold.test)
            prediction = checked_prediction(model, tested.header, X, fold.test)
    except Exception as error:  # whatever one scheme does, the others go on
        return Failure.of(error)
    return Part(prediction, tuple(notices))
