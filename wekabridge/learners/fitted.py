"""The boundary of training: data is checked once, and a model is kept with its header."""

from dataclasses import dataclass, field
from typing import Any

from wekabridge.data.align import inputs_like
from wekabridge.data.dataset import Dataset
from wekabridge.data.table import Header, Table
from wekabridge.learners.base import Learner
from wekabridge.learners.model import Model, Prediction
from wekabridge.learners.sample import Sample
from wekabridge.support.errors import InputError, notice
from wekabridge.support.text import counted

_FEW_ROWS = 10


@dataclass(frozen=True, eq=False)
class Fitted:
    """A trained model. `python` is how it was fitted from arrays, if it was: see `Estimator`."""

    scheme: str
    header: Header
    model: Model
    python: dict[str, Any] = field(default_factory=dict)

    def predict(self, data: Dataset) -> Prediction:
        return self.model.predict(self.header, inputs_like(self.header, data))

    def __str__(self) -> str:
        return f"{self.scheme}\n\n{self.model.describe(self.header).strip()}"


def fit(learner: Learner, table: Table) -> Fitted:
    model = learner.train(training_sample(learner, table))
    return Fitted(learner.to_scheme(), table.header, model)


def training_sample(learner: Learner, table: Table) -> Sample:
    """All the table's rows, once it is known that the learner and the data suit each other."""
    sample, header = Sample.of(table), table.header
    learner.check(header)
    if not len(sample):
        raise InputError("the data has no rows to train on")
    if not header.attributes:
        raise InputError("the data has no numeric, nominal or date column to learn from")
    present = sample.classes_by_rarity
    if not present:
        cause = "has a class" if table.weights.any() else "has a weight above zero"
        raise InputError(f"no row {cause}, so there is nothing to train on")
    if len(present) == 1:
        raise InputError(
            f"the data has one class only, {header.classes[present[0]]!r} in column "
            f"{header.target.name!r}: training needs two"
        )
    rare = int(sample.class_counts[present[0]])
    if rare < _FEW_ROWS:
        notice(
            f"class {header.classes[present[0]]!r} has only {counted(rare, 'row')}: "
            "expect unsteady results"
        )
    return sample
