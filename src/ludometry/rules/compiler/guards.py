"""Sends an operation through a procedure wherever it may meet a method that overloads it, or a shuffled list.

A game that has neither gets no guards.
"""

from collections.abc import Sequence
from functools import partial

from ludometry.rules.compiler.builder import Label
from ludometry.rules.compiler.calls import Arguments
from ludometry.rules.compiler.ir import Block, Constant, Operand, Statement, Variable
from ludometry.rules.compiler.kinds import INSTANCE, LIST, NUMBER, Kinds, files_of
from ludometry.rules.compiler.procedures import Procedures
from ludometry.rules.compiler.statements import Lowering
from ludometry.rules.primitives import PRIMITIVES, Primitive
from ludometry.rules.values.records import UNSET, Function

_AFTER_METHOD = {"truth": "as_truth", "sequence_of": "as_sequence", "snapshot_of": "as_sequence"}
_OVER_ITERATOR = {"contains": "has_item", "add_in_place": "extended"}
_OPENERS = {"s": "settled", "i": "settled", "d": "settled_within", "u": "unordered"}


def insert(linker: Procedures) -> None:
    has_shuffles = linker.is_lowered("shuffles", "shuffle_lazily")
    if not (has_shuffles or linker.classes):
        return
    has_iterables = bool(linker.methods("__iter__"))
    kinds = Kinds(linker.procedures, linker.functions, linker.overloads)
    for block in [block for procedure in linker.procedures for block in procedure.blocks()]:
        for statement in list(block.statements):
            if not isinstance(action := statement.action, Primitive) or statement.is_raw:
                continue
            if statement in linker.kept_sums and not kinds.stays_a_sum(statement):  # New code has widened it.
                first, statement.operands = linker.kept_sums.pop(statement)
                block.statements.remove(first)
            given, is_overloaded = list(map(kinds.of, statement.operands)), kinds.is_overloaded(statement)
            if is_overloaded and kinds.stays_a_sum(statement):
                _keep_as_sum(linker, block, statement, given)
                continue
            iterables = _places(action, given, "iu", INSTANCE) if has_iterables else ()
            lists = (*_places(action, given, "siu", LIST), *_places(action, given, "d", ~NUMBER))
            if action.name.startswith(("add", "subtract", "equal", "unequal")) and NUMBER in given[:2]:
                iterables, lists = (), ()
            if is_overloaded or iterables or (has_shuffles and lists):
                _guard(linker, statement, action, is_overloaded, iterables, lists if has_shuffles else ())


def _keep_as_sum(linker: Procedures, block: Block, statement: Statement, given: Sequence[int]) -> None:
    """A guard would hide a counter. So the other operand becomes a number first, by being added to 0."""
    add = PRIMITIVES["add"]
    if statement not in linker.kept_sums and "enum" in files_of(linker.overloads(add)):
        pairs = list(zip(statement.operands, given, strict=True))
        number = Variable()
        first = Statement(
            number, add, [x if kinds & INSTANCE else Constant(0) for x, kinds in pairs], statement.node
        )
        _guard(linker, first, add, True, (), ())
        block.statements.insert(block.statements.index(statement), first)
        linker.kept_sums[statement] = first, statement.operands
        statement.operands = [number if kinds & INSTANCE else x for x, kinds in pairs]


def _places(primitive: Primitive, given: Sequence[int], readings: str, kinds: int) -> tuple[int, ...]:
    found = enumerate(zip(primitive.reads, given, strict=False))
    return tuple(place for place, (reading, its) in found if reading in readings and its & kinds)


def _guard(linker: Procedures, statement: Statement, primitive: Primitive, *needs: object) -> None:
    count, write = len(statement.operands), partial(_write, primitive, *needs)  # type: ignore[arg-type]
    statement.action = linker.written_later(
        (primitive, count, *needs), f"guarded {primitive.name}", count, write
    )


def _write(
    primitive: Primitive,
    is_overloaded: bool,
    iterables: Sequence[int],
    lists: Sequence[int],
    lowering: Lowering,
) -> None:
    operands: list[Operand] = list(lowering.procedure.parameters)
    end, name = Label(), primitive.name
    lowering.procedure.guarded = primitive
    for place in lists:
        if (own := lowering.linker.shuffles.exported(f"lazy_{name}")) is not UNSET:
            is_shuffled = lowering.apply("is_shuffled", operands[place])
            lowering.unless(
                is_shuffled, end, partial(lowering.call, Constant(own), Arguments(list(operands)))
            )
        else:
            operands[place] = lowering.call_library(
                "shuffles", _OPENERS[primitive.reads[place]], operands[place]
            )
    for place, method_name, methods in lowering.linker.overloads(primitive) if is_overloaded else ():
        found, given = lowering.apply("method_of", operands[place], method_name), Label()
        for method in methods:
            call = partial(_call, lowering, name, method, operands[::-1] if place else operands)
            lowering.unless(lowering.apply("is_same", found, method), given, call)
        result = lowering.finish(given, lambda: Constant(NotImplemented))
        is_answer = lowering.apply("negation", lowering.apply("is_same", result, NotImplemented))
        lowering.unless(is_answer, end, lambda result=result: result)  # type: ignore[misc]
    for place in iterables:
        if name in _OVER_ITERATOR:
            is_iterable = lowering.call_library("iterating", "is_iterable", operands[place])
            lowering.unless(
                is_iterable, end, partial(lowering.call_library, "iterating", _OVER_ITERATOR[name], *operands)
            )
        else:
            operands[place] = lowering.call_library("iterating", "drained", operands[place])
    result = lowering.finish(end, lambda: lowering.apply(name, *operands, is_raw=True))
    lowering.block.result = result


def _call(lowering: Lowering, name: str, method: Function, operands: Sequence[Operand]) -> Operand:
    is_bare = name == "rounded" and len(method.signature.parameters) == 1
    result = lowering.call(Constant(method), Arguments(operands[:1] if is_bare else operands))
    return (
        lowering.call_library("iterating", _AFTER_METHOD[name], result) if name in _AFTER_METHOD else result
    )
