"""Figures: what a script works out over all the games in its arrays, each as a result of one game."""

import ast
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ludometry.rules.scripts import trees
from ludometry.rules.scripts.rows import MixesGamesError, Narrower, Shape

_MEANS = ("mean", "average")
_SUMS = ("sum", "count_nonzero")
_EXTREMES = ("min", "max", "amin", "amax")
_OF_THE_DISTRIBUTION = (
    *("std", "var", "median", "percentile", "quantile", *_EXTREMES, "unique", "bincount"),
    *("histogram", "Counter", "hist", "histplot", "countplot", "distplot"),
)
_FIGURES = (*_MEANS, *_SUMS, "min", "max", "median", "std", "var")
_BUILT_IN = ("sum", "min", "max", "len", "Counter")
_SIZES = ("len", "size", "shape")
SUMMARIES = (*_MEANS, *_SUMS, *_OF_THE_DISTRIBUTION, *_SIZES)
_LONGEST_LABEL = 60


class Figure(NamedTuple):
    """The script sums `array` up over its games, in the expression `whole`. One game puts in `value`."""

    label: str
    value: ast.expr
    array: ast.expr
    whole: ast.AST
    is_averaged: bool
    is_count: bool


class Figures:
    """Reads one statement. `may_escape` tells if an array that is handed on stays a sample."""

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
        (name, whole), written = self._use(array), array
        if name in _SIZES and not shape.is_filtered:
            return
        around = self._around(whole)
        if not is_shown and any(isinstance(node, ast.Compare) for node in around):
            raise MixesGamesError  # All the draws are judged together, so they are one game.
        template = self._template(array, name, shape, around)
        if trees.mentioned(array) & self._own:
            # Figures for each value of a loop's variable, as of `total == k`, come from one distribution.
            array, template = self._compared(array), "x.item()"
            made, own = self._narrower.narrowed(array)
            if not own or own.axis is not None or own.is_filtered:
                raise MixesGamesError
        label = trees.as_written(ast.unparse(array))[:_LONGEST_LABEL]
        if self._narrower.draws(array):
            label = "result"
        if (shape.is_filtered or shape.axis is not None) and name in (*_SUMS, *_SIZES):
            label = f"{'sum' if name == 'sum' else 'count'} of {label}"
        is_divided = any(isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div) for node in around)
        value = trees.expression(template, array, x=made)
        # A total, an extreme or the set of values is also what one long game ends with.
        is_bare = name in (*_SUMS, *_EXTREMES) or (name == "unique" and not getattr(whole, "keywords", None))
        is_count = shape.is_truth or name in ("count_nonzero", *_SIZES)
        yield Figure(label, value, written, whole, is_divided or not is_bare, is_count)

    def _compared(self, test: ast.expr) -> ast.expr:
        """What a comparison holds against the variable of a loop."""
        sides = [test.left, *test.comparators] if isinstance(test, ast.Compare) else []
        arrays = list(filter(self._narrower.concerns, sides))
        if len(arrays) != 1 or trees.mentioned(arrays) & self._own:
            raise MixesGamesError
        return arrays[0]

    def _around(self, node: ast.AST) -> list[ast.AST]:
        found = [node]
        while found[-1] in self._parents:
            found.append(self._parents[found[-1]])
        return found

    def _template(self, array: ast.expr, name: str, shape: Shape, around: list[ast.AST]) -> str:
        """What one game puts into a figure, if x is its part of the array."""
        whole = around[0]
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
            return f"bool({counted})" if name == "count_nonzero" else counted
        is_running_mean = name == "cumsum" and self._is_share_so_far(around[1], whole)
        is_weighted = any(getattr(each, "arg", "") == "weights" for each in given)
        is_summary = (name in _MEANS and is_plain) or (name in _OF_THE_DISTRIBUTION and not is_weighted)
        if is_summary or is_running_mean or (not name and self._escapes(array, around)):
            return "x.item() if len(x) else None" if shape.is_filtered else "x.item()"
        raise MixesGamesError

    def _is_share_so_far(self, node: ast.AST, sums: ast.AST) -> bool:
        """Whether running sums are divided by the numbers of games so far, and not by one number."""
        if not isinstance(node, ast.BinOp) or not isinstance(node.op, ast.Div) or node.left is not sums:
            return False
        by = self._narrower.definitions(node.right)
        return any(trees.called(each) in ("arange", "range") for each in trees.walk(by))

    def _escapes(self, array: ast.expr, around: list[ast.AST]) -> bool:
        """Whether an array is returned, or is the only one that is handed to a function."""
        taker = next(node for node in around if not isinstance(node, ast.Tuple | ast.Dict))
        if isinstance(taker, ast.Call) and sum(map(self._narrower.concerns, trees.children(taker))) > 1:
            return False
        return isinstance(taker, ast.Return | ast.Call) and self._may_escape(array)
