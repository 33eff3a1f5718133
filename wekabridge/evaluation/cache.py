"""Finished folds on disk, one small file each, so that a killed run resumes."""

import io
from hashlib import sha256
from pathlib import Path

import numpy as np

from wekabridge.evaluation.unit import Part, Unit
from wekabridge.learners.model import Prediction
from wekabridge.support.files import atomic_write

_SEAL_BYTES = sha256().digest_size


class Cache:
    """An entry is a hash of its key and its body, then the body: NumPy arrays, with no pickle."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder

    def get(self, unit: Unit, scheme: str) -> Part | None:
        """None if the entry is absent or damaged."""
        path = self._path(unit, scheme)
        content = path.read_bytes() if path.is_file() else b""
        seal, body = content[:_SEAL_BYTES], content[_SEAL_BYTES:]
        if seal != _seal(path, body):
            return None
        with np.load(io.BytesIO(body), allow_pickle=False) as arrays:
            prediction = Prediction(arrays["scores"], arrays.get("risks"))
            return Part(prediction, tuple(arrays["notices"].tolist()))

    def put(self, unit: Unit, scheme: str, part: Part) -> None:
        arrays = {name: a for name, a in part.prediction._asdict().items() if a is not None}
        body, path = io.BytesIO(), self._path(unit, scheme)
        np.savez_compressed(body, notices=np.array(part.notices, dtype=str), **arrays)
        with atomic_write(path) as out:
            out.write(_seal(path, body.getvalue()) + body.getvalue())

    def _path(self, unit: Unit, scheme: str) -> Path:
        task, fold = unit.task, unit.fold
        names = (
            unit.libraries(scheme),
            task.table.digest,
            task.tested.digest,
            scheme,
            len(fold.train),
        )
        key = sha256(repr(names).encode() + np.concatenate(fold).astype(np.int32).tobytes())
        return self._folder / f"{key.hexdigest()[:32]}.fold"


def _seal(path: Path, body: bytes) -> bytes:
    return sha256(path.name.encode() + body).digest()
