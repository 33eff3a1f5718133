"""Which classes a stored model may hold, beyond the allow-lists."""

import os
from typing import NamedTuple

from wekabridge.jvm.batch import Vet


class Trust(NamedTuple):
    """Class names with one of the `prefixes` pass. `vet` checks a model stored inside a member."""

    prefixes: tuple[str, ...]
    vet: Vet


TOTAL = Trust(("",), None)


def users_prefixes() -> tuple[str, ...]:
    return tuple(os.environ.get("WEKABRIDGE_ALLOW_CLASSES", "").replace(",", " ").split())
