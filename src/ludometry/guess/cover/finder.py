"""Chooses the words to search among, and turns what the search finds into ranked sets of openers."""

import sys
from collections.abc import Iterator, Sequence
from itertools import islice, product

import numpy as np

from ludometry.core import progress
from ludometry.core.errors import InputError
from ludometry.core.text import counted
from ludometry.guess.cover import Cover, Covers
from ludometry.guess.cover.rating import rate_by_sample, rate_exactly
from ludometry.guess.cover.search import Found, covering_sets
from ludometry.guess.protocol import Game, Position

_STEPS = 1_500_000_000  # A few seconds.
_CANDIDATES_RATED = 20_000_000  # Over all sets.
_FEWEST_RATED, _MOST_RATED = 10, 5_000
_SAMPLED_GUESSES = 5_000
_TIE_DIGITS = 10


class _Pool:
    """Guesses in families that have the same symbols, with the family of the best opener first."""

    def __init__(self, game: Game, guesses: Sequence[str]) -> None:
        families: dict[frozenset[str], list[str]] = {}
        for guess in dict.fromkeys(guesses):
            families.setdefault(frozenset(game.tiles(guess)), []).append(guess)
        self.families = list(families.values())
        self.has = np.array([[symbol in family for symbol in game.symbols] for family in families])

    def ceiling(self, size: int) -> int:
        """No set of this size has more symbols."""
        shared = int(self.has.all(axis=0).sum())
        return min(
            int(self.has.any(axis=0).sum()), shared + size * (int(self.has.sum(axis=1).max()) - shared)
        )

    def most_covered(self, size: int) -> tuple[int, Found, bool]:
        """The most symbols found in a set, such a set, and whether more are ruled out."""
        wanted, proven = self.ceiling(size), True
        while True:
            found = covering_sets(self.has, size, wanted, 1, _STEPS if proven else _STEPS // 10)
            if len(found.sets):
                return wanted, found, proven
            wanted, proven = wanted - 1, proven and found.complete

    def best_sets(self, size: int, wanted: int, most: int, known: Found) -> Found:
        """All sets if they are few. Else about `most` of them, made of the best single openers that do."""
        count = 16
        while True:
            count = min(count + count // 3, len(self.has))
            is_all = count == len(self.has)
            found = covering_sets(self.has[:count], size, wanted, most, _STEPS if is_all else _STEPS // 20)
            if is_all or len(found.sets) == most:
                return Found(found.sets, found.complete and is_all) if len(found.sets) else known

    def spelled(self, sets: Found) -> Iterator[tuple[str, ...]]:
        """Sets of the best families come first, and within a set the best opener does."""
        rows = np.sort(sets.sets, axis=1)
        for row in rows[np.argsort(rows.sum(axis=1), kind="stable")]:
            yield from product(*(self.families[index] for index in row))


def _guesses(start: Position) -> list[str]:
    if listing := start.listing():
        return [*(each.guess for each in start.suggest(sys.maxsize, "entropy")), *listing.guesses()]
    return start.sample(_SAMPLED_GUESSES, np.random.default_rng(0))


def find_covers(game: Game, sizes: Sequence[int], limit: int | None) -> Covers:
    """The covers of the first size that has all symbols, or else of the last."""
    start = game.start()
    listing = start.listing()
    most_rated = min(max(_CANDIDATES_RATED // start.count, _FEWEST_RATED), _MOST_RATED)
    with progress.task("Looking for sets"):
        pool = _Pool(game, _guesses(start))
        if len(pool.has) < sizes[0]:
            raise InputError(f"this game has only {counted(len(pool.has), 'opener')} with different symbols")
        sizes = [size for size in sizes if size <= len(pool.has)]
        symbols = int(pool.has.any(axis=0).sum())
        for size in [size for size in sizes[:-1] if pool.ceiling(size) == symbols] + [sizes[-1]]:
            covered, found, proven = pool.most_covered(size)
            if covered == symbols:
                break
        found = pool.best_sets(size, covered, most_rated, found)
    sets = list(islice(pool.spelled(found), most_rated + 1))
    complete = bool(listing) and proven and found.complete and len(sets) <= most_rated
    ranked = sorted(
        _rated(game, start, sets[:most_rated]),
        key=lambda cover: (-round(cover.win_chance, _TIE_DIGITS), -round(cover.bits, _TIE_DIGITS)),
    )
    return Covers(
        method="exact" if complete else "heuristic" if listing else "simulation",
        size=size,
        symbols=len(game.symbols),
        covered=covered,
        most=covered == len(game.symbols) or (bool(listing) and proven),
        found=len(ranked),
        complete=complete,
        openers=tuple(ranked[:limit]),
    )


def _rated(game: Game, start: Position, sets: Sequence[tuple[str, ...]]) -> Iterator[Cover]:
    listing = start.listing()
    with progress.task("Rating sets", len(sets)) as advance:
        for guesses in sets:
            tried = {tile for guess in guesses for tile in game.tiles(guess)}
            figures = rate_exactly(listing, guesses) if listing else rate_by_sample(game, start, guesses)
            yield Cover(guesses, tuple(symbol for symbol in game.symbols if symbol not in tried), *figures)
            advance(1)
