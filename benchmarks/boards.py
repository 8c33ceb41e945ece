"""Dordle and Quordle: the quality of play, and the time for a suggestion."""

from benchmarks import harness
from benchmarks.harness import duration, row
from ludometry import guess

LISTS = harness.reference_data() / "wordle"
ORIGINAL = {"answers": LISTS / "answers_orig_2315.txt", "guesses": LISTS / "guesses_orig_12972.txt"}
GAMES = {"dordle": 500, "quordle": 300}


def play() -> None:
    for name, games in GAMES.items():
        with_lists = guess.game(name, **ORIGINAL)
        targets = guess.draw_targets(with_lists, games, seed=1)
        for lists, game in [("original lists", with_lists), ("built-in dictionary", guess.game(name))]:
            result = guess.evaluate(game, targets)
            measured = f"mean {result.mean:.3f} from {result.opener}, {result.failures} failures"
            row(f"{name.title()}, {lists}, {games} games of original answers", measured)


def suggestion() -> None:
    for name in GAMES:
        game = guess.game(name)
        answers = guess.draw_targets(game, 10, seed=1)
        positions = [[], *([f"slate:{game.score('slate', answer)}"] for answer in answers)]
        slowest = max(harness.best_seconds(lambda c=c, g=game: guess.suggest(g, c), 2) for c in positions)
        work = f"{name.title()}, the slowest of the first move and ten second ones"
        row(work, duration(slowest), "under 100 ms", slowest < 0.1)


if __name__ == "__main__":
    harness.run_parts(play, suggestion)
