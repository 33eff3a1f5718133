"""The study's page: what the templates need besides the study itself."""

import math
from pathlib import Path

from wekabridge.reports.page import write_page
from wekabridge.study import published
from wekabridge.study.checks import NEGLIGIBLE
from wekabridge.study.claims import headline
from wekabridge.study.figures import JITTER, Picture
from wekabridge.study.recipes import for_explorer
from wekabridge.study.study import ERRORS, Study
from wekabridge.study.tables import Rerun, inside_counts
from wekabridge.support.text import counted

#: The verdicts' bars run from minus this to plus this.
_REACH = 0.2


def write_study_page(study: Study, pictures: dict[str, Picture], path: Path) -> None:
    alone = study.scope is ERRORS
    write_page(
        path,
        "wekabridge.study",
        "errors.html" if alone else "report.html",
        "The rows that the models miss" if alone else "Pitti's 2002 study, run again",
        study=study,
        cohort=study.cohort,
        pictures=pictures,
        published=published,
        all_judged=study.judged,
        inside=inside_counts(study.reruns),
        by_scheme={rerun.run.scheme: rerun for rerun in study.reruns},
        jitter=JITTER,
        for_explorer=for_explorer,
        percent=_percent,
        setting=_setting,
        **VERDICT_HELPERS,
    )


def _setting(rerun: Rerun) -> str:
    column = rerun.column
    if column.parameter == "ratio":
        return "plain" if column.value == published.RATIO else f"ratio {column.value:g}"
    if column.parameter == "cost":
        scaled = "" if rerun.value == column.value else f" → {rerun.value:g}"
        return f"cost {column.value:g}{scaled}"
    return f"{column.value:g} {column.parameter}"


def _signed(value: float) -> str:
    return "?" if math.isnan(value) else f"{value:+.3f}".replace("-", "\N{MINUS SIGN}")


def _percent(share: float) -> str:
    return "?" if math.isnan(share) else f"{share:.0%}"


def _place(difference: float) -> float:
    """From 0 to 100 along a bar."""
    return round(50 + 50 * max(-1, min(1, difference / _REACH)), 1)


#: What "verdicts.html" needs besides `all_judged`.
VERDICT_HELPERS = {
    "reach": _REACH,
    "negligible": NEGLIGIBLE,
    "counted": counted,
    "headline": headline,
    "place": _place,
    "signed": _signed,
}
