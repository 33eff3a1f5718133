"""Write docs/api.md from the docstrings: `python -m scripts.build_api_page`."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import wekabridge as wb
from wekabridge.api.base import Estimator
from wekabridge.api.estimators import ESTIMATORS

PAGE = Path(__file__).parent.parent / "docs" / "api.md"
_OPENING = """\
# API reference

Every name of `import wekabridge as wb`, as `help()` shows it. [Python](python.md) is the guide.
This page is written from the docstrings by `python -m scripts.build_api_page`."""
SECTIONS = {
    "Data": "read_data write_data read_arff write_arff Dataset Attribute",
    "Evaluating": "evaluate assess Result shared_fits",
    "Models": "save_model load_model recalibrate explain from_scheme to_scheme to_weka",
    "Classifiers": " ".join(sorted(ESTIMATORS)),
    "Errors": "InputError SetupError Notice",
}
_METHODS: dict[type, str] = {
    Estimator: "fit predict predict_proba predict_scores predict_risk "
    "estimators_ estimators_samples_",
    wb.Dataset: "with_class ignoring with_roles with_follow_up take cells",
    wb.Result: "to_dict to_frame plot",
}


def page() -> str:
    blocks = [_OPENING]
    for title, names in SECTIONS.items():
        blocks.append(f"## {title}")
        if title == "Classifiers":
            blocks += _described(Estimator)
        for name in names.split():
            member = getattr(wb, name)
            blocks.append(f"### {name}")
            if inspect.isfunction(member) or name in ESTIMATORS:
                blocks.append(f"`wb.{name}{_signature(member)}`")
            blocks += _described(member)
    return "\n\n".join(blocks) + "\n"


def _described(member: Any) -> Iterator[str]:
    about, *sections = re.split(r"\n\n(\w+)\n-+\n", inspect.getdoc(member) or "")
    yield about
    parts = dict(zip(sections[::2], sections[1::2], strict=True))
    example = parts.pop("Examples", None)
    for title, text in parts.items():
        entries = re.findall(r"^(\S.*?)(?: : (.*))?\n((?: .*\n?)+)", text, re.MULTILINE)
        rows = (
            (names, f"*{kind[0].upper()}{kind[1:]}.* {said}" if kind else said)
            for names, kind, said in entries
        )
        yield _table(title.removesuffix("s"), rows)
    if methods := _METHODS.get(member):
        found = {name: getattr(member, name) for name in methods.split()}
        yield _table("Method", ((n + _signature(m), m.__doc__) for n, m in found.items()))
    if example:
        yield f"```pycon\n{example}\n```"


def _table(title: str, rows: Iterator[tuple[str, str]]) -> str:
    lines = (f"| `{name}` | {' '.join(text.split())} |" for name, text in rows)
    return "\n".join([f"| {title} | Meaning |", "|---|---|", *lines])


def _signature(member: Any) -> str:
    """Without the annotations, and empty for a property."""
    if not callable(member):
        return ""
    parameters = inspect.signature(member).parameters.values()
    plain = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(plain))


if __name__ == "__main__":
    PAGE.write_text(page())
