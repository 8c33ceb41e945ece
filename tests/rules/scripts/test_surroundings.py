"""What a script does before and after its trial, where to overlook it would answer another question."""

import ast
from fractions import Fraction

import pytest

from ludometry.core.errors import InputError
from ludometry.rules import Options, solve
from tests.rules.scripts.scripts_in_text import cut, played, run_whole, script

ROLLS = "rolls = [random.randint(1, 6) for _ in range(N)]\n"
OPTIONS = (
    "import argparse\nparser = argparse.ArgumentParser(epilog='try --bonus 1')\n"
    "parser.add_argument('--sides', type=int, default=6)\nparser.add_argument('--bonus', default=0)\n"
)
TRIAL = "total = 0\nfor _ in range(N):\n    total += random.randint(1, args.sides) + args.bonus\n"


def spelled(found):
    return "\n".join(map(ast.unparse, found.statements))


@pytest.mark.parametrize(("default", "change"), [("SIDES", "SIDES = 20"), ("len(deck)", "deck.append(4)")])
def test_a_default_keeps_the_value_that_it_had_at_its_def(default, change):
    text = f"""
        SIDES, deck = 6, [1, 2, 3]
        def trial(sides={default}):
            total = 0
            for _ in range(N):
                total += random.randint(1, sides)
            return total / N
        {change}
        mean = trial()
        """
    assert sum(played(cut(text))) / 1000 == run_whole(text)["mean"]


def test_a_value_that_the_user_sets_is_changed_as_the_script_changes_it():
    text = """
        def trial(deck):
            deck.append(9)
            total = 0
            for _ in range(N):
                total += random.choice(deck)
            print(total / N)
        trial([1, 2])
        trial([3, 4])
        """
    assert solve(script(text), deck=[1, 2]).value == 4


@pytest.mark.parametrize("dealing", ["random.shuffle(deck); top = deck[0]", "top = deal()"])
def test_an_earlier_trial_that_only_shuffles_the_deck_is_one_shuffle(dealing):
    text = f"""
        deck, aces, total = [1, 2, 6], 0, 0
        def deal():
            random.shuffle(deck)
            return deck[0]
        for _ in range(N):
            {dealing}
            aces += top == 1
        for _ in range(N):
            total += deck[0] * random.randint(0, 1)
        """
    assert "range(N)" not in spelled(cut(text, 10))
    assert solve(script(text), Options(game=10)).value == Fraction(3, 2)


def test_an_earlier_trial_that_also_takes_from_the_deck_stays_whole():
    text = """
        deck, total = list(range(N + 2)), 0
        for _ in range(N):
            random.shuffle(deck)
            deck.pop()
        for _ in range(N):
            total += random.choice(deck)
        """
    assert "deck.pop()" in spelled(cut(text, 7))


def test_a_value_that_the_script_draws_only_once_is_pointed_out():
    text = "bar, won = random.randint(1, 6), 0\nfor _ in range(N):\n    won += random.randint(1, 6) > bar"
    assert "What line 3 draws once for all games is drawn anew in each" in cut(text).remark


def test_a_method_that_is_never_called_gets_an_object():
    text = """
        class Die:
            def __init__(self, sides, trials=N):
                self.sides, self.trials = sides, trials
            def mean(self):
                total = 0
                for _ in range(self.trials):
                    total += random.randint(1, self.sides)
                return total / self.trials
        """
    assert solve(script(text), sides=8).value == Fraction(9, 2)


def test_a_helper_may_have_two_underscores_before_its_name():
    text = (
        "def __die():\n    return random.randint(1, 4)\ntotal = 0\nfor _ in range(N):\n    total += __die()"
    )
    assert solve(script(text)).value == Fraction(5, 2)


def test_a_count_from_one_is_not_one_too_many():
    assert "1,000 times" in cut("n = 0\nfor i in range(1, N + 1):\n    n += random.randint(1, 6)").remark


