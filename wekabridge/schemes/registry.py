"""Reading scheme strings. `Learner.to_scheme` writes them."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

from wekabridge.jvm.batch import UnknownSchemeError
from wekabridge.learners.base import PACKAGE, Learner
from wekabridge.learners.c45.learner import C45
from wekabridge.learners.nested import Nested
from wekabridge.learners.options import Option, Switch, Whole, options_of
from wekabridge.learners.scikit import ScikitLearner
from wekabridge.learners.weka import J48, SMO, WekaClassifier
from wekabridge.schemes.auto_router.scheme import AutoRouter
from wekabridge.schemes.balanced_bagging import BalancedBagging
from wekabridge.schemes.calibrated import Calibrated
from wekabridge.schemes.clustered_sampling import ClusteredSampling
from wekabridge.schemes.cost_boosting import CSB, AdaCost
from wekabridge.schemes.cutoff import Cutoff
from wekabridge.schemes.margin_boost import MarginBoost
from wekabridge.schemes.meta_cost import MetaCost
from wekabridge.schemes.minimum_risk import MinimumRisk
from wekabridge.schemes.resampled import Resampled
from wekabridge.schemes.router import Router
from wekabridge.support.errors import InputError, suggestion
from wekabridge.support.quoting import join_words, split_words

#: The schemes that Weka finds under `weka.classifiers.imbalance`.
SCHEMES: tuple[type[Learner], ...] = (
    BalancedBagging,
    MarginBoost,
    ClusteredSampling,
    Router,
    MetaCost,
    MinimumRisk,
    AdaCost,
    CSB,
    Resampled,
    Calibrated,
    Cutoff,
    AutoRouter,
    C45,
    ScikitLearner,
)
Classes = Mapping[str, type[Learner]]
_LEARNERS: tuple[type[Learner], ...] = (J48, SMO, WekaClassifier)
CLASSES: Classes = {cls.name: cls for cls in SCHEMES + _LEARNERS}
_OURS = {full: cls.name for cls in SCHEMES for full in (cls.name, f"{PACKAGE}.{cls.name}")}
_WEKAS = {full: cls.name for cls in (J48, SMO) for full in (cls.name, cls.java_class)}
#: Weka's general options, which any of its classifiers takes. They change no result of ours.
_GENERAL = (
    *(Option(name, f"-{name}", None, Whole(), "") for name in ("batch-size", "num-decimal-places")),
    *(
        Option(name, f"-{name}", False, Switch(), "")
        for name in ("output-debug-info", "do-not-check-capabilities")
    ),
)


def parse_scheme(text: str, classes: Classes = CLASSES) -> Learner:
    """The learner that a scheme string describes, checked. `classes` builds each part by name."""
    learner = parse_unchecked(text, classes)
    try:
        learner.check()
    except UnknownSchemeError as error:
        raise InputError(f"{error}{suggestion(error.args[0], CLASSES)}") from None
    return learner


def parse_unchecked(text: str, classes: Classes = CLASSES) -> Learner:
    return _parse(split_words(text), classes)


def scheme_help(scheme: type[Learner]) -> str:
    """What a scheme does, and each option with its Python name and default."""
    lines = [inspect.cleandoc(scheme.__doc__ or ""), ""]
    for option in options_of(scheme):
        default = f"; default {option.default_text}" if option.default_text else ""
        lines += [
            f"{option.flag} ({option.name}): {option.kind.allowed}{default}",
            f"    {option.help}",
        ]
    return "\n".join(lines).strip()


def _parse(words: list[str], classes: Classes) -> Learner:
    if not words:
        raise InputError("the scheme is empty: name one, such as BalancedBagging")
    name, *options = words
    if name in _OURS:
        return _build(classes[_OURS[name]], options, classes, _GENERAL)
    if name in _WEKAS:
        try:
            return _build(classes[_WEKAS[name]], options, classes)
        except InputError:
            pass  # Weka knows more options than we declare, so it has the last word.
    values: dict[str, Any] = {"scheme": join_words(words)}
    return classes[WekaClassifier.name](**values)


def _build(
    cls: type[Learner], words: list[str], classes: Classes, passed_over: Sequence[Option] = ()
) -> Learner:
    options = {option.flag: option for option in (*options_of(cls), *passed_over)}
    values: dict[str, Any] = {}
    given, base_options = _pairs(cls, options, words)
    if base_options and "-W" not in dict(given):
        default = options["-W"].kind if "-W" in options else None
        if not isinstance(default, Nested):
            raise InputError(f"{cls.name} has no base learner to take the options after --")
        given.append(("-W", default.defaults[0].short_scheme()))
    for flag, text in given:
        option, kind = options[flag], options[flag].kind
        if isinstance(kind, Nested) and kind.many:
            values.setdefault(option.name, []).append(parse_unchecked(text, classes))
        elif option.name in values:
            raise InputError(f"{cls.name}: {flag} is given twice")
        elif isinstance(kind, Nested):
            rest = base_options if flag == "-W" else []
            values[option.name] = _parse(split_words(text) + rest, classes)
        else:
            values[option.name] = True if isinstance(kind, Switch) else option.parse(cls.name, text)
    for option in passed_over:
        values.pop(option.name, None)
    return cls(**values)


def _pairs(
    cls: type[Learner], options: dict[str, Option], words: list[str]
) -> tuple[list[tuple[str, str]], list[str]]:
    """Each flag with its text, and the words after `--`."""
    name = cls.name
    pairs: list[tuple[str, str]] = []
    rest = iter(words)
    for flag in rest:
        if flag == "--":
            break
        if flag not in options:
            hint = (
                "a base learner's options go after --" if "-W" in dict(pairs) else cls.other_options
            )
            taken = "; ".join(filter(None, [" ".join(o.flag for o in options_of(cls)), hint]))
            raise InputError(f"{name} has no option {flag!r}: it takes {taken}")
        text = "" if isinstance(options[flag].kind, Switch) else next(rest, None)
        if text is None:
            raise InputError(f"{name}: {flag} needs a value")
        pairs.append((flag, text))
    return pairs, list(rest)
