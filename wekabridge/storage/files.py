"""Model files: ours, and the `.model` that Weka saves."""

import gzip
import zlib
from dataclasses import replace
from pathlib import Path

from wekabridge.data.attribute import Attribute
from wekabridge.data.garbled import ungarbled
from wekabridge.data.streams import format_suffix
from wekabridge.data.table import Header
from wekabridge.jvm.saved import JAVA_MAGIC, open_saved
from wekabridge.learners.fitted import Fitted
from wekabridge.learners.weka import WekaModel
from wekabridge.storage.archive import from_bytes, to_bytes, usual_trust
from wekabridge.support.errors import InputError
from wekabridge.support.files import PathLike, atomic_write

_GZIP_MAGIC = b"\x1f\x8b"


def write_model(fitted: Fitted, path: PathLike) -> None:
    content = to_bytes(fitted)
    with atomic_write(path) as out:
        out.write(content)


def read_model(path: PathLike) -> Fitted:
    try:
        content = _unpacked(Path(path).read_bytes())
        if content.startswith(JAVA_MAGIC):
            return _as_the_file_spells(_from_weka(content))
        return from_bytes(content)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def is_model(path: PathLike) -> bool:
    """By its name, or by how it starts. A workbook is a zip too, with other entries."""
    if format_suffix(path) in (".wbm", ".model"):
        return True
    with Path(path).open("rb") as file:
        start = file.read(64)
    return start.startswith(JAVA_MAGIC) or (start.startswith(b"PK") and b"manifest.json" in start)


def _unpacked(content: bytes) -> bytes:
    try:
        return gzip.decompress(content) if content.startswith(_GZIP_MAGIC) else content
    except (EOFError, OSError, zlib.error) as error:
        raise InputError("the model is truncated or damaged") from error


def _from_weka(content: bytes) -> Fitted:
    saved = open_saved(content, *usual_trust())
    if isinstance(saved, bytes):
        return from_bytes(saved)
    *inputs, target = (Attribute(*column) for column in saved.columns)
    return Fitted(saved.scheme, Header(tuple(inputs), target), WekaModel(saved.member))


def _as_the_file_spells(fitted: Fitted) -> Fitted:
    def column(own: Attribute) -> Attribute:
        return replace(own, name=ungarbled(own.name), values=tuple(map(ungarbled, own.values)))

    header = Header(tuple(map(column, fitted.header.attributes)), column(fitted.header.target))
    layout = fitted.layout and tuple(map(column, fitted.layout))
    return replace(
        fitted, header=header, layout=layout, event=fitted.event and ungarbled(fitted.event)
    )
