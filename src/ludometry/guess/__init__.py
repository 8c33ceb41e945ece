"""Best play in Wordle and its family."""

from typing import TYPE_CHECKING

from ludometry.core.lazy import loader
from ludometry.guess.advice import Advice, Candidates, Score, candidates, score, suggest
from ludometry.guess.protocol import Game
from ludometry.guess.registry import game

__all__ = [
    "Advice",
    "Assistant",
    "Candidates",
    "Comparison",
    "Contender",
    "Covers",
    "Evaluation",
    "Game",
    "GridReview",
    "Openers",
    "Review",
    "Round",
    "Score",
    "assist",
    "candidates",
    "compare",
    "covers",
    "draw_targets",
    "evaluate",
    "game",
    "openers",
    "play",
    "read_targets",
    "review",
    "review_grid",
    "score",
    "suggest",
]

_LOADED_ON_FIRST_USE = {
    "assistance": ("Assistant", "assist"),
    "comparison": ("Comparison", "Contender", "compare"),
    "cover": ("Covers", "covers"),
    "evaluation": ("Evaluation", "draw_targets", "evaluate"),
    "grid_reviews": ("GridReview", "review_grid"),
    "playing": ("Round", "play"),
    "ranking": ("Openers", "openers"),
    "reviews": ("Review", "review"),
    "targets": ("read_targets",),
}

if TYPE_CHECKING:
    from ludometry.guess.assistance import Assistant, assist
    from ludometry.guess.comparison import Comparison, Contender, compare
    from ludometry.guess.cover import Covers, covers
    from ludometry.guess.evaluation import Evaluation, draw_targets, evaluate
    from ludometry.guess.grid_reviews import GridReview, review_grid
    from ludometry.guess.playing import Round, play
    from ludometry.guess.ranking import Openers, openers
    from ludometry.guess.reviews import Review, review
    from ludometry.guess.targets import read_targets
else:
    __getattr__ = loader(__name__, _LOADED_ON_FIRST_USE)
