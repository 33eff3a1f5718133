"""`java.util.Random`'s stream and Weka's uses of it, so that both languages draw the same rows."""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from wekabridge.support.types import Floats, Ints

_MULTIPLIER = 0x5DEECE66D
_MASK = (1 << 48) - 1
_BLOCK = 1 << 14
# After k steps a state s has become _SCALE[k-1] * s + _SHIFT[k-1], modulo 2**48.
_SCALE = np.cumprod(np.full(_BLOCK, _MULTIPLIER, dtype=np.uint64))
_SHIFT = 11 * (np.cumsum(_SCALE) - _SCALE + 1)


class JavaRandom:
    def __init__(self, seed: int) -> None:
        self._state = (_java_int(int(seed)) ^ _MULTIPLIER) & _MASK

    def seeds(self, count: int) -> list[int]:
        """`nextInt()`, `count` times."""
        return [_java_int(bits) for bits in (self._states(count) >> 16).tolist()]

    def doubles(self, count: int) -> Floats:
        """`nextDouble()`, `count` times."""
        return _as_doubles(self._states(2 * count))

    @classmethod
    def streams(cls, seeds: list[int], count: int) -> Iterator[Floats]:
        """Each seed's first `count` doubles as a row, many rows at a time if they are short."""
        if 2 * count > _BLOCK:
            yield from (cls(seed).doubles(count)[None] for seed in seeds)
            return
        starts = np.array([[cls(seed)._state] for seed in seeds], dtype=np.uint64)
        for some in np.array_split(starts, len(seeds) * count // (4 * _BLOCK) + 1):
            yield _as_doubles((_SCALE[: 2 * count] * some + _SHIFT[: 2 * count]) & _MASK)

    def below(self, bounds: Ints) -> Ints:
        """`nextInt(bound)` for each bound."""
        out = np.empty(len(bounds), dtype=np.int64)
        done = 0
        while done < len(bounds):
            bound = bounds[done : done + _BLOCK].astype(np.int64)
            states = self._states(len(bound))
            bits = (states >> 17).astype(np.int64)
            drawn = np.where(bound & (bound - 1) == 0, (bound * bits) >> 31, bits % bound)
            # Java redraws values from the last, incomplete run of the bound.
            redrawn = np.flatnonzero(bits - bits % bound + bound > 1 << 31)
            if len(redrawn):
                drawn, self._state = drawn[: redrawn[0]], int(states[redrawn[0]])
            out[done : done + len(drawn)] = drawn
            done += len(drawn)
        return out

    def shuffled(self, items: Ints) -> Ints:
        """The order that `Instances.randomize` gives."""
        partners = np.append(self.below(np.arange(len(items), 1, -1)), 0)[::-1]
        return items[_after_swaps(partners)] if len(items) else items

    def _states(self, count: int) -> NDArray[np.uint64]:
        states = np.empty(count, dtype=np.uint64)
        for start in range(0, count, _BLOCK):
            size = min(_BLOCK, count - start)
            states[start : start + size] = (_SCALE[:size] * self._state + _SHIFT[:size]) & _MASK
            self._state = int(states[start + size - 1])
        return states


class Bootstrap:
    """Draws positions with replacement, by weight, as `Instances.resampleWithWeights` does."""

    def __init__(self, size: int, weights: Floats | None = None) -> None:
        self._size = size
        self._table = None if weights is None or np.ptp(weights) == 0 else _alias_table(weights)

    def pick(self, uniforms: Floats) -> Ints:
        scaled = self._size * uniforms
        slots = scaled.astype(np.int32)
        if self._table is None:
            return slots
        limits, aliases = self._table
        return np.where(scaled < limits[slots], slots, aliases[slots])


def total(values: Floats) -> Floats:
    """The sum along the last axis, left to right as in Java. NumPy's own sum is pairwise."""
    if values.ndim > 1:  # few classes and many rows
        return reduce(np.add, np.moveaxis(values, -1, 0))
    return np.cumsum(values)[-1]


def _as_doubles(states: NDArray[np.uint64]) -> Floats:
    return (((states[..., ::2] >> 22) << 27) + (states[..., 1::2] >> 21)) * 2.0**-53


def _java_int(value: int) -> int:
    return (value + (1 << 31)) % (1 << 32) - (1 << 31)


def _after_swaps(partners: Ints) -> Ints:
    """Where each item comes from, once each j from last to first is swapped with partners[j] <= j.

    Step j takes what the previous step with the same partner left there, or else the original.
    What a step leaves is what the last step to choose its position left, and so on up a chain.
    """
    size = len(partners)
    targets, steps = np.divmod(np.sort(partners * size + np.arange(size)), size)
    same = targets[1:] == targets[:-1]
    leaves = np.arange(size)
    last = np.append(True, ~same)
    leaves[targets[last]] = steps[last]
    while not np.array_equal(further := leaves[leaves], leaves):
        leaves = further
    sources = partners.copy()
    sources[steps[:-1][same]] = leaves[steps[1:][same]]
    return sources


def _alias_table(weights: Floats) -> tuple[Floats, Ints]:
    """Walker's table. Which row becomes whose alias follows Weka, since the draws depend on it."""
    size = len(weights)
    scaled = size * (weights / total(weights))
    small = np.flatnonzero(scaled < 1).tolist()
    queue = small + np.flatnonzero(scaled >= 1)[::-1].tolist()
    share, aliases, large = scaled.tolist(), [0] * size, len(small)
    for row in queue[:-1] if small else ():
        if large >= size:
            break
        aliases[row] = donor = queue[large]
        share[donor] += share[row] - 1
        large += share[donor] < 1
    return np.array(share) + np.arange(size), np.array(aliases, dtype=np.int32)
