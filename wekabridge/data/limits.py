"""The largest input that we read. Each limit is checked before the memory is taken."""

from wekabridge.support.errors import InputError

MAX_BYTES = 2_000_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 250_000_000
MAX_WORKBOOK_CELLS = 25_000_000
MAX_NESTING = 32


def check_size(source: str, rows: int, columns: int, most_cells: int | None = None) -> None:
    most_cells = most_cells or MAX_CELLS
    if columns > MAX_COLUMNS:
        raise InputError(f"{source}: {columns:,} columns are over the limit of {MAX_COLUMNS:,}")
    if rows * columns > most_cells:
        raise InputError(
            f"{source}: {rows:,} rows of {columns:,} columns are over the limit of "
            f"{most_cells:,} cells, zeros included; select columns or split the rows"
        )


def check_bytes(source: str, unpacked: int) -> None:
    if unpacked > MAX_BYTES:
        raise InputError(f"{source}: the content is over the limit of {MAX_BYTES:,} bytes")
