"""A data file's bytes, in and out: gzipped or not, and UTF-8 inside the program."""

import codecs
import gzip
import logging
import os
import zlib
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

from wekabridge.data import limits
from wekabridge.support.errors import InputError
from wekabridge.support.files import PathLike, atomic_write

#: With no handler of its own, a library's logger prints to standard error.
_SILENT = logging.NullHandler()


def format_suffix(path: PathLike) -> str:
    """The suffix that names the format: ".arff" for "Cohort.ARFF.gz"."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def read_utf8(path: PathLike) -> bytes:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252."""
    try:
        text = _read_bytes(Path(path))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', '') or error}") from None
    # Text in UTF-16 is half zeros, and no other text has any.
    binary = b"\0" in text and not text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not binary and not text.isascii():  # ASCII is spared the import and two copies
        from bs4 import UnicodeDammit

        logging.getLogger("bs4.dammit").addHandler(_SILENT)
        text = (
            UnicodeDammit(text, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
        ).encode()
    if b"\0" in text:
        raise InputError(
            f"{path}: this is not a text file; if it is a workbook, Parquet or another format "
            "that we read, its name must end as that format's do, such as .xlsx"
        )
    if not text or text.isspace():
        raise InputError(f"{path}: the file is empty")
    return text


def write_chunks(path: PathLike, chunks: Iterable[bytes | memoryview]) -> None:
    """Write a file whole or not at all, gzipped if its name ends in .gz."""
    packed = Path(path).suffix.lower() == ".gz"
    with (
        atomic_write(path) as file,
        gzip.GzipFile("", "wb", 4, file, mtime=0) if packed else nullcontext(file) as out,
    ):
        for chunk in chunks:
            out.write(chunk)


def _read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        packed = file.peek(2).startswith(b"\x1f\x8b")
        stream = gzip.GzipFile(fileobj=file) if packed else file
        if not file.seekable():
            text = stream.read(limits.MAX_BYTES + 1)
            size = len(text)
        else:
            # Seeking unpacks without keeping anything.
            size = stream.seek(limits.MAX_BYTES + 1) if packed else stream.seek(0, os.SEEK_END)
            stream.seek(0)
            text = stream.read(size if size <= limits.MAX_BYTES else 0)
    limits.check_bytes(str(path), size)
    return text
