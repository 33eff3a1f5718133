"""Tables as LaTeX that needs no package, and in which users' text stays text."""

from collections.abc import Sequence

_SPECIAL = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    # After the end of a row, these two would be read as its options.
    "[": "{[}",
    "*": "{*}",
    "`": "{`}",
    **dict.fromkeys(map(chr, [*range(32), 127]), " "),
}
_ESCAPES = str.maketrans(_SPECIAL)


class Bold(str):
    """A cell that stands out."""


def escaped(text: str) -> str:
    return text.translate(_ESCAPES).replace("--", "-{}-")


def tabular(blocks: Sequence[Sequence[Sequence[str]]], left: int, notes: Sequence[str] = ()) -> str:
    """Blocks of rows, between rules. The first `left` columns are text, and notes go below."""
    width = len(blocks[0][0])
    lines = [rf"\begin{{tabular}}{{{'l' * left}{'r' * (width - left)}}}", r"\hline"]
    for rows in blocks:
        lines += [" & ".join(map(_cell, row)) + r" \\" for row in rows] + [r"\hline"]
    note = rf"\multicolumn{{{width}}}{{p{{0.9\linewidth}}}}{{\footnotesize "
    lines += [f"{note}{escaped(text)}}} \\\\" for text in notes]
    return "\n".join([*lines, r"\end{tabular}", ""])


def _cell(text: str) -> str:
    return rf"\textbf{{{escaped(text)}}}" if isinstance(text, Bold) else escaped(text)
