"""Finds what a question does not need to know, so that the engine keeps fewer states."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from math import inf
from typing import TypeAlias

from ludometry.core.distribution import Number
from ludometry.odds.expressions import COMPARISONS, LOGIC, Apply, Expression, Reading, apply, bounds
from ludometry.odds.language.numbers import whole_if_possible
from ludometry.odds.problem import Problem, Statistic

Ceiling: TypeAlias = Number | float


def with_totals_joined(problem: Problem) -> Problem:
    """Turns `gold + 2*gems` into one total, since only the sum needs tracking."""
    statistics = list(problem.statistics)

    def scaled_total(term: Expression) -> Statistic | None:
        factor: Expression = 1
        if isinstance(term, Apply) and term.operator == "*" and len(term.operands) == 2:
            term, factor = term.operands
        if isinstance(term, Reading) and isinstance(factor, int | Fraction):
            statistic = statistics[term.statistic]
            if statistic.measure == "total":
                return statistic._replace(values=tuple(value * factor for value in statistic.values))
        return None

    def join(expression: Expression) -> Expression:
        if not isinstance(expression, Apply):
            return expression
        operands = [join(operand) for operand in expression.operands]
        totals = [scaled_total(operand) for operand in operands]
        if expression.operator != "+" or sum(total is not None for total in totals) < 2:
            return apply(expression.operator, *operands)
        by_step = defaultdict(list)
        for total in filter(None, totals):
            by_step[total.step].append(total.values)
        terms = [operand for operand, total in zip(operands, totals, strict=True) if total is None]
        for step, columns in by_step.items():
            joined = Statistic("total", step, tuple(map(sum, zip(*columns, strict=True))))
            if joined not in statistics:
                statistics.append(joined)
            terms.append(Reading(statistics.index(joined)))
        return apply("+", *terms)

    joined = problem.with_expressions([join(expression) for expression in problem.expressions])
    if joined == problem:
        return problem
    return replace(joined, statistics=tuple(statistics)).merged()


def ceilings(problem: Problem) -> list[Ceiling]:
    """For each statistic, a value that serves for all greater ones: `lands>=2` need not count past 2."""
    found: list[Ceiling] = [-inf] * len(problem.statistics)
    # `ranges` ends an open roll where the simulator does, so its upper ends cannot be relied on here.
    is_bounded = all(step.most is not None or not step.replaces for step in problem.steps)

    def need(expression: Expression, ceiling: Ceiling) -> None:
        """Record that the value of an expression matters only up to a ceiling."""
        if isinstance(expression, Reading):
            found[expression.statistic] = max(found[expression.statistic], ceiling)
        if not isinstance(expression, Apply):
            return
        name, operands = expression
        constants = [operand for operand in operands if isinstance(operand, int | Fraction)]
        for place, operand in enumerate(operands):
            if name in LOGIC:
                need(operand, 1)
            elif name in COMPARISONS and constants:
                reaching_is_enough = (name, place) in (("<", 0), ("<=", 1))
                need(operand, constants[0] + (not reaching_is_enough))
            elif name in ("min", "max"):
                need(operand, min([ceiling, *constants]) if name == "min" else ceiling)
            elif name == "+" and ceiling < inf and problem.is_whole:
                others = [
                    bounds(other, problem.ranges)[0] for other in operands[:place] + operands[place + 1 :]
                ]
                need(operand, ceiling - sum(others) if is_bounded or min(others) >= 0 else inf)
            elif name == "*" and ceiling < inf and len(operands) == 2 and constants and constants[0] > 0:
                need(operand, -(-ceiling // constants[0]))
            else:
                need(operand, inf)

    for condition in problem.expressions[: -len(problem.shown)]:
        need(condition, 1)
    for shown in problem.shown:
        need(shown.expression, inf)
    return [
        ceiling if isinstance(ceiling, float) else whole_if_possible(max(ceiling, 0)) for ceiling in found
    ]
