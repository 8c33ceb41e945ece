from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from ludometry.outcomes import census, dice_table, model, two_roll_table


def faces(table):
    return [[row.faces for row in roll.rows] for roll in table.rolls]


def test_d100_is_exact_only_when_all_are_noticed():
    exact, rounded = dice_table(model(noticed=1)), dice_table(model(fatality=0.4), "d100")
    assert (faces(exact), exact.largest_error) == ([[90, 9, 1, 0]], 0)
    assert faces(rounded) == [[40, 4, 0, 56]]
    assert "No face is left for ace" in rounded.verdict()


@given(st.integers(1, 90), st.sampled_from([2, 6, 20, 100, 1000]))
def test_every_face_is_used_and_no_row_is_off_by_a_whole_face(percent, die):
    table = dice_table(model(fatality=f"{percent}%"), die)
    rows = [row for row in table.rolls[0].rows if row.faces]
    assert [face for row in rows for face in range(row.first, row.last + 1)] == list(range(1, die + 1))
    assert table.largest_error < 1 / die


@given(st.integers(1, 90))
def test_two_rolls_are_exact(percent):
    table = two_roll_table(model(fatality=f"{percent}%"))
    (noticed, hidden, *_), second = faces(table)
    assert (Fraction(noticed, noticed + hidden), second) == (Fraction(percent, 90), [90, 9, 1])
    assert table.largest_error == 0


def test_two_rolls_show_their_error_when_shares_are_irrational():
    assert 0 < two_roll_table(model(preset="genetrix")).largest_error < 1e-3


def test_names_stay_text_in_markdown():
    assert r"| a\|b \<i\> |" in dice_table(model(names=["a|b <i>", "b", "c", "d"])).markdown()


@pytest.mark.parametrize("cases", [1, 10, 150, 10**6, 10**9])
def test_census_agrees_with_scipy(cases):
    world = model(fatality=0.8)
    result = census(world, cases, level="90%")
    for key, share in world.shares.items():
        assert result.classes[key].interval == stats.binom.interval(0.9, cases, share)
    bins, noticed = result.noticed_distribution, stats.binom(cases, 8 / 9)
    assert sum(part.chance for part in bins) == pytest.approx(1, abs=3e-9)
    middle = bins[len(bins) // 2]
    assert middle.chance == pytest.approx(noticed.cdf(middle.last) - noticed.cdf(middle.first - 1), rel=1e-6)


def test_chance_of_a_billion_counts_keeps_its_digits():
    counts = (750_010_000, 74_995_000, 8_333_000, 166_662_000)
    with mpmath.workdps(40):
        shares = [mpmath.mpf(part) / 120 for part in (90, 9, 1, 20)]
        terms = (n * mpmath.log(p) - mpmath.loggamma(n + 1) for n, p in zip(counts, shares, strict=True))
        expected = float(mpmath.exp(mpmath.loggamma(10**9 + 1) + sum(terms)))
    assert census(model(), counts=counts).chance_of_counts == pytest.approx(expected, rel=1e-9, abs=0)


def test_census_of_certain_and_impossible_counts():
    result = census(model(noticed=1), 10, counts="8:1:0")
    assert (result.chance_of_counts, result.noticed_fraction.interval) == (0, (1, 1))
    assert result.chance_of_none["hidden"] == 1
