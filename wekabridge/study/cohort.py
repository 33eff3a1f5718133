"""The data of a study: its two classes, and what can honestly be said of where it came from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from wekabridge.data.dataset import Dataset
from wekabridge.data.leaks import is_leak
from wekabridge.data.matrix import each_column
from wekabridge.data.sources import COHORTS, locate, read_data
from wekabridge.data.table import Table
from wekabridge.evaluation.design import Design, Task, method_of
from wekabridge.learners.sample import Sample
from wekabridge.study import published
from wekabridge.study.recipes import Recipes
from wekabridge.support.errors import InputError
from wekabridge.support.text import counted

Origin = Literal["synthetic", "public", "unknown"]
STAND_IN = "indana-synthetic"
_STAND_IN_COMMENT = "SYNTHETIC DATA. No row is a real person"


@dataclass(frozen=True, eq=False)
class Cohort:
    """`sides` is the codes of the common class and of the event: the report's classes 0 and 1."""

    name: str
    origin: Origin
    data: Dataset
    table: Table
    sides: tuple[int, int]
    counts: tuple[int, int]
    recipes: Recipes
    #: The folds of each repeat.
    tasks: list[Task]

    @classmethod
    def of(
        cls, data: Dataset, source: str, design: Design | None = None, *, public: bool = False
    ) -> Cohort:
        """Refuses data that the study cannot use, and points out leaks.

        `source` is its path, or the name of a `public` set.
        """
        table = Table.of(data)
        sample = Sample.of(table).labelled().without_strays()
        if len(present := sample.event_first) > 2:
            raise InputError(
                f"the study needs two classes, an event and its absence, but the column "
                f"{data.target.name!r} has {len(present)}: choose another with --class"
            )
        tasks = (design or Design()).tasks(table)
        sides = present[1], present[0]
        common, events = sample.class_weights[list(sides)]
        counts = int(sample.class_counts[sides[0]]), int(sample.class_counts[sides[1]])
        public = public or is_bundled(source)
        name = source if public else locate(source).name
        origin: Origin = "public" if public else "unknown"
        origin = "synthetic" if _is_stand_in(data) else origin
        recipes = Recipes(float(common / events))
        return cls(name, origin, data, table, sides, counts, recipes, tasks)

    @property
    def leaks(self) -> list[str]:
        return [message for message in self.tasks[0].notices if is_leak(message)]

    @property
    def notices(self) -> list[str]:
        """What else was said of the data before training."""
        return [message for message in self.tasks[0].notices if not is_leak(message)]

    @property
    def method(self) -> str:
        return method_of(self.tasks)

    @property
    def event(self) -> int:
        return self.sides[1]

    @property
    def labels(self) -> list[str]:
        return [self.table.header.classes[side] for side in self.sides]

    @property
    def size(self) -> str:
        return (
            f"{counted(sum(self.counts), 'row')}, {counted(self.counts[1], 'event')} "
            f"({self.labels[1]}), {counted(len(self.table.header.attributes), 'input')}"
        )

    @property
    def kind(self) -> str:
        return {
            "synthetic": "SYNTHETIC data, not INDANA",
            "public": "real public data, not INDANA",
            "unknown": "your own file",
        }[self.origin]

    @property
    def caveat(self) -> str:
        """How far this data can speak for the report's."""
        if self.origin == "synthetic":
            return (
                "No row is a real person. These results show how the methods behave on invented "
                "data; they cannot confirm or refute what the report found on INDANA."
            )
        counts = "{:,} and {:,}".format(*published.COUNTS)
        if self.counts == published.COUNTS:
            return (
                f"Its class counts are the report's, {counts}, but nothing here can tell whether "
                "it is INDANA. If it is, this is the real comparison."
            )
        return (
            f"The report's cohort had other class counts, {counts}. These results show whether "
            "its claims carry over to this data; its figures need not."
        )


def is_bundled(source: str) -> bool:
    return source in COHORTS and str(locate(source)) != source


def _is_stand_in(data: Dataset) -> bool:
    """By its content. A name such as synthetic_valves.csv says nothing about the rows."""
    if data.comment.startswith(_STAND_IN_COMMENT):
        return True
    if len(data) != sum(published.COUNTS):
        return False
    # A renamed CSV copy of the stand-in has lost its labels, and would pass for the real thing.
    stand_in = read_data(STAND_IN)
    cells = np.sort(stand_in.matrix, axis=0).T[[not a.nominal for a in stand_in.columns]]
    return any((cells == np.sort(own)).all(axis=1).any() for own in each_column(data.matrix))
