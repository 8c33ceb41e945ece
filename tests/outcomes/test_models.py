import json
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from ludometry import InputError
from ludometry.outcomes import CLASSES, MODELS, check, model, roll, tally

ratios = st.tuples(*[st.integers(0, 100)] * 3).filter(any)
noticed_shares = st.integers(1, 100).map(lambda percent: f"{percent}%")


def shapes(last):
    return st.none() | st.dictionaries(st.integers(0, last), st.integers(1, 9), min_size=1, max_size=4).map(
        lambda points: sorted(points.items())
    )


laws = st.one_of(
    st.fixed_dictionaries({"ratio": ratios, "noticed": noticed_shares}),
    st.fixed_dictionaries({"angle": st.just("linear"), "fatality": st.floats(9 / 16, 0.9)}),
    st.fixed_dictionaries(
        {"angle": st.just("normal"), "peak": st.floats(20, 120), "width": st.floats(25, 150)}
    ),
)
curves = st.fixed_dictionaries({"subtlety": shapes(90), "boundary": shapes(6), "rate": st.floats(0.3, 3)})
modifiers = st.fixed_dictionaries(
    {}, optional={"phase": st.floats(-400, 400), "modulus": st.floats(5, 360), "boost": st.floats(-1, 2)}
)


def integrated(result):
    return [result._plane.chance(kind) for kind in range(len(CLASSES))]


@settings(max_examples=60)
@given(laws, curves)
def test_thresholds_give_the_ratio(law, curve):
    result = model(**law, **curve)
    shares = integrated(result)
    assert sum(shares) == pytest.approx(1, abs=1e-10)
    assert shares == pytest.approx(list(result.shares.values()), rel=1e-8, abs=1e-12)
    assert np.divide(shares[:3], sum(shares[:3])) == pytest.approx(list(map(float, result.ratio)), abs=1e-8)


@settings(max_examples=60)
@given(laws, curves, modifiers)
def test_draws_agree_with_integrals(law, curve, modifier):
    result = model(**law, **curve, **modifier)
    assert sum(integrated(result)) == pytest.approx(1, abs=1e-10)
    assert check(result, 40_000, seed=1).p_value > 1e-6


@settings(max_examples=40)
@given(ratios, noticed_shares, st.sampled_from(MODELS[1:]))
def test_cartesian_draws_agree(ratio, noticed, kind):
    result = model(ratio=ratio, noticed=noticed, model=kind)
    assert [sum(chances.values()) for chances in result.regimes.values()] == pytest.approx([1, 1])
    assert check(result, 30_000, seed=1).p_value > 1e-6


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("noticed", [1, 0.5])
@pytest.mark.parametrize("ratio", ["0:9:1", "90:0:10", "90:10:0", "1:0:0", "0:1:0", "0:0:1", "90:9:1"])
def test_edges(ratio, noticed, kind):
    result = model(ratio=ratio, noticed=noticed, model=kind)
    assert result.shares["hidden"] == 1 - noticed
    assert check(result, 20_000, seed=2).agrees
    json.dumps(result.to_json(), allow_nan=False)


@pytest.mark.parametrize("angle", ["stepped", "uniform", "linear"])
def test_laws_coincide_at_three_quarters(angle):
    assert model(angle=angle, fatality="3/4").angle_threshold == pytest.approx(9, rel=1e-12)


@pytest.mark.parametrize("fatality", ["9/16", "15/16"])
def test_linear_law_may_touch_zero(fatality):
    assert check(model(ratio="95:4:1", angle="linear", fatality=fatality), 50_000, seed=1).agrees


def test_check_refutes_wrong_shares():
    assert not check(replace(model(), shares=model(fatality=0.755).shares), seed=1).agrees


@pytest.mark.parametrize(
    ("angle", "severity"),
    [
        (stats.beta(0.7, 1.5, scale=360), stats.lognorm(0.6)),
        (stats.Normal(mu=100, sigma=80), stats.norm(1, 1)),
        (stats.triang(0.3, scale=360), stats.uniform(1, 2)),
    ],
)
def test_scipy_laws(angle, severity):
    result = model(angle=angle, severity=severity, phase=-20, boost=0.1)
    assert check(result, 50_000, seed=1).agrees
    survivors = roll(result, 10_000, given="a survivor", seed=1).value
    assert result.correlation == pytest.approx(np.corrcoef(survivors.real, survivors.imag)[0, 1], abs=0.05)


def test_heavy_tail_has_no_correlation():
    assert model(severity=stats.pareto(1.5)).correlation is None


def test_smooth_and_stepping_functions_as_shapes():
    result = model(subtlety=lambda angle: 2 + math.sin(angle / 9), boundary=lambda s: 1 if s < 2 else 3)
    assert integrated(result) == pytest.approx(list(result.shares.values()), rel=1e-8)
    assert result.angle_threshold_at(2.01) == pytest.approx(3 * result.angle_threshold_at(1.99))
    assert check(result, 200_000, seed=1).agrees


@pytest.mark.parametrize("condition", ["an ace", "Jokers", "a survivor", "black queen or hidden"])
def test_conditioned_rolls_match_filtered_ones(condition):
    result = model(
        angle="linear", subtlety="0:2,90:1", boundary="0:1,2:4,4:1", modulus=140, phase=30, boost=0.2
    )
    direct, plain = roll(result, 4000, given=condition, seed=1), roll(result, 200_000, seed=2)
    kept = np.isin(plain.classes, direct.classes)
    assert kept.mean() < 0.9
    for trait in ("angle", "severity"):
        assert stats.ks_2samp(getattr(direct, trait), getattr(plain, trait)[kept]).pvalue > 1e-4


def test_rare_classes_are_rolled_directly():
    result = model(angle="normal", width=5, angle_threshold=10)
    assert result.shares["gifted"] < 1e-30
    aces = roll(result, 2000, given="ace", seed=1)
    assert aces.counts["gifted"] == 2000
    assert stats.kstest(aces.angle, stats.truncnorm(-12, -10, 60, 5).cdf).pvalue > 1e-4
    assert stats.kstest(aces.severity - result.severity_threshold, "expon").pvalue > 1e-4


def test_conditioned_cartesian_rolls():
    aces = roll(model(model="ace-biased"), 4000, given="ace", seed=1).characters()
    assert {ace["ability"] for ace in aces} == {"visible"}
    assert np.mean([ace["body"] == "visible" for ace in aces]) == pytest.approx(0.3103, abs=0.03)


def test_a_seed_gives_the_same_characters():
    rolls = roll(model(), 40_000, seed=5)
    assert rolls.counts == tally(model(), 40_000, seed=5).counts != tally(model(), 40_000, seed=6).counts
    assert np.abs(rolls.value) == pytest.approx(rolls.severity)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"angle": stats.poisson(3)}, "continuous scipy distribution"),
        ({"severity": stats.gamma}, "with its parameters"),
        ({"angle": stats.uniform(0, math.tau)}, "degrees"),
        ({"severity": stats.expon(), "rate": 2}, "contradicts"),
        ({"subtlety": lambda angle: 45 - angle}, "never negative"),
        ({"boundary": "0:0,50:0,51:1"}, "no gifted boundary of this shape"),
        ({"fatality": math.nan}, "between 0 and 1"),
        ({"fatalty": 0.5}, "did you mean 'fatality'"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        model(**options)
