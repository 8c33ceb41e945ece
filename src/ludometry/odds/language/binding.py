"""Joins a question to its deck, which gives a problem."""

from typing import Any

from ludometry.core.errors import InputError, quoted
from ludometry.core.text import counted, tidy
from ludometry.odds import limits
from ludometry.odds.deck import Card, Deck, folded
from ludometry.odds.expressions import bounds
from ludometry.odds.language.columns import Columns
from ludometry.odds.language.grammar import parse
from ludometry.odds.language.numbers import read_number
from ludometry.odds.language.terms import Scope, Terms
from ludometry.odds.problem import Pile, Problem, Shown, Stack, Step


def bind(question: str, deck: Deck | None) -> Problem:
    """The problem that a question poses about a deck, or about dice alone."""
    limits.QUESTION_TEXT.check(len(question))
    problem = _Binder(tidy(question), deck).problem().merged()
    for part in problem.parts():
        low, high = bounds(part, problem.ranges)
        limits.RESULT_DIGITS.check(int(max(-low, high)).bit_length() * 0.30103)
    return problem


def _sides(amount: Any) -> int | None:
    is_dice = amount is not None and amount.type == "DICE"
    return int(read_number(amount.lower().partition("d")[2])) if is_dice else None


class _Binder:
    def __init__(self, question: str, deck: Deck | None) -> None:
        self.question, self.deck = question, deck
        tree: Any = parse(question)
        steps, self.given, self.shown = tree.children
        self.step_nodes = steps.children
        limits.STEPS.check(len(self.step_nodes))

        cards: list[Card] = []
        self.piles: list[Pile] = []
        for pile in deck.piles if deck else ():
            self.piles.append(tuple(Stack(len(cards) + at, entry.copies) for at, entry in enumerate(pile)))
            cards += (entry.card for entry in pile)
        self.first_face = len(cards)
        most_sides = max(_sides(node.children[1]) or 0 for node in self.step_nodes)
        limits.SIDES.check(most_sides)
        cards += ({"pips": pips} for pips in range(1, most_sides + 1))

        self.terms = Terms(question, Columns(cards), len(self.step_nodes))
        self.named_steps: dict[str, int] = {}
        self.surely_drawn = 0

    def problem(self) -> Problem:
        steps = tuple(self.step(index, node) for index, node in enumerate(self.step_nodes))
        scope = Scope(None, self.named_steps)
        given = 1 if self.given is None else self.terms.number(self.given, scope)
        nodes, commas = self.shown.children[::2], self.shown.children[1::2]
        starts = [self.shown.meta.start_pos, *(comma.end_pos for comma in commas)]
        ends = [*(comma.start_pos for comma in commas), len(self.question)]
        shown = []
        for node, start, end in zip(nodes, starts, ends, strict=True):
            term = self.terms.term(node, scope)
            labels = (False, True) if term.is_truth else term.labels and term.labels.all
            shown.append(Shown(" ".join(self.question[start:end].split()), term.expression, labels))
        return Problem(tuple(self.piles), steps, tuple(self.terms.statistics), given, tuple(shown))

    def step(self, index: int, node: Any) -> Step:
        verb, amount, until, name, mulligan = node.children
        with self.terms.at(amount or verb):
            step = self.source(verb.type == "ROLL", amount, has_until=until is not None)
        if name is not None:
            with self.terms.at(name):
                if folded(name) in (*self.named_steps, "last"):
                    raise InputError(f"the name {quoted(name)} is taken")
            self.named_steps[folded(name)] = index
        scope = Scope(index, self.named_steps)
        if until is not None:
            step = step._replace(until=self.terms.number(until, scope))
        if mulligan is not None:
            keep, tries = mulligan.children
            with self.terms.at(tries):
                count = _whole(tries, "the number of tries", least=1)
                limits.TRIES.check(count)
            step = step._replace(keep=self.terms.number(keep, scope), tries=count)
        return step

    def source(self, replaces: bool, amount: Any, has_until: bool) -> Step:
        """Where a step takes its cards from, and how many."""
        count = amount.lower().partition("d")[0] if amount else ""
        most = _whole(count, "the number to take", least=0) if count else None if has_until else 1
        if replaces:
            limits.DICE.check(most or 0)
        if (sides := _sides(amount)) is not None:
            if not replaces:
                raise InputError(f"dice are rolled, not drawn; write 'roll {amount}'")
            if not sides:
                raise InputError("a die needs at least one side")
            return Step(replaces, tuple(Stack(self.first_face + face, 1) for face in range(sides)), most)
        if self.deck is None:
            raise InputError("this needs a deck, such as '4 dark, 12 light', or dice, such as 'roll 3d6'")
        if replaces and sum(any(stack.copies for stack in pile) for pile in self.piles) > 1:
            raise InputError("'roll' needs a deck of one pile, since a card put back has no place in several")
        if most is not None and not replaces and not has_until:
            if most > (left := self.deck.size - self.surely_drawn):
                state = "left" if self.surely_drawn else "in all"
                raise InputError(f"cannot draw {counted(most, 'card')}: the deck has {left:,} {state}")
            self.surely_drawn += most
        return Step(replaces, None, most)


def _whole(text: str, what: str, least: int) -> int:
    number = read_number(text)
    if not isinstance(number, int) or number < least:
        raise InputError(f"{what} must be a whole number, {least} or more")
    return number
