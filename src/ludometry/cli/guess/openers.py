"""`guess openers`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import typer

from ludometry import guess
from ludometry.cli import output
from ludometry.cli.guess.optimal import Checkpoint, Memory, Scheduler, TimeLimit, run_optimal_openers
from ludometry.cli.guess.options import Strategy, with_game
from ludometry.cli.options import Csv, Jobs, Json, examples
from ludometry.core.errors import InputError
from ludometry.core.text import counted, percent

_SHOWN = 10
_MISSING_NAMED = 21


def register(app: typer.Typer) -> None:
    app.command(
        epilog=examples(
            "ludometry guess openers wordle power adieu",
            "ludometry guess openers nerdle --cover",
            "ludometry guess openers nerdle-mini --optimal --no-commutative",
        )
    )(openers)


@with_game
def openers(
    game: guess.Game,
    own: Annotated[
        list[str] | None, typer.Argument(metavar="[OPENER]...", help="Your own, to see where they stand.")
    ] = None,
    more_own: Annotated[
        list[str] | None, typer.Option("--opener", metavar="GUESS", help="The same as an OPENER.")
    ] = None,
    strategy: Strategy = None,
    limit: Annotated[
        int | None, typer.Option("--limit", metavar="N", help="Openers or sets to show.")
    ] = None,
    cover: Annotated[
        bool, typer.Option("--cover", help="Find sets of openers that try all symbols, or the most.")
    ] = False,
    size: Annotated[int | None, typer.Option("--size", metavar="N", help="Openers in such a set.")] = None,
    optimal: Annotated[bool, typer.Option("--optimal", help="Prove the best, with exact totals.")] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    checkpoint: Checkpoint = None,
    memory: Memory = None,
    time_limit: TimeLimit = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Rank the first guesses, or sets that cover the symbols."""
    own = [*(own or ()), *(more_own or ())]
    if cover and optimal:
        raise InputError("--cover and --optimal are different rankings; choose one")
    _need("--cover", cover, size=size)
    _need("--optimal", optimal, jobs=jobs, scheduler=scheduler, checkpoint=checkpoint)
    _need("--optimal", optimal, memory=memory, time_limit=time_limit)
    if (cover or optimal) and (own or strategy):
        hint = "; `guess optimal --opener` gives the total of one" if own and optimal else ""
        raise InputError(
            f"--{'cover' if cover else 'optimal'} takes no {'openers' if own else 'strategy'}{hint}"
        )
    if optimal:
        run_optimal_openers(
            game,
            1 if limit is None else limit,
            jobs=jobs,
            scheduler=scheduler,
            checkpoint=checkpoint,
            memory=memory,
            time_limit=time_limit,
            as_json=as_json,
            as_csv=as_csv,
        )
    elif cover:
        sets = guess.covers(game, size, limit=limit)
        shown = replace(sets, openers=sets.openers[: limit or _SHOWN])
        output.report(sets, lambda: _show_covers(shown), as_json=as_json, as_csv=as_csv, table=sets.table)
    else:
        ranked = guess.openers(game, own, strategy=strategy, limit=_SHOWN if limit is None else limit)
        output.report(ranked, lambda: _show(ranked), as_json=as_json, as_csv=as_csv, table=ranked.table)


def _need(flag: str, is_given: bool, **options: object) -> None:
    for name, value in options.items():
        if value is not None and not is_given:
            raise InputError(f"--{name.replace('_', '-')} needs {flag}")


def _show(ranking: guess.Openers) -> None:
    listed = sorted(
        dict.fromkeys((*ranking.openers, *ranking.own)), key=lambda each: each.rank or float("inf")
    )
    rows = [
        (
            f"{each.rank:,}" if each.rank else "-",
            each.guess,
            f"{each.bits:.3f}",
            percent(each.win_chance),
            f"{each.expected_guesses:.3f}",
            "yours" * (each in ranking.own),
        )
        for each in listed
    ]
    output.say_table(["rank", "opener", "bits", "wins now", "guesses (estimate)", ""], rows, left=[1, 5])
    if ranking.own:
        output.say()
    for each in ranking.own:
        place = f"number {each.rank:,} of" if each.rank else "not among the best"
        output.say(f"{each.guess} is {place} {ranking.ranked:,}.")


def _missing(symbols: Sequence[str]) -> str:
    return "".join(symbols) if len(symbols) <= _MISSING_NAMED else str(len(symbols))


def _show_covers(covers: guess.Covers) -> None:
    sets = f"{counted(covers.found, 'set')} of {counted(covers.size, 'opener')}"
    share = (
        f"all {covers.symbols}"
        if covers.covered == covers.symbols
        else f"{covers.covered} of {covers.symbols}"
    )
    most = ", the most there can be" if covers.most and covers.covered < covers.symbols else ""
    verb = "covers" if covers.found == 1 else "cover"
    output.say(f"{'Exactly' if covers.complete else 'At least'} {sets} {verb} {share} symbols{most}.")
    if not covers.complete:
        output.say("These are the most promising ones; others may be better.")
    if covers.method == "simulation":
        output.say("Bits and chances are estimated from a sample of answers.")
    output.say()
    rows = [
        (" ".join(each.guesses), f"{each.bits:.3f}", percent(each.win_chance), _missing(each.missing))
        for each in covers.openers
    ]
    missing = "missing" if covers.covered < covers.symbols else ""
    output.say_table(["openers", "bits", f"wins on guess {covers.size + 1}", missing], rows, left=[0, 3])
    if more := covers.found - len(covers.openers):
        output.say(f"... and {more:,} more; --limit shows them")
