import csv
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest

from ludometry.odds import read_game, study

ROOT = Path(__file__).parents[2]
ENERGY = 'odds "draw until energy==5 show draws>=15" --deck "5 energy, {n} other"'
HIGH_SOCIETY = ("draw until dark==4 show draws-1", "4 dark, 12 light")


def test_a_sweep_and_its_goal(cli):
    form = cli(ENERGY, "--set", "n=10..30", "--goal", "90%", "--json").json
    assert [point["parameters"] for point in form["sweep"]] == [{"n": n} for n in range(10, 31)]
    for n, point in enumerate(form["sweep"], start=10):
        assert Fraction(point["pmf"]["false"]) == Fraction(comb(14, 5), comb(n + 5, 5))
    assert form["goal"]["smallest"] == {"n": 16}


def test_several_parameters_with_arithmetic(cli):
    line = (
        'odds "draw {hand} show land" --deck "{n} land, {60-n} spell" --set n=30..20:10 --set hand=6,7 --csv'
    )
    rows = [(row["n"], row["hand"], row["fraction"]) for row in csv.DictReader(cli(line).out.splitlines())]
    assert rows == [("30", "6", "3"), ("30", "7", "7/2"), ("20", "6", "2"), ("20", "7", "7/3")]


def test_a_card_of_a_file_is_swept(cli):
    line = 'odds "draw 1 show mine" --copies Mine={n} --set n=0,18 --json --deck'
    form = cli(line, ROOT / "examples" / "cards.csv").json
    assert [point["mean"] for point in form["sweep"]] == ["0", "1/2"]


def test_decks_are_compared_though_a_tagged_card_is_in_only_one(cli, tmp_path):
    (tmp_path / "a.txt").write_text("1 Forest\n3 Elf\n")
    (tmp_path / "b.txt").write_text("2 Island\n2 Elf\n")
    decks = ("--deck", tmp_path / "a.txt", "--deck", tmp_path / "b.txt")
    form = cli('odds "draw 1 show land" --tag land=Forest,Island --json', *decks).json
    assert [point["mean"] for point in form["comparison"]] == ["1/4", "1/2"]


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("Mean between 12 and 14", "mean between 13 and 14"),
        ("mean is 63/5", "mean > 12.6"),
        ("median at least 13", "median below 13"),
        ("sd about 2.3", "sd about 2.30"),
        ("P(13) = 11/70", "P(13) != 11/70"),
        ("chance of draws-1 >= 15 is 25%", "P(>=15) above 25%"),
        ("5% point is 8", "95% point < 15"),
        ("min 3", "max 16"),
    ],
)
def test_expectations(true, false):
    assert [each.holds for each in study(*HIGH_SOCIETY, expect=[true, false]).points[0].expectations] == [
        True,
        False,
    ]


def test_words_compare_in_their_own_order():
    assert study("draw 5 show poker", "standard", expect="P(>= quads) is 664/2598960").passed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "the parameter 'n' has no value"),
        ("--set n", "set like n=10..30"),
        ("--set n=", "has no values"),
        ("--set n=10-30", "write a range as 10..30"),
        ("--set n=1..9:0", "cannot be 0"),
        ("--set n=1..999999999999", "too many points"),
        ("--set n=1 --set n=2", "set twice"),
        ("--set n=1 --set m=2", "nothing uses the parameter 'm'"),
        ("--set n=-1..1", "with n=-1: in the deck, a count must be"),
        ("--set n=1,2 --goal 90", "must lie between 0 and 1"),
        ("--set n=1,2 --goal soon", "cannot read 'soon'"),
        ("--set n=1,2 --goal maen>3", "did you mean 'mean'"),
        ("--set n=1,2 --goal mean>3", "is no number"),
    ],
)
def test_bad_sweeps(cli, options, message):
    assert message in cli(f"{ENERGY} {options}").error


@pytest.mark.parametrize("formula", ["n**9", "n//0", "n.real", "n(1)", "n +"])
def test_braces_hold_only_arithmetic(cli, formula):
    assert "^" in cli("odds --set n=2", f"roll {{{formula}}}d6 show pips").error


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.toml")), ids=lambda path: path.stem)
def test_the_examples_meet_their_expectations(cli, path):
    run = cli("odds --exact --file", path)
    assert (run.code, "As expected" in run.out) == (0, True), run.err


def test_format_version_1():
    studies = read_game(ROOT / "tests" / "formats" / "game-1.toml").report().studies
    assert studies["dice"].points[0].answer.odds.mean == 7
    assert studies["long"].points[0].answer.odds[True] == Fraction(2621, 2907)
    assert studies["tuned"].solutions()[0].values == [16, 17]
    chances = [str(point.answer.odds[True]) for point in studies["compared"].points]
    assert chances == ["1/2", "5/6", "1/4", "1/2"]
    assert [point.answer.odds.games for point in studies["simulated"].points] == [1000, 1000]


GAME = """version = 1
parameters = { n = 16 }
decks = { main = "5 energy, {n} other" }
[questions.long]
ask = "draw until energy==5 show draws>=15"
expect = "90%"
"""


def test_a_failed_expectation_exits_with_1(cli, tmp_path):
    (path := tmp_path / "game.toml").write_text(GAME)
    assert cli("odds --json --file", path).json["passed"]
    run = cli("odds --set n=15 --file", path)
    assert (run.code, "FAILED: expected 90%, but found 87.09% with n=15." in run.out) == (1, True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "needs a newer Ludometry"),
        ("expect", "expects", "unknown key 'expects'; did you mean 'expect'"),
        ('"90%"', "0.9", "'expect' must be a text"),
        ("ask =", 'deck = "mian"\nask =', "unknown deck 'mian'"),
        ("main =", 'old = "1 energy", main =', "say which deck is meant"),
        ("5 energy, {n} other", "gone.csv", "deck 'main': cannot read"),
        ("energy==5", "enrgy==5", "question 'long': unknown name 'enrgy'"),
        ("n = 16", "n = true", "n cannot be 'true'"),
    ],
)
def test_bad_game_files(cli, tmp_path, old, new, message):
    (path := tmp_path / "game.toml").write_text(GAME.replace(old, new))
    assert message in cli("odds --file", path).error
