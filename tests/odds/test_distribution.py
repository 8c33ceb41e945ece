from collections import Counter
from fractions import Fraction
from xml.etree import ElementTree

import pandas as pd
import pytest

from ludometry import InputError
from ludometry.core.fit import goodness_of_fit
from ludometry.odds import Distribution, ask

D6 = Distribution(dict.fromkeys(range(1, 7), 1))


@pytest.mark.parametrize(
    ("built", "text"),
    [
        (sum([D6] * 3) + 2, "3d6+2"),
        (10 - D6 - D6, "10-2d6"),
        (2 * D6 * D6, "2*d6*d6"),
        (1000 * D6 + D6, "1000*d6+d6"),
        (D6 / 2 + 0.1, "d6*0.5+0.1"),
        (abs(-D6 // 2) % 3, "abs(-d6//2)%3"),
        (12 // D6, "12//d6"),
        (D6.combine(D6, max), "2d6kh1"),
        ((D6 + D6).map(lambda total: total >= 9), "(2d6)>=9"),
        (D6.given(lambda pips: pips > 2), "d6r<=2"),
    ],
)
def test_arithmetic_agrees_with_the_engine(built, text):
    assert list(built.items()) == list(ask(text).exact().items())


def test_summaries():
    two = D6 + D6
    assert (two.mean, two.variance, two.median, two.quantile(0.05)) == (7, Fraction(35, 6), 7, 3)
    assert [two.cdf(x) for x in (1, 3, 3.5, 12)] == [0, Fraction(1, 12), Fraction(1, 12), 1]
    assert [two.at_least(x) for x in (2, 10.5, 13)] == [1, Fraction(1, 12), 0]


def test_words_keep_their_order():
    hands = ask("draw 5 show poker", "standard").exact()
    assert hands.cdf("pair") == hands["high_card"] + hands["pair"] == 1 - hands.at_least("two_pair")
    with pytest.raises(InputError, match="not numbers"):
        hands + 1


def test_weights_may_be_chances_in_any_order():
    odds = Distribution({2: 0.25, 1: Fraction(3, 4)})
    assert (odds[1], odds.median, odds.unresolved) == (Fraction(3, 4), 1, 0)
    with pytest.raises(InputError, match="negative"):
        Distribution({1: -1, 2: 3})


def test_the_unresolved_rest_is_carried_along():
    die = ask("d6!").exact()
    assert (die + die).unresolved == 1 - (1 - die.unresolved) ** 2
    assert die.map(bool).unresolved == die.unresolved


def test_dividing_by_zero():
    with pytest.raises(InputError, match="divides by zero"):
        1 / (D6 - 1)


def test_samples_follow_the_chances():
    odds = ask("4d6kh3").exact()
    assert odds.sample(20, seed=1) == odds.sample(20, seed=1) != odds.sample(20, seed=2)
    assert goodness_of_fit(odds, Counter(odds.sample(20_000, seed=1))).agrees


def test_rows_make_a_data_frame():
    frame = pd.DataFrame((D6 + D6).rows()).set_index("outcome")
    assert frame.loc[4].tolist() == pytest.approx([3 / 36, 6 / 36, 33 / 36])
    joint = pd.DataFrame(ask("draw 2 show a, b", "2 a, 2 b").exact().rows())
    assert joint.to_dict("list") == {"a": [0, 1, 2], "b": [2, 1, 0], "probability": [1 / 6, 2 / 3, 1 / 6]}


def test_the_notebook_drawing_has_a_bar_for_each_outcome_and_keeps_text_as_text():
    assert len(ElementTree.fromstring((D6 + D6)._repr_html_()).findall(".//{*}rect")) == 11
    table = ElementTree.fromstring(Distribution({"<b>&": 1, "x": 99_999})._repr_html_())
    assert [row[0].text for row in table.findall(".//tr")] == ["<b>&", "x"]
