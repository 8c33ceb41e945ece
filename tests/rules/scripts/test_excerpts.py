"""Excerpts are held against their whole scripts: with one seed, both must roll the same games."""

import ast
from collections import Counter
from pathlib import Path

import pytest

from ludometry.core.errors import InputError
from ludometry.rules.language.source import Source
from ludometry.rules.scripts import excerpt
from tests.rules.scripts.scripts_in_text import cut, played, run_whole

EXAMPLES = sorted(Path(__file__).parents[3].glob("examples/rules/*.py"))


def text_of(found):
    return "\n".join(map(ast.unparse, found.statements))


@pytest.mark.parametrize(
    "adding",
    [
        "tally[x] = tally.get(x, 0) + 1",
        "tally.setdefault(x, 0); tally[x] += 1",
        "if x in tally: tally[x] += 1\n    else: tally[x] = 1",
        "if x not in tally: tally[x] = 0\n    tally[x] += 1",
        "try: tally[x] += 1\n    except KeyError: tally[x] = 1",
    ],
)
def test_a_tally_gives_the_distribution_of_its_key(adding):
    text = f"tally = {{}}\nfor _ in range(N):\n    x = random.randint(1, 6)\n    {adding}"
    assert Counter(played(cut(text))) == run_whole(text)["tally"]


def test_an_append_under_an_if_is_none_in_the_other_games():
    text = """
        highs, sixes = [], 0
        for _ in range(N):
            die = random.randint(1, 6)
            if die > 3:
                highs.append(die)
            sixes += die == 6
        """
    games, whole = played(cut(text)), run_whole(text)
    assert [game["highs"] for game in games if game["highs"] is not None] == whole["highs"]
    assert sum(game["sixes"] for game in games) == whole["sixes"]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("best = max(best, random.random())", "affects the next through best"),
        ("best += random.randint(0, best + 1)", "affects the next through best"),
        ("wins += random.randint(0, i)", "depends on its number, i"),
        ("if random.random() < 0.1: break\n    wins += 1", "can end the whole loop"),
        ("wins[i % 2] += random.randint(1, 6)", "leaves no result"),
        ("print(random.random())", "leaves no result"),
    ],
)
def test_passes_that_are_no_games_are_refused(body, reason):
    with pytest.raises(InputError, match=reason):
        cut(f"best = wins = 0\nfor i in range(N):\n    {body}")


def test_only_what_the_game_reaches_is_kept_and_it_keeps_its_lines():
    found = cut("""
        import os
        import matplotlib.pyplot as plt
        SIDES = 6
        def wipe():
            os.remove("all")
        def throw():
            return random.randint(1, SIDES)
        wipe()
        plt.hist([throw() for _ in range(N)])
        """)
    assert [line.lineno for line in found.statements] == [1, 5, 8]
    assert (found.game, found.is_repeated, list(found.constants)) == ("throw", True, ["SIDES"])
    assert found.remark == "The game is throw, since line 11 repeats it 1,000 times."


def test_a_value_that_the_script_asks_for_must_be_set():
    found = cut("""
        sides = int(input("Sides? "))
        rolls = [random.randint(1, sides) for _ in range(N)]
        """)
    assert "input" not in text_of(found)
    assert (found.constants, found.result_name) == ({"sides": None}, "rolls")
    with pytest.raises(InputError, match="--set sides="):
        found.statements_given([])


TWO_LOOPS = """
    def coin():
        return random.random() < 0.5
    heads = pips = 0
    for _ in range(N):
        heads += coin()
    for _ in range(N):
        pips += random.randint(1, 6)
    """


def test_in_doubt_the_choices_are_listed():
    with pytest.raises(InputError, match=r"--game 6 .*--game 8 .*--game coin"):
        cut(TWO_LOOPS)


def test_the_game_is_picked_by_name_or_line():
    assert [cut(TWO_LOOPS, game).result_name for game in (6, "8")] == ["heads", "pips"]
    assert cut(TWO_LOOPS, "coin").game == "coin"
    with pytest.raises(InputError, match="line 5 has no trial loop"):
        cut(TWO_LOOPS, 5)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_in_a_rules_file_the_game_is_the_last_function(path):
    text = path.read_text()
    last = [line for line in ast.parse(text).body if isinstance(line, ast.FunctionDef)][-1]
    found = excerpt(Source(text))
    assert (found.game, found.remark, found.is_repeated) == (last.name, None, False)


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("arena", "knight_wins"),
        ("banner", "the loop on line 7"),
        ("doors", "the loop on line 6"),
        ("land-drops", "four_lands_by_turn_four"),
        ("one-round", "attacker_losses"),
    ],
)
def test_the_games_of_the_reference_scripts_are_found(reference, name, title):
    assert excerpt(Source((reference / "scripts" / f"{name}.py").read_text())).title == title


def test_a_short_trial_within_a_sweep_is_offered_and_the_sweep_is_not():
    text = """
        trials = 100
        for needed in range(1, 21):
            saves = 0
            for _ in range(trials):
                saves += random.randint(1, 20) >= needed
            print(needed, saves / trials)
        """
    with pytest.raises(InputError, match=r"choose from --game 6 \([^,]*$"):
        cut(text)
