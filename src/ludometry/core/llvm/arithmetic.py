"""Python's operators on numbers, as LLVM's instructions."""

import ast

from ludometry.core.llvm.code import Code
from ludometry.core.llvm.kinds import BOOL, FLOAT, INT, Kind, Tuple, Value, constant, items_of, tuple_of

_WIDENINGS: dict[tuple[Kind, Kind], str] = {
    (BOOL, INT): "zext",
    (BOOL, FLOAT): "uitofp",
    (INT, FLOAT): "sitofp",
}
_ON_BOOLS: dict[type[ast.AST], str] = {ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"}
_INSTRUCTIONS: dict[Kind, dict[type[ast.AST], str]] = {
    BOOL: _ON_BOOLS,
    INT: _ON_BOOLS | {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.LShift: "shl", ast.RShift: "ashr"},
    FLOAT: {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"},
}
_TESTS: dict[type[ast.AST], tuple[str, str]] = {
    ast.Eq: ("icmp eq", "fcmp oeq"),
    ast.NotEq: ("icmp ne", "fcmp une"),
    ast.Lt: ("icmp slt", "fcmp olt"),
    ast.LtE: ("icmp sle", "fcmp ole"),
    ast.Gt: ("icmp sgt", "fcmp ogt"),
    ast.GtE: ("icmp sge", "fcmp oge"),
}

ZERO, ONE = constant(0), constant(1)


def widened(code: Code, value: Value, kind: Kind) -> Value:
    """The value as one of a kind that holds all of its own."""
    if kind.holds(value.kind):
        return value._replace(kind=kind)
    if isinstance(kind, Tuple) and len(items := items_of(value)) == len(kind.items):
        return tuple_of((widened(code, *each) for each in zip(items, kind.items, strict=True)), kind.names)
    if (value.kind, kind) not in _WIDENINGS:
        raise TypeError(f"expected {kind}, not {value.kind}")
    return code.value(kind, f"{_WIDENINGS[value.kind, kind]} {value} to {kind.types[0]}")


def _alike(code: Code, left: Value, right: Value) -> tuple[Value, Value]:
    kind = FLOAT if FLOAT in (left.kind, right.kind) else INT
    return widened(code, left, kind), widened(code, right, kind)


def compared(code: Code, test: type[ast.AST], left: Value, right: Value) -> Value:
    if test not in _TESTS:
        raise TypeError(f"numbers have no {test.__name__}")
    left, right = _alike(code, left, right)
    return code.value(BOOL, f"{_TESTS[test][left.kind == FLOAT]} {left}, {right.operand}")


def truth(code: Code, value: Value) -> Value:
    return value if value.kind == BOOL else compared(code, ast.NotEq, value, ZERO)


def chosen(code: Code, condition: Value, if_true: Value, if_false: Value) -> Value:
    return code.value(if_true.kind, f"select {condition}, {if_true}, {if_false}")


def extreme(code: Code, beats: type[ast.AST], best: Value, *others: Value) -> Value:
    """`min` with `ast.Lt`, and `max` with `ast.Gt`."""
    for other in others:
        best, other = _alike(code, best, other)
        best = chosen(code, compared(code, beats, other, best), other, best)
    return best


def combined(code: Code, operator: type[ast.AST], left: Value, right: Value) -> Value:
    if operator in (ast.FloorDiv, ast.Mod):
        quotient, remainder = _divided(code, widened(code, left, INT), widened(code, right, INT))
        return quotient if operator is ast.FloorDiv else remainder
    if operator is ast.Div:
        left = widened(code, left, FLOAT)
    if not (operator in _ON_BOOLS and left.kind == right.kind == BOOL):
        left, right = _alike(code, left, right)
    if operator not in _INSTRUCTIONS[left.kind]:
        raise TypeError(f"{left.kind} has no {operator.__name__}")
    flags = "reassoc contract" if code.may_reorder and left.kind == FLOAT else ""
    return code.value(left.kind, f"{_INSTRUCTIONS[left.kind][operator]} {flags} {left}, {right.operand}")


def whole_part(code: Code, number: Value) -> Value:
    """`int`. A float that is too large gives the nearest word."""
    if number.kind == FLOAT:
        return code.intrinsic("fptosi.sat.i64.f64", INT, number)
    return widened(code, number, INT)


def magnitude(code: Code, number: Value) -> Value:
    if number.kind == FLOAT:
        return code.intrinsic("fabs.f64", FLOAT, number)
    return extreme(code, ast.Gt, number, combined(code, ast.Sub, ZERO, number))


def _divided(code: Code, number: Value, divisor: Value) -> tuple[Value, Value]:
    """`divmod`. The divisor must not be 0."""
    if divisor.operand.isdigit() and (power := int(divisor.operand)).bit_count() == 1:
        shift, mask = constant(power.bit_length() - 1), constant(power - 1)
        return combined(code, ast.RShift, number, shift), combined(code, ast.BitAnd, number, mask)
    quotient = code.value(INT, f"sdiv {number}, {divisor.operand}")
    remainder = code.value(INT, f"srem {number}, {divisor.operand}")
    # The processor rounds towards zero, and Python down.
    signs_differ = compared(code, ast.Lt, combined(code, ast.BitXor, remainder, divisor), ZERO)
    is_too_high = combined(code, ast.BitAnd, truth(code, remainder), signs_differ)
    return (
        combined(code, ast.Sub, quotient, is_too_high),
        combined(code, ast.Add, remainder, chosen(code, is_too_high, divisor, ZERO)),
    )