def test_a_pass_that_asks_whose_turn_it_is_on_both_sides_of_its_count_is_refused():
    text = """
        done = total = 0
        while done < N:
            starter = done % 2
            done += 1
            total += random.randint(1, 6) * (starter != done % 2)
        print(total / N)
        """
    with pytest.raises(InputError, match="affects the next through done"):
        cut(text)


@pytest.mark.parametrize("parsing", ["['--sides', '20']", "'--sides=20'.split()"])
def test_an_option_that_the_script_passes_to_itself_has_no_default(parsing):
    constants = cut(f"{OPTIONS}args = parser.parse_args({parsing})\n{TRIAL}").constants
    assert {name for name, value in constants.items() if not value} == {"sides"}


@pytest.mark.parametrize(
    "change", ["vars(args).update(sides=20)", "args = argparse.Namespace(sides=20, bonus=0)", "args = load()"]
)
def test_options_that_are_replaced_are_not_taken_for_their_defaults(change):
    with pytest.raises(InputError):
        solve(script(f"{OPTIONS}args = parser.parse_args()\n{change}\n{TRIAL}"))


@pytest.mark.parametrize(
    "sequel",
    [
        "pairs = sum(rolls[i] == rolls[i - 1] for i in range(1, N))",
        "pairs = sum(a == b for a, b in zip(rolls, rolls[1:]))",
        "import itertools\nlongest = max(len(list(run)) for _, run in itertools.groupby(rolls))",
        "pairs = sum(rolls[i] + rolls[i + 1] > 9 for i in range(0, N, 2))",
        "runs = sum(rolls[i : i + 2] == [6, 6] for i in range(N))",
        "def pairs(xs):\n    return [*zip(xs, xs[1:])]\nprint(pairs(list(rolls)))",
        "run = 0\nfor x in rolls:\n    run = run + 1 if x > 3 else 0",
        "last = pairs = 0\nfor x in rolls:\n    pairs += x == last\n    last = x",
        "run = best = 0\nfor x in rolls:\n    run += 1\n    if x < 6: run = 0\n    best = max(best, run)",
    ],
)
def test_passes_that_are_held_against_each_other_are_no_games(sequel):
    with pytest.raises(InputError, match="holds the passes of the loop on line 3 against each other"):
        cut(ROLLS + sequel)
    assert "is not worked out" in cut(ROLLS + sequel, 3).remark


@pytest.mark.parametrize("step", ["purse += random.choice([-1, 1])", "seen.add(random.randrange(N))"])
def test_what_may_be_one_long_game_is_not_taken_unasked(step):
    with pytest.raises(InputError, match="choose from --game 4"):
        cut(f"purse, seen = 100, set()\nfor _ in range(N):\n    {step}\nprint(purse, len(seen))")


def test_passes_that_overwrite_each_others_entries_are_refused():
    with pytest.raises(InputError, match="depends on its number"):
        cut("rolls = [0] * N\nfor i in range(N):\n    rolls[i // 2] = random.randint(1, 6)")


def test_passes_that_the_script_plays_on_with_are_no_games():
    with pytest.raises(InputError, match="line 4: this plays on with"):
        cut(ROLLS + "second = [random.randint(1, first) for first in rolls]")


def test_a_test_of_the_games_that_is_not_answered_is_pointed_out():
    found = cut(ROLLS + "mean = sum(rolls) / N\nprint(sum(x > mean for x in rolls))")
    assert "What line 5 makes of them is not worked out" in found.remark


def test_a_ratio_of_two_counters_is_pointed_out():
    text = """
        kept = won = 0
        for _ in range(N):
            if (die := random.randint(1, 6)) > 2:
                kept += 1
                won += die == 6
        print(won / kept)
        """
    assert "These are per game; for line 8, put them into won / kept." in cut(text).remark


def test_a_search_for_the_best_game_mixes_none():
    sequel = "best = 0\nfor i in range(len(rolls)):\n    if rolls[i] > rolls[best]:\n        best = i"
    assert played(cut(ROLLS + sequel)) == run_whole(ROLLS)["rolls"]
