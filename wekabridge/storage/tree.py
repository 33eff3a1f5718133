"""Models as JSON. Arrays and library objects stand in it as references to other entries."""

import io
from dataclasses import fields, is_dataclass
from functools import cached_property
from typing import Any

import numpy as np

import wekabridge.schemes.registry  # noqa: F401  (defines every kind of model)
from wekabridge.jvm import batch
from wekabridge.learners.model import Model
from wekabridge.sampling.space import Space
from wekabridge.storage import scikit
from wekabridge.storage.trust import Trust
from wekabridge.support.errors import InputError

_WEKA_ENTRY = "weka.ser"
SCIKIT_ENTRY = "scikit-learn.skops"


class Writer:
    def __init__(self, trust: Trust) -> None:
        self._trust = trust
        self._arrays: dict[str, bytes] = {}
        self._members: list[batch.JavaModel] = []
        self._estimators: list[Any] = []

    def node(self, value: Any) -> Any:
        if value is None or isinstance(value, bool | int | float | str | np.generic):
            return value.item() if isinstance(value, np.generic) else value
        if isinstance(value, list | tuple):
            return [self.node(part) for part in value]
        if isinstance(value, np.ndarray):
            name, out = f"arrays/{len(self._arrays)}.npy", io.BytesIO()
            np.save(out, value, allow_pickle=False)
            self._arrays[name] = out.getvalue()
            return {"array": name}
        if isinstance(value, batch.JavaModel):
            self._members.append(value)
            return {"weka": len(self._members) - 1}
        if is_dataclass(value) and isinstance(value, Model | Space):
            stored = {f.name: self.node(getattr(value, f.name)) for f in fields(value) if f.init}
            return {"kind": value.kind, "fields": stored}
        self._estimators.append(value)
        return {"scikit-learn": len(self._estimators) - 1}

    def entries(self) -> dict[str, bytes]:
        """What the nodes refer to."""
        entries = dict(self._arrays)
        if self._members:
            entries[_WEKA_ENTRY] = batch.freeze(self._members, *self._trust)
        if self._estimators:
            entries[SCIKIT_ENTRY] = scikit.dumps(self._estimators, self._trust)
        return entries


class Reader:
    def __init__(self, entries: dict[str, bytes], trust: Trust) -> None:
        self._trust = trust
        self._entries = entries
        self._kinds = {
            cls.kind: cls for cls in (Space, *_descendants(Model)) if "kind" in vars(cls)
        }

    def value(self, node: Any) -> Any:
        if isinstance(node, list):
            return [self.value(part) for part in node]
        if not isinstance(node, dict):
            return node
        if "array" in node:
            return np.load(io.BytesIO(self._entries[node["array"]]), allow_pickle=False)
        if "weka" in node:
            return self._members[node["weka"]]
        if "scikit-learn" in node:
            return self._estimators[node["scikit-learn"]]
        if node["kind"] not in self._kinds:
            raise InputError(
                f"it holds an unknown kind of model, {node['kind']!r}: upgrade wekabridge"
            )
        return self._kinds[node["kind"]](**{k: self.value(v) for k, v in node["fields"].items()})

    @cached_property
    def _members(self) -> list[batch.JavaModel]:
        return batch.thaw(self._entries[_WEKA_ENTRY], *self._trust)

    @cached_property
    def _estimators(self) -> list[Any]:
        return scikit.loads(self._entries[SCIKIT_ENTRY], self._trust)


def _descendants(cls: type[Model]) -> list[Any]:
    return [kin for child in cls.__subclasses__() for kin in (child, *_descendants(child))]
