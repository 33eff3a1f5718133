"""Section IV.4: a router small enough to read."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from wekabridge.learners.sample import Sample
from wekabridge.schemes.registry import parse_scheme
from wekabridge.schemes.router import Routed, opinion_header
from wekabridge.study.cohort import Cohort
from wekabridge.support.types import Floats

_STEPS = 401


@dataclass(frozen=True, eq=False)
class Rules:
    """`alarms[j, i]` is 1 where it answers "event" to its experts' scores for the common class.

    Both run from 0 to 1: `i` for the first expert and `j` for the second.
    """

    scheme: str
    text: str
    alarms: Floats

    @classmethod
    def of(cls, cohort: Cohort) -> Rules:
        """Fitted on all the rows: it is there to be read, and is never measured."""
        scheme, header = cohort.recipes.readable_router(), cohort.table.header
        model = parse_scheme(scheme).train(Sample.of(cohort.table))
        assert isinstance(model, Routed)
        inputs = opinion_header(model.names, header)
        points = np.stack(np.meshgrid(*[np.linspace(0, 1, _STEPS)] * 2), axis=-1).reshape(-1, 2)
        opinions = np.zeros((len(points), 2, header.n_classes))
        opinions[:, :, cohort.sides[0]], opinions[:, :, cohort.event] = points, 1 - points
        answers = model.router.scores(inputs, opinions.reshape(len(points), -1)).argmax(axis=1)
        (tree,) = model.router.parts
        alarms = 1.0 * (answers == cohort.event).reshape(_STEPS, _STEPS)
        return cls(scheme, tree.describe(inputs).strip(), alarms)
