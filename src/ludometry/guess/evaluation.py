"""Plays a strategy against many answers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ludometry.core import progress
from ludometry.core.errors import InputError
from ludometry.core.parallel import map_in_threads
from ludometry.core.results import Method, Result, Table
from ludometry.guess import limits
from ludometry.guess.protocol import Clue, Game, Position

_HARDEST_SHOWN = 10


@dataclass(frozen=True)
class Playthrough(Result):
    answer: str
    guesses: tuple[str, ...]


@dataclass(frozen=True)
class Evaluation(Result):
    """`distribution` counts the games by their guesses. Targets that the solver lacks are `unknown`."""

    method: Method
    opener: str
    games: int
    total: int
    mean: float
    distribution: dict[int, int]
    failures: int
    unknown: tuple[str, ...]
    hardest: tuple[Playthrough, ...]

    def table(self) -> Table:
        return Table(("guesses", "games"), self.distribution.items())


def evaluate(
    game: Game,
    targets: Sequence[str] | None = None,
    *,
    openers: Sequence[str] = (),
    strategy: str | None = None,
    jobs: int | None = None,
) -> Evaluation:
    """Play every answer, or every target, to its end, starting with any fixed openers."""
    played = list(game.answers() if targets is None else map(game.read_guess, targets))
    if not played:
        raise InputError("there are no targets to play")
    unknown = [] if targets is None else [target for target in played if not game.knows(target)]
    if unknown:
        more = f" and {len(unknown) - 20:,} more" if len(unknown) > 20 else ""
        progress.note(f"not in the word list, so counted as lost: {', '.join(unknown[:20])}{more}")
    player = _Player(game, [game.read_guess(opener) for opener in openers], strategy)
    opener = player.choose(start := game.start())
    lacking = set(unknown)
    known = [target for target in dict.fromkeys(played) if target not in lacking]
    lines: dict[str, tuple[str, ...]] = {}
    with progress.task("Playing", len(known)) as advance:
        branches = player.branches(opener, known)
        for ended in map_in_threads(lambda branch: list(player.follow(start, *branch)), branches, jobs):
            lines.update(ended)
            advance(len(ended))

    allowed = game.max_guesses or max(map(len, lines.values()), default=0)
    lengths = Counter(len(lines[target]) if target in lines else allowed + 1 for target in played)
    total = sum(length * games for length, games in lengths.items())
    hardest = sorted(lines, key=lambda answer: (-len(lines[answer]), answer))[:_HARDEST_SHOWN]
    return Evaluation(
        method="heuristic",
        opener=opener,
        games=len(played),
        total=total,
        mean=total / len(played),
        distribution=dict(sorted(lengths.items())),
        failures=sum(games for length, games in lengths.items() if length > allowed),
        unknown=tuple(unknown),
        hardest=tuple(Playthrough(answer, lines[answer]) for answer in hardest),
    )


@dataclass(frozen=True)
class _Player:
    """Targets that have given the same clues are played together, so each position is solved once."""

    game: Game
    openers: Sequence[str]
    strategy: str | None

    def choose(self, position: Position) -> str:
        turn = len(position.clues)
        limits.GUESSES.check(turn + 1)
        return self.openers[turn] if turn < len(self.openers) else position.suggest(1, self.strategy)[0].guess

    def branches(self, guess: str, targets: Sequence[str]) -> list[tuple[Clue, list[str]]]:
        by_feedback = defaultdict(list)
        for target in targets:
            by_feedback[self.game.score(guess, target)].append(target)
        return [(Clue(guess, feedback), group) for feedback, group in by_feedback.items()]

    def follow(
        self, before: Position, clue: Clue, targets: list[str]
    ) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Each target with all the guesses that it takes."""
        if self.game.is_win(clue.feedback):
            guesses = tuple(each.guess for each in (*before.clues, clue))
            yield from ((target, guesses) for target in targets)
            return
        position = before.after(clue)
        for branch in self.branches(self.choose(position), targets):
            yield from self.follow(position, *branch)
