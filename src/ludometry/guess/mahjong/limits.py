"""The sizes that Mahjong Handle accepts."""

from ludometry.core.limits import Limit

TYPED = Limit("characters in a Mahjong hand", 500)
TUNING_GAMES = Limit("games in each trial of the Mahjong tuner", 100_000)
TUNING_TRIALS = Limit("trials of the Mahjong tuner", 10_000)
