from collections import Counter, defaultdict
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludometry import guess
from ludometry.guess.games.wordle import WordleRules
from ludometry.guess.listed.estimates import GUESS, LOSS, Counters, estimate
from ludometry.guess.listed.field import Field
from ludometry.guess.listed.game import ListedGame
from ludometry.guess.listed.playout import _keep_allowed
from ludometry.guess.listed.trial import Trial
from ludometry.guess.listed.words import Lexicon
from ludometry.guess.model.appearance import Appearance
from ludometry.guess.model.clues import position_after
from ludometry.guess.model.colouring import colour
from ludometry.guess.model.protocol import Clue

words = st.text("abcde", min_size=3, max_size=3)
lists = st.lists(words, min_size=1, max_size=9, unique=True)
NO_DOUBTS = np.zeros(9, bool)
MODES = ["normal", "hard", "ultra-hard"]
STRATEGIES = ["expected", "lookahead", "entropy", "minimax"]


def game_of(answers, probes=(), mode="normal", max_guesses=6):
    lexicon = Lexicon.of(answers, probes, ())
    return ListedGame("test", Appearance("Test"), WordleRules(len(answers[0])), lexicon, mode, max_guesses)


def buckets(played, answers):
    found = defaultdict(list)
    for answer in answers:
        if answer != played:
            found[colour(played, answer)].append(answer)
    return [tuple(bucket) for bucket in found.values()]


def fewest_total(first, answers, guesses):
    @cache
    def best(answers):
        return min(total(each, answers) for each in guesses if answers not in buckets(each, answers))

    def total(played, answers):
        return len(answers) + sum(map(best, buckets(played, answers)))

    return total(first, answers)


def play(game, answer, strategy):
    position = game.start()
    while not position.clues or not game.is_win(position.clues[-1].feedback):
        best = position.suggest(5, strategy)[0].guess
        position.check_allowed(best)
        position = position.after(Clue(best, game.score(best, answer)))
    return tuple(clue.guess for clue in position.clues)


@pytest.mark.kernel
@given(lists, words, st.integers(0, 99))
def test_the_estimate_follows_its_definition(answers, played, seed):
    game, random = game_of(answers), np.random.default_rng(seed)
    chances, by_rank = np.sort(random.dirichlet(np.ones(len(answers))))[::-1], random.integers(99, size=9)
    field = Field(game.rules, game.lexicon.words.codes, chances.copy())
    weight_of = dict(zip(answers, field.weights, strict=True))
    expected = sum(
        weight_of[word] * by_rank[rank] for each in buckets(played, answers) for rank, word in enumerate(each)
    )
    assert field.estimates(game.lexicon.words.encode([played]), by_rank).tolist() == [expected]


@given(lists, lists)
def test_minimax_has_the_smallest_worst_bucket(answers, probes):
    def worst(played):
        return max(map(len, buckets(played, answers)), default=0)

    assert worst(game_of(answers, probes).start().suggest(1, "minimax")[0].guess) == min(
        map(worst, answers + probes)
    )


@pytest.mark.kernel
@settings(max_examples=60)
@given(lists, lists)
def test_playing_out_with_every_option_finds_the_optimum(answers, probes):
    game = game_of(answers, probes, max_guesses=None)
    field, codes = game.start().field, game.lexicon.words.codes
    trial = Trial(
        field, NO_DOUBTS, codes, len(codes), is_hard=False, guesses_left=-1, width=99, patience=10**9
    )
    costs, _ = trial.compare(codes[:1], tries=1, count=1)
    optimum = fewest_total(answers[0], tuple(answers), answers + probes)
    # An option is passed over once its estimate is no better than the best so far, which can cost a little.
    assert optimum <= round(field.guesses_for(costs)[0] * len(answers)) <= optimum + (len(answers) > 5)


def test_playing_out_counts_the_lost_games():
    game = game_of(["batch", "catch", "hatch", "latch", "match"], mode="hard")
    field = game.start().field
    trial = Trial(field, NO_DOUBTS, field.answers, 5, is_hard=True, guesses_left=3, width=3, patience=10**6)
    costs, lost = np.array(trial.compare(field.answers[:1], tries=1, count=1)) // field.weights[0]
    assert (costs[0], lost[0]) == ((1 + 2 + 3 + 4) * GUESS + 2 * LOSS, 2)


