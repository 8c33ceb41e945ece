"""Which kinds of value each variable can hold, so that most operations need no guard."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from ludometry.rules.compiler.ir import Operand, Procedure, Statement, Variable
from ludometry.rules.primitives import Primitive
from ludometry.rules.values.numbers import NUMBERS
from ludometry.rules.values.records import Function, class_of

NUMBER, LIST, INSTANCE, OTHER = 1, 2, 4, 8
ANY = NUMBER | LIST | INSTANCE | OTHER
_GIVEN = {"any": ANY, "truth": NUMBER, "number": NUMBER, "plain": NUMBER | OTHER, "list": LIST}
_SUMS = ("add", "add_in_place", "subtract", "subtract_in_place")

Overloads: TypeAlias = Sequence[tuple[int, str, Sequence[Function]]]
"""Each has the place of an operand, and the name and the functions of a method of its."""


def files_of(overloads: Overloads) -> set[str | None]:
    """The files of the library that have these methods, and None if the rules have one."""
    modules = (getattr(x.signature, "module", None) for _, _, methods in overloads for x in methods)
    return {each.name if each and each.is_library else None for each in modules}


class Kinds:
    """A truth counts as a number. A constant list counts as no list, since it is never shuffled."""

    def __init__(
        self,
        procedures: Sequence[Procedure],
        called: Iterable[Procedure],
        overloads: Callable[[Primitive], Overloads],
    ) -> None:
        self._overloads = overloads
        self._of: dict[Variable | Procedure, int] = defaultdict(int)
        self._of.update({parameter: ANY for each in called for parameter in each.parameters})
        blocks = [(each, block) for each in procedures for block in each.blocks()]
        results = [(procedure, block.result) for procedure, block in blocks if not block.successors]
        statements = [statement for _, block in blocks for statement in block.statements]
        self._has_grown = True
        while self._has_grown:
            self._has_grown = False
            for statement in statements:
                self._widen(statement.target, self._result(statement))
            for procedure, result in results:
                self._widen(procedure, self.of(result))
            statements = [each for each in statements if self._may_grow(each)]

    def _may_grow(self, statement: Statement) -> bool:
        """Whether a statement that has been looked at can tell more, once its operands have more kinds."""
        if isinstance(action := statement.action, Procedure):
            return True
        is_open = action.gives in ("any", "alike") or bool(self._overloads(action))
        return is_open and statement.target is not None and self._of[statement.target] != ANY

    def of(self, operand: Operand) -> int:
        if isinstance(operand, Variable):
            return self._of[operand]
        is_number = type(operand.value) in NUMBERS or isinstance(operand.value, bool | float)
        return NUMBER if is_number else INSTANCE if class_of(operand.value) else OTHER

    def is_overloaded(self, statement: Statement) -> bool:
        """Whether a method may stand in for its primitive."""
        if statement.is_raw or not isinstance(statement.action, Primitive):
            return False
        return any(self.of(statement.operands[x]) & INSTANCE for x, _, _ in self._overloads(statement.action))

    def stays_a_sum(self, statement: Statement) -> bool:
        """Whether a variable that is a number meets at worst an `IntEnum`, or what cannot be added to it."""
        if not isinstance(action := statement.action, Primitive) or action.name not in _SUMS:
            return False
        has_number = any(self.of(each) in (0, NUMBER) for each in statement.reads())
        return has_number and files_of(self._overloads(action)) <= {"enum", "collections"}

    def _widen(self, holder: Variable | Procedure | None, kinds: int) -> None:
        if holder and kinds & ~self._of[holder]:
            self._of[holder] |= kinds
            self._has_grown = True

    def _result(self, statement: Statement) -> int:
        action, given = statement.action, list(map(self.of, statement.operands))
        if isinstance(action, Procedure):
            for parameter, kinds in zip(action.parameters, given, strict=True):
                self._widen(parameter, kinds)
            return self._of[action]
        if action.name in ("move", "checked", "roughened"):
            return given[0]
        if action.name == "summary_of":
            for parameter in statement.operands[0].value.parameters:  # type: ignore[union-attr]
                self._widen(parameter, ANY)
        if self.is_overloaded(statement) and not self.stays_a_sum(statement):
            return ANY
        if action.gives != "alike":
            return _GIVEN[action.gives]
        if not all(given):
            return 0
        is_sum = action.name in _SUMS
        return NUMBER if (any if is_sum else all)(each == NUMBER for each in given) else ANY
