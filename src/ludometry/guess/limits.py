"""The sizes that the guessing games accept."""

from ludometry.core.limits import Limit

WORDS = Limit("words in a list", 100_000)
LETTERS = Limit("letters in a word", 11)
ALPHABET = Limit("different letters in a word list", 250)
GUESSES = Limit("guesses in a game", 100)
PEGS = Limit("pegs in a Mastermind code", 15)
COLOURS = Limit("colours in Mastermind", 35)
CODES = Limit("possible Mastermind codes", 5_000_000)
