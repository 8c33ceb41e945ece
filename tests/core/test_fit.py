"""The tails behind the goodness-of-fit test, held to SciPy's."""

from collections import Counter
from math import inf
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, chi2

from ludometry.core.fit import binomial_tail, chi_squared_tail, goodness_of_fit


@given(st.integers(1, 40) | st.integers(1, 20_000), st.floats(0, 5) | st.just(inf))
def test_the_tail_of_chi_squared(freedom, times_the_mean):
    statistic = freedom * times_the_mean
    assert chi_squared_tail(statistic, freedom) == pytest.approx(chi2.sf(statistic, freedom), 1e-8, 1e-290)


@given(st.sampled_from([1, 30, 1_000, 10**6, 10**8]), st.just(0) | st.floats(1e-9, 50), st.integers(0, 200))
def test_the_smaller_tail_of_a_binomial(games, mean, hits):
    chance, hits = min(mean / games, 0.99), min(hits, games)
    tail = min(binom.cdf(hits, games, chance), binom.sf(hits - 1, games, chance))
    assert binomial_tail(hits, games, chance) == pytest.approx(tail, 1e-5, 1e-290)


def test_equal_chances_are_pooled_whatever_was_seen_of_them():
    outcomes = range(300)
    counts = Counter(Random(1).choices(outcomes, k=1500))
    assert goodness_of_fit(dict.fromkeys(outcomes, 1 / 300), counts).agrees