@given(words, words, lists)
def test_playing_out_keeps_to_hard_mode(played, answer, probes):
    game, clue = game_of([played], probes), Clue(played, colour(played, answer))
    known = game.lexicon.words
    places = np.arange(len(known))
    allowed = places[: _keep_allowed(places, known.codes, 0, game.rules.pattern(clue.feedback), 3)]
    every = known.spell(np.arange(len(known)))
    assert known.spell(allowed) == [word for word in every if not game.rules.hard_mode_breach([clue], word)]


@settings(max_examples=60)
@given(lists, lists, st.sampled_from(MODES), st.sampled_from(STRATEGIES), st.integers(1, 6))
def test_playing_all_at_once_makes_the_suggested_guesses(answers, probes, mode, strategy, max_guesses):
    game = game_of(answers, probes, mode, max_guesses)
    targets = list(dict.fromkeys(answers + probes[:2]))  # A probe as the answer makes the solver widen.
    assert game.play_all(targets, [], strategy, 1) == {each: play(game, each, strategy) for each in targets}


@pytest.mark.parametrize(
    ("name", "options", "step"),
    [("wordle", {"hard": True}, 1_700), ("nerdle-mini", {}, 9), ("mastermind", {}, 250)],
)
def test_the_same_holds_in_real_games(name, options, step):
    game = guess.game(name, **options)
    targets = game.answers()[::step]
    assert game.play_all(targets, [], None, 2) == {each: play(game, each, None) for each in targets}


@pytest.mark.parametrize(("hard", "optimum", "target"), [(False, 7920, 3.43), (True, 8122, 3.53)])
def test_the_original_wordle_is_played_near_its_optimum(reference, hard, optimum, target):
    folder = reference / "wordle"
    lists = {"answers": folder / "answers_orig_2315.txt", "guesses": folder / "guesses_orig_12972.txt"}
    result = guess.evaluate(guess.game("wordle", hard=hard, **lists))
    assert result.failures == 0
    assert optimum <= result.total <= target * result.games


def test_hard_mode_does_not_walk_into_a_family():
    family = [f"{letter}atch" for letter in "bhlmpw"]
    game = game_of([*family, "blimp", "chant", "tacit", "yacht"], ["lymph"], mode="hard", max_guesses=4)
    assert guess.evaluate(game, openers=["batch"]).failures > 0
    assert guess.evaluate(game).failures == 0


def test_the_last_guess_goes_for_the_win():
    position = position_after(guess.game("wordle", max_guesses=2), ["crane:bybbg"])
    assert position.suggest(1)[0].win_chance == pytest.approx(position.likeliest(1)[0].chance, rel=0.01)


def test_a_rating_agrees_with_the_suggestion():
    position = position_after(guess.game("wordle"), ["crane:bybbg"])
    for suggestion in position.suggest(3):
        assert position.rate(suggestion.guess) == suggestion


def test_sifting_finds_the_best_of_all_guesses():
    start = guess.game("primel").start()
    ranking = start.suggest(10_000, "entropy")
    assert (len(ranking), ranking[0].guess) == (8_363, "12953")
    for sifted, ranked in zip(start.suggest(3, "entropy"), ranking[:3], strict=True):
        assert sifted.to_json() == pytest.approx(ranked.to_json())


def test_a_refused_word_is_never_suggested():
    position = position_after(guess.game("wordle"), ["crane:bybbg"])
    best = position.suggest(1)[0].guess
    assert best not in {each.guess for each in position.without(best).suggest(20_000)}


@pytest.mark.kernel
@pytest.mark.parametrize("answers", [1, 7, 48, 49, 130])
@pytest.mark.parametrize(
    "columns", [range(5), range(3, 73), range(0, 80, 2)], ids=["few", "abreast", "apart"]
)
@pytest.mark.parametrize("ranks", [20, 200])
def test_every_way_to_estimate_ranks_each_bucket(answers, columns, ranks):
    random, win = np.random.default_rng(answers), 2
    table = random.integers(0, 6, (150, 80), np.uint8)
    rows = np.sort(random.choice(150, answers, replace=False))
    weights, by_rank = random.integers(1, 1000, 150), random.integers(1, 1000, ranks)

    def cost(column):
        ahead, total = Counter(), 0
        for row in rows[table[rows, column] != win]:
            total += weights[row] * by_rank[min(ahead[table[row, column]], ranks - 1)]
            ahead[table[row, column]] += 1
        return total

    found, counters = np.full(len(columns) + 9, -1), Counters.of(6, len(columns))
    for _ in range(2):
        estimate(found, table, rows, np.array(columns), weights, by_rank, win, counters)
        assert found.tolist() == [*map(cost, columns), *[-1] * 9]  # It writes nothing past its columns.
