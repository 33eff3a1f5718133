"""What the worker does for Weka: train a model, score rows, rebalance rows, and report."""

import io
import time
import traceback
import warnings
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.matrix import as_sparse, column_of, compact, side_by_side
from wekabridge.learners.fitted import Fitted
from wekabridge.learners.model import checked_prediction
from wekabridge.plugin.drawing import drawing
from wekabridge.plugin.pipe import read_message
from wekabridge.plugin.training import fit_for_weka, prepare, resample_for_weka
from wekabridge.storage.archive import from_bytes, to_bytes
from wekabridge.support import parallel
from wekabridge.support.errors import InputError, Notice, SetupError
from wekabridge.support.types import Matrix

#: Waking another thread takes longer than scoring this many.
_ROWS_FOR_ONE_THREAD = 16
_FIRST_CAPACITY = 4
_MOST_STORED_BYTES = 1 << 28
_SPARSE_CELL = np.dtype([("row", "<i4"), ("place", "<i4"), ("value", "<f8")])

Parts = Iterator[bytes]


class ModelCache:
    """The models last used. Weka has each one's archive, so a dropped model is only loaded again.

    Each such load makes room for one more. Builds alone keep memory flat, and an outer ensemble
    that asks its members row by row soon finds them all here.
    """

    def __init__(self) -> None:
        self.capacity = _FIRST_CAPACITY
        self._models: OrderedDict[bytes, tuple[Fitted, int]] = OrderedDict()
        self._bytes = 0

    def get(self, key: bytes) -> Fitted | None:
        if key not in self._models:
            return None
        self._models.move_to_end(key)
        return self._models[key][0]

    def put(self, key: bytes, fitted: Fitted, size: int) -> None:
        self._models[key] = fitted, size
        self._bytes += size
        while len(self._models) > (self.capacity if self._bytes <= _MOST_STORED_BYTES else 1):
            self._bytes -= self._models.popitem(last=False)[1][1]


class Service:
    """Models pass no allow-list here: Weka's own `.model` around them can hold any class."""

    def __init__(self) -> None:
        self._models = ModelCache()

    def answer(self, request: list[bytes]) -> list[bytes]:
        kind, key, *parts = request
        try:
            services = {
                b"prepare": self._prepare,
                b"train": self._train,
                b"score": self._score,
                b"resample": self._resample,
                b"report": self._report,
            }
            return services[kind](key, iter(parts))
        except (InputError, SetupError, OSError) as error:
            message = str(error)
        except MemoryError:
            message = "Python ran out of memory: use fewer rows or members."
        except Exception as error:
            traceback.print_exc()
            message = (
                f"Python failed with {type(error).__name__}: {error}\n"
                "Try other options or another learner. The traceback is in Weka's log."
            )
        return [b"error", _encoded(message)]

    def _prepare(self, key: bytes, parts: Parts) -> list[bytes]:
        prepare(next(parts).decode())
        return [b"ready"]

    def _train(self, key: bytes, parts: Parts) -> list[bytes]:
        scheme, start = next(parts).decode(), time.process_time()
        with _notices() as notices:
            fitted = fit_for_weka(scheme, _data(parts))
        seconds = time.process_time() - start
        archive = to_bytes(fitted, compress=False, trusted=True)
        self._models.put(key, fitted, len(archive))
        texts = "".join(notices), str(fitted), drawing(fitted.model, fitted.header), str(seconds)
        return [b"model", archive, *map(_encoded, texts)]

    def _resample(self, key: bytes, parts: Parts) -> list[bytes]:
        with _notices() as notices:
            kept, cells, weights = resample_for_weka(next(parts).decode(), _data(parts))
        new = as_sparse(side_by_side([cells, weights])).tocoo()
        rows = np.rec.fromarrays([new.row, new.col, new.data], _SPARSE_CELL)
        return [b"rows", kept.astype("<i4").tobytes(), rows.tobytes(), _encoded("".join(notices))]

    def _report(self, key: bytes, parts: Parts) -> list[bytes]:
        from wekabridge.plugin.report import open_report  # matplotlib takes a second to load

        folder, event, target = Path(next(parts).decode()), int(next(parts)), _attribute(parts)
        rows = np.frombuffer(b"".join(parts), "<f8").reshape(-1, len(target.values) + 2)
        return [b"page", _encoded(open_report(folder, target, event, rows))]

    def _score(self, key: bytes, parts: Parts) -> list[bytes]:
        fitted, archive = self._models.get(key), next(parts)
        if fitted is None:
            if not archive:
                return [b"unknown"]
            fitted = from_bytes(archive, trusted=True)
            self._models.capacity += 1
            self._models.put(key, fitted, len(archive))
        width = len(fitted.given_columns)
        X = fitted.inputs_of(_rows(parts, width)[:, :width])
        with parallel.using(1 if X.shape[0] <= _ROWS_FOR_ONE_THREAD else None):
            scores, risks = checked_prediction(fitted.model, fitted.header, X)
        distribution = risks if fitted.risks_in_weka and risks is not None else scores
        return [b"scores", distribution.astype("<f8").tobytes()]


@contextmanager
def _notices() -> Iterator[list[str]]:
    """Once the block has ended, a line for each warning in it."""
    lines: list[str] = []
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always", Notice)
        yield lines
    firsts = dict.fromkeys(str(each.message).strip().partition("\n")[0] for each in raised)
    lines += [f"Notice: {line}\n" for line in firsts]


def _data(parts: Parts) -> Dataset:
    columns = _columns(next(parts))
    rows = _rows(parts, len(columns) - 1)
    return Dataset(columns, rows[:, :-1], column_of(rows, len(columns)).copy())


@lru_cache(maxsize=1)
def _columns(message: bytes) -> tuple[Attribute, ...]:
    """Every fold has the same ones."""
    parts = iter(read_message(io.BytesIO(message)))
    return tuple(_attribute(parts) for _ in range(int(next(parts))))


def _attribute(parts: Parts) -> Attribute:
    texts: list[Any] = [next(parts).decode() for _ in range(5)]
    name, kind, pattern, weight, count = texts
    labels = tuple(next(parts).decode() for _ in range(int(count)))
    return Attribute(name, kind, labels, pattern, float(weight))


def _rows(parts: Parts, width: int) -> Matrix:
    """Each row is `width` cells, its class and its weight."""
    if next(parts) == b"dense":
        return np.frombuffer(b"".join(parts), "<f8").reshape(-1, width + 2)
    from scipy.sparse import coo_array

    shape, cells = (int(next(parts)), width + 2), np.frombuffer(b"".join(parts), _SPARSE_CELL)
    return compact(as_sparse(coo_array((cells["value"], (cells["row"], cells["place"])), shape)))


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
