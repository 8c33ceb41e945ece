"""A trial loop as the game, with the set-up that it needs and the words that tell what was taken."""

import ast
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from ludometry.core.errors import InputError
from ludometry.rules.language.source import Source
from ludometry.rules.scripts import sinks, slicing, trees
from ludometry.rules.scripts.choosing import Choice
from ludometry.rules.scripts.effects import Effects
from ludometry.rules.scripts.fusing import following, fused
from ludometry.rules.scripts.passes import Game, game_of
from ludometry.rules.scripts.sequels import Place, Sequel, later_use, ratio_of_counts
from ludometry.rules.scripts.trials import ROW, UNNAMED, Loop, counted_loop
from ludometry.rules.scripts.ways import Script, Way, with_named
from ludometry.rules.scripts.whiles import one_game


@dataclass(frozen=True)
class Trial:
    """The `body` ends with the function of the game."""

    game: Game
    body: list[ast.stmt]
    title: str
    remark: str


def trial_of(source: Source, script: Script, choice: Choice, named: Mapping[str, str]) -> Trial | None:
    """None if the choice is of a function, and the script only collects its results."""
    loop = choice.game if isinstance(choice.game, Loop) else choice.loop
    assert loop
    line, reported = loop.node.lineno, _reported(script, loop)
    title = f"the draw on line {line}" if loop.index == ROW else f"the loop on line {line}"
    way, own = _copy_of(script, loop)
    if loop.index != ROW and (found := fused(script, way, loop.node, own)):
        with suppress(InputError):  # The games as they are collected may still have an answer.
            game = game_of(source, with_named(found[0], named), found[1], reported)
            if not game.left_out:
                what = f"one pass of {title} with what the script then makes of it"
                return _trial(source, game, way, title, what, None)
        way, own = _copy_of(script, loop)
    sequel = Sequel(script, following(script, way, loop.node, own))
    if choice.reason:
        _check_is_whole(source, sequel, line)
    if loop is not choice.game:
        return None
    unanswered = sequel.mixing() or sequel.drawing() or sequel.judging()
    game = game_of(source, with_named(way.set_up, named), own, reported)
    if loop.index == ROW:
        what = f"one of those that line {line} draws at once"
        if loop.node.end_lineno != line:
            what += f", up to line {loop.node.end_lineno}"
        return _leaving_out(later_use(script, loop), _trial(source, game, way, title, what, None))
    if loop.counting and loop.counting.steps and 0 in sinks.times(loop.counting.steps, loop.body):
        return _trial(source, game, way, title, f"what {title} does until it counts one more", None)
    trial = _trial(source, game, way, title, f"one pass of {title}", choice.reason)
    if len(game.labels) > 1 and (ratio := ratio_of_counts(script, loop, game.labels)):
        hint = f"These are per game; for line {ratio.lineno}, put them into {ast.unparse(ratio)}."
        trial = replace(trial, remark=f"{trial.remark} {hint}")
    return _leaving_out(unanswered, trial)


def _leaving_out(unanswered: Place | None, trial: Trial) -> Trial:
    if not unanswered:
        return trial
    return replace(
        trial, remark=f"{trial.remark} What line {unanswered.lineno} makes of them is not worked out."
    )


def _check_is_whole(source: Source, sequel: Sequel, line: int) -> None:
    """A pass is not what the script asks about if it only draws a part of that."""
    advice = f"write one game as a function, or add --game {line} for what one pass gives"
    if at := sequel.mixing():
        raise source.error(
            f"this holds the passes of the loop on line {line} against each other; {advice}", at
        )
    if at := sequel.drawing():
        raise source.error(f"this plays on with what the loop on line {line} has drawn; {advice}", at)


def _copy_of(script: Script, loop: Loop) -> tuple[Way, Loop]:
    """A copy to work on, whose body is one whole game."""
    way = script.way_to(loop.node)
    own = counted_loop(way.copies[loop.node], _collected_in(script, loop))
    assert own
    return way, replace(own, body=one_game(own.counting)) if own.counting else own


def _collected_in(script: Script, loop: Loop) -> str:
    """The variable that gets the items of a comprehension, or their sum."""
    taker = script.parents[loop.node]
    if trees.called(taker) in ("sum", "list", "array", "Counter"):
        taker = script.parents[taker]
    sides = trees.assignment(taker)
    return f"{trees.as_written(sides[0])}{trees.MARK}000" if sides else UNNAMED


def _reported(script: Script, loop: Loop) -> set[str]:
    """The variables that a script prints, or reads outside a loop."""
    within = trees.walk(loop.node)
    unshown = set(within) - set(trees.walk(list(filter(script.effects.outside.only_shows, within))))
    names = (node for node in script.nodes if isinstance(node, ast.Name) and node not in unshown)
    return {trees.as_written(name.id) for name in names if isinstance(name.ctx, ast.Load)}


def _drawn_once(body: list[ast.stmt]) -> int | None:
    """The first line of a set-up that assigns a value by chance. A mere shuffle is not worth a word."""
    effects = Effects(body)
    lines = (x for x in body if not isinstance(x, (*trees.DEFINITIONS, ast.Expr)) and trees.bound(x))
    calls = ([x for x in trees.in_scope(line) if isinstance(x, ast.Call)] for line in lines)
    return next((each[0].lineno for each in calls if each and effects.has_chance(each)), None)


def _trial(source: Source, game: Game, way: Way, title: str, what: str, reason: str | None) -> Trial:
    body = slicing.handed_on(slicing.sliced(source, game.set_up, [game.function], set(), game.own))
    remark = f"One game is {what}"
    if way.call and len(body) > 1 and (way.call.args or way.call.keywords):
        remark += f", as line {way.call.lineno} calls it"
    remark += f", since {reason}." if reason else "."
    if game.labels and (game.result_name or len(game.labels) > 1):
        remark += f" Its results are what it adds to {', '.join(game.labels)}."
    if game.cycle:
        remark += f" Each value of {game.cycle} is taken as equally likely."
    if line := _drawn_once(body):
        remark += f" What line {line} draws once for all games is drawn anew in each."
    if game.left_out:
        remark += f" Left out, as no result of a single game: {', '.join(game.left_out)}."
    return Trial(game, body, title, remark)
