"""Gives the expressions of a question their meaning, and collects the statistics that they read."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import Any, NamedTuple

from ludometry.core.errors import InputError, did_you_mean, quoted
from ludometry.core.progress import note
from ludometry.odds import limits
from ludometry.odds.deck import folded
from ludometry.odds.expressions import Expression, Reading, apply, readings, substitute
from ludometry.odds.language.columns import Column, Columns, Labels
from ludometry.odds.language.numbers import read_number
from ludometry.odds.problem import POKER_HANDS, Measure, Statistic

_ARITHMETIC = ("min", "max", "abs")
_BUILT_INS: dict[str, tuple[Measure, str]] = {
    "count": ("total", "count(cost<=2)"),
    "streak": ("streak", "streak(red)"),
    "same": ("same", "same(rank)"),
    "kinds": ("kinds", "kinds(suit)"),
    "top": ("top", "top(3) or top(3, cost)"),
    "bottom": ("bottom", "bottom(3) or bottom(3, cost)"),
    "nth": ("nth", "nth(2) or nth(2, cost)"),
}
_POKER = Labels("poker", POKER_HANDS, frozenset(range(len(POKER_HANDS))), ordered=True)
_MIN_MAX = "{} takes two or more numbers; for the highest or lowest card, use top(1, cost) or bottom(1, cost)"
_SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*"}


class Term(NamedTuple):
    expression: Expression
    is_truth: bool = False
    labels: Labels | None = None


class Scope(NamedTuple):
    """Whose cards a name means: a step's, those of all steps (None), or a single card."""

    step: int | None
    named_steps: Mapping[str, int]
    one_card: bool = False


def _symbol(token: str) -> str:
    return _SPELLINGS.get(token, str(token))


def _words(path: Any) -> list[str]:
    return [token[1:-1] if token.type == "TEXT" else str(token) for token in path.children]


