"""Means, variances and distributions in graphs of chance."""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from ludometry.rules.game import CHANCE, END, Column
from ludometry.rules.solvers.methods import solve
from ludometry.rules.solvers.results import Results
from ludometry.rules.solvers.solved import EndlessError
from tests.rules.solvers.graphs import (
    GOAL,
    evaluated,
    explored,
    of_table,
    payoff_of,
    problem_of,
    random_graph,
)


def chances(law):
    return {outcome: Fraction(weight, law.total) for outcome, weight in law.weights.items()}


def assert_encloses(estimate, value):
    low, high = estimate.bounds or [estimate.value] * 2
    assert low <= value <= high <= low + Fraction(1, 10**9) * max(1, abs(low))


def step_by_step(graph):
    """The chance of each total, and the visits to each node, in floats."""
    playing, ended, visits = {(0, 0): 1.0}, Counter(), [0.0] * len(graph)
    while playing:
        moved = Counter()
        for (node, total), share in playing.items():
            visits[node] += share
            if graph.movers[node] == END:
                ended[total + graph.endings[node][GOAL]] += share
            weights = graph.weights[graph.rows[node]]
            for move, weight in zip(graph.moves(node), weights, strict=True):
                moved[graph.targets[move], total + graph.label(move).gains[0]] += (
                    share * weight / sum(weights)
                )
        playing = {state: share for state, share in moved.items() if share > 1e-15}
    return ended, visits


@pytest.mark.parametrize("seed", range(32))
def test_random_chains(seed, arithmetic):
    gains = [(0,), (0, 1, 2), (0, Fraction(-1, 3), -1), (0, 1, -2)][seed % 4]
    graph = random_graph(random.Random(seed), [CHANCE], loops=seed % 8 > 3, leaks=True, gains=gains, size=5)
    results, (ended, visits) = Results(graph), step_by_step(graph)
    assert_encloses(results.mean(GOAL), mean := evaluated(graph, payoff_of(graph), {})[0][0])
    assert isinstance(results.mean(GOAL).value, float) == (arithmetic == "floats")
    variance = sum(share * (total - mean) ** 2 for total, share in ended.items())
    assert results.variance(GOAL).value == pytest.approx(variance, abs=1e-7)
    assert list(results.visits()) == pytest.approx(visits)
    if law := results.law(GOAL):
        found = chances(law)
        assert all(abs(found.get(total, 0) - ended[total]) < 1e-10 for total in {*found, *ended})
    else:
        assert (seed % 8, arithmetic) == (7, "floats")


def test_the_variance_has_what_the_distribution_leaves_out(arithmetic):
    rare = [("flip", 10**14 - 1, 0), ("flip", 1, 10**14)]
    table = {"flip": (CHANCE, [("end", 1, 0), ("more", 1, 1)]), "more": (CHANCE, rare), "end": (END, 0)}
    assert Results(of_table(table)).variance(GOAL).value == pytest.approx(10**14 + 7)


