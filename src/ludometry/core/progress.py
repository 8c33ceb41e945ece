"""How subjects tell a front what is going on, without printing.

A front installs a `Listener` with `listening`. Without one, as in a user's own program, tasks are silent and
notes go to the `ludometry` logger.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Protocol, TypeAlias

Advance: TypeAlias = Callable[[float], None]
"""Reports that this much more of a task is done. Any thread may call it."""


class Listener(Protocol):
    def note(self, message: str) -> None: ...

    def task(self, description: str, total: float | None) -> AbstractContextManager[Advance]: ...


class _Logger:
    def note(self, message: str) -> None:
        import logging

        logging.getLogger("ludometry").warning(message)

    def task(self, description: str, total: float | None) -> AbstractContextManager[Advance]:
        return nullcontext(lambda amount: None)


_DEFAULT: Listener = _Logger()
_listener: ContextVar[Listener] = ContextVar("listener", default=_DEFAULT)
_said: set[str] = set()

COMPILING = "compiling kernels"
"""How the note starts that explains a slow first run."""


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send notes and progress to this listener for the length of the block."""
    token = _listener.set(listener)
    _said.clear()
    try:
        yield
    finally:
        _listener.reset(token)


def note(message: str) -> None:
    """Tell the user something that is not an error: an assumption made, rows left out."""
    _listener.get().note(message)


def note_once(message: str) -> None:
    """A note that many places may give, of which a listener needs only the first."""
    if message not in _said:
        _said.add(message)
        note(message)


def task(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Show work in progress: `with task("Playing", len(games)) as advance: ...`."""
    return _listener.get().task(description, total)
