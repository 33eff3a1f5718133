"""A `.model` file that Weka saved, opened through the allow-list."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from wekabridge.jvm.batch import JavaModel, Vet, freezer
from wekabridge.jvm.runtime import java_class
from wekabridge.support.errors import InputError

#: How every stream of serialised Java objects starts.
JAVA_MAGIC = b"\xac\xed"


class WekasOwn(NamedTuple):
    """A classifier of Weka's, whole, with any of ours that it wraps.

    Each of `columns` is a name, a type, labels, a date pattern and a weight. The class is last.
    """

    scheme: str
    columns: list[tuple[Any, ...]]
    member: JavaModel


def open_saved(content: bytes, allowed: Sequence[str], vet: Vet) -> bytes | WekasOwn:
    """For one of our classifiers, the archive inside it."""
    with freezer("cannot load the model", allowed, vet) as java:
        model, header = java.open(content)
        if not isinstance(model, java_class("weka.classifiers.Classifier")):
            raise InputError("it was saved by Java, but it is not a Weka classifier")
        name = str(model.getClass().getName())
        if model.getClass().getSuperclass().getName() == "wekabridge.plugin.PythonClassifier":
            java.archives.clear()  # The caller's own reading checks it.
            return bytes(model.archive())
        return WekasOwn(
            str(java_class("weka.core.Utils").toCommandLine(model)).strip(),
            _columns(name, header),
            JavaModel(java_class("wekabridge.batch.Rearranged").member(model, header)),
        )


def _columns(name: str, header: Any) -> list[tuple[Any, ...]]:
    if not isinstance(header, java_class("weka.core.Instances")) or header.classIndex() < 0:
        raise InputError(
            f"the {name} was saved without its training header: save it from the Explorer's "
            "result list, or with -d"
        )
    columns = [_column(name, header.attribute(j)) for j in range(header.numAttributes())]
    target = columns.pop(header.classIndex())
    if not header.classAttribute().isNominal():
        raise InputError(f"the {name} predicts a number, {target[0]!r}, and not a class")
    return [*columns, target]


def _column(name: str, column: Any) -> tuple[Any, ...]:
    kind = str(java_class("weka.core.Attribute").typeToString(column))
    if kind in ("string", "relational"):
        raise InputError(
            f"the {name} was trained with the {kind} column {str(column.name())!r}, which we "
            "cannot pass to it: predict in Weka, or train without that column"
        )
    labels = tuple(str(column.value(k)) for k in range(column.numValues()))
    pattern = str(column.getDateFormat())
    return str(column.name()), kind, labels, pattern, float(column.weight())
