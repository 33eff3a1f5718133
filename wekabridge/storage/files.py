"""Model files."""

from pathlib import Path

from wekabridge.errors import InputError
from wekabridge.files import PathLike, atomic_write
from wekabridge.fitted import Fitted
from wekabridge.storage.archive import from_bytes, to_bytes


def write_model(fitted: Fitted, path: PathLike) -> None:
    content = to_bytes(fitted)
    with atomic_write(path) as out:
        out.write(content)


def read_model(path: PathLike) -> Fitted:
    try:
        return from_bytes(Path(path).read_bytes())
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
