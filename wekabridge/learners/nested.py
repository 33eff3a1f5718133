"""Options whose values are other learners."""

from typing import Any

from wekabridge.learners.base import Learner
from wekabridge.learners.options import Kind
from wekabridge.learners.scikit import ScikitLearner


class Nested(Kind):
    """Another scheme, or with `many` a list of them. `defaults` is what None stands for."""

    def __init__(self, *defaults: Learner, many: bool = False) -> None:
        self.defaults = defaults
        self.many = many
        self.allowed = "a non-empty list of classifiers" if many else "a classifier"

    def accepts(self, value: Any) -> bool:
        if self.many and not (isinstance(value, list | tuple) and value):
            return False
        parts = value if self.many else [value]
        return all(
            not isinstance(part, type) and (hasattr(part, "train") or hasattr(part, "fit"))
            for part in parts
        )

    def learners(self, value: Any) -> list[Learner]:
        if value is None:
            return list(self.defaults)
        return [as_learner(part) for part in (value if self.many else [value])]

    def words(self, flag: str, value: Any, package: str | None) -> list[str]:
        parts = self.learners(value)
        if flag != "-W":
            return [word for part in parts for word in (flag, part.to_scheme(package))]
        name, *options = parts[0].words(package)
        return [flag, name, *(["--", *options] if options else [])]

    def default_text(self, default: Any) -> str:
        return ", ".join(learner.short_scheme() for learner in self.defaults)


def as_learner(classifier: Any) -> Learner:
    """One of ours as it is, and a scikit-learn classifier wrapped."""
    return classifier if isinstance(classifier, Learner) else ScikitLearner(classifier)
