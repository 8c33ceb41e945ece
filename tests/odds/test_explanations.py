from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from ludometry.odds import ask, explain
from ludometry.odds.explanation import routes

WAIT = "negative hypergeometric"


def explained(question, deck=None):
    return explain(ask(question, deck), games=2000, seed=1)


@pytest.mark.parametrize(
    ("question", "deck", "law", "parameters"),
    [
        ("draw until dark==4 show draws-1", "4 dark, 12 light", WAIT, (16, 4, 4)),
        ("draw until 1<ace show draws>=15", "4 ace, 48 other", WAIT, (52, 4, 2)),
        ("draw until not a+b<3 show c", "2 a, 3 b, 6 c", WAIT, (11, 5, 3)),
        ("draw until draws-c==2 given c>0 show draws", "2 a, 3 b, 6 c", WAIT, (11, 5, 2)),
        ("draw until last.n>=3 show n", "2 n=1..4", WAIT, (8, 4, 1)),
        ("draw 5 until count(rank==14)==2 show draws", "standard", WAIT, (52, 4, 2)),
        ("draw until x==3 show draws", "x, 30 card / 3 x, 30 card", WAIT, (33, 3, 2)),
        ("draw 7 show land>=2", "36 spell, 24 land", "hypergeometric", (60, 24, 7)),
        ("roll 8d10 show count(pips>=7)", None, "binomial", (8, Fraction(2, 5))),
        ("roll d6 until last.pips==6 show draws", None, "geometric", (Fraction(1, 6),)),
        ("roll until red==3 show draws", "5 red, 10 blue", "negative binomial", (Fraction(1, 3), 3)),
    ],
)
def test_laws_are_recognised(question, deck, law, parameters):
    explanation = explained(question, deck)
    assert (explanation.law.name, tuple(explanation.law.parameters.values())) == (law, parameters)
    assert len(explanation.routes) == {WAIT: 3, "geometric": 2, "negative binomial": 2}.get(law, 1)
    assert explanation.agrees


@pytest.mark.parametrize(
    "question",
    [
        "draw until a==2 or b==2 show draws",
        "draw until a+2*b>=3 show draws",
        "draw until a==9 show draws",
        "draw until a<2 show draws",
        "draw until streak(a)==2 show draws",
        "draw 3 keep if a>0 tries 2 show a",
        "draw 3 show streak(a)",
    ],
)
def test_other_questions_get_steps_but_no_law(question):
    explanation = explained(question, "3 a, 3 b, 4 c")
    assert (explanation.law, bool(explanation.steps)) == (None, True)


@settings(max_examples=30)
@given(st.integers(1, 8), st.integers(0, 8), st.integers(1, 30))
def test_each_route_gives_scipys_law(wanted, later, others):
    sizes = (wanted + later + others, wanted + later, wanted)
    expected = stats.nhypergeom.pmf(range(others + 1), sizes[0], others, wanted)
    for route in (routes.hypergeometric_differences, routes.negative_hypergeometric, routes.from_the_bottom):
        assert list(map(float, route(*sizes))) == pytest.approx(expected)


def test_a_wrong_route_is_caught(cli, monkeypatch):
    right = routes.from_the_bottom
    monkeypatch.setattr(routes, "from_the_bottom", lambda *sizes: right(*sizes)[::-1])
    run = cli('odds "draw until dark==4 show draws" --deck "4 dark, 12 light" --explain --seed 1')
    assert (run.code, "DISAGREES with counting from the bottom" in run.out) == (1, True)
