"""Which class is the event, and which classes are only a few stray rows."""

import re
from collections.abc import Sequence

import numpy as np

from wekabridge.support.types import Floats, Ints

#: A stray class has at most this many rows, and at most a third as many as the second largest.
_MOST_STRAY_ROWS = 5
#: When the smaller of two classes has this share, neither is rare.
_EVEN_SHARE = 0.4
_MOST_CLASSES = 50
_ABSENCE = re.compile(
    r"0|-1?|n|false|(tested.)?neg(ative)?|none|controls?|alive|survived?|censored|healthy|well"
    r"|normal|benign|good|nein|(no|non|not)([\W_].*)?",
    re.IGNORECASE,
)


def means_absence(label: str) -> bool:
    return bool(_ABSENCE.fullmatch(label))


def stray_classes(counts: Ints) -> list[int]:
    """Among three classes or more, those that are more likely typing errors than outcomes."""
    if np.count_nonzero(counts) < 3:
        return []
    most = min(_MOST_STRAY_ROWS, np.sort(counts)[-2] / 3)
    return np.flatnonzero((counts > 0) & (counts <= most)).tolist()


def likely_event(labels: Sequence[str], counts: Ints, weights: Floats) -> int:
    """The rarest class that has rows, by number or by weight. A tie goes to the last.

    Weights often undo a rarity, or restore one, so the smaller of a class's two shares counts.
    """
    present = np.flatnonzero(counts)
    if not len(present):
        return len(labels) - 1
    shares = np.minimum(counts / counts.sum(), weights / weights.sum())[present].astype(np.float32)
    if len(present) == 2 and shares.min() >= _EVEN_SHARE:
        named = [c for c in present.tolist() if not means_absence(labels[c])]
        if len(named) == 1:
            return named[0]
    return int(present[shares == shares.min()][-1])


def could_be_classes(distinct: Floats, rows: int) -> bool:
    """Whether a class column with these numbers holds codes, and not a measurement."""
    recurring = len(distinct) <= min(_MOST_CLASSES, rows / 2)
    return len(distinct) <= 2 or (recurring and bool((distinct % 1 == 0).all()))
