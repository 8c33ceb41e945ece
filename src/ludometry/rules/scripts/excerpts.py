"""The game of a file, with all that it needs and nothing else."""

import ast
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType

from ludometry.core.errors import InputError
from ludometry.rules.language.source import Source
from ludometry.rules.scripts import slicing, trees
from ludometry.rules.scripts.calls import Call, call_of, set_defaults
from ludometry.rules.scripts.choosing import Finder
from ludometry.rules.scripts.effects import Effects
from ludometry.rules.scripts.quieting import quieted
from ludometry.rules.scripts.tidying import tidied
from ludometry.rules.scripts.trials import Loop
from ludometry.rules.scripts.ways import Script, with_named

_NONE: Mapping[str, str] = MappingProxyType({})
_ALL_AT_ONCE = (
    "this draws too many for one game, and what the script does with them cannot be told game by game;"
    " write one game as a function"
)


@dataclass(frozen=True)
class Excerpt:
    """To run the `statements` and then call the function named `game`, with keywords, is to play one game."""

    statements: tuple[ast.stmt, ...]
    game: str
    title: str
    remark: str | None
    """Tells users what was taken as the game, unless that is plain."""
    result_name: str | None
    is_repeated: bool
    """Whether the script plays it again and again, so that one game might affect the next."""
    constants: Mapping[str, ast.expr | None]
    """What `--set` may give. One with None has no statement, since the script asks for it or varies it."""

    @property
    def function(self) -> ast.FunctionDef:
        return next(
            x for x in reversed(self.statements) if isinstance(x, ast.FunctionDef) and x.name == self.game
        )

    @cached_property
    def may_leave_traces(self) -> bool:
        """Whether a game may change a global, a default or a variable of a closure."""
        effects, call = Effects(self.statements), trees.statements("x()", self.function, x=self.game)
        functions = [each for each in effects.reached(call) if isinstance(each, ast.FunctionDef)]
        return (
            bool(effects.changes(call))
            or any(effects.changed_parameters(each) & trees.defaults(each.args).keys() for each in functions)
            or any(isinstance(node, ast.Nonlocal) for node in trees.walk(self.statements))
        )

    def statements_given(self, names: Collection[str]) -> list[ast.stmt]:
        """The statements to run once the constants among these names have been given their values."""
        if missing := [name for name, value in self.constants.items() if not value and name not in names]:
            flags = " ".join(f"--set {name}=..." for name in missing)
            raise InputError(f"the script has no one value for {' or '.join(missing)}; add {flags}")
        given = self.constants.keys() & names
        return [
            line for line in self.statements if not (trees.assignment(line) and trees.bound(line) & given)
        ]


def excerpt(source: Source, game: str | int | None = None, named: Mapping[str, str] = _NONE) -> Excerpt:
    """`game` is the name of a function, or the line of a trial loop.

    `named` has the parameters and constants that stand for a function or a class of the file, with its name.
    """
    module = source.parse()
    try:
        script, large_draws = _script_of(module)
        try:
            found = _of_script(source, Finder(script), game, named)
        except InputError:
            if large_draws and game is None and not Finder(script).trials:
                raise source.error(_ALL_AT_ONCE, large_draws[0]) from None
            raise
    except RecursionError:
        raise InputError("these rules are nested too deeply; split them up") from None
    kept = (
        {(x.lineno, x.col_offset) for x in trees.walk(found.statements) if isinstance(x, ast.Call)}
        if large_draws
        else ()
    )
    for draw in large_draws:
        if (draw.lineno, draw.col_offset) in kept:
            raise source.error(_ALL_AT_ONCE, draw)
    return found


def _script_of(module: ast.Module) -> tuple[Script, list[ast.Call]]:
    """Also gives the draws of many games at once that could not be taken apart."""
    script = Script(tidied(module))
    if any(name.partition(".")[0] == "numpy" for name in script.effects.outside.imports.values()):
        from ludometry.rules.scripts.vectors import with_loops_for_arrays

        return with_loops_for_arrays(script)
    return script, []


def _of_script(source: Source, finder: Finder, game: str | int | None, named: Mapping[str, str]) -> Excerpt:
    choice = finder.choice(game)
    if isinstance(choice.game, Loop) or choice.loop:
        from ludometry.rules.scripts.loops import trial_of

        if trial := trial_of(source, finder.script, choice, named):
            statements, constants = _with_constants(source, trial.body)
            name, result_name = trial.game.function.name, trial.game.result_name
            return Excerpt(statements, name, trial.title, trial.remark, result_name, True, constants)
    assert isinstance(choice.game, ast.FunctionDef)
    return _of_function(source, finder, choice.game, choice.reason, named, is_named=game is not None)


