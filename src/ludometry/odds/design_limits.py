"""The sizes that deck files, sweeps, game files and explanations accept."""

from ludometry.core.limits import Limit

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
