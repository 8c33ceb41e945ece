"""What holds for all the code of one compilation."""

import ast
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NoReturn

from ludometry.rules.compiler.constants import assigned_in_play, constants_of, is_state
from ludometry.rules.compiler.effects import CHANCE, CHOICE, STOPPING
from ludometry.rules.compiler.plan import BOT, RANDOM, Plan
from ludometry.rules.compiler.rules import Rules
from ludometry.rules.compiler.usage import Usage, name_of
from ludometry.rules.language.definitions import Definition
from ludometry.rules.language.modules import library
from ludometry.rules.language.trees import walk
from ludometry.rules.primitives import Primitive
from ludometry.rules.values.records import Class, Function

COMPARING = ("eq", "ne", "lt", "le", "gt", "ge")
_FOR_STRATEGIES = ("is hushed", "all that was seen")


class Context:
    """`classes` grows beyond those that it is given, if the code turns up more."""

    def __init__(self, rules: Rules, plan: Plan, classes: Sequence[Class]) -> None:
        self.rules, self.plan, self.effects, self.problems = rules, plan, rules.effects, rules.module.problems
        self.constants: Mapping[int, Any] = constants_of(rules, plan.changing)
        self.has_floats = rules.has_floats
        self.classes, self._known_classes = dict.fromkeys(classes), classes
        self.has_own_classes = any(each.is_own and not each.is_enum for each in classes)
        self.shuffles, self.size = library("shuffles"), 0
        self.read_by_strategies: dict[str, dict[str, None]] = {}
        self.apart: set[Definition] = set()
        """The functions that stand for stretches of lines."""
        self.has_subgames = False
        self.unordered: set[str] = set()
        """The variables whose order is forgotten."""
        self.attributes_with_hands: dict[tuple[str, str], bool] = {}
        """For an attribute and a kind of collection, whether its order can be forgotten."""
        self._forgetting: dict[Definition, Definition] = {}
        self._prepared: dict[Definition, Definition] = {}
        self._overloads: dict[Primitive, list[tuple[int, str, list[Function]]]] = {}
        self._strategies = [
            rules.strategies[x] for x in (*plan.seats, *plan.sparring) if x in rules.strategies
        ]
        self.seats_strategies = bool(self._strategies) or BOT in plan.seats
        self.named_outside = plan.kept.union(*(each.parameters for each in self._strategies))
        """Variables that a strategy or a user may ask for."""
        self._has_choices = CHOICE in self.effects.of(rules.game) and plan.seats != (RANDOM,)
        self.shared = {name: place for place, name in enumerate(self._shared_names())}

    def call(self, function: Any, *arguments: Any) -> NoReturn:
        raise RuntimeError("no method of the rules can run while they are compiled")

    def _shared_names(self) -> list[str]:
        rules = self.rules
        if not rules.is_set_up:
            return sorted({*rules.game.declared_global, *rules.module.variables, *rules.values})
        changing = {name for name, value in rules.values.items() if is_state([value], self.constants)}
        own = _FOR_STRATEGIES if self.setting("hushes") or self.setting("remembers") else ()
        return [*own, *sorted(assigned_in_play(rules) | changing)]

    @cached_property
    def usage(self) -> Usage:
        return Usage(self.rules)

    @cached_property
    def lifted(self) -> Mapping[str, ast.AST]:
        """The counters that the game's own procedure keeps in variables."""
        return self.usage.counters if self.plan.has_lifted_counters and not self.plan.is_plain else {}

    def touches_lifted(self, definition: Definition) -> bool:
        if not self.lifted or definition.module.is_library:
            return False
        nodes = walk(*(each.written for each in (definition, *self.effects.reached(definition))))
        return any(name_of(node) in self.lifted for node in nodes)

    @cached_property
    def played_first(self) -> list[Definition]:
        """The game, and the functions that it only calls before anything has been left to chance."""
        found = [self.rules.game]
        for outer in found:
            first = next((x for x in outer.node.body if self.effects.of_nodes([x], outer) & STOPPING), None)
            value = first.value if isinstance(first, ast.Assign | ast.Return) else None
            if isinstance(value, ast.Call) and not self.effects.of_nodes(value.args, outer) & STOPPING:
                callee = getattr(outer.module.static(value.func), "signature", None)
                if isinstance(callee, Definition) and self.effects.mentions(callee, found[0]) == 1:
                    found += [callee] * (callee not in found)
        return found

    def setting(self, name: str) -> Any:
        """What the library is told of the game and its plan."""
        rules, plan = self.rules, self.plan
        return {
            "has_choices": lambda: self._has_choices,
            "sets_up": lambda: not rules.is_set_up,
            "has_secrets": lambda: rules.has_secrets,
            "has_own_classes": lambda: self.has_own_classes,
            "adds_instances": lambda: bool(self.methods("__radd__") or self.methods("__add__")),
            "merges_options": lambda: (rules.names_players or rules.has_secrets) and not plan.samples,
            "plays_at_random": lambda: plan.seats == (RANDOM,),
            "has_bots": lambda: plan.samples or BOT in plan.seats,
            "always_minimises": lambda: rules.always_minimises or rules.names_players,
            "shuffles_at_once": lambda: (
                not self._has_choices and (plan.samples or not plan.has_lazy_shuffles)
            ),
            "hushes": lambda: (
                (not plan.samples or plan.narrates or rules.has_secrets)
                and any(CHANCE in self.effects.of(x) for x in self._strategies)
            ),
            "remembers": lambda: any("seen" in each.parameters for each in self._strategies),
            "notations": lambda: rules.notations,
            "folder": lambda: rules.source.folder and str(rules.source.folder),
            "explosions": lambda: 0 if plan.samples else plan.explosions,
        }.get(name, lambda: getattr(plan, name))()

    def methods(self, name: str, classes: Iterable[Class] | None = None) -> list[Function]:
        found = (kind.members.get(name) for kind in (self._known_classes if classes is None else classes))
        return list(dict.fromkeys(each for each in found if isinstance(each, Function)))

    def has_field(self, name: str) -> bool:
        def has_it(kind: Class) -> bool:
            return name in kind.fields or not isinstance(
                kind.members.get(name, Function(self.rules.game)), Function
            )

        return any(map(has_it, self._known_classes))

    def overloads(self, primitive: Primitive) -> list[tuple[int, str, list[Function]]]:
        """A primitive compares the user's records by itself, also where they lie within other values."""
        if primitive not in self._overloads:
            of_library = [each for each in self._known_classes if not each.is_own]
            found = [
                (place, name, self.methods(name, of_library if name.strip("_") in COMPARING else None))
                for place, name in primitive.overloads
            ]
            self._overloads[primitive] = [each for each in found if each[2]]
        return self._overloads[primitive]
