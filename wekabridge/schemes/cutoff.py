"""Deciding at the threshold that meets a target."""

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np

from wekabridge.data.table import Header
from wekabridge.learners.base import Learner
from wekabridge.learners.model import Model, Prediction, Wrapping, normalised, section
from wekabridge.learners.options import Share, option
from wekabridge.learners.sample import Sample
from wekabridge.sampling.splits import Fold
from wekabridge.schemes.auto_router.scheme import AutoRouter
from wekabridge.schemes.base import Ensemble, folds_option, learner_option
from wekabridge.schemes.calibrated import with_risks
from wekabridge.schemes.risks import RisksAsScores, for_probabilities
from wekabridge.schemes.router import folds_with_notice
from wekabridge.support.errors import InputError, notice
from wekabridge.support.parallel import pmap
from wekabridge.support.types import Floats, Mask, Matrix

_DEFAULT_TARGET = ("recall", 0.9)
#: The most that the tie-breaker adds to a score.
_NUDGE = 1e-9
#: Scores are tied if fewer than this share of them differ.
_UNTIED = 0.99
_RANKED_ROWS = 20_000


@dataclass(eq=False, repr=False)
class Thresholded(Wrapping):
    """It flags a row whose value reaches `threshold`, and then scores the event above one half."""

    kind = "thresholded"
    event: int
    tie_breaker: Model | None
    threshold: float = 0.5
    purpose: str = "since there was nothing to tell apart"

    def predict(self, header: Header, X: Matrix) -> Prediction:
        scores = self.model.scores(header, X)
        value, threshold = self._value(header, X, scores), self.threshold
        flagged = value >= threshold
        room = np.where(flagged, 1 + 2 * _NUDGE - threshold, max(threshold, _NUDGE**2))
        margin = (value - threshold) / room
        event = 0.5 + np.where(flagged, np.maximum(margin, 1e-15), np.minimum(margin, -1e-15)) / 2
        # The likeliest other class takes all the rest, so that it wins wherever the event does not.
        others = np.delete(scores, self.event, axis=1) + 1e-300
        others *= (1 - event[:, None]) / others.max(axis=1, keepdims=True)
        decided = normalised(np.insert(others, self.event, event, axis=1))
        return Prediction(decided, scores if isinstance(self.model, RisksAsScores) else None)

    def values(self, sample: Sample) -> Floats:
        """What the threshold is compared with."""
        header, X = sample.header, sample.X
        return self._value(header, X, self.model.scores(header, X))

    def _scores(self, header: Header, X: Matrix) -> Floats:
        return self.predict(header, X).scores

    def _value(self, header: Header, X: Matrix, scores: Floats) -> Floats:
        second = self.tie_breaker.scores(header, X)[:, self.event] if self.tie_breaker else 0
        return scores[:, self.event] + _NUDGE * second

    def describe(self, header: Header) -> str:
        scale = "risk" if isinstance(self.model, RisksAsScores) else "score"
        rule = f"{header.classes[self.event]} from a {scale} of {self.threshold:.4g}"
        ties = "\nA linear model puts rows of equal score in order." * bool(self.tie_breaker)
        return f"{rule}, {self.purpose}.{ties}\n\n{section('The model', self.model, header)}"


class _TieBreaker(AutoRouter):
    panel: ClassVar = {"linear": AutoRouter.panel["linear"]}
    sparse_panel: ClassVar = {"linear": AutoRouter.sparse_panel["tf-idf linear"]}


def _target_option(flag: str, help: str) -> Any:
    return option(flag, None, Share(), help)


