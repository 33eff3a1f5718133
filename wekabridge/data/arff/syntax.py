"""How ARFF spells a name or a label."""

import re

#: What Weka's tokenizer takes as one word, and as one quoted text.
WORD = r"""[^\x00-\x20,'"%{}]+"""
QUOTED = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""

_PLAIN = re.compile(r"[\w.+:/-]+")
_ESCAPES = str.maketrans(
    {"\\": r"\\", "'": r"\'", '"': r"\"", "\n": r"\n", "\r": r"\r", "\t": r"\t", "\0": r"\000"}
)


def quote(text: str) -> str:
    return text if _PLAIN.fullmatch(text) else f"'{text.translate(_ESCAPES)}'"
