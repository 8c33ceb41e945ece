"""Several threads find the very graph that one does, and that Python does."""

import pytest

from ludometry.core.errors import InputError
from ludometry.rules.backends.native import team
from ludometry.rules.backends.native.exploring import NativeExplorer
from ludometry.rules.graph.explorer import Explorer
from ludometry.rules.loading import RulesFile, Variant, game_for, source_of

pytestmark = pytest.mark.kernel

WORDS = "from ludometry.rules import bag, chance, choose, draw, pool, roll\n"
RACE = """
def game():
    mine, theirs, turns = 0, 0, 0
    while max(mine, theirs) < 40:
        turns += 1
        if choose(["slow", "fast"]) == "slow":
            mine += roll("d3")
        else:
            mine = max(mine + roll([-4, 1, 1, 7]), 0)
        theirs += 1 + chance(0.25)
    return turns
"""
CARDS = """
def game():
    pile, hands, total = bag([1, 1, 2, 2, 3, 4, 5]), [(), (0, [])], 0
    for turn in range(2):
        hand, pile = draw(pile, 2)
        hands[1][1].append(choose(hand))
        hands[0] = (hand, pile)
        total += sum(hands[0][0]) % 3 + roll(range(20)) // 7
    return total + max(hands[1][1]) + len(hands[0][1])
"""
WIDE = """
def game():
    size = choose([3, 70_000, 5, 140_000, 66_000])
    number = roll(range(size))
    return (number % 69_000 + choose([0, 1])) % 3
"""


@pytest.fixture(autouse=True)
def all_threads_run(monkeypatch):
    monkeypatch.setattr(team, "MOVES_WORTH_SHARING", 1)
    monkeypatch.setattr(team.Team, "_resize", lambda *_: None)


def found(text, jobs):
    """By Python, if there are no jobs."""
    variant = Variant(RulesFile(source_of(WORDS + text)), {})
    game, _ = game_for(variant.rules, variant.plan("best"))
    with game.machine.running():
        explorer = NativeExplorer(game, 1_000, jobs) if jobs else Explorer(game)
        assert explorer.run(10**9)
        graph = explorer.graph()
    return (
        *map(list, (graph.movers, graph.first, graph.targets)),
        [tuple(graph.weights[row]) for row in graph.rows],
        [graph.label(move).gains for move in range(len(graph.targets))],
        graph.endings,
    )


@pytest.mark.parametrize("text", [RACE, CARDS], ids=["race", "cards"])
def test_threads_find_the_graph_that_python_does(text):
    assert found(text, 4) == found(text, 0)


@pytest.mark.slow
def test_a_roll_that_is_added_in_parts_keeps_its_place():
    assert found(WIDE, 3) == found(WIDE, 0)


def test_the_first_error_is_told_whichever_thread_meets_one():
    text = RACE.replace("turns += 1", "turns += 1 // ((mine - 23) * (theirs - 12))")
    ways = []
    for jobs in (0, 4):
        with pytest.raises(InputError, match="zero") as raised:
            found(text, jobs)
        ways.append(len(raised.value.way))
    assert ways[0] == ways[1]
