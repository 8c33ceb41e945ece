"""The sizes that the odds accept."""

from ludometry.core.limits import Limit

CARDS = Limit("cards in a deck", 100_000)
KINDS = Limit("different cards in a deck", 10_000)
PILES = Limit("piles in a deck", 200)
DECK_TEXT = Limit("characters in a typed deck", 200_000)
QUESTION_TEXT = Limit("characters in a question", 5_000)
STEPS = Limit("steps in a question", 50)
NESTING = Limit("levels of nesting in a question or deck", 50)
DIGITS = Limit("digits in a number", 15)
RESULT_DIGITS = Limit("digits that a calculation in a question can reach", 100)
DICE = Limit("dice or cards rolled in a step", 10_000)
SIDES = Limit("sides of a die", 10_000)
UNROLLED_FACES = Limit("faces of an exploding die, over all the rolls that are followed", 200_000)
TRIES = Limit("tries of a mulligan", 100)
OPEN_ROLLS = Limit("rolls that a simulated `roll until` is followed for", 100_000)
GAMES = Limit("simulated games", 10_000_000_000)
OUTCOMES = Limit("different outcomes of a simulation", 200_000)

# Deck files, sweeps and game files
DECK_FILE_TEXT = Limit("characters in a deck file", 10_000_000)
LINE = Limit("characters in a line of a deck list", 1_000)
TAGGED_NAMES = Limit("card names in the tags of a deck", 2_000)
PARAMETERS = Limit("parameters", 50)
SWEEP_POINTS = Limit("points in a sweep or a comparison", 2_500)
SWEEP_OUTCOMES = Limit("outcomes in all answers of a sweep", 1_000_000)
PLACEHOLDER = Limit("characters between the braces of a parameter", 100)
TARGET_TEXT = Limit("characters in a goal or an expectation", 300)
GAME_QUESTIONS = Limit("questions in a game file", 200)
GAME_DECKS = Limit("decks in a game file", 100)
