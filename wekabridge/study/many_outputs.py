"""What a study of many data sets writes and prints, besides each set's own page."""

from collections.abc import Iterator
from pathlib import Path

from wekabridge.data.text.writer import write_rows
from wekabridge.reports import across
from wekabridge.reports.page import write_page
from wekabridge.study import outputs
from wekabridge.study.claims import Judged
from wekabridge.study.forest import forest_plot
from wekabridge.study.many import ManyStudies
from wekabridge.study.page import VERDICT_HELPERS
from wekabridge.study.summary import verdict_lines
from wekabridge.support.figures import image, save_figure
from wekabridge.support.text import counted, notice_text

PAGE = "report.html"
_TABLE = "claims.csv"
_HEAD = (
    *("claim", "comparison", "data", "first", "second", "difference", "low", "high", "verdict"),
    *("above", "level", "below", "p", "rho_ratio", "p_ratio", "rho_events", "p_events"),
)


def file_names(many: ManyStudies) -> list[str]:
    """All that may be written, so that it can be checked before any work."""
    own = [f"{name}/{file}" for name in many.cohorts for file in outputs.file_names(many.scope)]
    forests = [_forest_name(j) for j in range(len(many.scope.claims))]
    return [PAGE, _TABLE, *across.FILES, *forests, *own]


def write_outputs(many: ManyStudies, folder: Path) -> None:
    sets, schemes = list(many.studied.values()), many.across
    forests = [forest_plot(pooled, sets) for pooled in many.claims]
    for j, figure in enumerate(forests):
        save_figure(figure, folder / _forest_name(j))
    write_rows(folder / _TABLE, _HEAD, _rows(many))
    report = across.AcrossReport(schemes) if schemes else None
    across.write_or_remove(report, folder)
    write_page(
        folder / PAGE,
        "wekabridge.study",
        "many.html",
        f"Pitti's 2002 claims, over {counted(len(sets), 'data set')}",
        many=many,
        sets=sets,
        all_judged=[pooled.judged for pooled in many.claims],
        medical=_medical(many),
        forests=list(map(image, forests)),
        schemes=report,
        **VERDICT_HELPERS,
    )


def summary(many: ManyStudies) -> str:
    sets = many.studied.values()
    blocks = [
        verdict_lines([pooled.judged for pooled in many.claims], counted(len(sets), "data set"))
    ]
    if medical := _medical(many):
        cohorts = counted(sum(one.medical for one in sets), "medical cohort")
        blocks.append(verdict_lines(medical, f"the {cohorts} alone"))
    blocks += [notice_text(f"{', '.join(names)}: {doubt}") for doubt, names in many.doubts.items()]
    return "\n\n".join(blocks)


def _medical(many: ManyStudies) -> list[Judged]:
    return [judged for pooled in many.claims if (judged := pooled.medical)]


def _forest_name(position: int) -> str:
    return f"figures/claim_{position + 1}.svg"


def _rows(many: ManyStudies) -> Iterator[list[object]]:
    for pooled in many.claims:
        for one in pooled.comparisons:
            found = {**dict(zip(many.studied, one.findings, strict=True)), "(medical)": one.medical}
            for name, f in (found | {"(pooled)": one.pooled}).items():
                tests = [*one.test, *one.with_ratio, *one.with_events]
                if f is not None:
                    cells = f.first, f.second, f.difference, f.low, f.high, f.verdict
                    rest = tests if name == "(pooled)" else [None] * len(tests)
                    yield [pooled.claim.words, f.check.words, name, *cells, *rest]
