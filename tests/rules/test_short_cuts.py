"""Games at the edge of what a short cut of the compiler may do, against brute force or a known value."""

from textwrap import dedent, indent

import pytest

from ludometry import InputError
from ludometry.rules import Options, solve
from tests.rules.generating import everyday

HEAD = """
import copy, random

def die():
    return random.randint(1, 3)

def ones(n):
    return die() == 1 if n == 0 else 1 + ones(n - 1)
"""


def rules(body):
    return f"{HEAD}\ndef game():\n{indent(dedent(body), '    ')}"


@pytest.mark.parametrize(
    "body",
    [
        """
        rolls = [die() for _ in range(3)]
        if die() > 0:
            if die() == 1:
                rolls = [9]
            return sum(rolls)
        """,
        """
        rolls, total = [die() for _ in range(2)], 0
        try:
            for x in rolls:
                total += 6 // (x - 1)
        except ZeroDivisionError:
            pass
        return total + len(rolls)
        """,
        """
        rolls = [die() for _ in range(2)]
        try:
            return any(2 // (x - 1) == 1 for x in rolls) + len(rolls)
        except ZeroDivisionError:
            return 7
        """,
        """
        rolls = [die() for _ in range(2)]
        counts = [0, 0, 0, 0]
        same = counts
        for x in rolls:
            counts[x] += same[1] + 1
        return counts[2] + len(rolls)
        """,
        "return ones(die() - 1) is True",
    ],
)
def test_the_distribution_is_that_of_brute_force(body, backend):
    solution = solve(text := rules(body), Options(game="game"))
    assert (solution.method, dict(solution.distribution)) == ("exact", everyday.laws(text)[None])


@pytest.mark.slow
def test_a_lead_counts_what_was_added_before_the_other_counter_began():
    """From a lead of 1 to one of 3 either way takes 8 tosses."""
    body = """
        heads = 0
        heads += 1
        tails = 0
        while abs(heads - tails) < 3:
            if random.randint(0, 1):
                heads += 1
            else:
                tails += 1
        return heads + tails
    """
    assert solve(rules(body), Options(game="game", seed=1)).value == pytest.approx(9, abs=0.1)


def test_two_numbers_from_one_random_are_equal(backend):
    body = "u = random.random()\nreturn 2 * u == u + 0 or (2 * u == u * 2 and u != random.random())"
    assert solve(rules(body), Options(game="game")).value == 1


def test_a_variable_that_is_only_ever_added_to_has_no_value():
    with pytest.raises(InputError, match="count has no value yet"):
        solve(rules("for _ in range(2):\n    count += die()\nreturn 1"), Options(game="game"))


WITH_CLASSES = """
from collections import Counter
from enum import IntEnum
from ludometry.rules import roll
class Coin(IntEnum):
    PENNY = 1
    DIME = 10
def game():
    total, purse = 0, [Coin.PENNY, Coin.DIME, Counter("aab")["a"], {odd}]
    while (die := roll("d4")) < 4:
        {adding}
    return purse[0] + total
"""


@pytest.mark.parametrize(
    ("adding", "sign"),
    [("total += purse[die - 1]", 1), ("total = purse[die - 1] + total", 1), ("total -= purse[die - 1]", -1)],
)
def test_a_counter_is_found_although_some_classes_can_be_added(adding, sign, backend):
    solution = solve(WITH_CLASSES.format(adding=adding, odd=0))
    assert (solution.method, solution.value) == ("exact", 1 + sign * 13)


@pytest.mark.parametrize("odd", ["Counter()", "'a'", "[1]"])
def test_what_is_no_number_cannot_be_added_to_a_counter(odd):
    with pytest.raises(InputError, match="line 11"):
        solve(WITH_CLASSES.format(adding="total += purse[die]", odd=odd))


def test_a_sum_gets_its_guard_if_a_method_turns_out_to_give_it_counters():
    text = """
from collections import Counter
from enum import IntEnum
class Coin(IntEnum):
    DIME = 10
def plus(one, others):
    return one + others[0]
class Purse:
    def __neg__(self):
        return plus(Counter("ab"), [Counter("a")])["a"]
def game():
    return plus(1, [Coin.DIME]) * -[Purse()][0]
"""
    assert solve(text, Options(game="game")).value == 22
