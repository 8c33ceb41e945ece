"""Which part of a script is read as one game, where a plainer reading would answer another question."""

from collections import Counter
from fractions import Fraction

import pytest

from ludometry.core.errors import InputError
from ludometry.rules import solve
from tests.rules.scripts.scripts_in_text import cut, played, run_whole, script


def test_a_loop_that_runs_until_enough_games_are_decided_leaves_out_the_ties():
    text = """
        wins = [0, 0]
        while wins[0] + wins[1] < N:
            mine, theirs = random.randint(1, 6), random.randint(1, 4)
            if mine > theirs:
                wins[0] += 1
            elif mine < theirs:
                wins[1] += 1
        print(wins[0] / N)
        """
    games = played(cut(text))
    assert [sum(game[f"wins[{seat}]"] for game in games) for seat in (0, 1)] == run_whole(text)["wins"]


@pytest.mark.parametrize("head", ["while True:", "while time.time() < end:"])
def test_a_loop_without_a_count_is_a_trial_if_it_works_out_a_share(head):
    body = "games += 1; total += random.randint(1, 6); print(total / games)"
    start = "import time\nend = time.time() + 5\ntotal = games = 0\n"
    counted = run_whole(f"{start}for _ in range(N): {body}")
    assert sum(played(cut(f"{start}{head} {body}"))) == counted["total"]


def test_a_mean_that_is_summed_up_share_by_share_is_the_mean_of_the_games():
    text = "mean = 0\nfor _ in range(N):\n    mean += random.randint(1, 6) / N"
    assert sum(played(cut(text))) / 1000 == pytest.approx(run_whole(text)["mean"])


def test_passes_that_take_turns_are_equally_likely():
    text = "total = 0\nfor i in range(N):\n    total += random.randint(1, 6) if i % 4 else 0"
    assert solve(script(text)).value == Fraction(3, 4) * Fraction(7, 2)
    assert "Each value of i % 4 is taken as equally likely" in cut(text).remark


@pytest.mark.parametrize("start", ["", "deck = [1, 2, 3]"])
def test_a_deck_that_is_filled_only_every_few_passes_is_refused(start):
    text = f"""
        {start}
        total = 0
        for i in range(N):
            if i % 3 == 0:
                deck = [1, 2, 3]
            total += deck.pop() * random.randint(0, 1)
        """
    with pytest.raises(InputError, match=r"affects the next|depends on its number"):
        solve(script(text))


def test_a_loop_up_to_a_score_is_no_trial():
    found = cut("""
        def race():
            square = turns = 0
            while square < N:
                turns += 1
                if random.random() < 0.9:
                    square += 1
            return turns
        print(race())
        """)
    assert found.title == "race"


@pytest.mark.parametrize(
    ("dealing", "judging"),
    [
        ("hands.append(random.sample(deck, 2))", "hands.sort()\nfor hand in hands: total += hand[0]"),
        ("hands.append(random.sample(deck, 2))", "for hand in hands: total += hand == hands[0]"),
        ("hands.append(last := random.sample(deck, 2))", "for hand in hands: total += hand == last"),
        ("hands.append(random.sample(deck, 2))", "n = len(hands)\nfor hand in hands: total += hand[0] * n"),
        ("hands.append(random.sample(deck, 2))", "for hand in hands: total += max(total, hand[0])"),
        (
            "hands.append(random.sample(deck, 2))",
            "n = sum(x[0] for x in hands)\nm = sum(n in x for x in hands)",
        ),
        ("random.shuffle(deck); hands.append(deck)", "for hand in hands: total += hand[0]"),
        ("if random.random() < 0.5: hands.append(deck[:])", "for hand in hands: total += hand[0]"),
    ],
)
def test_games_are_not_judged_in_their_pass_where_that_would_differ(dealing, judging):
    text = f"deck, hands, total = [1, 2, 3], [], 0\nfor _ in range(N):\n    {dealing}\n{judging}"
    assert cut(text).result_name == "hands"


@pytest.mark.parametrize(
    "taking",
    [
        "ends = [walk[-1] for walk in walks]",
        "ends = np.array(walks)[:, -1]",
        "by_step = np.transpose(np.array(walks)); ends = by_step[-1, :]",
        "table = np.array(walks); ends = table.T[2]",
    ],
)
def test_of_whole_walks_only_the_step_that_is_looked_at_is_the_result(taking):
    text = f"""
        import numpy as np
        walks = []
        for _ in range(N):
            walk = [0]
            for _ in range(3):
                walk.append(walk[-1] + random.randint(1, 6))
            walks.append(walk)
        {taking}
        """
    found = cut(text)
    assert (found.result_name, played(found)) == ("ends", list(run_whole(text)["ends"]))


def test_a_loop_over_ever_more_games_is_no_trial():
    found = cut("""
        def estimate(trials):
            return sum(random.random() < 0.5 for _ in range(trials)) / trials
        shares = []
        for games in range(1, N + 1):
            shares.append(estimate(games))
        """)
    assert found.title == "the loop on line 4"


def test_a_length_without_a_bound_keeps_its_distribution():
    found = cut("""
        def throws():
            count = 1
            while random.randint(1, 6) < 6:
                count += 1
            return count
        lengths = [throws() for _ in range(N)]
        long_games = sum(1 for length in lengths if length > 10)
        """)
    assert found.title == "throws"


def test_a_tally_that_is_shifted_to_fit_a_list_counts_what_was_thrown():
    text = "faces = [0] * 6\nfor _ in range(N):\n    die = random.randint(1, 6)\n    faces[die - 1] += 1"
    found = cut(text)
    assert found.result_name == "die"
    assert Counter(played(found)) == dict(enumerate(run_whole(text)["faces"], 1))


def test_a_helper_without_chance_is_not_taken_for_the_game():
    with pytest.raises(InputError, match="no function that plays one game"):
        cut("""
            def percent(part=1):
                return 100 * part
            money = 5
            while 0 < money < 10:
                money += random.choice([-1, 1])
                print(percent(money))
            """)


def test_the_throw_of_a_die_is_not_taken_for_the_game_that_it_is_a_step_of():
    with pytest.raises(InputError, match="choose from --game throw, --game race"):
        cut("""
            def race():
                square = turns = 0
                while square < 20:
                    square, turns = square + throw(), turns + 1
                return turns
            def throw():
                return random.randint(1, 6)
            """)


def test_a_parameter_that_is_never_read_needs_no_value():
    found = cut("def play(_):\n    return random.randint(1, 6)\nresults = list(map(play, range(N)))")
    assert set(played(found)) == {1, 2, 3, 4, 5, 6}


@pytest.mark.parametrize(
    ("options", "sides"),
    [
        ("parser.add_argument('--sides', default=4)", 4),
        ("parser.add_argument('--sides', default=4); parser.add_argument('-d', dest='sides', default=8)", 4),
        ("parser.add_argument('--sides', default=4); parser.set_defaults(sides=3)", 3),
    ],
)
@pytest.mark.parametrize("reading", ["options().sides", "given.sides"])
def test_an_option_has_the_default_that_argparse_gives_it(options, sides, reading):
    found = cut(f"""
        import argparse
        def options():
            parser = argparse.ArgumentParser()
            {options}
            return parser.parse_args()
        given = options()
        rolls = [random.randint(1, {reading}) for _ in range(N)]
        """)
    assert max(played(found)) == sides
