"""Labels: which spellings are the same one, in a file and between a file and a model."""

import re
from collections import Counter
from unicodedata import normalize

from wekabridge.data.attribute import Attribute
from wekabridge.data.columns.cells import Cells
from wekabridge.support.types import Floats

#: Other labels of one or two letters may differ by case alone, as the genotypes AA, Aa and aa do.
_SHORT_WORDS = frozenset(["y", "n", "t", "f", "m", "no", "ja", "si", "ok"])
_NUMBER = re.compile(r"-?\d{1,15}([.,]\d+)?")


def read_labels(cells: Cells) -> tuple[Attribute, Floats]:
    """Labels that differ only in case or in Unicode form are one, under its commonest spelling."""
    rows: Counter[str] = Counter()
    for label, count in zip(cells.labels, cells.counts.tolist(), strict=True):
        if label is not None:
            rows[label] += count
    usual: dict[str, str] = {}
    spelling = {label: usual.setdefault(_word(label), label) for label, _ in rows.most_common()}
    if other := next((label for label in rows if spelling[label] != label), None):
        cells.tell(f"has both {spelling[other]!r} and {other!r}, which are taken as one label")
    elif len(folded := {label.casefold(): label for label in rows}) < len(rows):
        other = next(label for label in rows if folded[label.casefold()] != label)
        cells.tell(f"has both {other!r} and {folded[other.casefold()]!r}, as two labels")
    # False stands first, so that an array of zeros and ones can stand for the column.
    truths = sorted(usual.values(), key=str.lower) if usual.keys() == {"false", "true"} else ()
    values, codes = cells.coded(
        [label and spelling[label] for label in cells.labels], tuple(truths)
    )
    return Attribute(cells.name, "nominal", values), codes


def read_labels_like(cells: Cells, model: Attribute) -> tuple[Attribute, Floats]:
    """With a model's labels first. New ones follow them."""
    exact = set(model.values)
    known = {_meaning(label): label for label in reversed(model.values)}

    def match(written: str | None, label: str | None) -> str | None:
        if written in exact:  # even if it has spaces, or is NA
            return written
        if label is None or label in exact:
            return label
        return known.get(_meaning(label), label)

    values, codes = cells.coded(list(map(match, cells.exact, cells.labels)), model.values)
    return Attribute(cells.name, "nominal", values), codes


def _word(label: str) -> str:
    """The label in lower case, where its case cannot be meant. A code may depend on its case."""
    label = normalize("NFKC", label)
    lower = label.casefold()
    plain = lower in _SHORT_WORDS or (len(lower) > 2 and not re.search(r"\d", lower))
    return lower if plain else label


def _meaning(label: str) -> object:
    """A spreadsheet turns true into TRUE and 01 into 1, and a data frame turns 1 into 1.0."""
    label = label.strip()
    if _NUMBER.fullmatch(label):
        return float(label.replace(",", "."))
    return {"false": 0.0, "true": 1.0}.get(label.lower(), _word(label))
