"""The report's claims, each with the comparisons that decide it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from wekabridge.study.checks import (
    Cast,
    Check,
    Finding,
    Verdict,
    beats,
    matches,
    recall_under,
    share_errors,
    surer_when_wrong,
)
from wekabridge.support.text import counted

_DECIDING: tuple[Verdict, ...] = ("fails", "no practical difference", "within noise", "holds")


@dataclass(frozen=True)
class Claim:
    """`tables` are those that it rests on in the report, and `source` the section that makes it.

    `reading` follows the words "It holds if". `doubt` goes wherever the verdict does.
    """

    words: str
    source: str
    tables: tuple[int, ...]
    checks: tuple[Check, ...]
    reading: str
    doubt: str = ""

    def judge(self, cast: Cast) -> Judged:
        return Judged(self, [check.judge(cast) for check in self.checks])


@dataclass(frozen=True)
class Judged:
    claim: Claim
    findings: list[Finding]

    @property
    def verdict(self) -> Verdict:
        """It takes every comparison for a claim to hold, and one to settle it otherwise."""
        verdicts = {finding.verdict for finding in self.findings}
        return next(verdict for verdict in _DECIDING if verdict in verdicts)


def headline(judged: Iterable[Judged]) -> str:
    """The verdicts on the report's own claims, counted."""
    counts = Counter(one.verdict for one in judged if one.claim.source)

    def some(verdict: Verdict, one: str, many: str) -> str:
        return f"{counts[verdict] or 'none'} {one if counts[verdict] < 2 else many}"

    level = "no practical difference"
    parts = [some("holds", "holds", "hold"), some("fails", "fails", "fail")]
    if counts["no practical difference"]:
        parts.append(some("no practical difference", f"shows {level}", f"show {level}"))
    unsettled = some("within noise", "is unsettled", "are unsettled")
    return f"Of {counted(counts.total(), 'claim')}, {', '.join(parts)} and {unsettled}"


def family(name: str) -> str:
    """A name in `Recipes.cast`, without its setting."""
    return name.partition(",")[0]


_RIVALS = ("MetaCost", "AdaCost", "CSB")
BAGGING, BOOSTING = "BalancedBagging", "MarginBoost"
EXPERTS = ("BalancedBagging, ratio 1", "ClusteredSampling, 4 clusters", BOOSTING)

OVERCONFIDENT = Claim(
    "MarginBoost is overconfident",
    "V.2.2",
    (6, 9),
    (surer_when_wrong(BOOSTING, BAGGING),),
    "a larger share of its errors than of BalancedBagging's are made at over 99% confidence. This "
    "is weak evidence: our reading of MarginBoost often stops at one SMO, whose scores are 0 or 1, "
    "and was chosen partly because it behaves like Table 9.",
    doubt="largely built into our reconstruction",
)
SAME_ROWS = Claim(
    "BalancedBagging and MarginBoost miss the same rows",
    "V.3",
    (),
    (share_errors(BAGGING, BOOSTING, 0.5), share_errors(BAGGING, BOOSTING, None)),
    "the errors that both make are over half of their mean number "
    "of errors, and more than if they erred independently within each class. The report says "
    "“almost always”, and its counts give 0.75.",
)
BARYCENTRES_HELP = Claim(
    "Adding barycentres helps",
    "V.3",
    (),
    (beats("BalancedBagging with barycentres", BAGGING, "with against without"),),
    "BalancedBagging does better once the centres of its always-missed events are added. The "
    "centres are found inside each training fold, so no test row has a part in them.",
)
CLAIMS = (
    Claim(
        "Plain ensembles miss the events",
        "III.1",
        (4, 7),
        (
            recall_under("Plain bagging", 0.1, "bagging"),
            recall_under("Boosting without costs", 0.1, "boosting"),
        ),
        "bagging and boosting of J48, the first columns of Tables 4 and 7, each find under one "
        "event in ten. The interval is widened to Wilson's if that is wider, as it is when no "
        "fold finds any.",
    ),
    Claim(
        "BalancedBagging beats MetaCost, AdaCost and CSB",
        "V.2.1",
        (1, 2, 3, 4),
        tuple(beats(BAGGING, rival, f"against {rival}") for rival in _RIVALS),
        "30 J48 at ratio 0.775, which the report's text names, beat each rival at the cost that "
        "did best in the report: 35, 28 and 20 before scaling. The report's own figures put that "
        "AdaCost level with it.",
        doubt="our CSB is a weak rival",
    ),
    Claim(
        "BalancedBagging's best ratio is below 1",
        "V.2.1",
        (4,),
        (beats(BAGGING, EXPERTS[0], "ratio 0.775 against 1"),),
        "BalancedBagging of 30 J48 does better at the ratio that the report names, 0.775, than "
        "at 1.",
    ),
    Claim(
        "More members help",
        "V.2.1",
        (4,),
        (beats(BAGGING, "BalancedBagging, 10 members", "30 members against 10"),),
        "BalancedBagging at ratio 0.775 does better with 30 J48 than with 10.",
    ),
    Claim(
        "MarginBoost matches BalancedBagging",
        "V.2.2",
        (4, 8),
        (matches(BOOSTING, BAGGING, 0.05),),
        "MarginBoost over SMO, at the cost of 23 that Table 11 uses, is within 0.05 of "
        "BalancedBagging. Finding no difference is not enough: the whole interval must be that "
        "close.",
    ),
    OVERCONFIDENT,
    SAME_ROWS,
    Claim(
        "More clusters hurt",
        "V.2.3",
        (10,),
        (
            beats(
                "ClusteredSampling, 2 clusters",
                "ClusteredSampling, 10 clusters",
                "2 clusters against 10",
            ),
        ),
        "ClusteredSampling does better with 2 clusters than with 10, the ends of Table 10.",
    ),
    Claim(
        "The router adds a little",
        "V.2.4",
        (11,),
        tuple(beats("Router", expert, f"against its {family(expert)}") for expert in EXPERTS),
        "the router, with the 7 inner folds that the report names, beats each of its three "
        "experts.",
    ),
    BARYCENTRES_HELP,
)
#: The question that the report does not ask.
BASELINE = Claim(
    "The report's methods beat logistic regression",
    "",
    (),
    tuple(beats(name, "Logistic regression", f"{name} against it") for name in (BAGGING, "Router")),
    "BalancedBagging and the router each beat Weka's Logistic, which calls a row an event when its "
    "probability is above the training fold's share of events.",
)
