"""Giving one CSV column its type and its values."""

import re
from contextlib import suppress
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wekabridge.data.attribute import Attribute, AttributeType
from wekabridge.data.identifiers import is_whole
from wekabridge.data.text.dates import iso_pattern, looks_like_date, read_dates
from wekabridge.data.text.layout import CsvLayout
from wekabridge.data.text.numbers import Decimal, decimal_marks, read_numbers
from wekabridge.data.text.syntax import MISSING, QUOTE_MARK, unshield
from wekabridge.support.errors import InputError, notice
from wekabridge.support.types import Floats, Mask

Column = tuple[Attribute, Floats]

MAX_LABELS = 500
MAX_CLASSES = 50

#: These may be labels among labels, but among numbers or dates they are missing.
_NO_VALUE = [*map(str.lower, MISSING), "nat", "#null!", "n.a.", ".", "-", "--", "\u2013", "\u2014"]
#: Up to this many whole numbers may be the codes of categories.
_FEW_CODES = 12
_ID_TEXT = r"^(0\d+|\d{16,})$"


class CsvColumn:
    """A column's cells. Work is done on its distinct texts, unless all are plain numbers."""

    def __init__(self, name: str, cells: pa.ChunkedArray, layout: CsvLayout) -> None:
        self.name = name
        self._cells = cells
        self._layout = layout
        #: The decimal mark of the file's other columns, for when this one leaves a doubt.
        self.usual_mark: Decimal | None = None

    def is_empty(self) -> bool:
        return not pc.any(pc.not_equal(self._texts, "")).as_py()

    def marks(self) -> set[Decimal]:
        """The decimal marks that the column's first cells allow."""
        return decimal_marks(_bare(self._cells[:1000].combine_chunks()))

    def as_text(self) -> Column:
        """The exact text of every cell."""
        texts = [
            unshield(text.strip(QUOTE_MARK)) if text else None for text in self._raw.to_pylist()
        ]
        return self._labelled("string", texts)

    def as_class(self) -> Column:
        """Nominal, unless it is a measurement."""
        if self._kind == "date":
            return self._dates()
        if self._kind != "number":
            return self._nominal()
        numbers = self._numbers()
        distinct = np.unique(numbers[~np.isnan(numbers)])
        codes = is_whole(distinct) and len(distinct) <= min(MAX_CLASSES, len(self._cells) / 2)
        if len(distinct) > 2 and not codes:
            return Attribute(self.name), numbers[self._codes]
        spelling = dict(zip(numbers[::-1].tolist(), self._texts.to_pylist()[::-1], strict=True))
        labels = tuple(spelling[number] for number in distinct.tolist())
        return self._labelled("nominal", [spelling.get(n) for n in numbers.tolist()], labels)

    def as_input(self) -> Column:
        if self._plain is None and self._kind == "date":
            return self._dates()
        if self._plain is None and self._kind == "text":
            count = int(self._present.sum())
            if count <= min(MAX_LABELS, max(10, self._rows(self._present) / 2)):
                return self._nominal()
            return self._unlearned(f"has {count:,} different texts")
        if self._plain is None and self._kind == "id":
            return self._unlearned("holds identifiers")
        cells = self._number_cells()
        if is_whole(cells) and _has_ids(self._cells):
            return self._unlearned("holds identifiers")
        return Attribute(self.name), cells

    def like(self, model: Attribute) -> Column:
        """With the type of a trained model's column. New labels follow the model's."""
        if model.type == "numeric":
            return Attribute(self.name), self._number_cells()
        if model.type == "date":
            return self._dates(model.format)
        if not model.nominal:
            return self.as_text()
        # A spreadsheet turns true into TRUE, and a data frame turns 1 into 1.0.
        known = {_meaning(label): label for label in reversed(model.values)}
        exact = set(model.values)

        def match(text: str, label: str | None) -> str | None:
            if label is None:  # unless the model has a label such as NA
                return text if text and text in exact else None
            return label if label in exact else known.get(_meaning(label), label)

        texts = list(map(match, self._texts.to_pylist(), self._labels()))
        return self._labelled("nominal", texts, model.values)

    @property
    def _home_mark(self) -> Decimal:
        """Spreadsheets turn to semicolons where the comma is the decimal mark."""
        return "," if self._layout.delimiter == ";" else "."

    @cached_property
    def _plain(self) -> Floats | None:
        """The cells, if each is missing or a bare number."""
        with suppress(pa.ArrowInvalid):
            for cells in self._cells[:100], self._cells:  # Arrow is slow to fail
                if (self.usual_mark or self._home_mark) == ",":
                    cells = pc.replace_substring(pc.replace_substring(cells, ".", "!"), ",", ".")
                missing = pc.is_in(cells, pa.array(list(MISSING)))
                numbers = pc.if_else(missing, "nan", cells).cast(pa.float64())
            return numbers.to_numpy()
        return None

    @cached_property
    def _encoded(self) -> pa.DictionaryArray:
        return self._cells.combine_chunks().dictionary_encode()

    @property
    def _raw(self) -> pa.Array:
        return self._encoded.dictionary

    @property
    def _codes(self) -> NDArray[np.int32]:
        return self._encoded.indices.to_numpy()

    @cached_property
    def _texts(self) -> pa.Array:
        return _bare(self._raw)

    @cached_property
    def _present(self) -> Mask:
        absent = _NO_VALUE + ["none"] * (len(self._texts) > _FEW_CODES)
        return ~_mask(pc.is_in(pc.utf8_lower(self._texts), pa.array(absent)))

    @cached_property
    def _readings(self) -> list[Floats]:
        """The texts as numbers, under each decimal mark that they allow."""
        return [read_numbers(self._texts, mark) for mark in sorted(decimal_marks(self._texts))]

    @cached_property
    def _kind(self) -> Literal["number", "id", "date", "text"]:
        """What most cells are."""
        numbers = ~np.isnan(self._readings[0])
        words = self._present & ~numbers
        first = self._texts.filter(self._present)[:200].to_pylist()
        if 2 * sum(map(looks_like_date, first)) >= len(first) > 0:
            return "date"
        if not numbers.any():
            return "number" if all(label is None for label in self._labels()) else "text"
        if self._rows(numbers) < self._rows(words):
            return "text"
        if is_whole(self._readings[0]) and _has_ids(self._texts):
            return "id"
        if words.any() and self._numbers_are_labels(numbers, words):
            word = self._texts[int(words.argmax())].as_py()
            self._tell(f"has {word!r} among its numbers, so they are taken as labels")
            return "text"
        return "number"

    def _numbers_are_labels(self, numbers: Mask, words: Mask) -> bool:
        """As in 1, 2, 3, 4+; or where they are in quotes that they do not need."""
        codes = self._readings[0][numbers]
        common = self._rows(words) > max(2, len(self._cells) / 50)
        quoted = _mask(pc.match_substring_regex(self._raw, r"^\x00[^,]*$"))
        return bool(quoted[numbers].all()) or (
            common and len(codes) <= _FEW_CODES and is_whole(codes)
        )

    def _rows(self, texts: Mask) -> int:
        return int(texts[self._codes].sum())

    def _number_cells(self) -> Floats:
        return self._numbers()[self._codes] if self._plain is None else self._plain

    def _numbers(self) -> Floats:
        comma, point = self._readings[0], self._readings[-1]
        self._refuse(
            self._present & np.isnan(point),
            "is not a number; correct it, empty it, or ignore the column",
        )
        differ = self._present & (comma != point)
        if not differ.any():
            return point
        # 1.234 and 1,234 are a fraction each where they are at home.
        home = self._home_mark
        fractions = np.abs(point if home == "." else comma) < 1000
        mark = self.usual_mark or (home if fractions[differ].all() else None)
        if mark is None or np.isnan(comma[differ]).any():
            self._refuse(
                differ,
                "may have a decimal mark or a thousands separator; "
                "save the column without separators, or with other than three decimals",
            )
        return point if mark == "." else comma

    def _dates(self, pattern: str = "") -> Column:
        texts = self._texts.to_pylist()
        times = read_dates(texts, day_first=True)
        if pc.match_substring_regex(self._texts, r"^\d\d?[-/]\d").true_count:
            times = self._choose_order(times, read_dates(texts, day_first=False))
        self._refuse(self._present & np.isnan(times), "is not a date; write it as 2031-03-25")
        return Attribute(self.name, "date", format=pattern or iso_pattern(times)), times[
            self._codes
        ]

    def _choose_order(self, day_first: Floats, month_first: Floats) -> Floats:
        failures = np.isnan(day_first).sum() - np.isnan(month_first).sum()
        if failures == 0:
            differ = ~np.isnan(day_first) & (day_first != month_first)
            self._refuse(differ, "may start with the day or the month; write it as 2031-03-25")
        return month_first if failures > 0 else day_first

    def _labels(self) -> list[str | None]:
        """Each distinct text as a label: trimmed and perhaps missing, unless it was in quotes."""
        return [
            unshield(raw.strip(QUOTE_MARK))
            if raw.startswith(QUOTE_MARK)
            else (None if text in MISSING else unshield(text))
            for raw, text in zip(self._raw.to_pylist(), self._texts.to_pylist(), strict=True)
        ]

    def _nominal(self) -> Column:
        attribute, cells = self._labelled("nominal", self._labels())
        first: dict[str, str] = {}
        for label in attribute.values:
            if first.setdefault(label.casefold(), label) != label:
                self._tell(f"has both {first[label.casefold()]!r} and {label!r}, as two labels")
                break
        return attribute, cells

    def _labelled(
        self, kind: AttributeType, texts: list[str | None], first: tuple[str, ...] = ()
    ) -> Column:
        index = {label: i for i, label in enumerate(first)}
        codes = [np.nan if text is None else index.setdefault(text, len(index)) for text in texts]
        return Attribute(self.name, kind, tuple(index)), np.array(codes, float)[self._codes]

    def _unlearned(self, reason: str) -> Column:
        self._tell(f"{reason}: it is kept as text, and not learned from")
        return self.as_text()

    def _tell(self, fact: str) -> None:
        notice(f"{self._layout.source}: column {self.name!r} {fact}")

    def _refuse(self, texts: Mask, reason: str) -> None:
        if texts.any():
            row = int(texts[self._codes].argmax())
            raise InputError(
                f"{self._layout.source}: line {self._layout.line_of(row)}: "
                f"{self._texts[self._codes[row]].as_py()[:60]!r} in column {self.name!r} {reason}"
            )


def _bare(cells: pa.Array) -> pa.Array:
    return pc.utf8_trim_whitespace(pc.utf8_trim(cells, QUOTE_MARK))


def _has_ids(texts: pa.Array | pa.ChunkedArray) -> bool:
    """Whether a float would lose leading zeros or last digits."""
    return bool(pc.any(pc.match_substring_regex(texts, _ID_TEXT)).as_py())


def _mask(flags: pa.Array) -> Mask:
    return np.array(flags, bool)


def _meaning(label: str) -> object:
    if label.lower() in ("true", "false"):
        return label.lower()
    return float(label.replace(",", ".")) if re.fullmatch(r"-?\d{1,15}([.,]\d+)?", label) else label
