"""A fitted model as a zip: `manifest.json`, arrays, and each library's members in its own form."""

import io
import json
import zipfile
import zlib
from datetime import date
from functools import partial
from typing import Any

from wekabridge.data.attribute import Attribute, Reading
from wekabridge.data.follow_up import FollowUp
from wekabridge.data.summary import Summary
from wekabridge.data.table import Header
from wekabridge.learners.fitted import Fitted
from wekabridge.learners.model import Model
from wekabridge.storage import scikit_versions
from wekabridge.storage.tree import SCIKIT_ENTRY, Reader, Writer
from wekabridge.storage.trust import TOTAL, Trust, users_prefixes
from wekabridge.support.errors import InputError
from wekabridge.support.libraries import versions
from wekabridge.support.version import __version__

FORMAT = "wekabridge-model"
FORMAT_VERSION = 2
#: Freezer.java knows an archive inside a Weka model by these same bytes.
_ZIP_MAGIC = b"PK\x03\x04"
_MANIFEST = "manifest.json"
_LIBRARIES = ("numpy", "python-weka-wrapper3", "scikit-learn", "skops")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


def to_bytes(fitted: Fitted, *, compress: bool = True, trusted: bool = False) -> bytes:
    """Unless `trusted`, a class that could not be loaded again is refused now."""
    writer = Writer(TOTAL if trusted else usual_trust())
    manifest = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "libraries": _library_versions(),
        "scheme": fitted.scheme,
        "attributes": [_column(attribute) for attribute in fitted.header.attributes],
        "class": _column(fitted.header.target),
        "event": fitted.event,
        "layout": fitted.layout and [_column(attribute) for attribute in fitted.layout],
        "risks_in_weka": fitted.risks_in_weka,
        "training": fitted.summary and fitted.summary._asdict(),
        "follow_up": fitted.follow_up and fitted.follow_up._asdict(),
        "python": fitted.python,
        "model": writer.node(fitted.model),
    }
    entries = writer.entries()
    if SCIKIT_ENTRY in entries:
        manifest["reference_scores"] = scikit_versions.reference_scores(fitted)
    out = io.BytesIO()
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    entries = {_MANIFEST: json.dumps(manifest, default=_label).encode(), **entries}
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in entries.items():
            archive.writestr(zipfile.ZipInfo(name), content, method, compresslevel=1)
    return out.getvalue()


def from_bytes(content: bytes, *, trusted: bool = False) -> Fitted:
    if not content.startswith(_ZIP_MAGIC):
        raise InputError("it is not a wekabridge model" if content else "it is empty")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = {name: archive.read(name) for name in archive.namelist()}
    except (*_DAMAGE, *_MALFORMED) as error:
        raise InputError("the model is truncated or damaged") from error
    try:
        reader = Reader(entries, TOTAL if trusted else usual_trust())
        manifest = _checked(json.loads(entries.get(_MANIFEST, "{}")))
        load = partial(_fitted, manifest, reader)
        if SCIKIT_ENTRY in entries and (
            saved := scikit_versions.other_versions(manifest["libraries"])
        ):
            return scikit_versions.verified(load, manifest.get("reference_scores"), saved)
        return load()
    except InputError:
        raise
    except ImportError as error:
        raise InputError(
            f"it needs the Python module {error.name}, which is not installed"
        ) from error
    except _MALFORMED as error:
        raise InputError(f"the model is damaged ({type(error).__name__}: {error})") from error


def usual_trust() -> Trust:
    """The allow-lists, what the user adds to them, and the same for every model within."""
    return Trust(users_prefixes(), from_bytes)


def _checked(manifest: dict[str, Any]) -> dict[str, Any]:
    if manifest.get("format") != FORMAT:
        raise InputError("it is not a wekabridge model")
    if manifest["version"] > FORMAT_VERSION:
        raise InputError(
            f"the model has a newer format, version {manifest['version']}, and this wekabridge "
            f"reads up to {FORMAT_VERSION}: upgrade wekabridge"
        )
    return manifest


def _fitted(manifest: dict[str, Any], reader: Reader) -> Fitted:
    header = Header(tuple(map(_attribute, manifest["attributes"])), _attribute(manifest["class"]))
    model = reader.value(manifest["model"])
    scheme, python = manifest["scheme"], manifest["python"]
    if not (isinstance(scheme, str) and isinstance(model, Model) and isinstance(python, dict)):
        raise TypeError("a part of the manifest has the wrong type")
    # Version 1 has none of the other keys.
    layout, training = manifest.get("layout"), manifest.get("training")
    return Fitted(
        scheme,
        header,
        model,
        python,
        manifest.get("event"),
        tuple(map(_attribute, layout)) if layout else None,
        bool(manifest.get("risks_in_weka")),
        Summary(**training) if training else None,
        FollowUp(**manifest["follow_up"]) if manifest.get("follow_up") else None,
    )


def _label(label: Any) -> str:
    """A class label that JSON lacks a type for. NumPy reads a date back from its text."""
    if not isinstance(label, date):
        raise InputError(f"cannot store a class label of type {type(label).__name__}: use text")
    return label.isoformat()


def _column(attribute: Attribute) -> dict[str, Any]:
    fields = {name: value for name, value in vars(attribute).items() if name != "children"}
    return fields | {"reading": vars(attribute.reading)}


def _attribute(column: dict[str, Any]) -> Attribute:
    reading = Reading(**column.get("reading", {}))
    return Attribute(**{**column, "values": tuple(column["values"]), "reading": reading})


def _library_versions() -> dict[str, str]:
    return {"wekabridge": __version__, **versions(*_LIBRARIES)}