def _of_function(
    source: Source,
    finder: Finder,
    function: ast.FunctionDef,
    reason: str | None,
    named: Mapping[str, str],
    *,
    is_named: bool,
) -> Excerpt:
    call = call_of(source, finder, function)
    call = _without_unread_parameters(finder, call, function)
    if named:
        own = call.function or trees.copied(function)
        given = trees.defaults(own.args) | {x: trees.expression("f", own, f=named[x]) for x in named}
        set_defaults(own, {each: given.get(each) for each in trees.parameters(own.args)})
        call = replace(call, set_up=with_named(call.set_up, named), function=own)
    name = function.name
    needs = _strategies(finder.script, function)
    if call.function:
        call.function.name = f"{name}{trees.MARK}0"
        *set_up, last = quieted([*call.set_up, call.function])
        body = slicing.handed_on(slicing.sliced(source, set_up, [last], needs, set()))
        game = body[-1]
        assert isinstance(game, ast.FunctionDef)
        body = _without_unknown_defaults(body, game)
    else:
        body = slicing.sliced(source, quieted(call.set_up), [], needs | {name}, set())
        found = [line for line in body if isinstance(line, ast.FunctionDef) and line.name == name]
        if not found:
            raise source.error(f"the name {name} is used twice; rename one", function)
        game = found[-1]
    statements, constants = _with_constants(source, body)
    remark = f"The game is {name}" + (f", as line {call.line} calls it" if call.line else "")
    remark += f", since {reason}." if reason else "."
    is_a_guess = (
        finder.effects.outside.is_script
        and not is_named
        and name != "game"
        and len(finder.script.functions) > 1
    )
    is_plain = not (reason or call.line or is_a_guess)
    return Excerpt(
        statements,
        game.name,
        name,
        None if is_plain else remark,
        _result_name(game),
        call.is_repeated,
        constants,
    )


def _without_unread_parameters(finder: Finder, call: Call, function: ast.FunctionDef) -> Call:
    """Users of a script need not set what its game never reads, such as the number of the game."""
    own = call.function or function
    names, defaults = trees.parameters(own.args), trees.defaults(own.args)
    unread = {x for x in names if x not in defaults and finder.effects.only_prints(function, x)}
    if not unread or not finder.effects.outside.is_script or own.args.vararg or own.args.kwarg:
        return call
    own = trees.copied(own)
    set_defaults(own, {x: trees.constant(0, own) if x in unread else defaults.get(x) for x in names})
    return replace(call, function=own)


def _strategies(script: Script, game: ast.FunctionDef) -> set[str]:
    """The functions that may make a game's choices. It does not call them itself."""
    if "choose" not in script.effects.reads(game):
        return set()
    return {name for name, each in script.functions.items() if trees.parameters(each.args)[:1] == ["options"]}


def _without_unknown_defaults(body: list[ast.stmt], game: ast.FunctionDef) -> list[ast.stmt]:
    """A parameter that only takes on an unknown is itself the one to be set."""
    uses = Counter(name.id for name in trees.outer_names(body))
    unknown = {
        sides[0]: line for line in body if (sides := trees.assignment(line)) and trees.is_unknown(sides[1])
    }
    values: dict[str, ast.expr | None] = dict.fromkeys(trees.parameters(game.args))
    for name, value in trees.defaults(game.args).items():
        if isinstance(value, ast.Name) and value.id in unknown and uses[value.id] == 2:
            body.remove(unknown[value.id])
        else:
            values[name] = value
    set_defaults(game, values)
    return body


def _result_name(game: ast.FunctionDef) -> str | None:
    given = [node.value for node in trees.in_scope(game.body) if isinstance(node, ast.Return | ast.Yield)]
    names = {value.id if isinstance(value, ast.Name) else None for value in given}
    return names.pop() if len(names) == 1 else None


def _with_constants(
    source: Source, body: list[ast.stmt]
) -> tuple[tuple[ast.stmt, ...], dict[str, ast.expr | None]]:
    """The final statements, and the variables that one of them alone gives a value."""
    slicing.unmark(body)
    effects, times = Effects(body), Counter(trees.bindings(body))
    changed = effects.changes([line for line in body if not isinstance(line, trees.DEFINITIONS)])
    constants: dict[str, ast.expr | None] = {}
    statements: list[ast.stmt] = []
    for line in body:
        name, value = trees.assignment(line) or ("", None)
        if trees.is_unknown(value):
            if name in trees.bound(statements) or name in constants:
                raise source.error(
                    f"{name} gets a second value here that the script does not fix; rename it", line
                )
            constants[name] = None
            continue
        statements.append(line)
        if value and times[name] == 1 and name not in changed:
            constants[name] = value
    return tuple(statements), constants
