"""Decks and dice: ask a question, get its exact distribution, and confirm it by dealing cards."""

from importlib import import_module
from typing import TYPE_CHECKING

from ludometry.core.distribution import Distribution
from ludometry.core.fit import Check
from ludometry.odds.answer import Answer, Odds
from ludometry.odds.deck import Deck
from ludometry.odds.exact.budget import TooLargeError
from ludometry.odds.language.deck_literal import parse_deck
from ludometry.odds.question import Question, ask

__all__ = [
    "Answer",
    "Check",
    "Deck",
    "DeckFile",
    "DeckTemplate",
    "Distribution",
    "Explanation",
    "GameFile",
    "Odds",
    "Question",
    "Report",
    "Study",
    "TooLargeError",
    "ask",
    "explain",
    "parse_deck",
    "read_deck",
    "read_game",
    "study",
]

_LOADED_ON_FIRST_USE = {
    "deck_files": ("DeckFile", "read_deck"),
    "explanation": ("Explanation", "explain"),
    "game_files": ("GameFile", "Report", "read_game"),
    "studies": ("DeckTemplate", "Study", "study"),
}

if TYPE_CHECKING:
    from ludometry.odds.deck_files import DeckFile, read_deck
    from ludometry.odds.explanation import Explanation, explain
    from ludometry.odds.game_files import GameFile, Report, read_game
    from ludometry.odds.studies import DeckTemplate, Study, study
else:

    def __getattr__(name: str) -> object:
        """A plain question should not wait for what it does not use."""
        for module, names in _LOADED_ON_FIRST_USE.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
