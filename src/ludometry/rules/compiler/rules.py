"""Rules as the compiler takes them: checked, and with the values that their top level has made."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ludometry.rules.compiler.effects import Effects
from ludometry.rules.language.definitions import Definition
from ludometry.rules.language.modules import RulesModule
from ludometry.rules.language.source import Source
from ludometry.rules.language.trees import walk
from ludometry.rules.values.notations import Notations
from ludometry.rules.values.records import Class, Function
from ludometry.rules.values.states import changeable_within


def _calls_in(definition: Definition) -> list[ast.expr]:
    """What a function calls, unless that is one of its variables."""
    callees = [each.func for each in definition.own_nodes if isinstance(each, ast.Call)]
    return [x for x in callees if not (isinstance(x, ast.Name) and definition.home_of(x.id))]


@dataclass(frozen=True)
class Rules:
    """`prelude` is the part of the top level that draws at random, and so runs anew in each game.

    Before the rules are set up, their `game` is the top level itself.
    """

    source: Source
    module: RulesModule
    effects: Effects
    notations: Notations
    game: Definition
    values: Mapping[str, Any]
    arguments: Mapping[str, Any] = field(default_factory=dict)
    prelude: Definition | None = None
    is_set_up: bool = True
    has_floats: bool = False
    is_script: bool = False

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return walk(*self.module.statements)

    def place_of_result(self, result: Any) -> ast.AST | None:
        """The game's `return`, if only one can have given this."""
        returns = [each for each in self.game.own_nodes if isinstance(each, ast.Return)]
        return returns[0] if len(returns) == 1 and result is not None else None

    def calls_of(self, word: str) -> list[ast.Call]:
        found = Function(self.module.resolve(f"__{word}").signature)
        return [x for x in self._nodes if isinstance(x, ast.Call) and self.module.static(x.func) == found]

    def _passes(self, words: Sequence[str], keyword: str, place: int = 9) -> bool:
        calls = [each for word in words for each in self.calls_of(word)]
        given = [x.value for each in calls for x in each.keywords if x.arg in (keyword, None)]
        given += [each.args[place] for each in calls if len(each.args) > place]
        return any(
            not isinstance(x, ast.Constant) or (x.value is not None and x.value is not False) for x in given
        )

    @cached_property
    def has_cards(self) -> bool:
        return bool(self.calls_of("deck")) or any("Card" in repr(type(x)) for x in self._given_items())

    def _given_items(self) -> list[Any]:
        given = [*self.source.given.values(), *self.arguments.values()]
        return [x for each in given for x in (each if hasattr(each, "count") else [each])]

    @cached_property
    def names_players(self) -> bool:
        """A race that returns `wins` has players too, though they choose nothing."""
        if self.calls_of("choose"):
            return self._passes(["choose"], "player")
        returned = [each.value for each in self.game.own_nodes if isinstance(each, ast.Return)]
        goals = [each.values[0] if isinstance(each, ast.Dict) and each.values else each for each in returned]
        wins = Function(self.module.resolve("__wins").signature)
        return any(isinstance(each, ast.Call) and self.module.static(each.func) == wins for each in goals)

    @cached_property
    def has_secrets(self) -> bool:
        return self._passes(["roll", "pool", "draw", "chance"], "seen_by") or self._passes(
            ["choose"], "secret"
        )

    @cached_property
    def always_minimises(self) -> bool:
        """Whether every choice has `least=True`, so that there is only player 0."""
        given = [
            [*x.args[1:2], *(k.value for k in x.keywords if k.arg == "least")]
            for x in self.calls_of("choose")
        ]
        return all(len(each) == 1 and getattr(each[0], "value", None) is True for each in given)

    @property
    def has_sides(self) -> bool:
        """Whether a choice with `least` is player 1's, although the rules name no players."""
        return not (self.always_minimises or self.names_players)

    @cached_property
    def strategies(self) -> dict[str, Definition]:
        found = (each for each in self.module.definitions() if not each.owner and each is not self.game)
        return {each.name: each for each in found if each.positional[:1] == ("options",)}

    @cached_property
    def classes(self) -> list[Class]:
        made = (self.module.defined_by(x) for x in self.module.statements if isinstance(x, ast.ClassDef))
        return [each for each in made if isinstance(each, Class)]

    @cached_property
    def constructed(self) -> list[Class]:
        """The library's classes that the game calls by their names, such as `Counter`."""
        nodes = (node for each in (self.game, *self.effects.reached(self.game)) for node in _calls_in(each))
        found = dict.fromkeys(each for node in nodes if isinstance(each := self.module.static(node), Class))
        return [each for each in found if not each.is_own]

    @cached_property
    def changeable(self) -> list[Any]:
        """Every list, dict, set and record that is there before a game, in an order that never differs."""
        members = [value for kind in self.classes for value in kind.members.values()]
        return list(changeable_within([*self.values.values(), *self.arguments.values(), *members]))
