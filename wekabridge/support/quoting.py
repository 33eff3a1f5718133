"""Weka's way of splitting a scheme string into words, and of joining them again."""

import re
from collections.abc import Iterable

from wekabridge.support.errors import InputError

_ESCAPES = {"\\": "\\\\", "'": "\\'", '"': '\\"', "%": "\\%", "\t": "\\t", "\n": "\\n", "\r": "\\r"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_WORD = re.compile(r'"((?:[^"\\]|\\.)*)"|(\S+)', re.DOTALL)


def split_words(text: str) -> list[str]:
    words = []
    for quoted, bare in _WORD.findall(text):
        if bare.startswith('"'):
            raise InputError(f"a quote is not closed in {text!r}")
        words.append(bare or re.sub(r"\\.", lambda m: _UNESCAPES.get(m[0], m[0]), quoted))
    return words


def join_words(words: Iterable[str]) -> str:
    return " ".join(map(_quoted, words))


def escaped(text: str) -> str:
    return "".join(_ESCAPES.get(character, character) for character in text)


def _quoted(word: str) -> str:
    if word and not re.search(r'[\s"]', word):
        return word
    return f'"{escaped(word)}"'
