"""Writing outputs without ever losing or half-writing a file."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from wekabridge.support.errors import InputError

PathLike = str | os.PathLike[str]
_IN_USE = "it is read-only, or open in another program such as Excel"


@contextmanager
def atomic_write(path: PathLike) -> Iterator[IO[bytes]]:
    """A binary file that replaces `path` whole when the block ends, or not at all.

    The block writes to a file with no name, so a killed process leaves nothing behind.
    """
    _check_place(path)
    target = Path(path).resolve()
    staged = _beside(target)
    with _nameless_file(path) as spool:
        yield spool
        try:
            _give_name(spool, staged, target)
            with _refused(path, _IN_USE):
                staged.replace(target)
        finally:
            staged.unlink(missing_ok=True)


def _nameless_file(path: PathLike) -> IO[bytes]:
    folder = Path(path).resolve().parent
    with suppress(AttributeError, OSError):  # Linux alone can name such a file later
        return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "w+b")
    _check_folder(path)  # on Windows, tempfile would go on trying in a read-only folder
    return tempfile.TemporaryFile(dir=folder)


def _give_name(spool: IO[bytes], staged: Path, target: Path) -> None:
    """By a link where that works, since a process killed while it copies leaves half a file."""
    spool.flush()
    os.fsync(spool.fileno())
    with suppress(OSError, NotImplementedError):
        itself = f"/proc/self/fd/{spool.fileno()}"
        if target.exists():
            shutil.copymode(target, itself)
        # Without a dir_fd, Python would link the link in /proc and not the file.
        return os.link(itself, staged, src_dir_fd=spool.fileno())
    spool.seek(0)
    with staged.open("xb") as out:
        if target.exists():
            shutil.copymode(target, staged)
        shutil.copyfileobj(spool, out, 1 << 20)
        out.flush()
        os.fsync(out.fileno())


def write_text(path: PathLike, text: str) -> None:
    with atomic_write(path) as out:
        out.write(text.encode())


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before any work, an output that cannot be written or that is also an input."""
    _check_place(path)
    if (target := Path(path)).exists():
        if any(Path(p).exists() and target.samefile(p) for p in inputs):
            raise InputError(f"cannot write {path}: it is also an input; choose another name")
        with _refused(path, _IN_USE):
            target.open("r+b").close()
    _check_folder(path)


def _check_place(path: PathLike) -> None:
    target = Path(path)
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    if not target.resolve().parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {target.parent}")


def _check_folder(path: PathLike) -> None:
    """By trying, since on Windows `os.access` calls every folder writable."""
    with _refused(path, "no file can be made in its folder"):
        (trial := _beside(Path(path).resolve())).touch(exist_ok=False)
        trial.unlink()


def _beside(target: Path) -> Path:
    return target.with_name(f".{secrets.token_hex(8)}.tmp")


@contextmanager
def _refused(path: PathLike, cause: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {cause} ({error.strerror or error})") from None
