"""The schemes of a sweep: one for each combination of option values.

An option is named by its flag or its Python name. A path, such as W.C or B2.I, goes through nested
schemes; without one, the name means the outermost scheme that has such an option.
"""

from __future__ import annotations

import ast
import csv
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from wekabridge.evaluation.experiment import Entry
from wekabridge.learners.base import Learner
from wekabridge.learners.nested import Nested
from wekabridge.learners.options import Option, Switch, options_of
from wekabridge.learners.scikit import ScikitLearner, literals
from wekabridge.learners.weka import WekaLearner
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support.errors import InputError, suggestion
from wekabridge.support.quoting import join_words

MAX_SETTINGS = 1000
_TRUTH = {"true": True, "false": False}
#: Where an option is: for each step down, its Python name, and a position if it holds schemes.
OptionPath = tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Axis:
    name: str
    values: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> Axis:
        """From "ratio=0.7,0.8". A value that holds a comma goes in double quotes."""
        name, _, listed = (part.strip() for part in " ".join(text.split()).partition("="))
        values = [value.strip() for value in next(csv.reader([listed], skipinitialspace=True))]
        if not name or not values or not all(values):
            raise InputError(f"--vary takes NAME=VALUE,VALUE, such as I=10,20, not {text!r}")
        if len(set(values)) < len(values):
            raise InputError(f"--vary {text}: a value is given twice (decimals take a point)")
        return cls(name, tuple(values))


def settings(scheme: str, axes: Sequence[Axis]) -> list[Entry]:
    """Every combination, checked, with the last axis changing fastest."""
    base, names = parse_scheme(scheme), [axis.name for axis in axes]
    if (count := math.prod(len(axis.values) for axis in axes)) > MAX_SETTINGS:
        raise InputError(f"{count:,} combinations are over the limit of {MAX_SETTINGS:,}")
    return [
        _entry(base, list(zip(names, values, strict=True)))
        for values in itertools.product(*(axis.values for axis in axes))
    ]


def _entry(learner: Learner, chosen: list[tuple[str, str]]) -> Entry:
    done: dict[OptionPath, str] = {}
    for name, text in chosen:
        for place in _find(learner, name, text):
            if undone := [done[earlier] for earlier in done if earlier[: len(place)] == place]:
                raise InputError(f"--vary {name} would undo the earlier --vary {undone[0]}")
            learner, done[place] = _with(learner, place, text), name
    learner.check()
    label = " ".join(f"{name}={text}" for name, text in chosen)
    return Entry(label, learner.to_scheme(), dict(chosen))


def _find(learner: Learner, name: str, text: str) -> list[OptionPath]:
    """The places that a name stands for, in the outermost scheme that knows it."""
    path = re.split(r"\.|__", name.removeprefix("-"))
    level: list[tuple[str, OptionPath, Learner]] = [("", (), learner)]
    known: list[str] = []
    while level:
        found = {
            spelled + name: [above + place for place in places]
            for spelled, above, part in level
            if (places := _places(part, path, text))
        }
        if len(found) > 1:
            raise InputError(f"--vary {name} could be any of {', '.join(found)}: name one")
        if found:
            return found.popitem()[1]
        known += [n for *_, part in level for o in options_of(type(part)) for n in _names(o)]
        level = [child for parent in level for child in _children(*parent)]
    raise InputError(
        f"--vary {name}={text}: no part of {learner.to_scheme()} takes this option and value"
        f"{suggestion(name, known)}"
    )


def _children(
    spelled: str, above: OptionPath, learner: Learner
) -> Iterator[tuple[str, OptionPath, Learner]]:
    for option in options_of(type(learner)):
        if isinstance(option.kind, Nested):
            for j, part in enumerate(learner.nested(option.name)):
                step = f"{option.flag[1:]}{j + 1 if option.kind.many else ''}"
                yield f"{spelled}{step}.", (*above, (option.name, j)), part


def _places(learner: Learner, path: list[str], text: str) -> list[OptionPath]:
    """Where the path leads from this very scheme. B is every expert, and B2 the second."""
    step, *rest = path
    word = step.rstrip("0123456789")
    option = next((o for o in options_of(type(learner)) if word in _names(o)), None)
    if option and isinstance(option.kind, Nested):
        return [
            ((option.name, j), *below)
            for j, part in enumerate(learner.nested(option.name))
            if step in (word, f"{word}{j + 1}")
            for below in (_places(part, rest, text) if rest else [()])
        ]
    if option and path == [word]:
        return [((option.name, 0),)]
    place = tuple((step, 0) for step in path)
    try:  # only Weka or scikit-learn knows the options that we do not declare
        _with_undeclared(learner, path, "true" if text.lower() in _TRUTH else text)
    except InputError:
        return []
    return [place]


def _names(option: Option) -> tuple[str, str]:
    return option.flag[1:], option.name


def _with(learner: Learner, place: OptionPath, text: str) -> Learner:
    name, position = place[0]
    option = next((o for o in options_of(type(learner)) if o.name == name), None)
    if option is None:
        return _with_undeclared(learner, [step for step, _ in place], text)
    value: Any
    if isinstance(option.kind, Nested):
        parts = learner.nested(name)
        parts[position] = (
            _with(parts[position], place[1:], text) if place[1:] else parse_scheme(text)
        )
        value = parts if option.kind.many else parts[0]
    elif isinstance(option.kind, Switch):
        value = _TRUTH.get(text.lower(), text)
    else:
        value = option.parse(learner.name, text)
    return replace(learner, **{name: value})


def _with_undeclared(learner: Learner, path: list[str], text: str) -> Learner:
    if isinstance(learner, WekaLearner):
        name, *words = learner.words()
        return parse_scheme(join_words([name, *_with_flag(words, path, text)]))
    if isinstance(learner, ScikitLearner):
        changed = replace(learner, params=_with_keyword(learner.params, "__".join(path), text))
        changed.check()
        return changed
    raise InputError(f"{learner.name} has no option {path[0]!r}")


def _with_flag(words: list[str], path: list[str], text: str) -> list[str]:
    """Weka's options with one set. Those of its own base learner follow `--`."""
    end = words.index("--") if "--" in words else len(words)
    own, flag = words[:end], f"-{path[0]}"
    if path[1:] and flag == "-W":
        return [*own, "--", *_with_flag(words[end + 1 :], path[1:], text)]
    if path[1:]:
        raise InputError(f"{flag} has no options of its own")
    switch = _TRUTH.get(text.lower())
    new = [flag, text] if switch is None else [flag] * switch
    start = own.index(flag) if flag in own else end
    own[start : start + (2 if switch is None else 1)] = new
    return own + words[end:]


def _with_keyword(params: str, name: str, text: str) -> str:
    try:
        value = ast.literal_eval(text)
    except (SyntaxError, ValueError):
        value = _TRUTH.get(text, text)
    return ", ".join(f"{key}={v!r}" for key, v in (literals(params) | {name: value}).items())
