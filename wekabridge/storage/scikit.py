"""scikit-learn members, through skops and an allow-list."""

import warnings
from importlib import import_module
from typing import Any

from wekabridge.storage.scikit_versions import LOSSES, answer_to_old_names, complete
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
    from sklearn.exceptions import InconsistentVersionWarning

    answer_to_old_names()
    # `scikit_versions.verified` finds out what this warning only fears.
    with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
        members = list(skops.io.loads(content, trusted=_trusted(content, trust)))
    complete(members)
    return members


def _trusted(content: bytes, trust: Trust) -> list[str]:
    """The types that skops does not vouch for, once each is known to be allowed."""
    import skops.io

    names: list[str] = skops.io.get_untrusted_types(data=content)
    for name in names:
        if not (name in _ALSO_SAFE or name.startswith(trust.prefixes) or _is_scikits_own(name)):
            raise InputError(
                f"the class {name} is outside the allow-list; if you trust it, name it in "
                "WEKABRIDGE_ALLOW_CLASSES"
            )
    return names


def _is_scikits_own(name: str) -> bool:
    module, _, attribute = name.rpartition(".")
    module = LOSSES[1] if module in LOSSES else module
    if not module.startswith("sklearn.") or "test" in module or "externals" in module:
        return False
    found = getattr(import_module(module), attribute)
    # A module also holds whatever it imports.
    home = str(getattr(found, "__module__", ""))
    if isinstance(found, type):
        return home.startswith("sklearn.") or home in LOSSES
    return home.startswith(_PURE_FUNCTIONS)
