"""The largest input that we read. Each limit is checked before the memory is taken."""

from wekabridge.support.errors import InputError

MAX_BYTES = 2_000_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 250_000_000
MAX_NESTING = 32


def check_size(source: str, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{source}: {columns:,} columns are over the limit of {MAX_COLUMNS:,}")
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{source}: {rows:,} rows of {columns:,} columns are over the limit of "
            f"{MAX_CELLS:,} cells, zeros included; select columns or split the rows"
        )
