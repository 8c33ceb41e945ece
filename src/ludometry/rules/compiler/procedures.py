"""Lowers the procedures of a game as they come to be needed."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from ludometry.rules.compiler import generators
from ludometry.rules.compiler.builder import Scope
from ludometry.rules.compiler.calls import Arguments
from ludometry.rules.compiler.constants import is_state
from ludometry.rules.compiler.context import COMPARING
from ludometry.rules.compiler.ir import Constant, Operand, Procedure, Statement, Variable
from ludometry.rules.compiler.plan import Plan
from ludometry.rules.compiler.rules import Rules
from ludometry.rules.compiler.short_cuts import ShortCuts
from ludometry.rules.compiler.statements import Lowering
from ludometry.rules.language.definitions import Definition
from ludometry.rules.language.modules import library
from ludometry.rules.values.records import UNSET, Class, Function, Signature, class_of
from ludometry.rules.values.states import FLAT, Template, parts

_CALLED_BY_VALUES = tuple(f"__{name}__" for name in (*COMPARING, "hash", "repr", "str", "format"))
_CALLED_BY_APPLY = ("__init__", "__make__", "__call__")
_ONLY_COMPARED = ("is_same", "is_instance")


class Procedures(ShortCuts):
    def __init__(self, rules: Rules, plan: Plan, classes: Sequence[Class]) -> None:
        super().__init__(rules, plan, classes)
        self.procedures: list[Procedure] = []
        self.kept_sums: dict[Statement, tuple[Statement, Sequence[Operand]]] = {}
        """Each sum that has no guard, with the statement that makes a number for it, and its own operands."""
        self._lowered: dict[Any, Procedure] = {}
        self._waiting: list[Callable[[], None]] = []
        self._values: dict[Signature, None] = {}
        self._scanned: dict[int, Any] = {}
        self._functions: dict[Signature, Procedure] = {}

    def written_later(self, key: Any, name: str, count: int, write: Callable[[Lowering], None]) -> Procedure:
        if key not in self._lowered:
            made = self._lowered[key] = Procedure(name, [Variable() for _ in range(count)])
            self.procedures.append(made)
            self._waiting.append(partial(self._write, made, write))
        return self._lowered[key]

    def _write(self, procedure: Procedure, write: Callable[[Lowering], None]) -> None:
        lowering = Lowering(self, procedure)
        lowering.scope = Scope(library("calling").own("inherited_nothing").signature, None)
        write(lowering)
        for statement in procedure.statements():
            for operand in statement.operands:
                if isinstance(operand, Constant) and statement.action.name not in _ONLY_COMPARED:
                    self._scan(operand.value)

    def _scan(self, value: Any) -> None:
        """Note the functions and the classes within a constant."""
        waiting = [value]
        for each in waiting:
            if type(each) not in FLAT and id(each) not in self._scanned:
                self._scanned[id(each)] = each
                if isinstance(each, Function):
                    self._values[each.signature] = None
                elif kind := each if isinstance(each, Class) else class_of(each):
                    self.classes[kind] = None
                    waiting += [
                        x
                        for x in kind.members.values()
                        if not isinstance(x, Function) or x.signature.name == "lambda"
                    ]
                waiting += [each.value] if isinstance(each, Template) else parts(each)

    def procedure(self, definition: Definition) -> Procedure:
        def write(lowering: Lowering) -> None:
            values = lowering.procedure.parameters
            if definition.is_generator:
                lowering.block.result = lowering.call_with(definition, values)
            else:
                lowering.function(self.prepared(definition), values)

        count = len(definition.parameters) + definition.takes_itself
        return self.written_later(definition, definition.name, count, write)

    def advancer(self, definition: Definition) -> Function:
        """The function that takes the frame of a generator to its next item."""

        def write(lowering: Lowering) -> None:
            values = [Variable() for _ in range(len(definition.parameters) + definition.takes_itself)]
            lowering.function(definition, values)
            generators.make_resumable(lowering.procedure, values)

        made = self.written_later((definition, "yields"), definition.name, 1, write)
        self._functions[definition.advancer] = made
        return Function(definition.advancer)

    def _play(self, lowering: Lowering) -> None:
        rules = self.rules
        lowering.lift_counters()
        state = [name for name, value in rules.arguments.items() if is_state([value], self.constants)]
        first = [*(rules.values.get(name, UNSET) for name in self.shared), *map(rules.arguments.get, state)]
        copies = lowering.apply("fresh_copy", Template(tuple(first))) if first else None
        for place in range(len(self.shared)):
            value = lowering.apply("item", copies, place, is_raw=True)
            lowering.apply("set_item", lowering.apply("shared_variables"), place, value, is_raw=True)
        given: dict[str, Operand] = {name: Constant(value) for name, value in rules.arguments.items()}
        for place, name in enumerate(state, len(self.shared)):
            given[name] = lowering.apply("item", copies, place, is_raw=True)
        if rules.prelude:
            lowering.call(Constant(Function(rules.prelude)), Arguments())
        starred = {rules.game.star: lowering.apply("make_tuple")}
        starred |= {rules.game.double_star: lowering.apply("make_dict")} if rules.game.double_star else {}
        values = [given.get(name) or starred.get(name, Constant(UNSET)) for name in rules.game.parameters]
        result = lowering.inline(rules.game, values)
        lowering.block.result = result

    @property
    def functions(self) -> Iterable[Procedure]:
        return self._functions.values()

    def is_lowered(self, file: str, name: str) -> bool:
        return library(file).own(name).signature in self._lowered

    def _add_called_values(self) -> None:
        actions = {each.action.name for procedure in self.procedures for each in procedure.statements()}
        is_dynamic = self.plan.returns_functions or not actions.isdisjoint({"invoke", "invoke_with"})
        names = _CALLED_BY_VALUES + _CALLED_BY_APPLY * ("invoke_with" in actions)
        called = [method.signature for name in names for method in self.methods(name)]
        for signature in [*called, *(self._values if is_dynamic else ())]:
            if isinstance(signature, Definition):
                self._functions[signature] = self.procedure(signature)