def test_the_variance_of_laps_that_hardly_ever_end(arithmetic):
    laps = 10**9
    table = {
        "lap": (CHANCE, [("end", 1, 1), ("one way", laps // 2, 1), ("another", laps // 2 - 1, 1)]),
        "one way": (CHANCE, [("lap", 1, 0), ("another", 1, 0)]),
        "another": (CHANCE, [("lap", 1, 0), ("one way", 1, 0)]),
        "end": (END, 0),
    }
    assert Results(of_table(table)).variance(GOAL).value == pytest.approx(laps * (laps - 1))


@pytest.mark.parametrize("gain", [Fraction(1, 25_000), Fraction(1, 10**40), 10**30])
def test_gains_of_any_size_stay_apart(gain, arithmetic):
    table = {"flip": (CHANCE, [("end", 1, 0), ("flip", 1, gain)]), "end": (END, 0)}
    law = Results(of_table(table)).law(GOAL)
    assert [chances(law)[laps * gain] for laps in range(30)] == [Fraction(1, 2 << laps) for laps in range(30)]
    assert law.side_of_the_rest == 1


def ending_in(*endings):
    return of_table(
        {"roll": (CHANCE, [(at, 1) for at in range(len(endings))])}
        | {at: (END, x) for at, x in enumerate(endings)}
    )


def test_results_too_large_for_floats():
    results = Results(ending_in(10**400, 2 * 10**400))
    assert (results.mean(GOAL).value, results.variance(GOAL).value) == (15 * 10**399, 25 * 10**798)


def test_a_result_that_some_games_lack(arithmetic):
    price = Column("price")
    results = Results(ending_in({GOAL: 0}, {GOAL: 0, price: 1}, {GOAL: 1, price: 2}, {GOAL: 1, price: 6}))
    assert_encloses(results.share(price), Fraction(3, 4))
    assert_encloses(results.mean(price), 3)
    assert results.variance(price).value == pytest.approx(14 / 3)
    assert chances(results.law(price)) == dict.fromkeys([1, 2, 6], Fraction(1, 3))
    assert (results.share(GOAL).value, results.share(Column("other")).value) == (1, 0)


def test_kinds_of_results(arithmetic):
    assert [type(each) for each in Results(ending_in(True, False)).law(GOAL).weights] == [bool, bool]
    assert [type(each) for each in Results(ending_in(True, 1, 2)).law(GOAL).weights] == [int, int]
    words = Results(ending_in("win", (1, 2), "win", "win"))
    assert (words.mean(GOAL), words.variance(GOAL)) == (None, None)
    assert chances(words.law(GOAL)) == {"win": Fraction(3, 4), (1, 2): Fraction(1, 4)}
    mean = Results(ending_in(0.5, 2)).mean(GOAL)
    assert (type(mean.value), mean) == (float, (pytest.approx(1.25), None))


def test_a_rare_outcome_keeps_its_digits(arithmetic):
    table = {"roll": (CHANCE, [("a", 10**20), ("b", 1)]), "a": (END, True), "b": (END, False)}
    assert chances(Results(of_table(table)).law(GOAL))[False] * 10**20 == pytest.approx(1)


def test_dice_that_never_stop_are_refused(arithmetic):
    table = {"roll": (CHANCE, [("end", 1), ("trap", 1)]), "trap": (CHANCE, [("trap", 1)]), "end": (END, 0)}
    with pytest.raises(EndlessError) as caught:
        Results(of_table(table))
    assert list(caught.value.loop) == [2]


def test_the_reach_of_a_decision(arithmetic):
    table = {
        "ask": (0, [("elsewhere", 1), ("roll", 1)]),
        "elsewhere": (0, [("lost", 1)]),
        "roll": (CHANCE, [("ask", 2), ("won", 1)]),
    }
    graph = of_table(table | {"lost": (END, 0), "won": (END, 1)})
    solved = solve(problem_of(graph))
    results = Results(solved.played())
    assert [results.with_reach(each, graph).reach for each in solved.play.situations()] == pytest.approx(
        [3, 0]
    )


def test_the_weather_in_the_land_of_oz():
    """Kemeny and Snell's chain, whose long run is 2/5, 1/5, 2/5."""
    odds = {"rain": (2, 1, 1), "nice": (1, 0, 1), "snow": (1, 1, 2)}

    def turn(position):
        day, is_told = position
        moves = [((to, False), weight) for to, weight in zip(odds, odds[day], strict=True) if weight]
        return CHANCE, moves if is_told else [((day, True), 1)]

    graph = explored(("nice", False), turn)
    graph = replace(graph, endings={graph.node((day, False)): {GOAL: day} for day in odds})
    results = Results(graph, is_endless=True)
    assert chances(results.law(GOAL)) == {
        "rain": Fraction(2, 5),
        "nice": Fraction(1, 5),
        "snow": Fraction(2, 5),
    }
    assert chances(results.early_laws(2)[GOAL]) == {"nice": 0.5, "rain": 0.25, "snow": 0.25}
    assert results.visits()[0] == 0.2
    assert results.is_in_balance()


@pytest.mark.parametrize("again", [0, 1])
def test_the_variance_of_results_far_from_zero(again, arithmetic):
    roll = CHANCE, [(face, 1) for face in range(3)] + [("roll", 1)] * again
    results = Results(of_table({"roll": roll} | {face: (END, 10**18 + face) for face in range(3)}))
    assert results.variance(GOAL).value == pytest.approx(2 / 3)
