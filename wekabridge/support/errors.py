"""What we tell users when something is wrong."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches


class InputError(ValueError):
    """Bad data or options. The message is one line that names the cause; a command exits 2.

    Examples
    --------
    >>> import wekabridge as wb
    >>> try:
    ...     wb.read_data("framingam")
    ... except wb.InputError as error:
    ...     print(error)
    there is no file framingam (did you mean 'framingham'?)
    """


class SetupError(RuntimeError):
    """The machine cannot do the work. The message is one line with the remedy; a command exits 1.

    Examples
    --------
    >>> import wekabridge as wb
    >>> try:
    ...     model = wb.J48().fit(wb.read_data("framingham"))
    ... except wb.SetupError as error:  # such as a wrong JAVA_HOME
    ...     print(error)
    """


class Notice(UserWarning):
    """The category of warnings that say what was inferred, or what you should know.

    Examples
    --------
    >>> import wekabridge as wb
    >>> import warnings
    >>> with warnings.catch_warnings(action="ignore", category=wb.Notice):
    ...     model = wb.C45().fit([[1], [2], [3], [4]], [0, 0, 0, 1])
    """


_about = ContextVar("about", default="")
_keepers: ContextVar[tuple[list[str], ...]] = ContextVar("keepers", default=())


def notice(message: str) -> None:
    for kept in _keepers.get():
        if message not in kept:
            kept.append(message)
    about = _about.get()
    warnings.warn(f"{about}: {message}" if about else message, Notice, stacklevel=2)


@contextmanager
def kept_notices(about: str = "") -> Iterator[list[str]]:
    """Also keep the block's notices, each once, and say what they are about. Safe with threads."""
    kept: list[str] = []
    tokens = _about.set(about or _about.get()), _keepers.set((*_keepers.get(), kept))
    try:
        yield kept
    finally:
        _about.reset(tokens[0])
        _keepers.reset(tokens[1])


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, if any is near."""
    by_lower = {name.lower(): name for name in known}
    near = get_close_matches(word.lower(), by_lower, n=1)
    return f" (did you mean {by_lower[near[0]]!r}?)" if near else ""
