"""Tells which function or trial loop of a file is the game."""

import ast
import re
from dataclasses import dataclass
from functools import cached_property
from math import inf

from ludometry.core.errors import InputError, choose
from ludometry.rules.scripts import sinks, trees
from ludometry.rules.scripts.trials import ROW, Loop, counted_loop, number
from ludometry.rules.scripts.ways import Script

MANY_TRIALS = 1000
FEW_TRIALS = 100

NAMES_OF_COUNTS = re.compile(
    r"trial|sim|iter|runs|games|experiment|samples|repe|reps|episodes|tests", re.IGNORECASE
)
_AVERAGES = ("mean", "fmean", "average", "median", "Counter", "unique", "bincount")
_MOST_CHOICES = 12


@dataclass(frozen=True)
class Choice:
    """The game, which is a function or a loop, and why it was taken."""

    game: ast.FunctionDef | Loop
    reason: str | None
    loop: Loop | None = None
    """The comprehension that repeats the function, if that is why it was taken."""


def _is_open(loop: Loop) -> bool:
    """Whether a loop runs until its time is up, or for ever."""
    return loop.counting is not None and loop.counting.count is None


class Finder:
    """Looks through a script for what could be its game."""

    def __init__(self, script: Script) -> None:
        self.script, self.effects = script, script.effects
        self._counts: dict[ast.AST, float | None] = {}

    @cached_property
    def loops(self) -> list[Loop]:
        """All counted loops with chance, in the order of the file."""
        found = [loop for node in self.script.nodes if (loop := counted_loop(node))]
        with_chance = [loop for loop in found if self.effects.has_chance(loop.body)]
        likely = (loop for loop in with_chance if not loop.counting or self._counts_games(loop))
        return sorted(likely, key=lambda loop: (loop.node.lineno, loop.node.col_offset))

    def _counts_games(self, loop: Loop) -> bool:
        """Whether an irregular `while` repeats games, where a game's own loop would run up to a score."""
        later = [*self._afterwards(loop.node), *trees.in_scope(loop.node)]
        shares = [x for x in later if isinstance(x, ast.BinOp) and isinstance(x.op, ast.Div)]
        own = trees.bound(loop.body) | self.effects.changes(loop.body)
        if _is_open(loop):
            is_interactive = self.effects.asks_user(loop.body)
            return not is_interactive and any(
                trees.mentioned(each.left) & own and trees.mentioned(each.right) & own for each in shares
            )
        count = self.count(loop)
        if count is None or self._is_named_so(loop):
            return self._is_named_so(loop) and (count or inf) >= FEW_TRIALS
        return count >= MANY_TRIALS and (
            any(trees.mentioned(each.left) & own for each in shares)
            or any(trees.called(node) in _AVERAGES for node in later)
        )

    @cached_property
    def _reach(self) -> dict[ast.AST, set[ast.AST]]:
        return {loop.node: {*trees.walk(loop.body), *self.effects.reached(loop.body)} for loop in self.loops}

    def repeats(self, loop: Loop, node: ast.AST) -> bool:
        reach = self._reach[loop.node]
        return node is not loop.node and (node in reach or self.script.scope(node) in reach)

    @cached_property
    def trials(self) -> list[Loop]:
        """The loops that may be trials: they are no sweeps, and no part of a surer trial."""
        found = [loop for loop in self.loops if not self._is_sweep(loop)]
        found = [loop for loop in found if self.script.is_run(loop.node)] or found
        outermost = [loop for loop in found if not any(self.repeats(other, loop.node) for other in found)]
        drivers = list(filter(self._is_driver, found))
        return [
            loop
            for loop in found
            if loop in outermost
            or (loop in drivers and not any(self.repeats(each, loop.node) for each in drivers))
        ]

    def _is_sweep(self, loop: Loop) -> bool:
        """Whether a loop runs another with many passes, for each value of its own variable."""
        inner = [each for each in self.loops if self.repeats(loop, each.node)]
        if any(self._is_told_its_count(each, loop) for each in inner):
            return True
        shown = [
            node
            for node in trees.walk(loop.body)
            if self.effects.outside.only_shows(node) and not self.effects.has_chance(node)
        ]
        unshown = set(trees.outer_names(loop.body)) - set(trees.walk(shown))
        is_varied = loop.index in {name.id for name in unshown} - trees.bound(
            loop.body
        ) | self.effects.shared(loop.body)
        return (
            is_varied
            and (self.count(loop) or 0) < MANY_TRIALS
            and not self._is_named_so(loop)
            and any(self._is_driver(each) or self._is_named_so(each) for each in inner)
        )

    def _is_told_its_count(self, inner: Loop, outer: Loop) -> bool:
        """Whether a trial is run with ever more games, as for a plot of convergence."""
        scope, counts = self.script.scope(inner.node), [inner.count]
        if isinstance(scope, ast.FunctionDef) and scope is not self.script.scope(outer.node):
            calls = [call for call in self.script.calls_of(scope) if call in trees.walk(outer.body)]
            given = self.script.arguments(scope, calls[:1]).get(trees.dotted(inner.count))
            counts = [given] if given and calls else []
        return outer.index in trees.mentioned(counts) and self._is_named_so(inner)

    def count(self, loop: Loop) -> float | None:
        if loop.node not in self._counts:
            way = self.script.way_to(loop.node)
            own = counted_loop(way.copies[loop.node])
            count = number(own.count, way.set_up) if own else None
            self._counts[loop.node] = count and abs(count)
        return self._counts[loop.node]

    def _is_named_so(self, loop: Loop) -> bool:
        return bool(NAMES_OF_COUNTS.search(f"{ast.unparse(loop.count)} {loop.index}"))

    def _afterwards(self, place: ast.stmt | ast.expr) -> list[ast.AST]:
        """The code of a place's own scope that comes after it, or that takes it as a value."""
        takers = [node for node in self.script.around(place) if isinstance(node, ast.expr)]
        nodes = trees.in_scope(self.script.scope(place).body)
        return takers + [node for node in nodes if getattr(node, "lineno", 0) > (place.end_lineno or 0)]

    def _is_averaged(self, loop: Loop) -> bool:
        """Whether the script goes on to average, itself or where it called the loop's function."""
        later, counts, scope = self._afterwards(loop.node), [loop.count], self.script.scope(loop.node)
        if isinstance(scope, ast.FunctionDef) and not any(self.repeats(x, loop.node) for x in self.loops):
            for call in self.script.calls_of(scope):
                later += self._afterwards(call)
                counts += filter(None, [self.script.arguments(scope, [call]).get(trees.dotted(loop.count))])
            later += trees.walk([x for x in self.effects.reached(later) if not self.effects.has_chance(x)])
        names = trees.mentioned(counts) | {"len"}
        divisors = [x.right for x in later if isinstance(x, ast.BinOp) and isinstance(x.op, ast.Div)]
        return any(trees.called(node) in _AVERAGES for node in later) or any(
            trees.mentioned(each) & names or any(trees.same(each, count) for count in counts)
            for each in divisors
        )

    def _is_divided(self, loop: Loop) -> bool:
        """Whether something that a loop counts is then divided, as a share of wins is."""
        later = (x for x in self._afterwards(loop.node) if isinstance(x, ast.BinOp) and type(x.op) is ast.Div)
        return any(trees.mentioned(each.left) & trees.bound(loop.body) for each in later)

    def _is_driver(self, loop: Loop) -> bool:
        """Whether a loop surely repeats games: it has many passes, or as many as the user says."""
        count, scope = self.count(loop), self.script.scope(loop.node)
        if _is_open(loop):
            return True
        if loop.index == ROW:
            return count is None or count >= MANY_TRIALS or self._is_named_so(loop)
        if count is None:
            return self._is_named_so(loop) or self._is_averaged(loop)
        is_shown = scope is self.script.module or any(
            map(self.effects.outside.only_shows, self._afterwards(loop.node))
        )
        return count >= MANY_TRIALS and (
            self._is_named_so(loop)
            or self._is_averaged(loop)
            or (is_shown and not self._may_be_one_game(loop))
            or self._is_divided_by_caller(loop)
        )

    def _may_be_one_game(self, loop: Loop) -> bool:
        """Whether a loop moves a purse up and down, or fills a set, and nothing is then divided."""
        found = [each for line in trees.in_scope(loop.body) if (each := sinks.sink(line, loop.index))]
        own = {sides[0] for line in trees.in_scope(loop.body) if (sides := trees.assignment(line))}
        lasting = [each for each in found if trees.root(each.place) not in own]
        amounts = trees.walk([each.value for each in lasting if each.action == sinks.ADDS])
        goes_down = any(isinstance(getattr(node, "op", None), ast.USub) for node in amounts)
        fills_a_set = any(trees.called(getattr(each.line, "value", each.line)) == "add" for each in lasting)
        return (goes_down or fills_a_set) and not self._is_divided(loop)

    def _is_divided_by_caller(self, loop: Loop) -> bool:
        """Whether a function's counts are made into shares where it is called."""
        scope = self.script.scope(loop.node)
        for call in self.script.calls_of(scope) if isinstance(scope, ast.FunctionDef) else ():
            counts = trees.bound(self.script.statement(call))
            shares = (x for x in self._afterwards(call) if isinstance(x, ast.BinOp) and type(x.op) is ast.Div)
            around = (other for other in self.loops if self.repeats(other, call))
            is_a_trial = any(
                self._is_named_so(other)
                or (self.count(other) or inf) >= MANY_TRIALS
                or other.index not in trees.mentioned(call)
                for other in around
            )
            if not is_a_trial and any(trees.mentioned(each.left) & counts for each in shares):
                return True
        return False

    def _is_playable(self, function: ast.FunctionDef) -> bool:
        return trees.gives_result(function) and self.effects.has_chance(function)

    def choice(self, wanted: str | int | None) -> Choice:
        functions = self.script.functions
        if isinstance(wanted, str) and not re.fullmatch(r"\d{1,9}", wanted.strip()):
            if not functions:
                raise self._doubt("this file has no function")
            return self._named(
                functions[wanted if wanted in functions else choose("function", wanted, functions)]
            )
        if wanted is not None:
            return self._on_line(int(wanted))
        last = max(functions.values(), key=lambda each: each.lineno, default=None)
        if last and not self.effects.outside.is_script:
            return Choice(last, None)
        return self._unprompted(last)

    def _named(self, function: ast.FunctionDef) -> Choice:
        """A function that is itself the driver stands for its trial loop."""
        if not self.effects.outside.is_script:
            return Choice(function, None)
        own = [loop for loop in self.trials if self.script.scope(loop.node) is function]
        is_game = trees.gives_result(function)
        drivers = [
            loop
            for loop in own
            if not is_game
            or loop.index == ROW
            or (self._is_driver(loop) and (self._is_averaged(loop) or self._is_named_so(loop)))
        ]
        if len(drivers) == 1 and (is_game or self._is_driver(drivers[0])):
            return Choice(drivers[0], None if drivers[0].index == ROW else f"{function.name} repeats it")
        if drivers or not is_game:
            raise self._doubt(f"{function.name} does not return the result of one game")
        return Choice(function, None)

    def _on_line(self, line: int) -> Choice:
        for loop in self.loops:
            if line in (loop.node.lineno, loop.count.lineno, self.script.statement(loop.node).lineno):
                return Choice(loop, None)
        for node in self.script.module.body:
            if isinstance(node, ast.FunctionDef) and node.lineno == line:
                return self._named(node)
        raise self._doubt(f"line {line} has no trial loop, which is a loop over a range with chance in it")

    def _unprompted(self, last: ast.FunctionDef | None) -> Choice:
        drivers = list(filter(self._is_driver, self.trials))
        is_clear = not any(self.repeats(each, driver.node) for each in self.trials for driver in drivers)
        games = {self.repeated_function(loop) or loop.node for loop in drivers}
        if len(games) == 1 and is_clear:
            loop = drivers[0]
            count = self.count(loop)
            often = f" {count:,.0f} times" if count and count < 10**15 else ""
            if function := self.repeated_function(loop):
                return Choice(
                    function,
                    f"line {loop.node.lineno} repeats it{often}",
                    loop if len(drivers) == 1 else None,
                )
            if loop.index == ROW:
                return Choice(loop, None)
            return Choice(loop, f"the script repeats it{often}")
        if not drivers and last and self._is_playable(last) and self._is_all_there_is(last):
            return Choice(last, None)
        if not self.trials and not any(map(self._is_playable, self.script.functions.values())):
            if last and trees.gives_result(last) and self._judges_one_draw(last):
                return Choice(last, None)
            if self.effects.has_chance(self.script.module.body):
                raise InputError(
                    "this script has no trial loop, and no function that plays one game."
                    " Write one game as a function"
                )
            raise InputError(
                "these rules have no function that returns a result, and no trial loop;"
                " the game is the last function, as in `def game():`"
            )
        raise self._doubt("it is not clear which part of this script is one game")

    def _judges_one_draw(self, function: ast.FunctionDef) -> bool:
        """Whether a function without chance can be the game: the script has none, or hands it one draw."""
        if not self.effects.has_chance(self.script.module.body):
            return True
        calls = self.script.calls_of(function)
        if len(calls) != 1 or not calls[0].args or self.script.scope(calls[0]) is not self.script.module:
            return False
        repeating = (*trees.LOOPS, *trees.COMPREHENSIONS, ast.Lambda)
        return not any(isinstance(node, repeating) for node in self.script.around(calls[0]))

    def _is_all_there_is(self, function: ast.FunctionDef) -> bool:
        """Whether the script draws nothing but by playing this function, which is no small trial itself."""
        own = [loop for loop in self.trials if self.script.scope(loop.node) is function]
        if any(
            self._is_named_so(loop) and (self._is_averaged(loop) or self._is_divided(loop)) for loop in own
        ):
            return False
        if not self.script.calls_of(function) and any(map(self._only_collects, own)):
            return False
        if any(self._is_a_step(call) for call in self.script.calls_of(function)):
            return False
        run = [line for line in self.script.module.body if not isinstance(line, trees.DEFINITIONS)]
        loops = [loop for loop in self.trials if self.script.is_run(loop.node) and loop not in own]
        parts = set(self.effects.reached(function))
        others = [loop for loop in loops if self.script.scope(loop.node) not in parts]
        is_played = not self.effects.has_chance(run) or function in self.effects.reached(run)
        return (is_played or not others) and all(self._plays_once(loop, function) for loop in others)

    def _is_a_step(self, call: ast.Call) -> bool:
        """Whether a call is only a part of what may be the game, as the throw of a die is."""
        around, scope = self.script.around(call), self.script.scope(call)
        if any(isinstance(node, ast.While) for node in around):
            return not any(loop.node in around for loop in self.loops) and not self.effects.asks_user(
                around[:-1]
            )
        is_in_trial = any(loop.node in around for loop in self.loops)
        return isinstance(scope, ast.FunctionDef) and trees.gives_result(scope) and not is_in_trial

    def _only_collects(self, loop: Loop) -> bool:
        """Whether a loop lists the results of another function, as often as a parameter says."""
        plays = any(self._is_playable(x) for x in self.script.functions.values() if self.repeats(loop, x))
        found = [each for line in loop.body if (each := sinks.sink(line, loop.index))]
        return plays and self.count(loop) is None and {each.action for each in found} == {sinks.APPENDS}

    def _plays_once(self, loop: Loop, function: ast.FunctionDef) -> bool:
        calls = [
            node
            for node in trees.walk(loop.body)
            if isinstance(node, ast.Call) and self.effects.has_chance(node.func)
        ]
        is_nested = any(
            self.repeats(loop, each.node) and each.node in trees.walk(loop.body) for each in self.loops
        )
        return (
            [trees.dotted(call.func) for call in calls] == [function.name]
            and not is_nested
            and not any(isinstance(node, ast.While) for node in trees.walk(loop.body))
        )

    def repeated_function(self, loop: Loop) -> ast.FunctionDef | None:
        """The function of a comprehension that does nothing but call it."""
        match loop.node:
            case ast.ListComp(item, [each]) | ast.GeneratorExp(item, [each]):
                if isinstance(item, ast.Call) and not each.ifs and loop.index not in trees.mentioned(item):
                    function = self.script.functions.get(trees.dotted(item.func))
                    is_meant = (
                        function and item in self.script.calls_of(function) and self._is_playable(function)
                    )
                    return (
                        function
                        if is_meant and not self.effects.has_chance([*item.args, *item.keywords])
                        else None
                    )
        return None

    def _doubt(self, problem: str) -> InputError:
        drivers = {self.script.scope(loop.node) for loop in self.trials if self._is_driver(loop)}
        functions = [
            each for each in self.script.functions.values() if self._is_playable(each) and each not in drivers
        ]
        likely = (x for x in self.loops if (self.count(x) or inf) >= MANY_TRIALS or self._is_named_so(x))
        loops = [*self.trials, *likely]
        choices = [f"--game {loop.node.lineno} (one pass of the loop on that line)" for loop in loops]
        choices += [f"--game {each.name}" for each in reversed(functions)]
        listed = ", ".join(list(dict.fromkeys(choices))[:_MOST_CHOICES])
        return InputError(f"{problem}; choose from {listed}" if choices else problem)
