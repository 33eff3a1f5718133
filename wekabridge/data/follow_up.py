"""From a follow-up time and how it ended to "the event within a horizon"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wekabridge.data.event import means_absence
from wekabridge.support.errors import InputError, notice
from wekabridge.support.text import counted, listed
from wekabridge.support.types import Floats, Mask

#: With fewer rows than this still followed at the horizon, each stands for very many.
_FEW_AT_RISK = 20


class FollowUp(NamedTuple):
    """The column of times, and the horizon in the same unit."""

    name: str
    horizon: float

    @classmethod
    def given(cls, name: str | None, horizon: float | None) -> "FollowUp | None":
        if name is None and horizon is None:
            return None
        if name is None or horizon is None:
            raise InputError("--follow-up and --horizon go together: give both, or neither")
        return cls(name, horizon)

    def __str__(self) -> str:
        return f"by {self.name} = {self.horizon:g}"


def endings(name: str, labels: Sequence[str], event: str | None) -> tuple[str, str]:
    """The labels of censoring and of the event. Over a long follow-up the event is often common."""
    if event is None:
        named = ["2"] if set(labels) == {"1", "2"} else [x for x in labels if not means_absence(x)]
        # In a column called censored, 1 may mean either.
        if len(named) != 1 or re.match("cens|alive|surviv", name, re.I):
            raise InputError(
                f"{name!r} ends follow-up in {listed(labels)}: say which is the event with --event"
            )
        event = named[0]
    others = [label for label in labels if label != event]
    censored = others if len(others) == 1 else list(filter(means_absence, others))
    if len(censored) != 1:
        raise InputError(
            f"beside the event, {name!r} needs one label, such as 0 or censored, for follow-up "
            f"that ended with nothing: it has {listed(labels)}"
        )
    return censored[0], event


def censoring_weights(
    follow_up: FollowUp, times: Floats, censored: Mask, weights: Floats
) -> Floats:
    """0 for a row censored before the horizon, and else its weight over its chance not to be.

    That chance is Kaplan and Meier's. At equal times, an event comes before a censoring.
    """
    name, horizon = follow_up
    if (bad := (times < 0) | np.isinf(times)).any():
        raise InputError(f"the follow-up {name!r} cannot be {times[bad][0]:g}: it is a time from 0")
    at_risk = int((times >= horizon).sum())
    if not at_risk:
        raise InputError(
            f"the horizon {horizon:g} is past all follow-up: the longest {name!r} is "
            f"{times.max(initial=0):g}, and the horizon must be in the same unit"
        )
    _, level = np.unique(np.minimum(times, horizon), return_inverse=True)
    lost = censored & (times < horizon)
    leaving, ending = np.bincount(level, weights * lost), np.bincount(level, weights)
    later = np.append(np.cumsum(ending[::-1])[-2::-1], 0)
    staying = later[:-1] / (later + leaving)[:-1]
    chance = np.append(1, np.cumprod(staying))
    if lost.any():
        notice(
            f"follow-up ends before the horizon in {counted(int(lost.sum()), 'row')} without the "
            "event, so the rows that were followed for longer are weighted to stand for them"
        )
        if at_risk < _FEW_AT_RISK:
            notice(f"only {counted(at_risk, 'row')} reach the horizon: choose an earlier one")
    return np.where(lost, 0, weights / chance[level])
