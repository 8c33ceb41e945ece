"""How a game is to be compiled. Short cuts are taken on trust, and given up if playing shows them wrong."""

from dataclasses import dataclass, replace
from typing import Any

BEST, RANDOM, BOT = "best", "random", "bot"


@dataclass(frozen=True)
class Plan:
    seats: tuple[str, ...] = (BEST,)
    """Who plays for each player, or for all of them."""
    samples: bool = False
    """Whether chance is left to a generator, so that the game stops only at choices."""
    narrates: bool = False
    """Whether `reveal`, `record` and `print` are told, although they make no difference to the play."""
    is_plain: bool = False
    """Whether each roll is a step of its own, as the story of an error needs."""
    inlined: frozenset[str] = frozenset()
    """Functions that are played out at each call, and not solved once for each set of arguments."""
    changing: frozenset[int] = frozenset()
    """The lists, dicts and records of the top level that the game changes, by their numbers."""
    kept: frozenset[str] = frozenset()
    """Variables that stay in the position of a choice, even if nothing reads them later."""
    forbidden: Any = None
    """An option that a player may not take while there is another: the player, and the option's name."""
    returns_functions: bool = False
    """Whether Python will call a function that the game returns."""
    sparring: tuple[str, ...] = ()
    """Strategies that can take a bot's place in a game. A choice is left to the nth by sending it -n."""
    shown_to_bots: frozenset[tuple[int, str]] | None = None
    """The only variables that bots go by, each with the line of its choice. None is all of them."""
    has_counters: bool = True
    abstracts_counters: bool = True
    has_lifted_counters: bool = False
    """Whether counters in attributes and at the top level are kept in variables of the game."""
    may_lift_counters: bool = True
    forgets: bool = True
    """Whether a game without choices is rewritten to drop what cannot matter, such as the order of dice."""
    forgets_order: bool = False
    """Whether a game with choices drops the order of lists and dicts, where that cannot matter."""
    has_lazy_pools: bool = False
    has_lazy_shuffles: bool = True
    has_subgames: bool = False
    """Whether stretches with choices are explored apart too, so that the game can be solved turn by turn."""
    may_have_subgames: bool = True
    explosions: int = 1
    """How far exploding dice are followed: until 1e-12 to this power is left."""
    cuts_explosions: bool = False
    """Whether a game that depends on an explosion beyond that ends there, with any possible result."""


class ReplanError(Exception):
    """A short cut has turned out wrong, so the work starts again with these changes to the plan."""

    def __init__(self, **changes: Any) -> None:
        self.changes = changes

    def applied_to(self, plan: Plan) -> Plan:
        changes = {
            name: getattr(plan, name) | value if isinstance(value, set) else value
            for name, value in self.changes.items()
        }
        if (changed := replace(plan, **changes)) == plan:
            raise AssertionError(f"the plan has {self.changes} already, which is a bug")
        return changed
