"""Figures: what a script works out over all the games in its arrays, each as a result of one game."""

import ast
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ludometry.rules.scripts import trees
from ludometry.rules.scripts.rows import MixesGamesError, Narrower, Shape

_MEANS = ("mean", "average")
_SUMS = ("sum", "count_nonzero")
_OF_THE_DISTRIBUTION = (
    *("std", "var", "median", "percentile", "quantile", "min", "max", "amin", "amax", "unique", "bincount"),
    *("histogram", "Counter", "hist", "histplot", "countplot", "distplot"),
)
_FIGURES = (*_MEANS, *_SUMS, "min", "max", "median", "std", "var")
_BUILT_IN = ("sum", "min", "max", "len", "Counter")
_SIZES = ("len", "size", "shape")
_LONGEST_LABEL = 60


class Figure(NamedTuple):
    """The script sums `value` up over its games, in the expression `whole`."""

    label: str
    value: ast.expr
    whole: ast.AST
    is_averaged: bool


class Figures:
    """Reads one statement. `may_escape` tells if a `return` or a call may take an array for a sample."""

    def __init__(self, line: ast.stmt, narrower: Narrower, may_escape: Callable[[ast.AST], bool]) -> None:
        self._line, self._narrower, self._may_escape = line, narrower, may_escape
        self._parents = {child: node for node in trees.walk(line) for child in trees.children(node)}
        self._own = {x.id for x in trees.walk(line) if isinstance(x, ast.Name) and type(x.ctx) is ast.Store}

    def found(self) -> list[Figure]:
        """Raises `MixesGamesError` if it does more with the arrays than sum them up or show them."""
        figures = list(self._within(self._line, is_shown=False))
        sides = trees.assignment(self._line)
        if sides and len(figures) == 1 and not figures[0].label.isidentifier():
            value = sides[1]
            if isinstance(value, ast.BinOp) and isinstance(value.op, ast.Div):
                value = value.left if self._narrower.is_number_of_games(value.right) else value
            if value is figures[0].whole:
                return [figures[0]._replace(label=trees.as_written(sides[0]))]
        return figures

    def _within(self, node: ast.AST, is_shown: bool) -> Iterator[Figure]:
        if not self._narrower.concerns(node):
            return
        if isinstance(node, ast.expr) and (narrowed := self._narrowed(node)):
            try:
                yield from self._of(node, *narrowed, is_shown)
            except MixesGamesError:
                # To show some of the games is no figure, but to show their mean is one.
                if not is_shown or any(trees.called(x) in _FIGURES for x in self._around(node)):
                    raise
            return
        if isinstance(node, ast.Name) or (self._narrower.draws(node) and not self._has_parts(node)):
            raise MixesGamesError
        for child in trees.children(node):
            yield from self._within(child, is_shown or self._narrower.effects.outside.only_shows(node))

    def _has_parts(self, node: ast.AST) -> bool:
        return any(map(self._narrower.draws, trees.children(node)))

    def _narrowed(self, node: ast.expr) -> tuple[ast.expr, Shape] | None:
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            raise MixesGamesError
        with suppress(MixesGamesError):
            made, shape = self._narrower.narrowed(node)
            return (made, shape) if shape else None
        return None

    def _use(self, array: ast.expr) -> tuple[str, ast.AST]:
        """The name of what takes an array, and the whole of that call."""
        taker = self._parents[array]
        if isinstance(taker, ast.Attribute):
            call = self._parents[taker]
            is_called = isinstance(call, ast.Call) and call.func is taker
            return taker.attr, call if is_called else taker
        if isinstance(taker, ast.Call) and taker.args[:1] == [array]:
            effects = self._narrower.effects
            is_known = effects.outside.full_name(taker.func) or effects.outside.only_shows(taker)
            if is_known or (trees.dotted(taker.func) in _BUILT_IN and not effects.reached(taker.func)):
                return trees.called(taker), taker
        return "", taker

    def _of(self, array: ast.expr, made: ast.expr, shape: Shape, is_shown: bool) -> Iterator[Figure]:
        name, whole = self._use(array)
        if name in _SIZES and not shape.is_filtered:
            return
        around = self._around(whole)
        if not is_shown and any(isinstance(node, ast.Compare) for node in around):
            raise MixesGamesError  # All the draws are judged together, so they are one game.
        template = self._template(name, whole, shape, around)
        if trees.mentioned(array) & self._own:
            # Figures for each value of a loop's variable, as of `total == k`, come from one distribution.
            variables = [x for x in trees.outer_names(array) if x.id in self._narrower.shapes]
            made, own = self._narrower.narrowed(variables[0]) if variables else (made, None)
            if len({each.id for each in variables}) != 1 or own != Shape():
                raise MixesGamesError
            array, template = variables[0], "x.item()"
        label = trees.as_written(ast.unparse(array))[:_LONGEST_LABEL]
        if self._narrower.draws(array):
            label = "result"
        if shape.is_filtered and name in (*_SUMS, *_SIZES):
            label = f"{'sum' if name == 'sum' else 'count'} of {label}"
        is_divided = any(isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div) for node in around)
        yield Figure(label, trees.expression(template, array, x=made), whole, name not in _SUMS or is_divided)

    def _around(self, node: ast.AST) -> list[ast.AST]:
        found = [node]
        while found[-1] in self._parents:
            found.append(self._parents[found[-1]])
        return found

    def _template(self, name: str, whole: ast.AST, shape: Shape, around: list[ast.AST]) -> str:
        """What one game puts into a figure, if x is its part of the array."""
        given = [*whole.args, *whole.keywords] if isinstance(whole, ast.Call) else []
        is_method = isinstance(whole, ast.Call) and self._narrower.concerns(whole.func)
        is_plain = len(given) == (not is_method) or not isinstance(whole, ast.Call)
        if shape.axis is not None:
            is_python = isinstance(whole, ast.Call) and trees.dotted(whole.func) in _BUILT_IN
            if name not in ("sum", "mean") or not is_plain or is_python:
                raise MixesGamesError
            return f"x.{name}()"
        if name in _SIZES:
            return "len(x) == 1"
        if name in _SUMS and is_plain:
            counted = "x.sum()" if shape.is_filtered else "x.item()"
            return "bool(x.any())" if name == "count_nonzero" else counted
        is_running_mean = name == "cumsum" and isinstance(getattr(around[1], "op", None), ast.Div)
        is_weighted = any(getattr(each, "arg", "") == "weights" for each in given)
        is_summary = (name in _MEANS and is_plain) or (name in _OF_THE_DISTRIBUTION and not is_weighted)
        if is_summary or is_running_mean or (not name and self._escapes(around)):
            return "x.item() if len(x) else None" if shape.is_filtered else "x.item()"
        raise MixesGamesError

    def _escapes(self, around: list[ast.AST]) -> bool:
        """Whether an array is returned, or is the only one that is handed to a function."""
        taker = next(node for node in around if not isinstance(node, ast.Tuple | ast.Dict))
        if isinstance(taker, ast.Call) and sum(map(self._narrower.concerns, trees.children(taker))) > 1:
            return False
        return isinstance(taker, ast.Return | ast.Call) and self._may_escape(taker)
