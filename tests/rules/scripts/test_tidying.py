"""Spellings that are brought down to the language of rules mean what they mean in Python."""

from fractions import Fraction

import pytest

from ludometry.core.errors import InputError
from ludometry.rules import solve

CLASSES = "import random\nclass Card: pass\nclass Joker(Card): pass\n"
VALUES = "[1, True, 'a', [1], (1,), Card(), Joker()]"


@pytest.mark.parametrize("test", ["== int", "is not int", "is bool", "!= list", "== str", "is Joker"])
def test_a_type_can_be_compared(test):
    exec(f"{CLASSES}count = sum(2**at for at, x in enumerate({VALUES}) if type(x) {test})", names := {})
    game = f"def game():\n    return sum(2**at for at, x in enumerate({VALUES}) if type(x) {test})"
    assert solve(CLASSES + game).value == names["count"]


@pytest.mark.parametrize("use", ["type(1)", "type(Joker()) == Card", "type(1)(2)", "type(1) == float"])
def test_a_type_is_never_handed_out(use):
    with pytest.raises(InputError, match="cannot use type"):
        solve(f"{CLASSES}def game():\n    return {use}")


def test_an_exit_is_an_error_only_in_a_game_that_comes_to_it():
    text = """
import random, sys
def game(most=6):
    if (die := random.randint(1, 6)) > most:
        sys.exit(1)
    return die
"""
    assert solve(text).value == Fraction(7, 2)
    with pytest.raises(InputError, match=r"line 5: .*exits here"):
        solve(text, most=5)
