from pathlib import Path

import numpy as np
import pytest

from ludometry import guess
from ludometry.core.errors import InputError
from ludometry.guess.mahjong.tiles import KINDS, read_tiles
from ludometry.guess.mahjong.tuning import _improved, _Lesson
from ludometry.guess.mahjong.weighted import _sets, count_facts
from ludometry.guess.mahjong.weights import FACTS, UNTUNED, Weights, read_weights

SAMPLE = Path(__file__).parents[2] / "formats" / "mahjong-weights-1.toml"
CLUE = "234678m23478p55s6p:byybbbyyybbbby"


def facts(seen, no_more):
    """The facts once these tiles are seen, and there are known to be no more copies of some."""
    least = np.bincount(read_tiles(seen), minlength=KINDS)
    most = np.where(np.isin(np.arange(KINDS), read_tiles(no_more)), least, 4)
    copies = np.arange(1, 4)[:, None]
    counts = count_facts(_sets(least >= copies), _sets(most < copies))
    return {fact: count for fact, count in zip(FACTS, counts, strict=True) if count}


@pytest.mark.parametrize(
    ("seen", "no_more", "expected"),
    [
        ("5m", "19p", {"absent": 2, "present": 1}),
        ("5m", "5m", {"present": 1, "in_sequence": 1}),
        ("5m", "46m", {"absent": 2, "present": 1, "present_alone": 1, "in_block": 1}),
        ("9m1p", "", {"present": 2}),
        ("45p", "", {"present": 2, "two_of_sequence": 2}),
        ("777z", "", {"present": 1, "present_alone": 1, "in_block": 1, "triplet": 1, "block_alone": 1}),
        (
            "123s",
            "4s",
            {"absent": 1, "present": 3, "in_block": 3, "in_sequence": 3}
            | {"two_of_sequence": 1, "sequence": 1, "block_alone": 1},
        ),
    ],
)
def test_kinds_of_fact(seen, no_more, expected):
    assert facts(seen, no_more) == expected


def test_weights_steer_the_choice():
    def first(weights):
        return guess.suggest(guess.game("mahjong", weights=weights), [CLUE], limit=1).suggestions[0].guess

    assert first("1,0,0,0,0,0,0,0,0") == first([5, 0, 0, 0, 0, 0, 0, 0, 0]) != first("0 0 0 0 0 0 1 0 0")


def test_the_first_format_still_opens():
    assert read_weights(SAMPLE) == read_weights("1, 2, 3, 4, 5, 6, 7, 8, 9") == read_weights("untuned")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1,2,3", "3 weights given"),
        ("1,2,x", "'x' is not a number"),
        ("1e999" + ",1" * 8, "finite"),
        ("no.toml", "cannot read"),
    ],
)
def test_bad_weights(typed, cause):
    with pytest.raises(InputError, match=cause):
        read_weights(typed)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("triplet =", "triplets =", "did you mean 'triplet'"),
        ("triplet =", "#", "no weight for triplet"),
        ("8.0", "'8'", "finite"),
    ],
)
def test_bad_weight_files(tmp_path, old, new, cause):
    (path := tmp_path / "weights.toml").write_text(UNTUNED.to_toml().replace(old, new))
    with pytest.raises(InputError, match=cause):
        read_weights(path)


def test_the_tuner_finds_weights_that_choose_the_cheap_options():
    random = np.random.default_rng(7)
    gains = random.random((200, 10, len(FACTS)))
    lessons = [_Lesson(each, -each[:, 0] - each[:, 4]) for each in gains]
    values = np.array(_improved(UNTUNED, lessons, random).values)
    assert values[[0, 4]].min() > 8
    assert np.delete(values, [0, 4]).max() < 1


def test_tuned_weights_are_saved_and_play_as_reported(cli, tmp_path):
    saved, targets = tmp_path / "weights.toml", tmp_path / "hands.txt"
    targets.write_text("345m23456p11789s1p\n" * 4)
    tuning = cli("guess tune mahjong --rounds 1 --seed 1 --json --targets", targets, "-o", saved).json
    assert read_weights(saved) == Weights(tuple(tuning["weights"].values())) != UNTUNED
    for weights, mean in [("untuned", tuning["before"]), (saved, tuning["after"])]:
        assert (
            cli("guess evaluate mahjong --json --targets", targets, "--weights", weights).json["mean"] == mean
        )


def test_only_mahjong_is_tuned(cli):
    assert "only mahjong" in cli("guess tune mastermind").error
    assert "at least 2 games" in cli("guess tune mahjong --games 0").error
