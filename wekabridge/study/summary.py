"""A study in a few lines, for the terminal."""

from collections.abc import Iterator, Sequence

from wekabridge.study import published
from wekabridge.study.claims import BASELINE, Judged, headline
from wekabridge.study.study import ERRORS, Study
from wekabridge.study.tables import inside_counts
from wekabridge.study.traits import Trait
from wekabridge.support.text import counted, decimals, grid, notice_text, paragraph


def summary(study: Study) -> str:
    return "\n\n".join(_paragraphs(study))


def _paragraphs(study: Study) -> Iterator[str]:
    cohort = study.cohort
    yield f"{cohort.name}: {cohort.kind}\n{cohort.size}\n{paragraph(cohort.caveat)}"
    yield from map(notice_text, [*cohort.notices, *cohort.leaks])
    if cohort.leaks:
        yield "If a column does give the outcome away, trust nothing below."
    if study.judged:
        yield verdict_lines(study.judged, cohort.method)
    if BASELINE in study.scope.claims:
        names = dict.fromkeys(name for check in BASELINE.checks for name in check.names)
        rows = [
            [n, *(decimals(study.means[n][m]) for m in ("g_mean", "auc"))] for n in sorted(names)
        ]
        yield grid([["", "G-mean", "AUC"], *rows], indent=2)
    if study.reruns:
        inside, each = inside_counts(study.reruns), len(study.reruns)
        yield (
            f"Published recalls inside our 95% intervals: {sum(inside)} of {2 * each} "
            f"(events {inside[1]} of {each}, others {inside[0]} of {each})"
        )
    if study.scope is ERRORS or not study.reruns:
        yield from map(_margins, [study] * len(study.margins), study.margins)
    if study.scope.missed_rows:
        yield "\n".join(_missed(study))


def verdict_lines(judged: Sequence[Judged], over: str) -> str:
    rows = grid([[one.verdict, _words(one)] for one in judged], indent=2, left=2)
    return f"Claims, over {over}\n{rows}\n{headline(judged)}."


def _words(judged: Judged) -> str:
    claim = judged.claim
    aside = claim.doubt if claim.source else "our question"
    return claim.words + (f" ({aside})" if aside else "")


def _margins(study: Study, number: int) -> str:
    rows = [
        [f"{band.above:.0%} to {band.up_to:.0%}", *(tally.ours for tally in tallies)]
        for band, tallies in study.margins[number].items()
    ]
    return f"{published.TITLES[number]}\n{grid([['', *study.cohort.labels], *rows], indent=2)}"


def _missed(study: Study) -> Iterator[str]:
    missed, counts = study.missed, study.cohort.counts
    yield (
        f"Always missed by both models: {missed.counts[1]:,} of {counted(counts[1], 'event')} and "
        f"{missed.counts[0]:,} of {counted(counts[0], 'other row')}"
    )
    if study.scope is ERRORS and missed.groups:
        yield f"  unlike the events that are found: {_listed(missed.unlike_events)}"
        yield f"  unlike the rows they are taken for: {_listed(missed.unlike_common)}"
        for number, group in enumerate(missed.groups, 1):
            yield f"  group {number}, {counted(len(group.rows), 'event')}: {_listed(group.traits)}"
            if group.profile:
                yield f"    beside the other groups: {_listed(group.profile)}"


def _listed(traits: list[Trait]) -> str:
    return ", ".join(f"{t.attribute} {t.words}" for t in traits) or "nothing stands out"
