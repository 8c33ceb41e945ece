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


COUNTS = {
    "a counter": """
        total = 0
        for _ in range(N):
            if random.randint(1, 6) > 4:
                total += 1
        """,
    "a sum spelled out, with continue": """
        total = 0
        for i in range(1, N + 1):
            die = random.randint(1, 6)
            if die == 1:
                continue
            total = total + die
        """,
    "a while loop": """
        total = done = 0
        while done < N:
            total -= random.randint(1, 6)
            done += 1
        """,
    "a generator": "total = sum(1 for _ in range(N) if random.random() < 0.3)",
    "a counter in a function": """
        total = 0
        def play():
            global total
            while random.random() < 0.5:
                total += 2
        for _ in range(N):
            play()
        """,
    "a driver with parameters": """
        def estimate(sides, trials):
            wins = 0
            for _ in range(trials):
                wins += random.randint(1, sides) == 1
            return wins
        if __name__ == "__main__":
            total = estimate(4, N)
            print(total / N)
        """,
    "a driver whose caller averages": """
        def count(n):
            wins = 0
            for _ in range(n):
                if random.random() < 0.5:
                    wins += 1
            return wins
        def report(wins, n):
            print(wins / n)
        total = count(N)
        report(total, N)
        """,
    "a variable that is set back at the end": """
        total, throws = 0, 0
        for _ in range(N):
            while random.randint(1, 6) != 6:
                throws += 1
            total += throws
            throws = 0
        """,
    "set-up through a helper and an alias": """
        faces = []
        same = faces
        def fill(die):
            die.extend([1, 2, 9])
        fill(same)
        total = 0
        for _ in range(N):
            total += random.choice(faces)
        faces.clear()
        """,
    "a running mean for a plot": """
        total, means = 0, []
        for i in range(N):
            total += random.randint(1, 6)
            means.append(total / (i + 1))
        """,
    "a method that is named like that of a set": """
        class Stats:
            def __init__(self):
                self.pips = 0
            def update(self, die):
                self.pips = self.pips + 2 * die
        stats = Stats()
        for _ in range(N):
            stats.update(random.randint(1, 6))
        total = stats.pips
        """,
    "an entry for each pass": """
        throws = [0] * N
        for i in range(N):
            while random.random() < 0.5:
                throws[i] += 1
        total = sum(throws)
        """,
    "an entry that its pass reads": """
        places = [0] * N
        for i in range(N):
            while places[i] < 10:
                places[i] += random.randint(1, 6)
        total = sum(places)
        """,
    "an array of whole numbers": """
        import numpy as np
        halves = np.zeros(N, dtype=int)
        for i in range(N):
            halves[i] = random.randint(1, 6) / 2
        total = halves.sum()
        """,
    "two arrays that only have their maker in common": """
        import numpy as np
        faces, pips = np.arange(1, 7), np.zeros(1)
        for i in range(N):
            pips[0] += random.choice(faces)
        total = pips[0]
        """,
    "a while loop that counts in each branch": """
        total = done = 0
        while done < N:
            if random.random() < 0.3:
                total += 1
                done += 1
                continue
            done += 1
        print(total / done)
        """,
    "a while loop that throws some games away": """
        total = done = 0
        while done < N:
            die = random.randint(1, 6)
            if die == 1:
                continue
            done += 1
            if die == 2:
                continue
            total += die
        print(total / N)
        """,
    "a while loop that counts under an if, and goes on": """
        total = sixes = 0
        while sixes < N:
            if random.randint(1, 6) == 6:
                sixes += 1
            total += 1
        print(sixes / total)
        """,
    "a while loop that counts where an inner loop ends": """
        total = games = 0
        while games < N:
            while True:
                if random.random() < 0.3:
                    games += 1
                    break
                total += 1
        print(total / games)
        """,
    "a while loop that fills a list": """
        highs = []
        while len(highs) < N:
            if (die := random.randint(1, 6)) > 2:
                highs.append(die)
        total = sum(highs)
        print(sum(highs) / N)
        """,
    "while True with a break": """
        total = games = 0
        while True:
            games += 1
            total += random.randint(1, 6)
            if games == N:
                print(total / games)
                break
        """,
    "a flag that only times the prints": """
        import time
        total, was_shown = 0, False
        for _ in range(N):
            total += random.randint(1, 6)
            if time.time() % 60 < 1:
                if not was_shown:
                    print(total)
                    was_shown = True
            else:
                was_shown = False
        """,
    "a number that is only printed": """
        def play(number, sides):
            if sides > 6:
                print("game", number)
            return random.randint(1, sides)
        total = 0
        for i in range(N):
            total += play(i + 1, 6)
        """,
    "a driver whose caller works out a share": """
        def count(sides):
            hits = 0
            for _ in range(N):
                hits += random.randint(1, 6) == sides
            return hits
        total = count(4)
        share = total / 10
        """,
    "private names in the class of the loop": """
        class _Table:
            __SIDES = 6
            def __init__(self):
                self.__pips = 0
            def __throw(self):
                return random.randint(1, self.__SIDES)
            def run(self):
                for _ in range(N):
                    self.__pips += self.__throw()
                print(self.__pips / N)
        table = _Table()
        table.run()
        total = table._Table__pips
        """,
    "hands that are dealt first and judged later": """
        deck = list(range(10))
        hands = []
        for _ in range(N):
            hands.append(random.sample(deck, 3))
        total, wanted = 0, 4
        for hand in hands:
            if wanted in hand:
                total += 1
        print(total / len(hands))
        """,
    "hands that the caller judges by their number": """
        def deal(trials):
            return [random.sample(range(10), 3) for _ in range(trials)]
        hands = deal(N)
        total = 0
        for i in range(len(hands)):
            total += max(hands[i])
        """,
    "hands that a generator judges": """
        def deal():
            return random.sample(range(10), 3)
        hands = [deal() for _ in range(N)]
        total = sum(1 for hand in hands if min(hand) < 2)
        """,
    "a rare kind of draw": "total = sum(int(random.paretovariate(2)) for _ in range(N))",
    "a counter in an object": """
        class Table:
            def __init__(self):
                self.wins = 0
            def play(self):
                if random.random() < 0.4:
                    self.wins += 1
        table = Table()
        for _ in range(N):
            table.play()
        total = table.wins
        """,
}


@pytest.mark.parametrize("text", COUNTS.values(), ids=COUNTS)
def test_the_games_add_up_to_what_the_script_counts(text):
    assert sum(played(cut(text))) == run_whole(text)["total"]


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
