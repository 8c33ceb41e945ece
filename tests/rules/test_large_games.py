"""Games past the reach of fractions: bounds that hold, turns solved one by one, and the limit of memory."""

import re
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest

from ludometry.odds import TooLargeError
from ludometry.rules import Options, solve
from ludometry.rules.solving import answering, exploration
from ludometry.rules.solving.staged_game import StagedGame

EXAMPLES = Path(__file__).parents[2] / "examples" / "rules"
SLOW_TO_CONVERGE = """
def game(depth):
    side = roll([-1, -1, -1, 1, 1, 1, 1, 1, 1, 1])
    steps = 1
    while steps < depth:
        if chance(0.5):
            steps += 1
        else:
            side, steps = roll([-1, -1, -1, 1, 1, 1, 1, 1, 1, 1]), 1
    return side == 1
"""
ECHOES = """
def game():
    rolls = [roll("d20") for _ in range(60)]
    return sum(rolls[at] == rolls[at - 3] for at in range(3, 60))
"""
BOXES = """
def game():
    left, total = bag([1, 2, 3, 4]), 0
    while left:
        dice = pool(3, "d4")
        kept = choose(subsets(dice))
        dice = kept + pool(3 - len(kept), "d4")
        box = choose(left)
        left -= [box]
        total += box * dice.count(box)
    return total
"""
UNEVEN_OPTIONS = """
def game():
    left, total = bag([1, 2, 3, 4]), 0
    while left:
        dice = pool(4, "d4")
        if choose(["keep", "again"]) == "again":
            dice = pool(4, "d4")
        box = choose([box for box in left if box in dice] or left)
        left -= [box]
        total += box * dice.count(box)
    return total
"""


@pytest.mark.kernel
@pytest.mark.parametrize("depth", [10, 25, 40])
def test_bounds_hold_where_a_sweep_changes_almost_nothing(in_floats, depth):
    """Haddad and Monmege's chain: a sweep gains about 2 ** -depth, and the value is 0.7 at any depth."""
    low, high = solve(SLOW_TO_CONVERGE, depth=depth).bounds
    assert low <= Fraction(7, 10) <= high <= low + 1e-9


@pytest.mark.slow
@pytest.mark.kernel
@pytest.mark.parametrize("text", [BOXES, UNEVEN_OPTIONS], ids=["boxes", "uneven options"])
def test_a_game_solved_turn_by_turn_equals_its_whole_graph(text, monkeypatch):
    whole = solve(text)
    assert whole.method == "exact"
    monkeypatch.setattr(exploration, "WORK_IN_PYTHON", 0)
    monkeypatch.setattr(exploration, "POSITIONS_OF_A_LARGE_GAME", 0)
    alone, helped = (solve(text, Options(jobs=jobs)) for jobs in (1, 3))
    assert isinstance(alone.solved, StagedGame)
    assert alone.bounds[0] <= whole.value <= alone.bounds[1]
    assert helped.to_json() == alone.to_json()
    assert alone.check(200, seed=1).agrees


@pytest.mark.kernel
def test_a_game_past_the_memory_is_refused_with_its_variables():
    with pytest.raises(TooLargeError, match="theirs"):
        solve(EXAMPLES / "pig.py", Options(memory=20, exact=True))


@pytest.mark.kernel
def test_a_game_without_choices_that_is_too_large_is_simulated(notes):
    """Of 60 rolls, each but the first three is the same as the third before it with chance 1/20."""
    solution = solve(ECHOES, Options(memory=20, seed=1))
    assert solution.method == "simulation"
    assert solution.value == pytest.approx(57 / 20, abs=0.05)
    assert notes[-1].endswith("so it is simulated")
    assert solution.check(200, seed=1).agrees


@pytest.mark.kernel
def test_a_pool_too_large_to_list_is_rolled_die_by_die():
    solution = solve("def game():\n    return sum(die >= 18 for die in pool(10, 'd20'))")
    assert solution.solved.plan.has_lazy_pools
    assert dict(solution.distribution) == {
        hits: Fraction(comb(10, hits) * 3**hits * 17 ** (10 - hits), 20**10) for hits in range(11)
    }


@pytest.mark.kernel
def test_a_thread_that_begins_with_a_draw_needs_no_help_from_python(by_kernels, monkeypatch):
    from ludometry.rules.backends.native import exploring, team

    monkeypatch.setattr(team, "MOVES_WORTH_SHARING", 1)
    monkeypatch.setattr(exploring.NativeExplorer, "_move_in_python", lambda *_: pytest.fail("Python moved"))
    rules = """
from ludometry.rules import bag, choose, draw
def game():
    hand, pile = draw(bag(range(1, choose(range(60, 20, -1)))), 2)
    return max(hand)
"""
    # The greater of two different numbers below n has a mean of 2 n / 3.
    assert solve(rules, Options(jobs=2)).value == 40


def test_a_distribution_in_floats_has_counters_that_leap_over_many_levels(request):
    rules = """
from ludometry.rules import roll
def game():
    total, last = 0, 0
    for turn in range(5):
        die = roll([0, 1, 15, 16, 17, 32, 47, 100])
        total += die if die != last else -3
        last = die
    return total + (last == 1)
"""
    exact = solve(rules).distribution
    request.getfixturevalue("in_floats")
    solution = solve(rules)
    assert solution.method == "bounded"
    assert dict(solution.distribution) == pytest.approx(dict(exact), rel=1e-12)


@pytest.fixture
def notes_while_solving(monkeypatch, caplog):
    monkeypatch.setattr(answering, "_SECONDS_BEFORE_AN_ESTIMATE", 0)
    monkeypatch.setattr(answering, "_PATIENCE_FOR_AN_ESTIMATE", 3_600)

    def notes(body):
        with caplog.at_level("INFO", "ludometry"):
            solve(f"from ludometry.rules import choose, roll\ndef game():\n    {body}\n")
        return [each for each in caplog.messages if each.startswith("still solving")]

    return notes


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("return 7 + 0 * roll('d6')", r"\d simulated games give about 7$"),
        (
            "return 7 + 0 * choose([1, 2]) * roll('d6')",
            r"\d simulated games of random play give about 7; with",
        ),
    ],
)
def test_long_work_gets_an_estimate(notes_while_solving, body, told):
    (note,) = notes_while_solving(body)
    assert re.search(told, note)


def test_no_estimate_is_waited_for_where_random_play_does_not_end(notes_while_solving, monkeypatch):
    monkeypatch.setattr(answering, "_PATIENCE_FOR_AN_ESTIMATE", 0)
    maze = "x = 0\n    while x < 40:\n        x = choose([0, x + 1])\n    return 1"
    (note,) = notes_while_solving(maze)
    assert "meanwhile" not in note
