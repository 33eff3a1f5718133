"""scikit-learn members, through skops and an allow-list."""

from importlib import import_module
from typing import Any

from wekabridge.storage.trust import TOTAL, Trust
from wekabridge.support.errors import InputError

_ALSO_SAFE = (
    "numpy.dtype",
    "functools.partial",
    "sklearn.utils.validation.check_array",
    "scipy.sparse._csr.csr_array",
    "scipy.sparse._csr.csr_matrix",
)
#: Scores, kernels and tests, which only compute. Other functions of scikit-learn's fetch or write.
_PURE_FUNCTIONS = ("sklearn.metrics.", "sklearn.feature_selection.")


def dumps(estimators: list[Any], trust: Trust) -> bytes:
    import skops.io

    content: bytes = skops.io.dumps(estimators)
    if trust is not TOTAL:
        _trusted(content, trust)
    return content


def loads(content: bytes, trust: Trust) -> list[Any]:
    import skops.io

    return list(skops.io.loads(content, trusted=_trusted(content, trust)))


def _trusted(content: bytes, trust: Trust) -> list[str]:
    """The types that skops does not vouch for, once each is known to be allowed."""
    import skops.io

    names: list[str] = skops.io.get_untrusted_types(data=content)
    for name in names:
        if not (name in _ALSO_SAFE or _is_scikits_own(name) or name.startswith(trust.prefixes)):
            raise InputError(
                f"the class {name} is outside the allow-list; if you trust it, name it in "
                "WEKABRIDGE_ALLOW_CLASSES"
            )
    return names


def _is_scikits_own(name: str) -> bool:
    module, _, attribute = name.rpartition(".")
    if not module.startswith("sklearn.") or "test" in module or "externals" in module:
        return False
    try:
        found = getattr(import_module(module), attribute, None)
    except ImportError:
        return False
    # A module also holds whatever it imports.
    home = str(getattr(found, "__module__", ""))
    return home.startswith("sklearn." if isinstance(found, type) else _PURE_FUNCTIONS)
