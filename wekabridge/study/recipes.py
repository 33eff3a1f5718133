"""The study's schemes. Every option is spelt out, so that no change of a default changes them."""

from dataclasses import dataclass

from wekabridge.learners.base import PACKAGE
from wekabridge.schemes.registry import parse_scheme
from wekabridge.study import published
from wekabridge.support.quoting import join_words

#: The share of events in training, for the ROC curves of section III.1.
EVENT_SHARES = (0.1, 0.25, 0.5)


@dataclass(frozen=True)
class Recipes:
    """The schemes for data with `class_ratio` common rows for each event."""

    class_ratio: float

    @property
    def cost_scale(self) -> float:
        same = round(self.class_ratio, 2) == published.RATIO
        return 1.0 if same else self.class_ratio / published.RATIO

    def cost(self, printed: float) -> float:
        """A cost of 1 means no cost at all, on any data."""
        return printed if printed == 1 else float(f"{printed * self.cost_scale:.4g}")

    def of(self, column: published.Column) -> str:
        value, base = column.value, column.base
        match column.algorithm:
            case "BalancedBagging":
                ratio = None if value == published.RATIO else value
                return _bagging(ratio, column.members or 30, base)
            case "ClusteredSampling":
                return _clustered(int(value))
            case "Router":
                return self._router(int(value))
            case algorithm:
                return self._by_cost(algorithm, value, base)

    def cast(self) -> dict[str, str]:
        """The schemes that the claims compare, by the names that they have on the page.

        All were chosen from the report alone: the setting that its text names or, for MetaCost,
        AdaCost and CSB, the column with the best published G-mean.
        """
        return {
            "Plain bagging": _bagging(None),
            "Boosting without costs": self._by_cost("MarginBoost", 1, "J48"),
            "MetaCost": self._by_cost("MetaCost", 35, "J48"),
            "AdaCost": self._by_cost("AdaCost", 28, "SMO"),
            "CSB": self._by_cost("CSB", 20, "SMO"),
            "BalancedBagging": _bagging(0.775),
            "BalancedBagging, ratio 1": _bagging(1),
            "BalancedBagging, 10 members": _bagging(0.775, 10),
            "BalancedBagging with barycentres": _sampled("barycentres", _bagging(0.775)),
            "MarginBoost": self._by_cost("MarginBoost", 23, "SMO"),
            "ClusteredSampling, 2 clusters": _clustered(2),
            "ClusteredSampling, 4 clusters": _clustered(4),
            "ClusteredSampling, 10 clusters": _clustered(10),
            "Router": self._router(7),
            # Without -cost the costs are each training fold's inverse class frequencies.
            "Logistic regression": "MinimumRisk -S 1 -W Logistic",
        }

    def trees_by_share(self) -> dict[float, str]:
        """One J48 for each share of events that dropping common rows can reach."""
        natural = 1 / (1 + self.class_ratio)
        higher = [share for share in EVENT_SHARES if share > natural]
        return {natural: "J48"} | {
            share: _sampled(f"under -ratio {(1 - share) / share:g}", "J48") for share in higher
        }

    def readable_router(self) -> str:
        """Section IV.4's example: one tree, on rebalanced rows, over two experts."""
        tree = _sampled("under -ratio 1", "J48")
        return _stacked([_bagging(1), _clustered(4)], tree, 7)

    def _by_cost(self, algorithm: str, cost: float, base: str) -> str:
        own = {
            "MetaCost": "",
            "AdaCost": " -variant 0",
            "CSB": " -variant 2",
            "MarginBoost": " -loss sigmoid -step 0.05",
        }[algorithm]
        return f"{algorithm} -I 30{own} -cost {self.cost(cost):g} -S 1 -W {base}"

    def _router(self, folds: int) -> str:
        experts = [_bagging(1), _clustered(4), self._by_cost("MarginBoost", 23, "SMO")]
        return _stacked(experts, _bagging(0.775), folds)


def for_explorer(scheme: str) -> str:
    return parse_scheme(scheme).to_scheme(PACKAGE)


def _bagging(ratio: float | None, members: int = 30, base: str = "J48") -> str:
    balance = "-ratio 1 -plain" if ratio is None else f"-ratio {ratio:g}"
    return f"BalancedBagging -I {members} {balance} -S 1 -W {base}"


def _clustered(clusters: int) -> str:
    return f"ClusteredSampling -I 30 -clusters {clusters} -nearest 4 -ratio 1 -S 1 -W SMO"


def _sampled(sampler: str, learner: str) -> str:
    name, _, options = learner.partition(" ")
    return f"Resampled -sampler {sampler} -S 1 -W {name}" + (f" -- {options}" if options else "")


def _stacked(experts: list[str], router: str, folds: int) -> str:
    flagged = [word for expert in experts for word in ("-B", expert)]
    return join_words(["Router", *flagged, "-M", router, "-X", str(folds), "-S", "1"])
