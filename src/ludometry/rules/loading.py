"""From the text of rules to a game that can be played: check it, run its top level, and compile it."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from ludometry.core.errors import InputError, choose, did_you_mean, quoted
from ludometry.core.files import read_text
from ludometry.core.text import tidy, unfenced
from ludometry.rules import limits
from ludometry.rules.backends.python.game import PythonGame
from ludometry.rules.backends.python.machine import Machine
from ludometry.rules.backends.python.summaries import Summaries
from ludometry.rules.compiler.effects import Effects
from ludometry.rules.compiler.ir import ENDED
from ludometry.rules.compiler.linker import compiled
from ludometry.rules.compiler.plan import BEST, BOT, RANDOM, Plan
from ludometry.rules.compiler.rules import Rules
from ludometry.rules.language.checker import check_syntax
from ludometry.rules.language.definitions import Definition
from ludometry.rules.language.modules import RulesModule
from ludometry.rules.language.naming import check_names
from ludometry.rules.language.problems import Problems
from ludometry.rules.language.source import AnyRules, Source
from ludometry.rules.language.trees import bindings, parameters, rebuilt, statement, walk
from ludometry.rules.primitives.chance import ContinuousError
from ludometry.rules.scripts import excerpt, source_of_function
from ludometry.rules.values.notations import Notations
from ludometry.rules.values.records import UNSET
from ludometry.rules.values.states import from_python

_SET_UP = Plan(has_counters=False, has_lazy_shuffles=False, is_plain=True)


def source_of(rules: AnyRules) -> Source:
    """A text is never taken for the name of a file."""
    if isinstance(rules, str):
        if re.fullmatch(r"[^\n(]*\.py", rules):
            raise InputError(f"{quoted(rules)} looks like the name of a file; pass it as Path({rules!r})")
        return Source(unfenced(tidy(rules)))
    if isinstance(rules, PathLike):
        return Source(read_text(rules), Path(rules).expanduser().parent)
    return source_of_function(rules)


class RulesFile:
    """The text of rules, and the game within it. `game` is the name of a function, or the line of a loop."""

    def __init__(
        self, source: Source, game: str | int | None = None, named: Mapping[str, str] | None = None
    ) -> None:
        self.source, self.game, self._named = source, game, dict(named or {})
        self.excerpt = excerpt(source, game, self._named)
        self.parameters = parameters(self.excerpt.function)

    def __reduce__(self) -> tuple[Any, ...]:
        return RulesFile, (self.source, self.game, self._named)

    def with_functions(self, given: Mapping[str, Any]) -> tuple["RulesFile", dict[str, Any]]:
        """Takes a word that names a function, class or constant for that, unless the file has it as a word.

        Gives the file that then results, and the other values.
        """
        if not any(isinstance(each, str) for each in given.values()):
            return self, dict(given)
        self.check_names(given)
        module = self.source.parse()
        defined = {each.name for each in module.body if isinstance(each, ast.FunctionDef | ast.ClassDef)}
        defined |= {name for name, _ in bindings([x for x in module.body if isinstance(x, ast.Assign)])}
        defined -= {*given, *(each.value for each in walk(module) if isinstance(each, ast.Constant))}
        named = {name: value for name, value in given.items() if isinstance(value, str) and value in defined}
        others = {name: value for name, value in given.items() if name not in named}
        return RulesFile(self.source, self.game, self._named | named) if named else self, others

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """The game's parameters that have a default, with that."""
        rules = self._set_up({name: 0 for name, value in self.excerpt.constants.items() if not value}, False)
        found = {name: rules.values.get(rules.game.default_name(name), UNSET) for name in self.parameters}
        return {name: value for name, value in found.items() if value is not UNSET}

    def check_names(self, given: Mapping[str, Any]) -> None:
        known = [*self.parameters, *self.excerpt.constants]
        for name in given.keys() - known:
            hint = did_you_mean(name, known) or (f"; it has {', '.join(known[:20])}" if known else "")
            raise InputError(f"{self.excerpt.title} has no parameter {quoted(name)}{hint}")

    def rules(self, given: Mapping[str, Any], *, prints: bool = False) -> Rules:
        """`given` has values for parameters of the game, and for constants."""
        self.check_names(given)
        unknown = {name for name, value in self.excerpt.constants.items() if not value}
        own = {name: from_python(value) for name, value in given.items()}
        rules = self._set_up({x: own[x] for x in own if x not in self.parameters or x in unknown}, prints)
        arguments = {name: own[name] for name in self.parameters if name in own}
        for name in (*rules.game.positional, *rules.game.keyword_only):
            default = rules.values.get(rules.game.default_name(name), UNSET)
            if name not in arguments and name not in rules.game.optional:
                if self.excerpt.is_repeated:
                    raise InputError(f"the script has no one value for {name}; add --set {name}=...")
                advice = f"write {name}=... there or add --set {name}=..., or is another function the game?"
                raise self.source.error(
                    f"the game's parameter {name} needs a default; {advice}", rules.game.written
                )
            arguments |= {name: default} if name not in arguments and default is not UNSET else {}
        return replace(rules, arguments=arguments, notations=Notations(rules.module.statements, own.values()))

    def _set_up(self, constants: Mapping[str, Any], prints: bool) -> Rules:
        """What draws at random at the top level, and all after it, is left to each game."""
        statements, count = self.excerpt.statements_given(constants), None
        values = {name: from_python(value) for name, value in self.source.given.items()} | dict(constants)
        while True:
            rules, lines = self._checked(statements, values, prints)
            top = _as_function(lines[:count], rules.module, values)
            machine = machine_for(replace(rules, game=top, values=values, is_set_up=False), _SET_UP)
            if (drawn := _first_draw(machine)) is None:
                found = dict(zip(machine.program.shared, machine.shared or (), strict=True))
                prelude = None if count is None else _as_function(lines[count:], rules.module, ())
                return replace(rules, values=found, prelude=prelude, has_floats=machine.has_floats)
            if not rules.is_script:
                raise self.source.error(
                    "a constant or a default cannot roll or choose; do that in the game", drawn
                )
            count = max(at for at, x in enumerate(lines[:count]) if x.lineno <= drawn.lineno or not at)

    def _checked(
        self, statements: Sequence[ast.stmt], given: Mapping[str, Any], prints: bool
    ) -> tuple[Rules, list[ast.stmt]]:
        """The rules before they are set up, and what their top level runs."""
        check_syntax(statements, self.source, problems := Problems(self.source))
        copies = [rebuilt(each, lambda _: None) for each in statements]
        module = RulesModule("rules", copies, problems, given)
        module.prints = prints
        node = next(x for x in reversed(module.statements) if getattr(x, "name", "") == self.excerpt.game)
        game = next(each for each in module.definitions() if each.written is node)
        is_script = self.excerpt.is_repeated or bool(module.files & {"random", "numpy"})
        notations = Notations(module.statements, given.values())
        rules = Rules(self.source, module, Effects(module), notations, game, given, is_script=is_script)
        lines = [line for each in module.statements for line in module.set_up(each)]
        check_names(
            module, [*module.definitions(), _as_function(lines, module, ())], has_cards=rules.has_cards
        )
        problems.check()
        return rules, lines


