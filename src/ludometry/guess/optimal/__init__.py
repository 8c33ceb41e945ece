"""Provably optimal play, for games whose answers can be listed."""

from ludometry.guess.optimal.effort import Effort
from ludometry.guess.optimal.optimum import (
    BestOpeners,
    Opener,
    Optimum,
    Quick,
    best_openers,
    quick_total,
    solve,
)
from ludometry.guess.optimal.tree import Tree, read_tree
from ludometry.guess.optimal.verifier import Verdict, verify

__all__ = [
    "BestOpeners",
    "Effort",
    "Opener",
    "Optimum",
    "Quick",
    "Tree",
    "Verdict",
    "best_openers",
    "quick_total",
    "read_tree",
    "solve",
    "verify",
]
