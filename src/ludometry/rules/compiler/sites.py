"""Finds where a game can stop, and what each procedure then has to save."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ludometry.rules.compiler import tidying
from ludometry.rules.compiler.counter_abstraction import abstract_counters
from ludometry.rules.compiler.generators import raw
from ludometry.rules.compiler.influence import Influence, State
from ludometry.rules.compiler.ir import FIRST_SITE, Block, Procedure, Site, Statement, Variable
from ludometry.rules.compiler.meetings import with_meetings
from ludometry.rules.compiler.plan import Plan
from ludometry.rules.game import Column
from ludometry.rules.primitives import PRIMITIVES

STOPS = frozenset(name for name, primitive in PRIMITIVES.items() if primitive.effect == "stops")
INVOKING = ("invoke", "invoke_with")


class Placed(NamedTuple):
    sites: dict[int, Site]
    counted: tuple[Column, ...]
    pots: frozenset[Variable]


def is_stop(statement: Statement) -> bool:
    return statement.action.name in STOPS


def _callees(procedure: Procedure, functions: Sequence[Procedure]) -> set[Procedure]:
    actions = {each.action for each in procedure.statements()}
    is_dynamic = any(PRIMITIVES[name] in actions for name in INVOKING)
    return {each for each in actions if isinstance(each, Procedure)}.union(functions if is_dynamic else ())


def reaching(
    procedures: Sequence[Procedure], functions: Sequence[Procedure], names: Collection[str]
) -> set[Procedure]:
    """The procedures that can come to any of some primitives."""
    sought = {PRIMITIVES[name] for name in names}
    callees = {each: _callees(each, functions) for each in procedures}
    found = {each for each in procedures if any(x.action in sought for x in each.statements())}
    while more := {each for each in procedures if each not in found and callees[each] & found}:
        found |= more
    return found


def find_stopping(procedures: Sequence[Procedure], functions: Sequence[Procedure]) -> None:
    for procedure in procedures:
        tidying.straighten(procedure)
    for procedure in reaching(procedures, functions, STOPS):
        procedure.can_stop = True
    callees = {each: _callees(each, functions) for each in procedures}
    for procedure in procedures:
        reached, waiting = set(callees[procedure]), list(callees[procedure])
        for each in waiting:
            waiting += callees[each] - reached
            reached |= callees[each]
        # A method such as `__eq__` may be called by any primitive.
        procedure.is_recursive = procedure in reached or (
            procedure in functions and procedure.title[:2] == "__"
        )


def placed(
    procedures: Sequence[Procedure], functions: Sequence[Procedure], plan: Plan, has_players: bool
) -> Placed:
    can_values_stop = any(each.can_stop for each in functions)
    sites: dict[int, Site] = {}
    counted: list[Column] = []
    pots: frozenset[Variable] = frozenset()

    def can_stop(statement: Statement) -> bool:
        if isinstance(action := statement.action, Procedure):
            return action.can_stop
        return action.name in STOPS or (can_values_stop and action.name in INVOKING)

    for procedure in procedures:
        is_game = procedure is procedures[0] and plan.has_counters and not plan.samples

        def analysed(
            is_lenient: bool = False, procedure: Procedure = procedure, is_game: bool = is_game
        ) -> Influence:
            return Influence(procedure, is_game=is_game, has_players=has_players, is_lenient=is_lenient)

        stopping = _split_at(procedure, set(filter(can_stop, procedure.statements())))
        influence = analysed()
        if stopping and plan.abstracts_counters and not plan.samples:
            influence = abstract_counters(
                procedure, stopping, influence, analysed, is_large=plan.has_subgames
            )
        if is_game and any(block.statements[-1].action.name == "decide" for block in stopping):
            pots = _pots(stopping, influence, analysed(is_lenient=True))
        for block in stopping:
            number = FIRST_SITE + len(sites)
            block.site = sites[number] = _site(
                number, procedure, block, _saved(block, influence), counted, plan
            )
        tidying.drop_idle(procedure, influence)
        for site in with_meetings(procedure, influence) if is_game and plan.has_subgames else ():
            site.block.site = sites[site.number] = site
    return Placed(sites, tuple(counted), pots)


def _split_at(procedure: Procedure, statements: Collection[Statement]) -> list[Block]:
    """Make each of these statements the last of a block that has one successor."""
    for block in procedure.blocks():
        for place in reversed(range(len(block.statements))):
            if block.statements[place] in statements:
                block.split(place + 1)
    return [each for each in procedure.blocks() if each.statements and each.statements[-1] in statements]


def _saved(block: Block, influence: Influence) -> State:
    """What is needed after a stop. The operands of a stop itself are needed to make its moves."""
    statement, state = block.statements[-1], influence.at_exit(block) or {}
    operands = statement.operands if statement.action.name in STOPS else ()
    influence.undo(Statement(statement.target, PRIMITIVES["pick"], operands), state, block)
    return state


def _pots(stopping: Sequence[Block], influence: Influence, lenient: Influence) -> frozenset[Variable]:
    live = {x for block in stopping for x, shares in _saved(block, influence).items() if shares is None}
    return frozenset(
        live - {x for block in stopping for x, shares in _saved(block, lenient).items() if shares is None}
    )


def _is_in_tail(block: Block) -> bool:
    """Whether nothing follows a call but to return its result."""
    result, later = block.statements[-1].target, block
    for _ in range(8):
        if len(later.successors) != 1:
            return not later.successors and later.result is result
        later = later.successors[0]
        for each in later.statements:
            if each.action is not PRIMITIVES["move"] or each.operands[0] is not result:
                return False
            result = each.target
    return False


def _site(
    number: int, procedure: Procedure, block: Block, state: State, counted: list[Column], plan: Plan
) -> Site:
    before: list[Statement] = []
    counters = (
        {} if plan.samples else {variable: shares for variable, shares in state.items() if shares is not None}
    )
    for variable, shares in counters.items():
        factors = sorted(shares.factors, key=repr)
        counted += [column for column, _ in factors if column not in counted]
        before.append(
            raw(variable, "gain", variable, tuple((counted.index(x), share) for x, share in factors))
        )
    for sequence, place in () if plan.samples else procedure.cursors:
        if sequence in state and place in state:
            before += [
                raw(sequence, "rest_of", sequence, place),
                raw(place, "place_in_rest", sequence, place),
            ]
    has_frame = block.statements[-1].action.name in STOPS or bool(block.handler) or not _is_in_tail(block)
    order = {x: at for at, x in enumerate(dict.fromkeys(each.target for each in procedure.statements()))}
    saved = tuple(sorted(state, key=lambda variable: order.get(variable, -1)))
    return Site(number, procedure, block, saved, before, frozenset(counters), has_frame)
