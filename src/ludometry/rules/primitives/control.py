"""Primitives that belong to the running game itself. Each backend has its own code for them."""

from typing import Any

from ludometry.rules.primitives.registry import primitive


@primitive("any", "safe")
def move(value: Any) -> Any:
    return value


@primitive("plain", "changes")
def step() -> None:
    """Pay for one pass of a loop, or one call."""


@primitive("any", "changes")
def invoke(function: Any, *arguments: Any) -> Any:
    """Call a function with a value for each of its parameters."""


@primitive("any", "changes")
def invoke_with(function: Any, arguments: list[Any]) -> Any:
    """The same, with the values in a list."""


@primitive("any", "changes")
def caught() -> Any:
    """The error that a handler has been entered for."""


@primitive("any", "changes")
def rethrow(error: Any) -> Any:
    """Let a caught error go on."""


@primitive("any", "changes")
def shared_variables() -> Any:
    """The list of the top-level variables that the game changes."""


@primitive("number", "stops")
def pick(source: Any) -> Any:
    """The place of an outcome of chance: see `tables.weights_of`."""


@primitive("plain", "stops")
def deal(pile: Any, count: int) -> Any:
    """A hand of so many cards, and the rest of the pile."""


@primitive("number", "stops")
def decide(options: tuple[Any, ...], player: int, least: bool, surroundings: Any) -> Any:
    """The place of the option that a player takes. Only a bot is given the variables around it."""


@primitive("plain", "stops")
def show(value: Any) -> None:
    """The `yield` of a game without an end."""


@primitive("number", "changes")
def sample(source: Any) -> Any:
    """`pick`, in a simulated game."""


@primitive("number", "changes")
def sample_share() -> Any:
    """A float from 0 up to 1, in a simulated game."""


@primitive("any", "changes")
def gain(value: Any, shares: tuple[tuple[int, Any], ...]) -> Any:
    """Add multiples of a counter to the counted results, and give 0. What is no number stays as it is."""


@primitive("plain", "changes")
def produce(value: Any) -> None:
    """The `yield` of a generator, until the compiler has turned that into a plain procedure."""


@primitive("plain", "changes", "-d")
def tell(word: str, value: Any, audience: int, player: Any) -> None:
    """Note an `Event`."""


@primitive("plain", "changes")
def summary_of(procedure: Any, arguments: tuple[Any, ...]) -> Any:
    """The table of what a call can give."""


@primitive("any", "changes")
def recall(function: int, arguments: tuple[Any, ...]) -> Any:
    """What a function gave for the same arguments before, or UNSET."""


@primitive("plain", "changes")
def remember(function: int, arguments: tuple[Any, ...], result: Any) -> None:
    """For `recall`, unless the arguments or the result can change."""


@primitive("plain", "changes")
def meet(site: int, values: tuple[Any, ...]) -> None:
    """Moves from one position at a site that come here with equal values go on alike."""


@primitive("any", "safe")
def setting(name: str) -> Any:
    """How the game is being compiled. The compiler puts the answer in its place."""


@primitive("plain", "changes")
def keep(*values: Any) -> None:
    """Holds variables in the position of the choice before it, so that the best play can name them."""
