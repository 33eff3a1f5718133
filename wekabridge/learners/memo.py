"""Sharing identical fits between schemes.

A member depends on its rows, weights, labels and seed, not on the ensemble around it. So 10, 20
and 30 members are one fit, and MetaCost's bag serves every cost.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import sha256

import numpy as np

from wekabridge.learners.model import Model
from wekabridge.learners.sample import Sample

# A model's size grows at most with its training rows, plus a fixed part worth about this many.
_ROWS_PER_MODEL = 200


class Memo:
    """The most recently used models, up to a total of training rows."""

    def __init__(self, max_rows: int) -> None:
        self.hits = 0
        self.misses = 0
        self._room = max_rows
        self._models: OrderedDict[Hashable, tuple[Model, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Model | None:
        with self._lock:
            if key not in self._models:
                self.misses += 1
                return None
            self.hits += 1
            self._models.move_to_end(key)
            return self._models[key][0]

    def put(self, key: Hashable, model: Model, rows: int) -> None:
        with self._lock:
            if key not in self._models:
                self._models[key] = model, rows + _ROWS_PER_MODEL
                self._room -= rows + _ROWS_PER_MODEL
            while self._room < 0:
                self._room += self._models.popitem(last=False)[1][1]


_memo: ContextVar[Memo | None] = ContextVar("memo", default=None)


@contextmanager
def shared_fits(max_rows: int = 5_000_000) -> Iterator[Memo]:
    """Inside this block, a member that was already fitted is used again. No result changes.

    Parameters
    ----------
    max_rows
        The most training rows, over all the members, whose models are kept.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> with wb.shared_fits() as shared:  # 10 trees are grown, not 15
    ...     models = [wb.BalancedBagging(n_estimators=n).fit(data) for n in (5, 10)]
    >>> shared.misses
    10
    """
    memo = _memo.get() or Memo(max_rows)
    token = _memo.set(memo)
    try:
        yield memo
    finally:
        _memo.reset(token)


def fit_once(
    identity: Callable[[], str],
    takes_seed: bool,
    samples: Sequence[Sample],
    fit: Callable[[Sequence[Sample]], list[Model]],
) -> list[Model]:
    memo = _memo.get()
    if memo is None:
        return fit(samples)
    learner = identity()
    keys = [(learner, *_content(sample, takes_seed)) for sample in samples]
    models = {key: model for key in keys if (model := memo.get(key)) is not None}
    wanted = {key: s for key, s in zip(keys, samples, strict=True) if key not in models}
    for key, model in zip(wanted, fit(list(wanted.values())) if wanted else (), strict=True):
        models[key] = model
        memo.put(key, model, len(wanted[key]))
    return [models[key] for key in keys]


def _content(sample: Sample, takes_seed: bool) -> tuple[Hashable, ...]:
    rows = sha256(sample.rows.astype(np.int32).data)
    rows.update(sample.y.astype(np.int32).data)
    rows.update(np.ascontiguousarray(sample.w).data)
    return sample.table.digest, rows.digest(), takes_seed and (sample.seed, sample.reseeds)
