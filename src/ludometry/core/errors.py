"""The one error that bad input raises."""

from collections.abc import Iterable

from ludometry.core.text import cell_width, printable

_LONGEST_QUOTE = 60
_EXCERPT_RADIUS = 50


class InputError(ValueError):
    """Input that cannot be used. `source` and `position` say where, if it is a place in a typed text."""

    def __init__(self, message: str, source: str | None = None, position: int | None = None) -> None:
        super().__init__(message, source, position)  # All three, so that it survives pickling.
        self.message = message
        self.source = source
        self.position = position

    def __str__(self) -> str:
        if self.source is None or self.position is None:
            return self.message
        return f"{self.message}\n{_excerpt(self.source, self.position)}"


def _excerpt(source: str, position: int) -> str:
    """The line around a position, with a caret under it."""
    before = source[:position].rpartition("\n")[2]
    after = source[position:].partition("\n")[0]
    if len(before) > _EXCERPT_RADIUS:
        before = "..." + before[-_EXCERPT_RADIUS:]
    if len(after) > _EXCERPT_RADIUS:
        after = after[:_EXCERPT_RADIUS] + "..."
    before, after = printable(before), printable(after)
    return f"  {before}{after}\n  {' ' * cell_width(before)}^"


def missing_extra(what: str, extra: str) -> InputError:
    """The error for a job that needs optional packages."""
    command = f'pip install ".[{extra}]"'
    return InputError(f"{what} needs the extra `{extra}`; in a clone of Ludometry, run: {command}")


def quoted(text: object) -> str:
    """Users' text for a message: in quotes, on one line and not too long."""
    shown = str(text)
    return repr(shown if len(shown) <= _LONGEST_QUOTE else shown[:_LONGEST_QUOTE] + "...")


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A clause to append to a message, naming the nearest known name; empty if none is near."""
    from difflib import get_close_matches

    by_folded = {option.casefold(): option for option in known}
    nearest = get_close_matches(name.casefold()[:_LONGEST_QUOTE], by_folded, n=1)
    return f"; did you mean {quoted(by_folded[nearest[0]])}?" if nearest else ""


def choose(kind: str, name: str, known: Iterable[str]) -> str:
    """The known name that was meant, in any letter case."""
    options = list(known)
    for option in options:
        if option.casefold() == name.strip().casefold():
            return option
    hint = did_you_mean(name, options) or f"; choose from {', '.join(options)}"
    raise InputError(f"unknown {kind} {quoted(name)}{hint}")