def _as_function(lines: Sequence[ast.stmt], module: RulesModule, given: Any) -> Definition:
    function = statement("def top_level(): pass", lines[0] if lines else module.statements[0])
    names = {*given, *(name for name, at in bindings(lines) if not isinstance(at, ast.alias))}
    function.body = [ast.copy_location(ast.Global(sorted(names)), function), *lines]
    return Definition.of(function, module)


def _first_draw(machine: Machine) -> Any:
    """Run the top level. Gives its node at which chance first comes in, if any does."""
    with machine.running():
        try:
            frames = machine.start().frames
        except ContinuousError as error:
            return error.args[0]
    if frames[0][0] == ENDED:
        return None
    return machine.program.sites[frames[-1][0]].statement.node or machine.node_of(frames)


def machine_for(rules: Rules, plan: Plan) -> Machine:
    return Machine(rules, plan, compiled(rules, plan))


def game_for(rules: Rules, plan: Plan) -> tuple[PythonGame, Summaries]:
    summaries = Summaries(machine := machine_for(rules, plan))
    machine.summary_of = summaries.table
    with machine.running():
        return PythonGame(machine), summaries


class Variant:
    """A file with the values that it is given. It can be sent to another process."""

    def __init__(self, file: RulesFile, given: Mapping[str, Any]) -> None:
        self.file, self.given = file.with_functions(given)
        self.rules = self.file.rules(self.given)

    def __reduce__(self) -> tuple[Any, ...]:
        return Variant, (self.file, self.given)

    def plan(self, play: str) -> Plan:
        """The plan for a line-up, such as "best" or "bot,thrifty,thrifty"."""
        known = (BEST, RANDOM, BOT, *self.rules.strategies)
        seats = tuple(
            x if x in known else choose("way to play", x, known) for x in map(str.strip, play.split(","))
        )
        limits.PLAYERS.check(len(seats))
        return Plan(seats[:1] if len(set(seats)) == 1 else seats)
