"""A fuzz target for each parser. Any exception but `InputError` is a bug, and so is a hang.

Each takes text. Its seeds are in inputs.json, along with every input that ever found a bug.
"""

import json
import re
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import cache
from math import inf
from pathlib import Path
from unittest.mock import patch

from ludometry import InputError, guess, odds
from ludometry.guess.files.share_grids import find_grid
from ludometry.guess.mahjong import waits
from ludometry.guess.model.clues import read_clue
from ludometry.guess.optimal import read_tree
from ludometry.odds.studies.parameters import filled_in, read_settings
from ludometry.odds.studies.targets import read_target
from ludometry.outcomes import model
from ludometry.rules import Options, solve
from ludometry.rules.backends.native.exploring import NativeExplorer
from ludometry.rules.compiler.plan import Plan
from ludometry.rules.game import CHANCE, Column
from ludometry.rules.graph.explorer import Explorer
from ludometry.rules.loading import RulesFile, game_for, source_of
from ludometry.rules.play.cpython import Player
from ludometry.rules.solving import simulation
from ludometry.rules.solving.replanning import replanned

INPUTS = json.loads(Path(__file__).with_name("inputs.json").read_text("utf-8"))

game = cache(guess.game)
DECK = odds.parse_deck('2 a, a cost=1.5, 2 b cost=-2 colour=red|blue, rank=2..4 suit=h, "Big Elf" mixed=1|x')
GAMES = ("wordle", "nerdle-mini", "primel", "kotobade", "mastermind", "bulls-and-cows", "dordle", "mahjong")
NERDLES = {5: "nerdle-micro", 7: "nerdle-midi", 8: "nerdle", 10: "nerdle-maxi"}


def with_game(text):
    """The first character picks the game."""
    return game(GAMES[ord(text[:1] or "0") % len(GAMES)]), text[1:]


def questions(text):
    question = odds.ask(text, DECK)
    if all(step.most is not None and step.most < 5 and not step.die for step in question._problem.steps):
        assert question.check(200, seed=1).p_value > 1e-12


def decks(text):
    deck = odds.parse_deck(text)
    assert odds.parse_deck(deck.literal()).size == deck.size


def deck_files(text):
    odds.read_deck(text.encode(errors="replace"), "deck.txt").to_json()


def dice(text):
    question = odds.ask(text)
    if len(text) < 16 and not re.search(r"\d\d|%|!|until", text):
        assert question.check(200, seed=1).p_value > 1e-12


def sweeps(text):
    {"s": lambda rest: read_settings([rest]), "g": read_target}.get(
        text[:1], lambda rest: filled_in(rest, {"n": 3, "c": "red"})
    )(text[1:])


def rules(text):
    """A game may be of any size, so only its first positions are explored."""
    checked = RulesFile(source_of(text)).rules({})

    def explore(plan):
        game, _ = game_for(checked, plan)
        with game.machine.running():
            Explorer(game).run(2_000)

    replanned(checked, Plan(), explore)


def native_rules(text):
    """Both backends play the same games from a seed, or refuse alike. Without chance, so does CPython."""
    outcomes = []
    for seconds in (inf, 0):
        with patch.object(simulation, "_SECONDS_IN_PYTHON", seconds):
            try:
                solution = solve(text, Options(play="random", games=3, seed=1, jobs=1))
                outcomes.append(solution.to_json())
            except InputError as error:
                outcomes.append(error)
    refusals = [each for each in outcomes if isinstance(each, InputError)]
    if len(refusals) == len(outcomes):
        raise refusals[0]
    assert outcomes[0] == outcomes[1], outcomes
    file, own = solution.variant.file, solution.answered.simulated.counts
    with suppress(InputError):  # CPython has limits of its own.
        result = (player := Player(file.source, file.excerpt, {}, 1)).play()
        if not (player.events or solution.variant.rules.game.is_generator) and type(result) in (int, str):
            assert list(own) == [((Column(), result),)], (own, result)


def native_graphs(text):
    """Native threads find the graph of a small game that Python does."""
    checked = RulesFile(source_of(text)).rules({})

    def explore(plan):
        game, _ = game_for(checked, plan)
        with game.machine.running():
            if (python := Explorer(game)).run(20_000, 2_000):
                native = NativeExplorer(game, 100, 2)
                if len(text) % 2:
                    native.engine.optimise()
                assert native.run()
                assert _nodes(native.graph()) == _nodes(python.graph())

    replanned(checked, Plan(), explore)


def _nodes(graph):
    """Only Python joins the outcomes of a roll whose weights are too long for words."""
    nodes = []
    for node, mover in enumerate(graph.movers):
        moves = [(graph.targets[move], graph.label(move)) for move in graph.moves(node)]
        if mover == CHANCE:
            weights, chances = graph.weights[graph.rows[node]], Counter()
            for move, weight in zip(moves, weights, strict=True):
                chances[move] += Fraction(weight, sum(weights))
        nodes.append((mover, chances if mover == CHANCE else moves, graph.endings.get(node)))
    return nodes


def equations(text):
    """The length picks the game, so that no mutation is wasted on a wrong one."""
    game(NERDLES.get(len(text), "nerdle-mini")).read_guess(text)


def tiles(text):
    waits(text[1:]) if text.startswith("w") else game("mahjong").read_target(text)


def clues(text):
    chosen, typed = with_game(text)
    chosen.conflict([read_clue(chosen, clue) for clue in typed.split(" ")])


def share_grids(text):
    find_grid(*with_game(text))


def trees(text):
    read_tree(game("mastermind", pegs=2, colours=2), text.encode(errors="replace"))


def outcome_options(text):
    names = ("ratio", "fatality", "names", "phase", "boost", "modulus", "subtlety", "boundary")
    model(**dict(zip(names, text.split("|"), strict=False))).to_json()


TARGETS = {
    target.__name__: target
    for target in (
        *(questions, decks, deck_files, dice, sweeps, rules, native_rules, native_graphs),
        *(equations, tiles, clues, share_grids, trees, outcome_options),
    )
}
