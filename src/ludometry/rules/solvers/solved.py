"""What a solver is given, and what it gives back."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

from ludometry.rules.game import Worth
from ludometry.rules.graph.arrays import Graph, Payoff

Method: TypeAlias = Literal["exact", "bounded", "approximate"]
MOST_GAIN = 1e-9
"""A play that can be bettered by more is only approximate."""
Seen: TypeAlias = tuple[tuple[Any, ...], ...]
"""What a player has seen, in order: each entry comes from `Event.as_seen_by`."""


class EndlessError(Exception):
    """Play can go round these nodes for ever, and the answer depends on how that is counted."""

    def __init__(self, loop: Collection[int]) -> None:
        self.loop = loop


@dataclass(frozen=True)
class Problem:
    """An explored game. Each player wants the mean of their own payoff as great as can be.

    `sum_of_payoffs` is what they add up to in every game, if that is always the same.
    """

    graph: Graph
    payoffs: Sequence[Payoff]
    sum_of_payoffs: Worth | None
    has_secrets: bool
    megabytes: int = 4_000
    jobs: int = 1
    tells_gain: bool = True
    """Whether the answer will say what a player could gain by changing their play."""


class Law(NamedTuple):
    """The weights of a result's outcomes, out of a total. If `are_exact`, none is rounded or cut short."""

    weights: Mapping[Any, int]
    total: int
    are_exact: bool
    side_of_the_rest: int = 0
    """1 if the outcomes that were not followed all lie above the others, and -1 if below."""


class Advice(NamedTuple):
    """How a player chooses in one situation, and what each option is worth to them from here on.

    `node` is a node of the situation. With secrets, `seen` is what tells it from the others.
    """

    node: int
    player: int
    chances: Sequence[Worth | int]
    worths: Sequence[Worth]
    reach: float | None = None
    seen: Seen | None = None


class Play(Protocol):
    """The choices of all players."""

    def advice(self, node: int, seen: Seen = ()) -> Advice:
        """At a choice, for a player who has seen this since the start. Without secrets, that is no matter."""

    def situations(self) -> Iterator[Advice]:
        """Every situation in which somebody chooses."""


@dataclass(frozen=True)
class Solved:
    """A solved problem. `values` are the means of the players' payoffs.

    `played` makes the game as it is then played: a graph of chance alone, with the problem's own labels and
    endings, in which the means and distributions of all results can be found.
    """

    method: Method
    values: Sequence[Worth]
    play: Play
    played: Callable[[], Graph]
    how: Sequence[str]
    bounds: tuple[float, float] | None = None
    """What the first value surely lies between. Without them, a bounded value is found from `played`."""
    gain: Worth | None = None
    """The most that one player could gain by changing their own play."""
    remarks: Sequence[str] = ()
    """What belongs in the answer itself, such as that other equilibria may have other values."""
