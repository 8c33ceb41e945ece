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
