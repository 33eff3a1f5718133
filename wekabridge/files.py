"""Writing outputs without ever losing or half-writing a file."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from wekabridge.errors import InputError

PathLike = str | os.PathLike[str]


@contextmanager
def atomic_write(path: PathLike) -> Iterator[IO[bytes]]:
    """A binary file that replaces `path` whole when the block ends, or not at all.

    The block writes to a file with no name, so a killed process leaves nothing behind.
    """
    check_output(path)
    target = Path(path).resolve()
    staged = target.with_name(f".{secrets.token_hex(8)}.tmp")
    with tempfile.TemporaryFile(dir=target.parent) as spool:
        yield spool
        spool.seek(0)
        try:
            with staged.open("xb") as out:
                if target.exists():
                    shutil.copymode(target, staged)
                shutil.copyfileobj(spool, out, 1 << 20)
                out.flush()
                os.fsync(out.fileno())
            staged.replace(target)
        finally:
            staged.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    with atomic_write(path) as out:
        out.write(text.encode())


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before any work, an output that cannot be written or that is also an input."""
    target = Path(path)
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    if not target.resolve().parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {target.parent}")
    if target.exists() and any(Path(p).exists() and target.samefile(p) for p in inputs):
        raise InputError(f"cannot write {path}: it is also an input; choose another name")
