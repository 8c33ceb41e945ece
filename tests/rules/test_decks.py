"""A loop through a shuffled list forgets the cards that it has gone past."""

from collections import Counter
from fractions import Fraction
from itertools import permutations
from textwrap import indent
from types import SimpleNamespace

import pytest

from ludometry.rules import Options, solve

HELPERS = """
def total_of(cards):
    t = 0
    for card in cards:
        t = 2 * t + card
    return t

def drop_last(cards):
    if len(cards) > 3:
        cards.pop()
"""


def rules(cards, body):
    lines = f"deck, t = {cards}, 0\nrandom.shuffle(deck)\n{body}"
    return f"{HELPERS}\ndef game():\n{indent(lines, '    ')}\n    return t\n"


def exactly(text):
    return solve(f"import random\n{text}", Options(exact=True, game="game"))


def over_all_orders(text, cards):
    results = Counter()
    for order in permutations(cards):
        names = {
            "random": SimpleNamespace(shuffle=lambda deck, order=order: deck.__setitem__(slice(None), order))
        }
        exec(text, names)
        results[names["game"]()] += 1
    return {result: Fraction(count, results.total()) for result, count in results.items()}


@pytest.mark.parametrize(
    ("body", "value"),
    [
        ("for card in deck[:30]:\n    t += card", 15),
        ("for t, card in enumerate(deck, 1):\n    if card:\n        break", Fraction(53, 27)),
        ("for one, other in zip(deck, deck[1:]):\n    t += one != other", 26),
        ("for i in range(1, len(deck)):\n    t += deck[i] == deck[i - 1]", 25),
        ("i = 0\nwhile i < 52:\n    t += sum(deck[i : i + 2]) == 2\n    i += 2", Fraction(26 * 25, 2 * 51)),
        ("seen = []\nfor card in deck:\n    seen.append(card)\n    t += len(seen) < 5 and card", 2),
    ],
)
def test_a_whole_deck_is_gone_through(body, value):
    solution = exactly(rules("[0, 1] * 26", body))
    assert solution.value == value
    assert solution.positions < 5_000


BODIES = [
    "for card in deck:\n    t = 2 * t + card\nt += 100 * deck[0]",
    "t = total_of(deck) - total_of(deck[1:3])",
    "for card in deck:\n    t = 2 * t + card\n    drop_last(deck)",
    "other = deck\nfor card in deck:\n    t = 2 * t + card\n    other[-1] = 0",
    "other = deck\nfor card in deck:\n    t = 2 * t + card\n    other += [0] * (card == 5)",
    "for card in deck:\n    t = 2 * t + card\n    list(map(drop_last, [deck]))",
    "for one in deck[:2]:\n    for other in deck:\n        t = 2 * t + (one < other)",
    "for i in range(4):\n    t = 2 * t + deck[i - 1]",
    "for i in range(4):\n    t = 2 * t + deck[i] - deck[i + 1]",
    "for i in range(0, 5, 2):\n    t = 2 * t + deck[i]\nfor i in range(2):\n    t += deck[i]",
    "for i in range(1, 4):\n    t = 2 * t + deck[i]\n    i = 0\n    t += deck[i]",
    "i = 0\nwhile t < 6:\n    t += deck[i]\n    i += 1\nt += 10 * deck[i - 1]",
    "i = -2\nwhile i < 3:\n    t = 2 * t + deck[i]\n    i += 1",
    "i = 0\nwhile i < 4:\n    t = 2 * t + max(deck[i::-1])\n    i += 2",
    "i = 0\nfor _ in range(2):\n    t = 9 * t + deck[i]\n    i += 1\n    t += sum(deck[i - 1 : 3])",
]


@pytest.mark.parametrize("body", BODIES)
def test_the_distribution_is_that_over_all_orders(body):
    text = rules(cards := [1, 1, 2, 3, 5], body)
    assert dict(exactly(text).distribution) == over_all_orders(text, cards)


def test_cards_that_were_gone_past_can_be_shuffled_in_again():
    body = "i = 0\nfor _ in range(2):\n    t += deck[i]\n    i += 1\n    random.shuffle(deck)"
    assert dict(exactly(rules([0, 1], body)).distribution) == {
        0: Fraction(1, 4),
        1: Fraction(1, 2),
        2: Fraction(1, 4),
    }
