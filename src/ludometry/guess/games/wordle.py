"""Wordle, with the bundled dictionary or any word list."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ludometry.core.errors import InputError, choose, quoted
from ludometry.core.files import AnyPath
from ludometry.core.text import tidy
from ludometry.guess import limits
from ludometry.guess.listed.game import ListedGame, mode_of
from ludometry.guess.listed.rules import Rules
from ludometry.guess.listed.words import Floats, Lexicon, Words
from ludometry.guess.looks import Look
from ludometry.guess.priors import sigmoid_weights
from ludometry.guess.word_files import lower_case, read_frequencies, read_words

MIDPOINT = 3_600
WIDTH = 450
_FORM_WEIGHTS = {"s": 0.005, "d": 0.03, "n": 0.1}  # Plurals, regular past forms and names.
_SHORTEST_WORD = 3


class WordleRules(Rules):
    has_word_list = True
    tile_noun = ("letter", "letters")

    def read_tiles(self, text: str) -> str:
        word = lower_case(tidy(text).strip())
        if word and not word.isalpha():
            raise InputError(f"{quoted(text)} must have letters only")
        return word


class _Entry(NamedTuple):
    form_weight: float
    is_probe: bool


@cache
def _dictionary() -> dict[str, _Entry]:
    """The bundled words, likeliest first."""
    lines = (Path(__file__).parent.parent / "data" / "wordle.txt").read_text("utf-8").splitlines()
    marks = {line[:5]: line[6:] for line in lines if line[0] != "#"}
    entries = {each: _Entry(_FORM_WEIGHTS.get(each[:1], 1), "?" not in each) for each in set(marks.values())}
    return {word: entries[each] for word, each in marks.items()}


def wordle(
    *,
    answers: AnyPath | None = None,
    guesses: AnyPath | None = None,
    prior: str | None = None,
    frequencies: AnyPath | None = None,
    midpoint: float | None = None,
    width: float | None = None,
    hard: bool = False,
    ultra_hard: bool = False,
    max_guesses: int = 6,
) -> ListedGame:
    """The prior is uniform over a list of `answers`, unless it is asked to follow frequency."""
    is_shaped = (frequencies, midpoint, width) != (None, None, None)
    prior = choose(
        "prior", prior or ("uniform" if answers and not is_shaped else "frequency"), ("frequency", "uniform")
    )
    if prior == "uniform" and is_shaped:
        raise InputError("a uniform prior takes no frequencies, midpoint or width")
    possible, probes, reserve = _word_lists(answers, guesses)
    known = list(dict.fromkeys([*possible, *probes, *reserve]))
    weights = np.zeros(len(known))
    weights[: len(possible)] = (
        1 if prior == "uniform" else _by_frequency(possible, frequencies, midpoint, width)
    )
    is_probe = np.fromiter(map(set(probes).__contains__, known), np.bool_)
    lexicon = Lexicon(Words.of(known), weights, is_probe)
    return ListedGame(
        "wordle", Look("Wordle"), WordleRules(len(known[0])), lexicon, mode_of(hard, ultra_hard), max_guesses
    )


def _word_lists(answers: AnyPath | None, guesses: AnyPath | None) -> tuple[list[str], list[str], list[str]]:
    """The possible answers, the words to probe with, and further words to fall back on."""
    dictionary = _dictionary()
    if answers is None and guesses is None:
        return list(dictionary), [word for word, entry in dictionary.items() if entry.is_probe], []
    possible = read_words(answers or guesses or "")
    limits.LETTERS.check(length := len(possible[0]))
    if length < _SHORTEST_WORD:
        raise InputError(
            f"words need at least {_SHORTEST_WORD} letters, but those in {answers or guesses} have {length}"
        )
    if guesses is not None:
        return possible, [*possible, *(read_words(guesses, length) if answers else ())], []
    is_english = 2 * sum(word in dictionary for word in possible) > len(possible)
    return possible, possible, list(dictionary) if is_english else []


def _by_frequency(
    words: list[str], frequencies: AnyPath | None, midpoint: float | None, width: float | None
) -> Floats:
    dictionary = _dictionary()
    ranked = list(dictionary) if frequencies is None else read_frequencies(frequencies)
    wanted = set(words)
    rank_of = {
        word: rank for rank, word in enumerate(w for w in ranked if frequencies is None or w in wanted)
    }
    if frequencies is not None and not rank_of:
        raise InputError(f"{frequencies} has none of the game's words")
    ranks = np.array([rank_of.get(word, np.inf) for word in words])
    weights = sigmoid_weights(
        ranks, MIDPOINT if midpoint is None else midpoint, WIDTH if width is None else width
    )
    if frequencies is None:
        weights *= [dictionary[word].form_weight if word in dictionary else 1 for word in words]
    return weights
