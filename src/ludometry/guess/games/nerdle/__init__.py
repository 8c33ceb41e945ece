"""Nerdle in five sizes."""

from functools import partial

from ludometry.guess.games.nerdle.game import nerdle_of

micro = partial(nerdle_of, "nerdle-micro", 5)
mini = partial(nerdle_of, "nerdle-mini", 6)
midi = partial(nerdle_of, "nerdle-midi", 7)
classic = partial(nerdle_of, "nerdle", 8)
maxi = partial(nerdle_of, "nerdle-maxi", 10)
