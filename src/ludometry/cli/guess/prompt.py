"""Reads what a player types, from a terminal or a pipe."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from ludometry.cli import output
from ludometry.core.errors import InputError
from ludometry.core.text import tidy

_LONGEST_LINE = 1_000


def _is_typed() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def prepare() -> None:
    """Call it before the first `ask`."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if _is_typed():
        with suppress(ImportError):
            import_module("readline")  # Loading it gives `input` line editing and a history.


def ask(prompt: str) -> str | None:
    """The next line that is not blank, or None at the end of input."""
    while True:
        try:
            line = input(prompt) if _is_typed() else _piped_line()
        except EOFError:
            if _is_typed():
                output.say()
            return None
        except KeyboardInterrupt:
            output.say()
            raise
        if line := tidy(line[:_LONGEST_LINE]).strip():
            if not _is_typed():
                output.say(prompt + line)  # So that the output reads as a transcript.
            return line


def _piped_line() -> str:
    line = rest = sys.stdin.readline(_LONGEST_LINE) if sys.stdin else ""
    if not line:
        raise EOFError
    while rest and not rest.endswith("\n"):
        rest = sys.stdin.readline(_LONGEST_LINE)
    return line


@contextmanager
def forgiving() -> Iterator[None]:
    """Bad input is named, and the game goes on."""
    try:
        yield
    except InputError as error:
        output.complain(f"error: {error}")
