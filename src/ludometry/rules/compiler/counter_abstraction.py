"""Keeps a growing counter out of the position although the rules look at it, if they see little of it.

All that `turns <= 20` sees is whether 20 is past, all that `turn % 2` sees is a remainder, and all that
`heads - tails` sees is a lead. Such a view gets a variable of its own, which stays small.
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from math import floor
from typing import Any

from ludometry.rules.compiler.generators import raw
from ludometry.rules.compiler.influence import Influence, number_in
from ludometry.rules.compiler.ir import Block, Constant, Operand, Procedure, Statement, Variable
from ludometry.rules.language.trees import walk
from ludometry.rules.primitives import PRIMITIVES

_COMPARISONS = ("equal", "unequal", "less", "at_most", "greater", "at_least")
_SIGNS = {"add": 1, "add_in_place": 1, "subtract": -1, "subtract_in_place": -1}


def _live_at(stopping: Sequence[Block], influence: Influence) -> set[Variable]:
    return {
        x for block in stopping for x, shares in (influence.at_exit(block) or {}).items() if shares is None
    }


def abstract_counters(
    procedure: Procedure,
    stopping: Sequence[Block],
    influence: Influence,
    analysed: Callable[[], Influence],
    *,
    is_large: bool,
) -> Influence:
    """Rewrite the views of those counters that thereby leave the positions. Gives the new analysis.

    One that only `for` loops add to has an end anyway, and is left as it is unless the game `is_large`.
    """
    original = {block: block.statements for block in procedure.blocks()}
    counters = _only_added_to(procedure, (ast.While, ast.For) if is_large else (ast.While,)) & _live_at(
        stopping, influence
    )
    while counters and (owners := (views := _Views(procedure, counters)).owners):
        if not (in_vain := owners & views.unfit):
            views.rewrite()
            if not (in_vain := owners & _live_at(stopping, changed := analysed())):
                return changed
            for block, statements in original.items():
                block.statements = statements
        counters -= in_vain
    return influence


def _reset(statement: Statement) -> Any:
    return number_in(statement.operands[0]) if statement.action is PRIMITIVES["move"] else None


def _sign(statement: Statement) -> int:
    """1 or -1 if a statement adds to its target or takes from it, and else 0."""
    is_update = statement.action.name in _SIGNS and statement.operands[0] is statement.target
    return _SIGNS[statement.action.name] if is_update and statement.operands[1] is not statement.target else 0


def _only_added_to(procedure: Procedure, loops: tuple[type, ...]) -> set[Variable]:
    added, others = set(), {None, *procedure.parameters}
    for block in procedure.blocks():
        for statement in block.statements:
            if _sign(statement):
                added |= {statement.target} if any(type(x) in loops for x in block.loops) else set()
            elif _reset(statement) is None:
                others.add(statement.target)
    return {each for each in added - others if each and each.name.isidentifier()}


def _start_together(pair: Sequence[Variable], blocks: Sequence[Block]) -> bool:
    """Whether two counters, which are reset in these blocks, are so once each and with no use in between."""
    if len(blocks) != 2 or blocks[0] is not blocks[1]:
        return False
    uses = [x for x in blocks[0].statements if any(each in pair for each in (x.target, *x.reads()))]
    return any(
        {one.target, other.target} == {*pair} and _reset(one) is not None and _reset(other) is not None
        for one, other in pairwise(uses)
    )


class _Views:
    """The views that a procedure has of some counters."""

    def __init__(self, procedure: Procedure, counters: Collection[Variable]) -> None:
        self._procedure, self._counters = procedure, counters
        self._caps: dict[Variable, Variable] = {}
        self._remainders: dict[tuple[Variable, int], Variable] = {}
        self._leads: dict[tuple[Variable, Variable], Variable] = {}
        self._viewed: dict[Statement, Statement] = {}
        self._resets: dict[Variable | None, list[tuple[Block, Any]]] = defaultdict(list)
        self._times_read = Counter[Operand](x for each in procedure.statements() for x in each.reads())
        bounded, lowered = set[Variable](), set[Variable | None]()
        for block in procedure.blocks():
            self._made: dict[Any, Statement] = {}
            loop = block.loops[-1] if block.loops else None
            for statement in block.statements:
                if viewed := self._view(statement):
                    self._viewed[statement] = viewed
                    if isinstance(loop, ast.While) and statement.node in walk(loop.test):
                        bounded |= {x for x, capped in self._caps.items() if capped in viewed.operands}
                if statement.target in counters:
                    self._made.clear()
                    self._resets[statement.target] += [] if _sign(statement) else [(block, _reset(statement))]
                    lowered |= {statement.target} if _sign(statement) < 0 else set()
                elif statement.target and not statement.target.name:
                    self._made[statement.target] = statement
        others = {x for x, _ in self._remainders} | {x for pair in self._leads for x in pair}
        self.owners = others | self._caps.keys()
        starts = {pair: [at for each in pair for at, _ in self._resets[each]] for pair in self._leads}
        apart = {x for pair, at in starts.items() if not _start_together(pair, at) for x in pair}
        self.unfit = (bounded - others) | apart | (lowered & self._caps.keys())
        """Counters whose views would be wrong or idle."""

    def _capped(self, operand: Operand, bound: Any) -> Operand | None:
        """An operand that compares with the bound as this one does."""
        if isinstance(operand, Variable) and operand in self._counters:
            capped = self._caps.setdefault(operand, replace(operand, cap=floor(bound) + 1))
            capped.cap = max(capped.cap, floor(bound) + 1)
            return capped
        made = self._made.get(operand)
        is_extreme = made and made.action.name in ("greater_of", "lesser_of")
        if (
            made
            and is_extreme
            and self._times_read[operand] == 1
            and all(each in self._counters for each in made.operands)
        ):
            self._viewed[made] = replace(made, operands=[self._capped(x, bound) or x for x in made.operands])
            return operand
        return None

    def _lead(self, one: Any, other: Any) -> Variable | None:
        if one is other or one not in self._counters or other not in self._counters:
            return None
        return self._leads.setdefault((one, other), replace(one, name=f"{one.name}-{other.name}"))

    def _view(self, statement: Statement) -> Statement | None:
        if len(statement.operands) != 2 or statement.target in self._counters:
            return None
        (left, right), name = statement.operands, statement.action.name
        if name == "subtract" and (lead := self._lead(left, right)):
            return replace(statement, action=PRIMITIVES["move"], operands=[lead])
        modulus = number_in(right) if name == "remainder" else None
        if isinstance(left, Variable) and left in self._counters and type(modulus) is int and modulus:
            rest = self._remainders.setdefault((left, modulus), replace(left, name=f"{left.name}%{modulus}"))
            return replace(statement, action=PRIMITIVES["move"], operands=[rest])
        if name not in (*_COMPARISONS, "lesser_of"):
            return None
        if (bound := number_in(right)) is not None and (capped := self._capped(left, bound)):
            return replace(statement, operands=[capped, right])
        if (bound := number_in(left)) is not None and (capped := self._capped(right, bound)):
            return replace(statement, operands=[left, capped])
        margin: Operand = Constant(0)
        if (
            (made := self._made.get(right))
            and made.action.name == "add"
            and number_in(made.operands[1]) is not None
        ):
            right, margin = made.operands
        lead = self._lead(left, right) if name in _COMPARISONS else None
        return replace(statement, operands=[lead, margin]) if lead else None

    def _before_step(self, statement: Statement) -> list[Statement]:
        counter, step = statement.target, Variable()
        made = [raw(step, "positive" if _sign(statement) > 0 else "negative", statement.operands[1])]
        if capped := self._caps.get(counter):  # type: ignore[arg-type]
            made.append(raw(capped, "capped", capped, step, capped.cap))
        for (owner, modulus), rest in self._remainders.items():
            made += [raw(rest, "add", rest, step), raw(rest, "remainder", rest, modulus)] * (owner is counter)
        for pair, lead in self._leads.items():
            made += [raw(lead, "add" if pair[0] is counter else "subtract", lead, step)] * (counter in pair)
        return made

    def _before_reset(self, counter: Any, value: Any) -> list[Statement]:
        values = {rest: value % modulus for (x, modulus), rest in self._remainders.items() if x is counter}
        if capped := self._caps.get(counter):
            values[capped] = min(value, capped.cap)
        for (one, other), lead in self._leads.items():
            if counter in (one, other):
                values[lead] = self._resets[one][0][1] - self._resets[other][0][1]
        return [raw(view, "move", each) for view, each in values.items()]

    def rewrite(self) -> None:
        for block in self._procedure.blocks():
            statements = []
            for each in block.statements:
                if each.target in self.owners:
                    more = (
                        self._before_step(each)
                        if _sign(each)
                        else self._before_reset(each.target, _reset(each))
                    )
                    statements += [replace(added, node=each.node) for added in more]
                statements.append(self._viewed.get(each, each))
            block.statements = statements
