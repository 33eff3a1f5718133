"""Newton's method for convex losses."""

from collections.abc import Callable

import numpy as np

from wekabridge.support.types import Floats

_MAX_STEPS = 100


def minimise(
    loss: Callable[[Floats], float],
    derivatives: Callable[[Floats], tuple[Floats, Floats]],
    start: Floats,
    tolerance: float,
    floor: Floats | float = -np.inf,
) -> tuple[Floats, Floats]:
    """The best point that is nowhere below `floor`, and the last Hessian.

    `derivatives` gives the gradient and the Hessian. It stops after a step that gains less than
    `tolerance`.
    """
    point, current = start, loss(start)
    for _ in range(_MAX_STEPS):
        gradient, hessian = derivatives(point)
        free = (point > floor) | (gradient < 0)
        step = np.zeros(len(point))
        step[free] = np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        while (tried := loss(moved := np.maximum(point - step, floor))) > current:
            step /= 2
        point, gain, current = moved, current - tried, tried
        if gain < tolerance:
            break
    return point, hessian
