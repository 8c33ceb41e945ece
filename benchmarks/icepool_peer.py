"""The benchmark questions in icepool, each written in the quickest way that we found.

Kinds are merged, evaluators keep the least state, and a stop that stays true is counted from unordered
hands, which is far quicker than following the deck card by card with `map`. Each function builds its
evaluators anew and returns a mapping from outcome to chance.
"""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from itertools import count

import icepool
from icepool import Deck, Die, MultisetEvaluator, Order, Reroll, UnsupportedOrder, multiset_function

Chances = dict[object, Fraction]
RANKS = range(2, 15)
HANDS = "high_card pair two_pair trips straight flush full_house quads straight_flush".split()  # noqa: SIM905


def chances(die: Die) -> Chances:
    return {outcome: Fraction(ways, die.denominator()) for outcome, ways in die.items()}


def folding(step: Callable, start: object, end: Callable = lambda state: state) -> MultisetEvaluator:
    """An evaluator for which the order of the outcomes does not matter."""

    class Folding(MultisetEvaluator):
        def initial_state(self, *_: object) -> object:
            return start

        def next_state(self, state: object, order: Order, outcome: object, *counts: int) -> object:
            return step(state, outcome, *counts)

        def final_outcome(self, state: object, *_: object) -> object:
            return end(state)

    return Folding()


def lengths(deck: Deck, evaluator: MultisetEvaluator, offset: int = 0, most: int | None = None) -> Chances:
    """When a game stops, from an evaluator that rerolls the hands with which it has."""
    result, before = {}, Fraction(1)
    for size in count(1):
        deal = deck.deal(size)
        going = Fraction(evaluator(deal).denominator(), deal.denominator())
        if going < before:
            result[size + offset] = before - going
        if not going or size == most:
            return result | ({size: going} if going else {})
        before = going
    raise AssertionError


def until_marked(marked: int, others: int, wanted: int, offset: int = 0) -> Chances:
    going = folding(lambda state, is_marked, copies: Reroll if is_marked and copies >= wanted else 0, 0)
    return lengths(Deck({1: marked, 0: others}), going, offset)


def energy() -> Chances:
    return chances(Deck({1: 5, 0: 16}).deal(14).sum() < 5)


def flip7() -> Chances:
    going = folding(lambda state, number, copies: Reroll if copies > 1 else 0, 0)
    return lengths(Deck({number: max(number, 1) for number in range(13)}), going, offset=-1, most=7)


def incan_gold() -> Chances:
    going = folding(lambda state, hazard, copies: Reroll if hazard and copies > 1 else 0, 0)
    return lengths(Deck({0: 15} | dict.fromkeys(range(1, 6), 3)), going)


def all_suits() -> Chances:
    going = folding(lambda suits, suit, copies: Reroll if suits == 3 and copies else suits + (copies > 0), 0)
    return lengths(Deck(range(4), times=13), going)


def draws_to_total(goal: int) -> Chances:
    going = folding(
        lambda total, rank, copies: Reroll if (total := total + rank * copies) >= goal else total, 0
    )
    return lengths(Deck(RANKS, times=4), going)


def final_total(goal: int) -> Chances:
    """The last card is a hand of its own."""

    def step(state: tuple[int, int], rank: int, copies: int, is_last: int) -> object:
        total = state[0] + rank * copies
        return Reroll if total >= goal else (total, rank if is_last else state[1])

    evaluator, deck = folding(step, (0, 0), sum), Deck(RANKS, times=4)
    result: Counter = Counter()
    for size in count(1):
        deal = deck.deal((size, 1))
        totals = multiset_function(lambda hands: evaluator(hands[0], hands[1]))(deal)
        if totals.is_empty():
            break
        result.update({t: Fraction(ways, deal.denominator()) for t, ways in totals.items() if t >= goal})
    return dict(result)


