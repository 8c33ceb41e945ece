"""The sizes that Mahjong Handle accepts."""

from ludometry.core.limits import Limit

TYPED = Limit("characters in a Mahjong hand", 500)
TUNING_GAMES = Limit("games in a round of the Mahjong tuner", 10_000)
TUNING_ROUNDS = Limit("rounds of the Mahjong tuner", 100)
