"""The sizes that reviews, rankings and evaluations accept."""

from ludometry.core.limits import Limit

TARGETS = Limit("games in an evaluation", 3_000_000)
CONTENDERS = Limit("evaluations side by side", 24)
OPENERS_IN_SET = Limit("openers in a covering set", 12)
UNLISTED_CANDIDATES = Limit("answers to list in a game with too many to hold", 10_000)
GRID_CHARACTERS = Limit("characters in a share grid", 20_000)