class Terms:
    """Nodes are lark's trees, whose children are typed by the grammar alone."""

    def __init__(self, question: str, columns: Columns, step_count: int) -> None:
        self.question, self.columns = question, columns
        self.all_steps = 0 if step_count == 1 else None
        self.statistics: dict[Statistic, int] = {}

    @contextmanager
    def at(self, node: Any) -> Iterator[None]:
        """Point errors at a node or token."""
        try:
            yield
        except InputError as error:
            if error.source is not None:
                raise
            position = node.meta.start_pos if hasattr(node, "meta") else node.start_pos
            raise InputError(error.message, self.question, position) from None

    def term(self, node: Any, scope: Scope) -> Term:
        with self.at(node):
            term: Term = getattr(self, f"_{node.data}")(node, scope)
            if term.expression is None:
                raise InputError("this divides by zero")
            return term

    def number(self, node: Any, scope: Scope) -> Expression:
        """A term that must not be text."""
        term = self.term(node, scope)
        with self.at(node):
            _refuse_text(term.labels)
        return term.expression

    def _read(self, measure: Measure, step: int | None, values: tuple[Any, ...], k: int = 0) -> Reading:
        statistic = Statistic(measure, self.all_steps if step is None else step, values, k)
        return Reading(self.statistics.setdefault(statistic, len(self.statistics)))

    def _number(self, node: Any, scope: Scope) -> Term:
        return Term(read_number(node.children[0]))

    def _any(self, node: Any, scope: Scope) -> Term:
        return Term(apply("or", *(self.number(child, scope) for child in node.children)), is_truth=True)

    def _all(self, node: Any, scope: Scope) -> Term:
        return Term(apply("and", *(self.number(child, scope) for child in node.children)), is_truth=True)

    def _negation(self, node: Any, scope: Scope) -> Term:
        return Term(apply("not", self.number(node.children[1], scope)), is_truth=True)

    def _signed(self, node: Any, scope: Scope) -> Term:
        return Term(self._with_sign(node.children[0], node.children[1], scope))

    def _with_sign(self, sign: str, node: Any, scope: Scope) -> Expression:
        number = self.number(node, scope)
        return number if sign == "+" else apply("*", number, -1)

    def _sum(self, node: Any, scope: Scope) -> Term:
        pairs = zip(["+", *node.children[1::2]], node.children[::2], strict=True)
        return Term(apply("+", *(self._with_sign(sign, child, scope) for sign, child in pairs)))

    def _product(self, node: Any, scope: Scope) -> Term:
        limits.NESTING.check(len(node.children) // 2)

        def extend(left: Expression, pair: Sequence[Any]) -> Expression:
            symbol, right = _symbol(pair[0]), self.number(pair[1], scope)
            if symbol != "*" and right == 0:
                raise InputError("this divides by zero", self.question, pair[0].start_pos)
            return apply(symbol, left, right)

        pairs = zip(node.children[1::2], node.children[2::2], strict=True)
        return Term(reduce(extend, pairs, self.number(node.children[0], scope)))

    def _comparison(self, node: Any, scope: Scope) -> Term:
        links = []
        for start in range(0, len(node.children) - 1, 2):
            left, token, right = node.children[start : start + 3]
            symbol = _symbol(token)
            sides = self._sides(left, right, scope, by_order=symbol not in ("==", "!="))
            links.append(apply(symbol.replace(">", "<"), *(sides[::-1] if ">" in symbol else sides)))
        return Term(links[0] if len(links) == 1 else apply("and", *links), is_truth=True)

    def _sides(self, left: Any, right: Any, scope: Scope, by_order: bool) -> tuple[Expression, Expression]:
        """Two sides to compare. Opposite text, a word is a text too, rather than a name."""
        if self._is_mere_word(left) and not self._is_mere_word(right):
            return self._sides(right, left, scope, by_order)[::-1]
        first = self.term(left, scope)
        if first.labels is None:
            return first.expression, self.number(right, scope)
        if by_order and not first.labels.ordered:
            _refuse_text(first.labels)
        with self.at(right):
            if right.data == "path" and len(right.children) == 1:
                is_column = scope.one_card and right.children[0].type == "NAME"
                if self._is_mere_word(right) or not is_column:
                    return first.expression, first.labels.number_of(_words(right)[0])
            second = self.term(right, scope)
            if second.labels and second.labels.all == first.labels.all:
                return first.expression, second.expression
            if second.labels or second.expression is None or isinstance(second.expression, tuple):
                raise InputError(f"{first.labels.name} cannot be compared with this")
            return first.expression, first.labels.number_of(second.expression)

    def _is_mere_word(self, node: Any) -> bool:
        if node.data != "path" or len(node.children) > 1:
            return False
        word = folded(_words(node)[0])
        return word not in self.columns.names and word not in ("draws", "poker")

    def _owner(self, words: list[str], scope: Scope) -> tuple[int | None, list[str]]:
        """The step that a dotted name starts with, and the rest of the name."""
        if len(words) == 1 or folded(words[0]) == "last":
            return scope.step, words
        if scope.one_card:
            raise InputError("this looks at one card at a time, so it takes only columns")
        if folded(words[0]) not in scope.named_steps:
            hint = did_you_mean(words[0], [*scope.named_steps, "last"]) or "; name one with 'as'"
            raise InputError(f"no step so far is named {quoted(words[0])}{hint}")
        return scope.named_steps[folded(words[0])], words[1:]

    def _path(self, node: Any, scope: Scope) -> Term:
        step, words = self._owner(_words(node), scope)
        name = folded(words[-1])
        if len(words) == 1 and node.children[-1].type == "NAME":
            if name in ("true", "false") and name not in self.columns.names:
                return Term(int(name == "true"), is_truth=True)
            if name == "draws" and not scope.one_card:
                if name in self.columns.names:
                    note('draws means the cards taken; for the column, write "draws" in quotes')
                return Term(self._read("total", step, (1,) * len(self.columns.cards)))
            if name == "poker" and name not in self.columns.names and not scope.one_card:
                return Term(self._read("poker", step, self.columns.poker_cards()), labels=_POKER)
        is_last = len(words) == 2 and folded(words[0]) == "last" and not scope.one_card
        if len(words) > 1 and not is_last:
            raise InputError("expected a column here, such as cost")
        with self.at(node.children[-1]):
            column = self.columns.column(words[-1])
            if not is_last and not scope.one_card:
                _refuse_text(column.labels)
        return Term(self._read("last" if is_last else "total", step, column.or_zero()), labels=column.labels)

    def _call(self, node: Any, scope: Scope) -> Term:
        path, arguments = node.children[0], node.children[1::2]
        step, words = self._owner(_words(path), scope)
        name = folded(".".join(words))
        if name in _ARITHMETIC:
            if (len(arguments) == 1) != (name == "abs"):
                raise InputError("abs takes one number" if name == "abs" else _MIN_MAX.format(name))
            return Term(apply(name, *(self.number(child, scope._replace(step=step)) for child in arguments)))
        if name not in _BUILT_INS:
            known = [*_BUILT_INS, *_ARITHMETIC]
            hint = did_you_mean(name, known) or f"; there are {', '.join(known)}"
            raise InputError(f"unknown function {quoted(name)}{hint}")
        if scope.one_card:
            raise InputError(f"this looks at one card at a time, so {name} has no place in it")
        measure, example = _BUILT_INS[name]
        is_ranked = measure in ("top", "bottom", "nth")
        if len(arguments) > 1 + is_ranked:
            raise InputError(f"too many arguments; write it like {example}")
        if is_ranked:
            return Term(self._ranked(measure, step, arguments, scope))
        column = self._per_card(arguments[0], scope)
        if measure in ("same", "kinds"):
            return Term(self._read(measure, step, column.values))
        _refuse_text(column.labels)
        return Term(self._read(measure, step, tuple(int(bool(value)) for value in column.values)))

    def _ranked(self, measure: Measure, step: int | None, arguments: list[Any], scope: Scope) -> Reading:
        k = self.term(arguments[0], scope).expression
        if not isinstance(k, int) or k < 1:
            raise InputError(f"{measure} starts with a whole number from 1, as in {_BUILT_INS[measure][1]}")
        if len(arguments) == 1 and "pips" not in self.columns.names:
            raise InputError(f"say which column is meant, as in {measure}({k}, cost)")
        column = self._per_card(arguments[1], scope) if arguments[1:] else self.columns.column("pips")
        _refuse_text(column.labels)
        return self._read(measure, step, column.values, min(k, limits.STEPS.most * limits.CARDS.most))

    def _per_card(self, node: Any, scope: Scope) -> Column:
        """A column, or an expression worked out for each card."""
        if node.data == "path" and len(node.children) == 1:
            with self.at(node):
                return self.columns.column(_words(node)[0])
        expression = self.number(node, scope._replace(one_card=True))
        statistics = list(self.statistics)
        read = sorted(readings([expression]))
        rows = [
            tuple(statistics[index].values[card] for index in read) for card in range(len(self.columns.cards))
        ]
        values: dict[Any, Any] = {
            row: substitute(expression, dict(zip(read, row, strict=True))) for row in set(rows)
        }
        if None in values.values():
            raise InputError("this divides by zero for some cards", self.question, node.meta.start_pos)
        return Column(tuple(values[row] for row in rows))


def _refuse_text(labels: Labels | None) -> None:
    if labels is None:
        return
    if labels.ordered:
        raise InputError(f'{labels.name} is not a number; compare it, as in {labels.name}>="pair"')
    name, example = labels.name.strip("'"), labels.all[int(max(labels.used))]  # Text sorts after numbers.
    raise InputError(
        f'{labels.name} holds text, not only numbers; compare it, as in count({name}=="{example}")'
    )
