"""What the report printed. Its class 0 is the common one, and class 1 the event."""

import csv
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

#: The report's rows of class 0 and of class 1, and their ratio as it prints it.
COUNTS = (2122, 107)
RATIO = 19.83
MEASURES = ("recall_0", "recall_1", "precision_0", "precision_1", "f_0", "f_1")
TITLES = {
    1: "MetaCost over 30 J48, by cost",
    2: "AdaCost over SMO, by cost",
    3: "CSB over SMO, by cost",
    4: "BalancedBagging of J48, by ratio and members",
    5: "BalancedBagging of SMO, by ratio and members",
    6: "BalancedBagging's errors, by confidence",
    7: "MarginBoost over J48, by cost",
    8: "MarginBoost over SMO, by cost",
    9: "MarginBoost's errors, by confidence",
    10: "ClusteredSampling of 30 SMO, by clusters",
    11: "The router, by inner folds",
}


@dataclass(frozen=True, eq=False)
class Column:
    """One run of the report. `corrected` has, for each misprint, what the other figures imply."""

    table: int
    algorithm: str
    base: str
    members: int | None
    parameter: str
    value: float
    printed: dict[str, float]
    corrected: dict[str, float]

    def published(self, measure: str) -> float:
        return self.corrected.get(measure, self.printed[measure])

    @property
    def name(self) -> str:
        members = f"_members_{self.members}" if self.parameter == "ratio" else ""
        return f"table_{self.table}_{self.parameter}_{self.value:g}{members}"


@dataclass(frozen=True)
class Band:
    """A row of Table 6 or 9: each class's errors whose confidence is in this range."""

    table: int
    algorithm: str
    above: float
    up_to: float
    errors: tuple[int, int]


@cache
def columns() -> tuple[Column, ...]:
    return tuple(
        Column(
            int(row["table"]),
            row["algorithm"],
            row["base"],
            int(row["members"]) if row["members"] else None,
            row["parameter"],
            float(row["value"]),
            {measure: float(row[measure]) for measure in MEASURES},
            {m: float(v) for m, v in (pair.split("~") for pair in row["misprint"].split())},
        )
        for row in _rows("tables.csv")
    )


def bands(table: int) -> list[Band]:
    return [
        Band(
            table,
            row["algorithm"],
            float(row["above"]),
            float(row["up_to"]),
            (int(row["errors_0"]), int(row["errors_1"])),
        )
        for row in _rows("margins.csv")
        if int(row["table"]) == table
    ]


def _rows(name: str) -> list[dict[str, str]]:
    text = (files("wekabridge.study") / "report" / name).read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines()))
