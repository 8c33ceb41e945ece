"""From typed clues to the position that they lead to."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from ludometry.core.errors import InputError, quoted
from ludometry.core.progress import note
from ludometry.core.text import tidy
from ludometry.guess import limits
from ludometry.guess.protocol import Clue, Game, Position


def read_clue(game: Game, text: str | Clue) -> Clue:
    """A clue typed as `GUESS:FEEDBACK`."""
    guess, colon, feedback = tidy(str(text)).replace("：", ":").rpartition(":")
    if not colon:
        raise InputError(f"the clue {quoted(text)} needs its feedback after a colon, as GUESS:FEEDBACK")
    return Clue(game.read_guess(guess), game.read_feedback(feedback))


def position_after(game: Game, clues: Iterable[str | Clue]) -> Position:
    """The position after these clues, in which at least one answer fits."""
    typed = [clues] if isinstance(clues, str) else list(clues)
    limits.GUESSES.check(len(typed))
    read = [read_clue(game, clue) for clue in typed]
    for clue in read:
        if not game.knows(clue.guess):
            note(f"{clue.guess} is not in the word list, but its clue is used")
    position = _follow(game, read)
    if not position.count:
        raise InputError(_why_nothing_fits(game, read))
    if position.widened:
        note("none of the likely answers fits, so every known word is considered")
    return position


def _follow(game: Game, clues: Sequence[Clue]) -> Position:
    return reduce(lambda position, clue: position.after(clue), clues, game.start())


def _fewest(clues: Sequence[Clue], still_fail: Callable[[list[Clue]], object]) -> list[Clue]:
    """Clues that fail together, none of which can be left out."""
    needed = list(dict.fromkeys(clues))
    for clue in reversed(needed):
        if still_fail(others := [other for other in needed if other != clue]):
            needed = others
    return needed


def _listed(clues: Sequence[Clue]) -> str:
    *others, last = map(str, clues)
    return f"{', '.join(others)} and {last}" if others else last


def _why_nothing_fits(game: Game, clues: Sequence[Clue]) -> str:
    if game.conflict(clues):
        culprits = _fewest(clues, game.conflict)
        if len(culprits) == 1:
            return f"no answer can give {culprits[0]}: {game.conflict(culprits)}"
        return f"the clues {_listed(culprits)} contradict each other: {game.conflict(culprits)}"
    culprits = _fewest(clues, lambda some: not _follow(game, some).count)
    together = " together" if len(culprits) > 1 else ""
    return f"no known answer fits {_listed(culprits)}{together}; check the feedback"
