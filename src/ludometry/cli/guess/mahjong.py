"""`guess waits`, `guess hands` and `guess tune`, which only Mahjong has."""

from pathlib import Path
from typing import Annotated

import typer

from ludometry import guess
from ludometry.cli import output
from ludometry.cli.guess.options import with_game
from ludometry.cli.options import Csv, Json, Seed, examples
from ludometry.core.files import check_writable, read_text, write_text
from ludometry.core.text import counted
from ludometry.guess import mahjong

_CENSUS_LABELS = {
    "hands": "Winning hands",
    "four_melds_and_a_pair": "  four melds and a pair",
    "all_triplets": "  four triplets and a pair",
    "seven_pairs": "  seven pairs",
    "thirteen_orphans": "  thirteen orphans",
    "answers": "Answers: 13 tiles and a winning one",
    "ron_answers_winds_differ": "  with a yaku on ron, if the two winds differ",
    "ron_answers_winds_equal": "  with a yaku on ron, if they are the same",
}


def register(app: typer.Typer) -> None:
    app.command(epilog=examples("ludometry guess waits 2223334", "ludometry guess waits 234m45p11z"))(waits)
    app.command(epilog=examples("ludometry guess hands"))(hands)
    app.command(epilog=examples("ludometry guess tune mahjong --targets hands.txt -o weights.toml"))(tune)


def waits(
    tiles: Annotated[list[str], typer.Argument(metavar="TILES", help="Such as 2223334 or 234m45p11z.")],
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Mahjong: the tiles that complete a hand, or a part of one."""
    found = mahjong.waits(" ".join(tiles))

    def show() -> None:
        if not found.waits:
            output.say(f"No tile completes {found.hand}.")
            return
        output.say(f"{found.hand} waits on {', '.join(found.waits)}.\n")
        output.say_table(["tile", "copies left", "makes"], found.table().rows, left=[0, 2])

    output.report(found, show, as_json=as_json, as_csv=as_csv, table=found.table)


def hands(as_json: Json = False, as_csv: Csv = False) -> None:
    """Mahjong: the exact numbers of winning hands and of answers."""
    census = mahjong.census()
    rows = [(label, f"{getattr(census, name):,}") for name, label in _CENSUS_LABELS.items()]
    output.report(
        census, lambda: output.say_table(["", ""], rows), as_json=as_json, as_csv=as_csv, table=census.table
    )


@with_game
def tune(
    game: guess.Game,
    targets: Annotated[
        Path | None, typer.Option("--targets", metavar="FILE", help="Hands to play; by default, drawn ones.")
    ] = None,
    games: Annotated[int, typer.Option("--games", metavar="N", help="Games in a round.")] = 200,
    rounds: Annotated[int, typer.Option("--rounds", metavar="N", help="Times to play and refit.")] = 3,
    saved: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Save the weights, for --weights.")
    ] = None,
    seed: Seed = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Mahjong: fit the weights of the weighted strategy by simulated play."""
    if saved:
        check_writable(saved)
    played = guess.read_targets(game, read_text(targets), str(targets)) if targets else None
    tuning = mahjong.tune(game, played, games=games, rounds=rounds, seed=seed)
    if saved:
        write_text(saved, tuning.to_toml())

    def show() -> None:
        rows = [(fact, f"{before:g}", f"{after:g}") for fact, before, after in tuning.table().rows]
        rows.append(("mean guesses", f"{tuning.before:.3f}", f"{tuning.after:.3f}"))
        rows.append(("failures", f"{tuning.failures_before:,}", f"{tuning.failures_after:,}"))
        output.say_table(["", "before", "after"], rows)
        output.say(
            f"\nOn {counted(tuning.games, 'game')} that the tuner did not learn from, the mean changes by "
            f"{tuning.after - tuning.before:+.3f}, with a standard error of {tuning.standard_error:.3f}."
        )

    output.report(tuning, show, as_json=as_json, as_csv=as_csv, table=tuning.table)
