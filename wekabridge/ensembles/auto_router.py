"""A router over rebalanced experts of different families."""

from dataclasses import dataclass

from wekabridge.ensembles.costs import CostSensitive


@dataclass(eq=False, repr=False)
class AutoRouter(CostSensitive):
    """A router over rebalanced experts of different families, which needs no tuning."""

    name = "AutoRouter"
