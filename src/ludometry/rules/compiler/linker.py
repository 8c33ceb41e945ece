"""Compiles a game: lowers all that it can reach, and runs the passes that follow."""

from dataclasses import replace

from ludometry.rules.compiler import guards, memoizing, sites
from ludometry.rules.compiler.ir import Program
from ludometry.rules.compiler.plan import Plan
from ludometry.rules.compiler.procedures import Procedures
from ludometry.rules.compiler.rules import Rules
from ludometry.rules.game import Traits
from ludometry.rules.language.definitions import Definition
from ludometry.rules.values.meter import meter


def compiled(rules: Rules, plan: Plan) -> Program:
    """Code is written for the classes that are known, so it is written again if it turns up more."""
    classes, outer = [*rules.classes, *rules.constructed], getattr(meter, "runner", None)
    try:
        while True:
            meter.runner = linker = Linker(rules, plan, classes)
            linker.lower_all()
            if len(linker.classes) == len(classes):
                return linker.program()
            classes = list(linker.classes)
    finally:
        meter.runner = outer  # type: ignore[assignment]


def has_subgames(rules: Rules, plan: Plan) -> bool:
    """Whether any stretch of lines would become a subgame."""
    linker = Linker(rules, replace(plan, has_subgames=True), rules.classes)
    for definition in (rules.game, *rules.effects.reached(rules.game)):
        linker.prepared(definition)
    return linker.has_subgames


def has_order_to_forget(rules: Rules, plan: Plan) -> bool:
    linker = Linker(rules, replace(plan, forgets_order=True), rules.classes)
    return any(map(linker.forgets_in, (rules.game, *rules.effects.reached(rules.game))))


class Linker(Procedures):
    def lower_all(self) -> None:
        self.written_later(None, self.rules.game.name, 0, self._play)
        while self._waiting and len(self.classes) == len(self._known_classes):
            while self._waiting:
                self._waiting.pop()()
            self._add_called_values()
            if not self._waiting:
                guards.insert(self)
        self.problems.check()

    def program(self) -> Program:
        definitions = {made: key for key, made in self._lowered.items() if isinstance(key, Definition)}
        sites.find_stopping(self.procedures, list(self.functions))
        memoizing.memoize(definitions, self)
        placed = sites.placed(self.procedures, list(self.functions), self.plan, self.rules.names_players)
        actions = {site.statement.action.name for site in placed.sites.values()}
        rules = self.rules
        has_choices = "decide" in actions
        traits = Traits(
            has_choices, rules.names_players, rules.has_secrets, rules.game.is_generator, placed.counted
        )
        return Program(
            self.procedures,
            self._functions,
            placed.sites,
            list(self.classes),
            self.constants,
            list(self.shared),
            traits,
            self.has_floats,
            placed.pots,
            {name: list(read) for name, read in self.read_by_strategies.items()},
            frozenset(self.unordered),
        )
