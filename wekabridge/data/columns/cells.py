"""One column's cells, seen as texts or, where the source has typed them, as numbers or times."""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wekabridge.data.attribute import Attribute
from wekabridge.data.cell_text import label_speller, spell_numbers
from wekabridge.data.columns.dates import DAY
from wekabridge.data.columns.raw import Decimal, RawTable
from wekabridge.data.columns.spelling import MISSING, NO_VALUE, QUOTE_MARK
from wekabridge.support.errors import InputError, notice
from wekabridge.support.text import counted
from wekabridge.support.types import Floats, Mask

#: Up to this many different values may be the codes of categories.
FEW_CODES = 12
_LONGEST_EXACT = 10**15
_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


class Cells:
    """Work is done on a column's distinct texts. A mask or a list over those is called `each`."""

    def __init__(self, name: str, cells: pa.ChunkedArray, table: RawTable) -> None:
        self.name = name
        self.table = table
        #: Whether the source says that these are labels.
        self.declared = pa.types.is_dictionary(cells.type)
        self._cells = cells.cast(cells.type.value_type) if self.declared else cells

    def __len__(self) -> int:
        return len(self._cells)

    @cached_property
    def typed(self) -> tuple[Literal["numeric", "date"], Floats] | None:
        """A length of time is a number of days, and a time of day a number of hours."""
        cells, kind, types = self._cells, self._cells.type, pa.types
        if types.is_integer(kind):
            numbers = cells.cast(pa.float64(), safe=False).to_numpy()
            return None if (np.abs(numbers) >= _LONGEST_EXACT).any() else ("numeric", numbers)
        if types.is_floating(kind) or types.is_null(kind):
            return "numeric", cells.cast(pa.float64()).to_numpy()
        if types.is_decimal(kind):  # by way of its digits, which gives the nearest float
            return "numeric", cells.cast(pa.string()).cast(pa.float64()).to_numpy()
        if types.is_date(kind):
            return "date", _seconds(cells.cast(pa.timestamp("ms")), 1000)
        if types.is_timestamp(kind):
            return "date", np.rint(_seconds(cells, 1000))
        if types.is_duration(kind):
            return "numeric", _seconds(cells, 1000) / DAY
        if types.is_time(kind):
            return "numeric", _seconds(cells.cast(pa.time64("ns")), 1) / 3600
        return None

    def plain(self, mark: Decimal) -> Floats | None:
        """The cells, if each is missing or a bare number with this decimal mark."""
        with suppress(pa.ArrowInvalid):
            for cells in self.spelled[:100], self.spelled:  # Arrow is slow to fail
                if mark == ",":
                    cells = pc.replace_substring(pc.replace_substring(cells, ".", "!"), ",", ".")
                missing = pc.is_in(cells, pa.array(list(MISSING)))
                if pc.any(missing).as_py():
                    cells = pc.if_else(missing, "nan", cells)
                numbers = cells.cast(pa.float64())
            return numbers.to_numpy()
        return None

    @cached_property
    def spelled(self) -> pa.ChunkedArray:
        """Every cell as text, which is empty for a missing one."""
        cells, kind = self._cells, self._cells.type
        if pa.types.is_boolean(kind):
            cells = pc.if_else(cells, "True", "False")
        elif self.typed and self.typed[0] == "numeric":
            cells = pa.chunked_array([spell_numbers(self.typed[1])])
        try:
            cells = cells.cast(pa.string())
        except pa.ArrowException:  # lists, records and bytes
            values = cells.to_pylist()
            cells = pa.chunked_array([[None if v is None else str(v) for v in values]], pa.string())
        return cells.fill_null("") if cells.null_count else cells

    @cached_property
    def _encoded(self) -> pa.DictionaryArray:
        return self.spelled.combine_chunks().dictionary_encode()

    @property
    def raw(self) -> pa.Array:
        """Each text as it was written, with any quotes as QUOTE_MARK."""
        return self._encoded.dictionary

    @cached_property
    def codes(self) -> NDArray[np.int32]:
        """Each row's place among the distinct texts."""
        return self._encoded.indices.to_numpy()

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.raw))

    @cached_property
    def texts(self) -> pa.Array:
        return bare(self.raw)

    @cached_property
    def present(self) -> Mask:
        """Which texts would be a value in a column of numbers or dates."""
        absent = [*NO_VALUE, *["none"] * (len(self.texts) > FEW_CODES)]
        return ~np.array(pc.is_in(pc.utf8_lower(self.texts), pa.array(absent)), bool)

    @cached_property
    def labels(self) -> list[str | None]:
        """Each text as a label, trimmed. One such as NA is missing, unless it was in quotes."""
        unescape, missing = self.table.unescape, [""] if self.declared else MISSING
        return [
            None if raw.strip() in missing else unescape(raw.strip(QUOTE_MARK).lstrip(" ")).strip()
            for raw in self.raw.to_pylist()
        ]

    @property
    def exact(self) -> list[str | None]:
        """Each text with its spaces. Only an empty cell is missing."""
        unescape = self.table.unescape
        return [unescape(text.strip(QUOTE_MARK)) if text else None for text in self.raw.to_pylist()]

    def rows(self, each: Mask) -> int:
        return int(self.counts[each].sum())

    def first(self, each: Mask) -> str:
        return str(self.texts[int(each.argmax())].as_py()[:60])

    def coded(
        self, each: Sequence[str | None], known: tuple[str, ...] = ()
    ) -> tuple[tuple[str, ...], Floats]:
        """The labels, the `known` ones first and the others as they appear, and each row's code."""
        index = {label: i for i, label in enumerate(known)}
        codes = [np.nan if label is None else index.setdefault(label, len(index)) for label in each]
        return tuple(index), np.array(codes, float)[self.codes]

    def option(self, kind: str) -> str:
        """The option that gives this column a type."""
        return f"--type {shlex.quote(f'{self.name}={kind}')}"

    def tell(self, fact: str) -> None:
        notice(f"{self.table.source}: column {self.name!r} {fact}")

    def refuse(self, each: Mask, reason: str) -> None:
        """Name the first row that holds one of these texts, if there is any."""
        if each.any():
            row = int(each[self.codes].argmax())
            text = self.texts[self.codes[row]].as_py()[:60]
            raise InputError(
                f"{self.table.source}: {self.table.place(row)}: "
                f"{text!r} in column {self.name!r} {reason}"
            )

    def set_aside(self, strays: Mask, forced: bool, reason: str) -> None:
        """Refuse cells of another type or, if the user has `forced` the type, only tell."""
        if not forced:
            self.refuse(strays, reason)
        elif strays.any():
            rows, example = counted(self.rows(strays), "row"), self.first(strays)
            self.tell(f"has {rows} of another type, such as {example!r}: counted as missing")


def as_arrow(column: Attribute, cells: Floats) -> pa.Array:
    """A typed column as Arrow holds it."""
    numbers = pa.array(cells, mask=np.isnan(cells))
    if column.type == "numeric":
        return numbers
    if column.type == "date":
        times = numbers.cast(pa.int64(), safe=False).cast(pa.timestamp("ms"))
        return times if (np.nan_to_num(cells) % DAY).any() else times.cast(pa.date32())
    if column.nominal:
        labels = pa.array(column.values, pa.string())
        return pa.DictionaryArray.from_arrays(numbers.cast(pa.int32()), labels)
    return label_speller(column.values)(cells)


def matching(texts: pa.Array | pa.ChunkedArray, pattern: str) -> Mask:
    return np.asarray(pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False))


def bare(cells: pa.Array) -> pa.Array:
    return pc.utf8_trim_whitespace(pc.utf8_trim(cells, QUOTE_MARK))


def _seconds(cells: pa.ChunkedArray, parts: int) -> Floats:
    """Ticks of any unit, as seconds over `parts`."""
    ticks = cells.cast(pa.int64()).cast(pa.float64(), safe=False).to_numpy()
    return np.asarray(ticks * parts / _PER_SECOND[cells.type.unit])
