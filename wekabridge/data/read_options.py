"""What the user says about how a table is to be read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from wekabridge.data.attribute import Attribute
from wekabridge.support.errors import InputError

DATE_ORDERS = ("dmy", "mdy", "ymd")
TYPES = ("nominal", "numeric", "date", *(f"date:{order}" for order in DATE_ORDERS), "text")


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of `read_data`. Without `has_class`, every column is an input."""

    class_name: str | None = None
    ignore: tuple[str, ...] = ()
    like: tuple[Attribute, ...] | None = None
    types: Mapping[str, str] = field(default_factory=dict)
    header_row: int | None = None
    sheet: str | None = None
    decimal: Literal[".", ","] | None = None
    like_weka: bool = False
    has_class: bool = True

    def __post_init__(self) -> None:
        for name, kind in self.types.items():
            if kind not in TYPES:
                raise InputError(
                    f"the type of {name!r} must be one of {', '.join(TYPES)}, not {kind!r}"
                )
            if name in self.ignore:
                raise InputError(f"--type makes {name!r} an input, so it cannot be ignored too")
            if name in self.model and self.model[name].type != kind.partition(":")[0]:
                raise InputError(
                    f"{name!r} cannot be {kind}: the model learned it as {self.model[name].type}"
                )
        if self.decimal not in (None, ".", ","):
            raise InputError(f"the decimal mark must be '.' or ',', not {self.decimal!r}")
        row = self.header_row
        if row is not None and (not isinstance(row, int) or row < 0):
            raise InputError(f"the header row must be a line's number, or 0 for none, not {row!r}")

    @cached_property
    def model(self) -> dict[str, Attribute]:
        """The columns of `like`, by name."""
        return {column.name: column for column in self.like or ()}
