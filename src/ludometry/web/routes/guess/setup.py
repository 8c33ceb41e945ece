"""A game as a request names it. The options that name files are left out on purpose."""

from functools import lru_cache
from typing import Annotated, TypeAlias

from pydantic import Field

from ludometry import guess
from ludometry.guess.registry import GAMES
from ludometry.web import limits
from ludometry.web.jobs import Body

Count: TypeAlias = Annotated[int, Field(le=limits.LISTED.most)]

_GAMES_KEPT = 8


class Setup(Body):
    # The library checks the name, so that a slip gets the command line's message.
    game: str = Field(json_schema_extra={"enum": [*GAMES]})
    hard: bool | None = None
    ultra_hard: bool | None = None
    max_guesses: int | None = None
    prior: str | None = None
    midpoint: float | None = None
    width: float | None = None
    commutative: bool | None = None
    hints: bool | None = None
    pegs: int | None = None
    colours: int | None = None
    round: str | None = None
    seat: str | None = None
    ron: bool | None = None
    tsumo: bool | None = None

    def made(self) -> guess.Game:
        options = self.model_dump(include=Setup.model_fields.keys() - {"game"}, exclude_none=True)
        return _kept(self.game, **options)


class Turn(Setup):
    clues: list[str] = Field(default=[])
    """Each as GUESS:FEEDBACK, such as `crane:bybbg`."""
    strategy: str | None = None
    limit: Count = 5


_kept = lru_cache(_GAMES_KEPT)(guess.game)
