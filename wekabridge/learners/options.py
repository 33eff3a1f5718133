"""Declaring a scheme's parameters, once. Checks, scheme strings, help and Java all follow."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

import numpy as np

from wekabridge.support.errors import InputError

#: Where the twins of our schemes live in Java.
REFERENCE_PACKAGE = "weka.classifiers.reference"


class Kind:
    """What values an option takes, and how they read and print."""

    allowed = "text"

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str)

    def parse(self, text: str) -> Any:
        return text

    def format(self, value: Any) -> str:
        return str(value)

    def words(self, flag: str, value: Any, package: str | None) -> list[str]:
        """The option in a scheme string. With a package, class names are in full."""
        return [] if value is None else [flag, self.format(value)]

    def learners(self, value: Any) -> list[Any]:
        """The learners that the value holds."""
        return []

    def default_text(self, default: Any) -> str:
        return "" if default is None else self.format(default)


class Text(Kind):
    pass


class Label(Kind):
    """A class label. The Java reference is told of the event in another way."""

    allowed = "a class label"

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str | Real | np.bool_)

    def words(self, flag: str, value: Any, package: str | None) -> list[str]:
        return [] if package == REFERENCE_PACKAGE else super().words(flag, value, package)


class Switch(Kind):
    allowed = "True or False"

    def accepts(self, value: Any) -> bool:
        return isinstance(value, bool | np.bool_)

    def words(self, flag: str, value: Any, package: str | None) -> list[str]:
        return [flag] if value else []

    def default_text(self, default: Any) -> str:
        return ""


class Whole(Kind):
    def __init__(self, least: int = -(2**31)) -> None:
        self.least = least
        self.allowed = "a whole number " + (f"of at least {least}" if least >= 0 else "of 32 bits")

    def accepts(self, value: Any) -> bool:
        whole = isinstance(value, Integral) and not isinstance(value, bool)
        return whole and self.least <= int(value) < 2**31

    def parse(self, text: str) -> Any:
        return int(text)


class Number(Kind):
    def __init__(self, *, zero: bool = False) -> None:
        self.zero = zero
        self.allowed = "a number of at least 0" if zero else "a number above 0"

    def accepts(self, value: Any) -> bool:
        if not isinstance(value, Real) or isinstance(value, bool) or not math.isfinite(value):
            return False
        return float(value) > 0 or (self.zero and value == 0)

    def parse(self, text: str) -> Any:
        return float(text)

    def format(self, value: Any) -> str:
        return repr(float(value)).removesuffix(".0")


class Share(Number):
    def __init__(self) -> None:
        super().__init__()
        self.allowed = "a share above 0 and below 1"

    def accepts(self, value: Any) -> bool:
        return super().accepts(value) and value < 1


class Choice(Kind):
    def __init__(self, *choices: str | int) -> None:
        self.choices = choices
        self.allowed = "one of " + ", ".join(map(str, choices))

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str | Integral) and value in self.choices

    def parse(self, text: str) -> Any:
        return next((choice for choice in self.choices if str(choice) == text), text)


@dataclass(frozen=True)
class Option:
    name: str
    flag: str
    default: Any
    kind: Kind
    help: str

    @property
    def default_text(self) -> str:
        return self.kind.default_text(self.default)

    def check(self, scheme: str, value: Any) -> None:
        unset = value is None and (self.default is None or self.name == "random_state")
        if not unset and not self.kind.accepts(value):
            raise self.refusal(scheme, value)

    def parse(self, scheme: str, text: str) -> Any:
        try:
            return self.kind.parse(text)
        except ValueError:
            raise self.refusal(scheme, text) from None

    def refusal(self, scheme: str, value: Any) -> InputError:
        label = self.flag if self.flag[1:] == self.name else f"{self.flag} ({self.name})"
        given = " ".join(repr(value).split())
        return InputError(f"{scheme}: {label} must be {self.kind.allowed}, not {given}")


def option(flag: str, default: Any, kind: Kind, help: str) -> Any:
    """A dataclass field that is also an option of the scheme string."""
    return field(default=default, metadata={"option": (flag, default, kind, help)})


def options_of(scheme: type) -> tuple[Option, ...]:
    """A scheme's options, its own before the ones that all share."""
    declared = sorted(fields(scheme), key=lambda f: bool(f.kw_only))
    return tuple(Option(f.name, *f.metadata["option"]) for f in declared if f.metadata)
