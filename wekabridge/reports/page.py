"""One HTML file that needs no other, and asks nothing of the network.

A page's template lies in `templates/` beside the module that fills it. It extends "page.html",
fills the block `content`, and may import the macros `table` and `figure` from "parts.html".
"""

from base64 import b64encode
from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from wekabridge.reports.latex import Bold
from wekabridge.support.files import PathLike, write_text
from wekabridge.support.text import decimals, p_value
from wekabridge.support.version import __version__


def write_page(path: PathLike, package: str, template: str, title: str, **values: Any) -> None:
    """Fill `package`'s template. Every value is escaped, so users' text stays text."""
    write_text(path, _environment(package).get_template(template).render(title=title, **values))


@cache
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["version"] = __version__
    environment.filters |= {"data_url": _data_url, "decimals": decimals, "p_value": p_value}
    environment.tests["bold"] = lambda cell: isinstance(cell, Bold)
    return environment


def _data_url(image: bytes) -> str:
    kind = "png" if image.startswith(b"\x89PNG") else "svg+xml"
    return f"data:image/{kind};base64,{b64encode(image).decode()}"
