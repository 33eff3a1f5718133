"""ARFF through Weka's own parser."""

from typing import Any

from wekabridge.data.attribute import Attribute
from wekabridge.jvm.arff import StrictReader


class WekaParser(StrictReader):
    def __init__(self, header: bytes, source: str) -> None:
        super().__init__(header, source)
        self.relation, columns = self.describe()
        self.declared = _attributes(columns)

    @property
    def columns(self) -> tuple[Attribute, ...]:
        """The declared columns, with the strings and bags that the rows have brought."""
        return _attributes(self.describe()[1])


def _attributes(columns: list[Any]) -> tuple[Attribute, ...]:
    return tuple(
        Attribute(name, kind, tuple(values), pattern, weight, _attributes(children))
        for name, kind, values, pattern, weight, children in columns
    )
