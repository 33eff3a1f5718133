"""Figures in one style, without pyplot: no window, and no state left in the user's matplotlib."""

import io
import warnings
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.text import Text

from wekabridge.support.files import PathLike, atomic_write

#: Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#777777"


def new_figure(width: float = 5, height: float = 4, **subplots: Any) -> tuple[Figure, Any]:
    """A figure, in inches, and its axes. Keywords, such as `ncols`, go to `Figure.subplots`."""
    figure = Figure((width, height), layout="constrained")
    made = figure.subplots(**subplots)
    for axes in figure.axes:
        axes.set_prop_cycle(color=COLOURS)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="#e8e8e8")
        axes.set_axisbelow(True)
    return figure, made


def image(figure: Figure, kind: str = "svg") -> bytes:
    """The figure as "svg" or "png". Equal figures give equal bytes.

    No text is read as mathematics, so a logarithmic axis needs a plain formatter.
    """
    out = io.BytesIO()
    # SVG keeps text as text, so a browser draws the scripts that matplotlib's font lacks.
    settings = {"text.parse_math": False, "svg.hashsalt": "wekabridge", "svg.fonttype": "none"}
    with matplotlib.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        for text in figure.findobj(Text):
            text.set(parse_math=False, usetex=False)
        figure.savefig(out, format=kind, dpi=150, metadata={"Date": None})
    # XML cannot hold most control characters, and a label can.
    return out.getvalue().translate(None, _CONTROLS) if kind == "svg" else out.getvalue()


def save_figure(figure: Figure, path: PathLike) -> None:
    """Write .svg or .png, as the name says."""
    with atomic_write(path) as out:
        out.write(image(figure, Path(path).suffix[1:]))


_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