def poker(size: int) -> Chances:
    """Up to nine cards hold one flush at most, so one suit is followed and the other three are merged."""

    class Hands(MultisetEvaluator):
        def initial_state(self, order: Order, *_: object) -> tuple:
            if order != Order.Descending:
                raise UnsupportedOrder
            return 1, 1, 0, False, 0, False

        def extra_outcomes(self, outcomes: object) -> range:
            return RANKS

        def next_state(self, state: tuple, order: Order, rank: int, others: int, suited: int = 0) -> tuple:
            most, second, run, ace, suit_run, suit_ace = state
            copies = others + suited
            most, second = (copies, most) if copies > most else (most, max(second, copies))
            run = 5 if run == 5 else run + 1 if copies else 0
            suit_run = 5 if suit_run == 5 else suit_run + 1 if suited else 0
            if rank == 14:
                ace, suit_ace = copies > 0, suited > 0
            return most, min(second, 2), run, ace, suit_run, suit_ace

        def final_outcome(self, state: tuple, *_: object) -> tuple[int, bool]:
            most, second, run, ace, suit_run, suit_ace = state
            held = (1, most > 1, second > 1, most > 2, run + ace > 4, 0, most > 2 and second > 1, most > 3)
            return max(hand for hand, is_held in enumerate(held) if is_held), suit_run + suit_ace > 4

    evaluator, ways = Hands(), Counter()
    everything = evaluator(Deck(RANKS, times=4).deal(size))
    for (hand, _), more in everything.items():
        ways[HANDS[hand]] += more
    for suited in range(5, size + 1):
        flushes = evaluator(Deck(RANKS, times=3).deal(size - suited), Deck(RANKS).deal(suited))
        for (hand, is_straight), more in flushes.items():
            ways[HANDS[hand]] -= 4 * more
            ways[HANDS[8 if is_straight else max(hand, 5)]] += 4 * more
    return {hand: Fraction(more, everything.denominator()) for hand, more in ways.items()}


def pandemic_piles() -> Chances:
    place = Die({"first": 1, "middle": 9, "last": 1})

    def pile(state: str, new: str) -> str:
        return "met" if state == "met" or (state, new) == ("last", "first") else new

    return chances(place.map(pile, place, repeat=4) == "met")


def dominion_silver() -> Chances:
    turns = multiset_function(lambda hands: (hands[0].sum(), hands[1].sum()))
    return chances(turns(Deck({1: 7, 2: 2, 0: 3}).deal((5, 5))).map(lambda a, b: (a >= 5) + (b >= 5)))


def mtg_lands() -> Chances:
    allowed = {"mountain": (1, 2, 3), "swamp": (2,), "other": range(8)}
    fits = folding(lambda state, kind, copies: state and copies in allowed[kind], True)
    return chances(fits(Deck({"mountain": 13, "swamp": 12, "other": 35}).deal(7)))


def wildcards() -> Chances:
    needed, useful = {"a": 1, "b": 2}, {"c": 1, "d": 2, "e": 3, "wild": 5}

    def step(held: int | None, kind: str, copies: int) -> int | None:
        if held is None or copies < needed.get(kind, 0):
            return None
        return min(held + min(copies, useful.get(kind, 0)), 5)

    deck = Deck({"a": 3, "b": 8, "c": 2, "d": 3, "e": 3, "wild": 7, "other": 113})
    return chances(folding(step, 0, lambda held: held == 5)(deck.deal(35)))


def mulligan() -> Chances:
    return chances((Deck({1: 4, 0: 56}).deal(7).sum() >= 1).reroll([False], depth=6))


def second_ace() -> Chances:
    return chances(Deck({1: 4, 0: 48}).deal(13).sum().reroll([0], depth="inf") >= 2)


def bag_replace() -> Chances:
    allowed = {"red": range(2, 8), "blue": range(6), "green": range(8)}
    fits = folding(lambda state, kind, copies: state and copies in allowed[kind], True)
    return chances(fits(Die({"red": 5, "blue": 7, "green": 3}).pool(7)))


def risk_dice() -> Chances:
    attack, defence = icepool.d(6).pool(3), icepool.d(6).pool(2)
    return chances(attack.sort_pair(">", defence).size())


CASES: dict[str, Callable[[], Chances]] = {
    "high_society": lambda: until_marked(4, 12, 4, offset=-1),
    "first_ace": lambda: until_marked(4, 48, 1),
    "energy": energy,
    "flip7": flip7,
    "incan_gold": incan_gold,
    "all_suits": all_suits,
    "pandemic_piles": pandemic_piles,
    "bottom_half": lambda: until_marked(3, 30, 3, offset=30),
    "dominion_silver": dominion_silver,
    "mtg_lands": mtg_lands,
    "wildcards": wildcards,
    "mulligan": mulligan,
    "second_ace": second_ace,
    "poker5": lambda: poker(5),
    "poker7": lambda: poker(7),
    "bag_replace": bag_replace,
    "4d6_drop": lambda: chances(icepool.d(6).highest(4, 3)),
    "exploding": lambda: chances(icepool.d(6).explode(depth=4).clip(None, 26)),
    "risk_dice": risk_dice,
}
