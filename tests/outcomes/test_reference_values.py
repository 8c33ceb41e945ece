"""Values derived apart from this code, in sympy or 30-digit mpmath."""

import math

import pytest
from scipy.optimize import brentq

from ludometry.outcomes import census, infer, model

PICTURE = {"angle": "normal", "peak": 60, "width": 10}
LINEAR = {"angle": "linear", "fatality": 0.8}
ACE_BIASED, JOKER_BIASED = ({"model": f"{kind}-biased", "noticed": 0.75} for kind in ("ace", "joker"))

MODELS = [
    (1, ACE_BIASED, {"regimes.body.visible": 0.0690944881890, "regimes.body.subtle": 0.255905511811}),
    (2, ACE_BIASED, {"regimes.ability.visible": 0.0230769230769}),
    (3, JOKER_BIASED, {"regimes.body.subtle": 0.2575, "regimes.ability.visible": 0.0291262135922}),
    (
        4,
        {"fatality": 0.8},
        {"shares.marked": 0.08, "shares.gifted": 0.00888888888889, "shares.hidden": 1 / 9},
    ),
    (5, {"fatality": 0.8}, {"severity_threshold": 0.810930216216}),
    (6, {"angle": "uniform"}, {"angle_threshold": 9, "severity_threshold": 1.09861228867}),
    (7, LINEAR, {"angle_law.slope_per_radian": 0.0135094911523}),
    (7, LINEAR, {"angle_law.intercept_per_radian": 0.116713624934}),
    (8, LINEAR, {"angle_threshold": 9.72269614116}),
    (8, LINEAR | {"fatality": 0.85}, {"angle_threshold": 11.1749833259}),
    (8, LINEAR | {"fatality": 0.9}, {"angle_threshold": 15.3738353925}),
    (9, LINEAR | {"fatality": 0.6}, {"angle_threshold": 8.08061271840}),
    (9, LINEAR | {"fatality": "9/16"}, {"angle_threshold": 7.96307011906}),
    (10, LINEAR | {"ratio": "70:20:10", "fatality": 0.6}, {"angle_threshold": 27.6076312377}),
    (11, {"ratio": "70:20:10", "fatality": 0.5}, {"severity_threshold": 0.847297860387}),
    (12, PICTURE, {"angle_law.height_per_radian": 2.28577089589, "fatality": 0.00134989803296}),
    (14, PICTURE, {"angle_threshold": 47.1767888011, "severity_threshold": 8.80359998789}),
    (16, {"preset": "genetrix"}, {"shares.gifted": 0.685252796624, "shares.marked": 0.308537538990}),
    (16, {"preset": "genetrix"}, {"fatality": 0.00620966438547, "shares.hidden": 0}),
    (17, {"preset": "genetrix", "phase": 35}, {"shares.marked": 0.308537538044, "fatality": 0.691462461956}),
    (18, LINEAR | {"boost": "full", "preset": "croyd"}, {"shares.gifted": 0.101605991425, "fatality": 0}),
    (18, LINEAR | {"boost": "full", "modulus": 45}, {"shares.gifted": 0.210413979991}),
    (19, {"fatality": 0.8, "boost": 0.5}, {"shares.hidden": 0.2 * 0.267234990800}),
    (23, {"angle": "uniform"}, {"correlation": 0.388984529648}),
    (25, {"subtlety": "0:2, 90:1"}, {"severity_scale": 0.747872910821, "angle_threshold": 12.6942823829}),
    (25, {"angle": "uniform", "subtlety": lambda angle: 2 - angle / 90}, {"severity_scale": 0.747872910821}),
    (26, {"angle": "uniform", "boundary": lambda s: s / math.log(3)}, {"angle_scale": 4.71145178281}),
]


def close(expected):
    return pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize(("number", "options", "expected"), MODELS, ids=[f"R{row[0]}" for row in MODELS])
def test_models(number, options, expected):
    content = model(**options).to_json()
    for path, value in expected.items():
        found = content
        for key in path.split("."):
            found = found[key]
        assert found == close(value), path


def marked_per_gifted(width):
    shares = model(angle="normal", width=width, angle_threshold=30).shares
    return shares["marked"] / shares["gifted"]


def test_r13_fixed_threshold():
    assert marked_per_gifted(10) == close(738.797234648)


def test_r15_width_that_keeps_the_ratio():
    width = brentq(lambda width: marked_per_gifted(width) - 9, 10, 40)
    assert width == close(22.8310043065)
    assert model(angle="normal", width=width).fatality == close(0.0948298910101)


def test_r20_noticed_fraction():
    result = census(model(fatality=0.8), 150, noticed_cases=133)
    assert result.noticed_fraction.standard_deviation == close(0.0256600119640)
    assert result.chance_of_noticed_cases == close(0.101865407255)


def test_r21_chance_of_counts():
    assert census(model(fatality=0.8), counts=(80, 8, 1, 11)).chance_of_counts == close(0.00680296786899)


def test_r22_known_cases():
    result = infer(cases=1000, noticed_cases=800)
    assert (result.mean, *result.interval) == close((0.719461077844, 0.696656555035, 0.741246860251))


def test_r24_survey():
    result = infer(population=100_000, noticed_cases=1000, screened=2000, positive=5)
    assert (result.mean, *result.interval) == close((0.699854315575, 0.570448605613, 0.811721815995))
