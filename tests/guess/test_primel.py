import pytest

from ludometry import guess


def test_the_answers_are_the_five_digit_primes():
    primes = [str(n) for n in range(10_001, 100_000, 2) if all(n % d for d in range(3, 317, 2))]
    assert list(guess.game("primel").answers()) == primes
    assert len(primes) == 8_363


def test_the_worked_game():
    found = guess.candidates(guess.game("primel"), ["11447:gbgbg"]).candidates
    assert [prime for prime in found if not set(prime) & set("0235689")] == ["17477"]


def test_the_default_beats_greedy_play():
    result = guess.evaluate(guess.game("primel"))
    assert result.failures == 0
    assert result.mean < 3.476


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("12345", "12345 is not a prime: it is 3 x 4115"),
        ("97969", "it is 313 x 313"),
        ("01237", "not a five-digit prime"),
        ("1237", "not a five-digit prime"),
        ("prime", "not a five-digit prime"),
    ],
)
def test_bad_input(cli, typed, message):
    assert message in cli(f"guess next primel {typed}:bbbbb").error
