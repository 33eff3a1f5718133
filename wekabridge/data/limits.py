"""The largest input that we take. Each limit is checked before the memory is taken."""

from wekabridge.support.errors import InputError

MAX_BYTES = 2_000_000_000
MAX_COLUMNS = 100_000
#: Stored cells: all those of a dense table, and those that the rows of a sparse one list.
MAX_CELLS = 250_000_000
MAX_WORKBOOK_CELLS = 25_000_000
MAX_NESTING = 32


def check_size(source: str, rows: int, columns: int, most_cells: int | None = None) -> None:
    """For a source that stores every cell."""
    most_cells = most_cells or MAX_CELLS
    if columns > MAX_COLUMNS:
        raise InputError(f"{source}: {columns:,} columns are over the limit of {MAX_COLUMNS:,}")
    if rows * columns > most_cells:
        raise InputError(
            f"{source}: {rows:,} rows of {columns:,} columns are over the limit of "
            f"{most_cells:,} stored cells; select columns, split the rows or, if most cells are "
            "zero, use sparse ARFF"
        )


def check_stored(source: str, cells: int) -> None:
    """For a sparse source."""
    if cells > MAX_CELLS:
        raise InputError(
            f"{source}: {cells:,} stored cells are over the limit of {MAX_CELLS:,}; select columns "
            "or split the rows"
        )


def check_dense(needed_by: str, rows: int, columns: int) -> None:
    """For sparse rows that are about to be written out in full."""
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{needed_by} stores every zero, and {rows:,} rows of {columns:,} columns are over the "
            f'limit of {MAX_CELLS:,} stored cells; see "Sparse and wide data" in the manual for '
            "the schemes and the formats that stay sparse"
        )


def check_bytes(source: str, unpacked: int) -> None:
    if unpacked > MAX_BYTES:
        raise InputError(f"{source}: the content is over the limit of {MAX_BYTES:,} bytes")
