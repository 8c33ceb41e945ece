"""Decks and dice: ask a question, get its exact distribution, and confirm it by dealing cards."""

from ludometry.core.distribution import Distribution
from ludometry.core.fit import Check
from ludometry.odds.answer import Answer, Odds
from ludometry.odds.exact.budget import TooLargeError
from ludometry.odds.question import Question, ask

__all__ = ["Answer", "Check", "Distribution", "Odds", "Question", "TooLargeError", "ask"]
