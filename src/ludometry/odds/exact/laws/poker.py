"""The best poker hand among any number of cards from any deck.

Hands are first sorted by their ranks alone. Those with a flush, or a straight flush, are then moved up. They
are counted by inclusion and exclusion of the suits that hold one, which up to nine cards is one suit.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations, product
from math import comb
from typing import NamedTuple, TypeAlias

from ludometry.core.polynomials import binomials, packed, width_for
from ludometry.odds.exact.budget import Budget, cost_of_adding
from ludometry.odds.exact.fixed import Fixed
from ludometry.odds.exact.tally import Endings, Numbering
from ludometry.odds.problem import ACE, POKER_HANDS, size_of

HOW = (
    "The hands are counted rank by rank, remembering only their pairs and sets and the current run of ranks.",
    "Flushes and straight flushes are counted in the same way, following one suit at a time, and moved up.",
)
HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(len(POKER_HANDS))
FIVE = 5
_LEAST_FOR_BOTH = 8
"""Cards that can hold a straight flush and a full house or quads. With fewer, its sets make no difference."""

Suit: TypeAlias = tuple[int, ...]
"""The copies of each rank, from the ace down."""
Runs: TypeAlias = tuple[tuple[int, bool], ...]
"""For each line of cards followed: the run that reaches the present rank, and whether it has an ace."""
_State: TypeAlias = tuple[int, Runs]
"""The best hand by sets alone, and the runs."""
_Move: TypeAlias = tuple[int, int, int]
"""The shift and the ways of a choice, and the number of the state to which it leads."""


def solve(fixed: Fixed, budget: Budget) -> Endings | None:
    hand = fixed.lone_hand("poker")
    if not hand or hand.source.replaces or len(fixed.problem.statistics) > 1:
        return None
    copies: dict[object, list[int]] = defaultdict(lambda: [0] * (ACE - 1))
    for kind, count in hand.source.pile:
        if card := fixed.problem.statistics[0].values[kind]:
            copies[card[1]][ACE - card[0]] += count
    suits = sorted(map(tuple, copies.values()))
    deal = _Deal(tuple(map(sum, zip(*suits, strict=True))), size_of(hand.source.pile), hand.size, budget)

    ways = deal.by_ranks(())
    for followed, times in _sets_of_suits(suits, hand.size // FIVE, budget):
        for best, count in deal.by_ranks(followed).items():
            ways[best] -= times * count
            ways[FLUSH] += times * count
        for best, count in deal.straight_flushes(followed).items():
            ways[max(best, FLUSH)] -= times * count
            ways[STRAIGHT_FLUSH] += times * count
    ways = +ways
    return fixed.from_statistics([list(ways)], list(ways.values()), budget)


def _sets_of_suits(suits: list[Suit], most: int, budget: Budget) -> Iterator[tuple[tuple[Suit, ...], int]]:
    """Suits that could all hold a flush, with their sign times the number of sets that look the same."""
    long_enough = [suit for suit in suits if sum(suit) >= FIVE]
    for number in range(1, min(most, len(long_enough)) + 1):
        budget.spend(comb(len(long_enough), number) * number)
        for followed, times in Counter(combinations(long_enough, number)).items():
            yield followed, times if number % 2 else -times


@cache
def _with_set(best: int, copies: int) -> int:
    """The best hand by sets alone, once so many cards of a new rank are added."""
    if copies < 2 or best >= FULL_HOUSE:
        return QUADS if copies > 3 else best
    if copies == 2:
        return FULL_HOUSE if best == TRIPS else min(best + 1, TWO_PAIR)
    return QUADS if copies > 3 else TRIPS if best == HIGH_CARD else FULL_HOUSE


@cache
def _with_rank(runs: Runs, present: tuple[bool, ...], is_ace: bool) -> Runs:
    """A run that has reached five stays five."""
    return tuple(
        (FIVE, False) if run + is_there >= FIVE else (run + 1 if is_there else 0, is_there if is_ace else ace)
        for (run, ace), is_there in zip(runs, present, strict=True)
    )


def _are_straights(runs: Runs) -> bool:
    """Once the twos are in, an ace may follow them."""
    return all(run + ace >= FIVE for run, ace in runs)


class _Choice(NamedTuple):
    """Cards of one rank. `shift` moves a packed weight to the numbers of cards that it has with them."""

    copies: int
    present: tuple[bool, ...]
    in_suits: bool
    shift: int
    ways: int


def _moves(
    states: Numbering[_State], state: int, choices: list[_Choice], is_ace: bool, wants_flush: bool
) -> list[_Move]:
    """A full house beats both a flush and a straight, so the first drops it, and the second is forgotten."""
    (best, runs), moves = states.listed[state], []
    for copies, present, in_suits, shift, ways in choices:
        better = _with_set(best, copies)
        if better < FULL_HOUSE or in_suits:
            moves.append((shift, ways, states[better, _with_rank(runs, present, is_ace)]))
        elif not wants_flush:
            moves.append((shift, ways, states[better, ()]))
    return moves


class _Deal:
    def __init__(self, ranks: Suit, cards: int, size: int, budget: Budget) -> None:
        self.ranks, self.blanks, self.size, self.budget = ranks or (0,), cards - sum(ranks), size, budget
        self.width = width_for(comb(cards, min(size, cards // 2)))

    def by_ranks(self, suits: tuple[Suit, ...]) -> Counter[int]:
        """Hands by what their ranks make. With suits: those with a flush in each, and no better."""
        ways: Counter[int] = Counter()
        for (best, runs), count in self._count(suits, runs_in_suits=False).items():
            ways[max(best, STRAIGHT) if _are_straights(runs) else best] += count
        return ways

    def straight_flushes(self, suits: tuple[Suit, ...]) -> Counter[int]:
        """Hands with one in each of these suits, by their sets."""
        ways: Counter[int] = Counter()
        for (best, runs), count in self._count(suits, runs_in_suits=True).items():
            ways[best] += count * _are_straights(runs)
        return ways

    def _count(self, suits: tuple[Suit, ...], runs_in_suits: bool) -> dict[_State, int]:
        """Hands with five cards or more in each of the suits.

        A weight is a packed polynomial with a variable for the cards of each suit and one for all others.
        """
        spare = self.size - FIVE * len(suits)
        *units, other_unit = self._units(suits, spare)
        self.budget.hold(500, other_unit * (spare + 1))
        mask, full_hands = self._cells(units, other_unit, spare)
        wants_flush = bool(suits) and not runs_in_suits
        states = Numbering[_State]()
        start = states[HIGH_CARD, ((0, False),) * (len(suits) if runs_in_suits else 1)]
        level = {start: packed(binomials(self.blanks, spare), other_unit)}
        tables: dict[tuple[bool, tuple[int, ...]], tuple[list[_Choice], dict[int, list[_Move]]]] = {}
        for at, cards in enumerate(zip(*suits, self.ranks, strict=True)):
            if (key := (not at, cards)) not in tables:
                tables[key] = self._choices(cards, [*units, other_unit], spare, runs_in_suits), {}
            choices, moves = tables[key]
            self.budget.spend(len(level) * len(choices) * (0.2 + 1.5 * cost_of_adding(mask.bit_length())))
            following: dict[int, int] = defaultdict(int)
            for state, weight in level.items():
                if state not in moves:
                    moves[state] = _moves(states, state, choices, is_ace=not at, wants_flush=wants_flush)
                for shift, ways, target in moves[state]:
                    if moved := weight << shift & mask:
                        following[target] += moved * ways
            level = following
        one = (1 << self.width) - 1
        self.budget.spend(len(level) * len(full_hands) * cost_of_adding(mask.bit_length() / 2))
        return {
            states.listed[state]: sum([weight >> at & one for at in full_hands])
            for state, weight in level.items()
        }

    def _units(self, suits: tuple[Suit, ...], spare: int) -> list[int]:
        """The shift for one card of each suit, and for any other. A suit has room to overflow by one rank."""
        units = [self.width]
        for suit in suits:
            units.append(units[-1] * (FIVE + spare + 1 + min(max(suit), FIVE + spare)))
        return units

    def _cells(self, units: list[int], other_unit: int, spare: int) -> tuple[int, list[int]]:
        """A mask for the numbers of cards that can still become a full hand, and where the full hands lie."""
        mask, full_hands = 0, []
        self.budget.spend((FIVE + spare + 1) ** len(units) * (3 + cost_of_adding(other_unit * spare) * spare))
        for suited in product(range(FIVE + spare + 1), repeat=len(units)):
            others = spare - sum(max(cards - FIVE, 0) for cards in suited)
            start = sum(cards * unit for cards, unit in zip(suited, units, strict=True))
            for cards in range(others + 1):
                mask |= ((1 << self.width) - 1) << start + cards * other_unit
            if others >= 0 and min(suited, default=FIVE) >= FIVE:
                full_hands.append(start + others * other_unit)
        return mask, full_hands

    def _choices(self, cards: tuple[int, ...], units: list[int], spare: int, in_suits: bool) -> list[_Choice]:
        """`cards` has the copies of a rank in each suit, and then in the whole deck."""
        *suited, in_all = cards
        rows = [
            *(binomials(copies, FIVE + spare) for copies in suited),
            binomials(in_all - sum(suited), spare),
        ]
        choices = []
        for parts in product(*map(enumerate, rows)):
            self.budget.spend(4)
            taken, shift, ways = [number for number, _ in parts], 0, 1
            for (number, more), unit in zip(parts, units, strict=True):
                shift, ways = shift + number * unit, ways * more
            present = tuple(map(bool, taken[:-1])) if in_suits else (any(taken),)
            copies = 0 if in_suits and self.size < _LEAST_FOR_BOTH else min(sum(taken), 4)
            choices.append(_Choice(copies, present, in_suits, shift, ways))
        return choices