@dataclass(eq=False, repr=False)
class Cutoff(Ensemble):
    """Flags the event from the threshold that meets one target. With none, it is -recall 0.9.

    The threshold is found on held-out training rows, and is kept with the model.
    """

    name = "Cutoff"
    estimator: Any = learner_option(AutoRouter())
    recall: float | None = _target_option("-recall", "The share of the events to find.")
    specificity: float | None = _target_option("-specificity", "The share of other rows to clear.")
    top: float | None = _target_option("-top", "The share of all rows to flag.")
    risk: float | None = _target_option("-risk", "The risk from which to flag a row.")
    folds: int = folds_option(5, "The folds that give the held-out scores.")

    def check(self, header: Header | None = None) -> None:
        super().check(header)
        if len(given := self._given()) > 1:
            raise InputError(f"Cutoff takes one target, not -{' and -'.join(given)}")

    def advise(self, sample: Sample) -> None:
        super().advise(sample)
        name, share = self._target
        if name != "risk":
            count = int(self._concerned(self._training_rows(sample)).sum())
            if (needed := int(np.ceil(round(1 / min(share, 1 - share), 6))) - 1) > count:
                rows = {"recall": "events", "specificity": "other rows"}.get(name, "rows")
                notice(
                    f"Cutoff -{name} {share:g} cannot be reached with {count} {rows}: it takes at "
                    f"least {needed}, so the threshold is set at the most extreme of them"
                )

    def gives_risks(self) -> bool:
        return self.risk is not None or self.base_learner.gives_risks()

    def _given(self) -> dict[str, float]:
        shares = {name: getattr(self, name) for name in ("recall", "specificity", "top", "risk")}
        return {name: float(share) for name, share in shares.items() if share is not None}

    @property
    def _target(self) -> tuple[str, float]:
        return next(iter(self._given().items()), _DEFAULT_TARGET)

    @property
    def _ranker(self) -> Learner:
        learner = self.base_learner
        return for_probabilities(learner if self.risk is None else with_risks(learner))

    def _concerned(self, sample: Sample) -> Mask:
        """The rows that the target is a share of."""
        events, name = sample.y == sample.event, self._target[0]
        return {"recall": events, "specificity": ~events}.get(name, np.ones(len(sample), bool))

    def _constant(self, sample: Sample) -> Model:
        if not self.gives_risks():
            return super()._constant(sample)
        return Thresholded(self._ranker.train(sample), sample.event, None, self.risk or 0.5)

    def _fit(self, sample: Sample) -> Model:
        name, share = self._target
        model = Thresholded(self._ranker.train(sample), sample.event, None)
        values = model.values(_some(sample))
        if name == "risk":
            if values.max() < share:
                notice(f"Cutoff -risk {share:g} is above every risk that the training rows get")
            model.threshold, model.purpose = share, "as asked"
            return model
        if len(np.unique(values)) < _UNTIED * len(values):
            model.tie_breaker = _TieBreaker().train(sample)
        folds = folds_with_notice(sample, self.folds)
        held_out = np.concatenate(pmap(partial(self._held_out, sample, model), folds))
        tested = np.concatenate([fold.test for fold in folds])
        kept = self._concerned(sample)[tested]
        kept |= not kept.any()  # folds that follow the time may test no event
        below = share if name == "specificity" else 1 - share
        model.threshold = _quantile(held_out[kept], sample.w[tested][kept], below)
        model.purpose = f"which meets -{name} {share:g} on held-out training rows"
        return model

    def _held_out(self, sample: Sample, final: Thresholded, fold: Fold) -> Floats:
        """The values of a fold's held-out rows, on the scale of the final model.

        The two scales are matched by their quantiles on rows that both models were trained on.
        """
        seen = sample.take(fold.train)
        breaker = final.tie_breaker and _TieBreaker().train(seen)
        own = Thresholded(self._ranker.train(seen), sample.event, breaker)
        scales = (np.r_[0, np.sort(m.values(_some(seen))), 1 + _NUDGE] for m in (own, final))
        return np.asarray(np.interp(own.values(sample.take(fold.test)), *scales))


def _some(sample: Sample) -> Sample:
    return sample.take(np.arange(0, len(sample), 1 + len(sample) // _RANKED_ROWS))


def _quantile(values: Floats, weights: Floats, share: float) -> float:
    """A new value falls below the kth of n with a chance of k / (n + 1)."""
    order = np.argsort(values)
    weights = weights[order] / weights.mean()
    positions = (np.cumsum(weights) - (weights - 1) / 2) / (len(values) + 1)
    return float(np.interp(share, positions, values[order]))
