"""The versions of installed libraries, which results and stored models depend on."""

from functools import cache
from importlib.metadata import version

#: All those that can change a fit.
OF_FITS = ("numpy", "scipy", "scikit-learn", "lightgbm")


def versions(*names: str) -> dict[str, str]:
    return {name: _version(name) for name in names}


@cache
def _version(name: str) -> str:
    return version(name)
