from fractions import Fraction

import pytest

from ludometry import InputError
from ludometry.odds import ask


@pytest.mark.parametrize(
    ("question", "deck", "expected"),
    [
        ("DRAW 1 Show Dark", "1 dARK, 3 light", {0: "3/4", 1: "1/4"}),
        ("draw show a+d+x", "2 a d, x, d6", {0: "1/4", 1: "1/4", 2: "1/2"}),
        ("draw 2 show top+count+last", "top, count, last", {2: 1}),
        ("draw 1 show last.colour", "2 colour=red|blue, colour=RED", {"blue": "2/5", "red": "3/5"}),
        ("draw 1 show count(colour==red and n>1)", "colour=red|blue n=1..3", {0: "2/3", 1: "1/3"}),
        ('draw 1 show "Llanowar Elves">=1', '"llanowar elves", 3 forest', {False: "3/4", True: "1/4"}),
        (
            "draw 1 as a then draw 1 as b show a.last.suit==b.last.suit",
            "standard",
            {False: "13/17", True: "4/17"},
        ),
        ("draw 2 show kinds(n)", "n=0, $n n=1..2", {1: "1/6", 2: "5/6"}),
        ("draw 4 show a", "2 x (a, b) / 5 a", {2: 1}),
        ("draw 1 show joker", "2 standard, 4 joker", {0: "26/27", 1: "1/27"}),
        ("draw 2 show cost", "cost=0.5|1.25|-1", {-0.5: "1/3", 0.25: "1/3", 1.75: "1/3"}),
        ('draw 5 show poker>="full house"', "standard", {False: "2594552/2598960", True: "4408/2598960"}),
        ('draw 1 show count(land=="yes")+count(land==no)*2', "land=1, 3 land=0", {1: "1/4", 2: "3/4"}),
        ('draw 1 show "a ""b"""', '"a ""b""", 3 c', {0: "3/4", 1: "1/4"}),
        ("roll 2d2 show -pips//2 % 3", None, {1: "3/4", 2: "1/4"}),
    ],
)
def test_readings(question, deck, expected):
    asked = ask(question, deck)
    assert asked.exact() == {outcome: Fraction(chance) for outcome, chance in expected.items()}
    assert asked.check(5_000, seed=1).agrees


def test_an_empty_deck_ends_a_step():
    question = ask("draw until a==2 then draw 1 show draws", "2 a, 2 b")
    assert question.exact().ran_out == Fraction(1, 2)
    assert question.simulate(20_000, seed=1).ran_out == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    ("question", "deck", "message"),
    [
        (
            "draw 2 show drak",
            "4 dark",
            "unknown name 'drak'; did you mean 'dark'?\n  draw 2 show drak\n" + " " * 14 + "^",
        ),
        ("draw 2 shwo dark", "4 dark", "not 'shwo'; did you mean 'show'?"),
        ("roll 3d6 shwo pips", None, "not 'shwo'; did you mean 'show'?"),
        ("draw until dark=4 show draws", "4 dark", "write '==' to compare"),
        ("draw 2 show dark+", "4 dark", "ends too soon: expected a number, a name or '('"),
        ("draw 2 show red", "2 colour=red", 'count(colour=="red")'),
        ("draw 2 show colour", "2 colour=red", "holds text"),
        ('draw 2 show count(colour=="rde")', "2 colour=red", "is never 'rde'; did you mean 'red'?"),
        ("draw 2 show b.dark", "4 dark", "no step so far is named 'b'"),
        ("draw 5 show dark", "4 dark", "cannot draw 5 cards: the deck has 4 in all"),
        ("draw 2 given dark>2 show dark", "4 dark", "cannot happen"),
        ("draw 2 show dark//0", "4 dark", "divides by zero"),
        ("draw 2 show 1//dark", "2 dark, 2 light", "divides by zero"),
        ("draw 1 show draws", "0 dark", "the deck is empty"),
        ("draw 1 show draws", "", "the deck is empty"),
        ("draw 1 show draws", None, "needs a deck"),
        ("draw 1 show draws", "4 dark 12 light", "or a comma"),
        ("draw 1 show draws", "-4 dark", "a count must be a whole number"),
        ("draw 1 show draws", "cards.csv", "cannot read cards.csv: no such file"),
        ("draw 1 show draws", "a=1..999 b=1..999", "too many different cards"),
        ("draw 1 show " + "-" * 200 + "1", "a", "too many levels of nesting"),
        ("roll d6 until last.pips>6 show pips>1", None, "never end"),
        ("roll 99999d6 show pips", None, "too many dice"),
    ],
)
def test_bad_input_names_its_cause(question, deck, message):
    with pytest.raises(InputError) as refusal:
        ask(question, deck).exact()
    assert message in str(refusal.value)


def test_the_simulator_refuses_a_division_by_zero_too():
    with pytest.raises(InputError, match="divides by zero"):
        ask("draw 2 show 1//dark", "2 dark, 2 light").simulate(1_000, seed=1)
