"""What a library says of a file that it cannot read, as one line."""

from collections.abc import Iterator
from contextlib import contextmanager

from wekabridge.support.errors import InputError


@contextmanager
def reading(source: str, kind: str) -> Iterator[None]:
    """Parsers raise all kinds of exception on a damaged file, so all are caught."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200].encode(errors="replace").decode()
        raise InputError(
            f"{source}: cannot read it as {kind}, so it is damaged or is not what its name says "
            f"({cause})"
        ) from error
