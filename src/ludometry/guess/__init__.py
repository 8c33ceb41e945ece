"""Best play in Wordle and its family."""

from ludometry.guess.advice import Advice, Candidates, Score, candidates, score, suggest
from ludometry.guess.evaluation import Evaluation, evaluate
from ludometry.guess.protocol import Game
from ludometry.guess.registry import game

__all__ = [
    "Advice",
    "Candidates",
    "Evaluation",
    "Game",
    "Score",
    "candidates",
    "evaluate",
    "game",
    "score",
    "suggest",
]
