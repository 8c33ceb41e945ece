"""Makes a function that plays one game out of one pass of a trial loop."""

import ast
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NoReturn

from ludometry.rules.language.source import Source
from ludometry.rules.scripts import chatter, sinks, trees
from ludometry.rules.scripts.accumulators import Pass, label_of
from ludometry.rules.scripts.effects import Effects
from ludometry.rules.scripts.quieting import is_hollow, quieted
from ludometry.rules.scripts.results import Result, conversion, is_zeros, result_of
from ludometry.rules.scripts.trees import as_written, statements
from ludometry.rules.scripts.trials import UNNAMED, Loop
from ludometry.rules.scripts.whiles import cycle_length


@dataclass(frozen=True)
class Game:
    """`own` has the globals that the function assigns before anything reads them."""

    set_up: list[ast.stmt]
    function: ast.FunctionDef
    own: set[str]
    labels: list[str]
    left_out: list[str]
    result_name: str | None
    cycle: str | None
    """What goes round from pass to pass, such as `i % 2` for who starts, and is drawn in each game."""


def game_of(source: Source, set_up: list[ast.stmt], loop: Loop, reported: set[str]) -> Game:
    """`reported` has the variables that the script prints, or reads outside the loop."""
    return _Maker(source, set_up, loop).game(reported)


class _Maker:
    """Works on the pass in place, as the body of an `if` at the end of the set-up."""

    def __init__(self, source: Source, set_up: list[ast.stmt], loop: Loop) -> None:
        self.source, self.loop, self.index = source, loop, loop.index
        (holder,) = statements(
            "if x:\n pass", loop.node, x=trees.expression("(y := 1)", loop.node, y=UNNAMED + "0")
        )
        assert isinstance(holder, ast.If)
        holder.body = loop.body or holder.body
        self.holder = holder
        self.set_up = quieted([*set_up, holder])[:-1]
        self.left_out: list[str] = []
        self._rewrite(sinks.plain_tally, everywhere=True)
        self._rewrite(lambda line: [] if self._is_pointless(line) else [line])
        self._undo_averaging()

    def _rewrite(self, change: trees.Change, *, everywhere: bool = False) -> None:
        if everywhere:
            self.set_up = trees.rewritten(self.set_up, change)
        self.body = self.holder.body = trees.rewritten(
            self.holder.body, change, () if everywhere else trees.DEFINITIONS
        )
        self.effects = Effects([*self.set_up, *self.body])

    def _is_pointless(self, line: ast.stmt) -> bool:
        """`x = x`, or a step of the index that a `for` makes by itself."""
        if (sides := trees.assignment(line)) and sides[0] == trees.dotted(sides[1]):
            return True
        added = sinks.addition(line)
        is_step = added and trees.dotted(added[0]) == self.index and isinstance(added[1], ast.Constant)
        return bool(is_step) and line is self.holder.body[-1]

    def _undo_averaging(self) -> None:
        """`share += won / trials` ends as the mean of `won`, which thus is its result."""
        counts = (ast.unparse(self.loop.count), f"float({ast.unparse(self.loop.count)})")
        plain: dict[ast.AST, list[ast.stmt]] = {}
        for line in trees.in_scope(self.body):
            match sinks.addition(line):
                case place, ast.BinOp(amount, ast.Div(), by) if ast.unparse(by) in counts:
                    plain[line] = statements("x += y", line, x=place, y=amount)
        within = set(trees.walk(list(plain)))
        elsewhere = {x.id for x in trees.outer_names(self.body) if x not in within}
        if plain and not trees.assigned_roots(plain) & (elsewhere | self.effects.shared(self.body)):
            self._rewrite(lambda line: plain.get(line, [line]))

    def _refuse(self, reason: str, node: ast.AST) -> NoReturn:
        raise self.source.error(
            f"{reason}, so one pass of the loop on line {self.loop.node.lineno} is not one game", node
        )

    def game(self, reported: set[str]) -> Game:
        for jump in trees.jumps(self.body):
            if not isinstance(jump, ast.Continue):
                self._refuse("a pass can end the whole loop here", jump)
        self._drop_chatter(reported)
        self._name_own_entries()
        self._drop_running_figures()
        self._move_resets()
        results = self._results()
        start = [line for each in results for line in each.start]
        values = [pair for each in results for pair in each.values]
        self._drop_unread(trees.loaded([value for _, value in values]))
        cycle = self._draw_place_in_cycle() if values else None
        self._check_independence(start)
        if not values:
            unkept = f" {', '.join(self.left_out)} gets no single value from it." if self.left_out else ""
            raise self.source.error(
                f"a pass of this loop leaves no result.{unkept} Count something, or append it to a list once",
                self.loop.node,
            )
        labels = [label for label, value in values if label and trees.dotted(value) != UNNAMED]
        values = [(each.name or label, value) for each in results for label, value in each.values]
        is_named = len(values) == 1 and (labels or any(each.name for each in results))
        name = values[0][0] if is_named else None
        function, own = self._function(start, values)
        return Game(self.set_up, function, own, labels, self.left_out, name, cycle)

    def _drop_chatter(self, reported: set[str]) -> None:
        chatter.hand_on_first_number(self.body, self.index, self.effects)
        kept = {name for name in trees.bound(self.body) if as_written(name) in reported}
        kept |= {
            trees.root(x.place) for line in trees.in_scope(self.body) if (x := sinks.sink(line, self.index))
        }
        idle = chatter.idle_lines(self.body, kept, self.effects)
        self._rewrite(lambda line: [] if line in idle else [line])

    def _name_own_entries(self) -> None:
        """A pass that works in its own entry of a list of zeros, as in `turns[i] += 1`, gets a variable."""
        entries: dict[str, list[ast.Subscript]] = defaultdict(list)
        for node in trees.in_scope(self.body):
            match node:
                case ast.Subscript(ast.Name(name), ast.Name(self.index)):
                    entries[name].append(node)
        if self.index in trees.bound(self.body) or trees.jumps(self.body):
            return
        for name, found in entries.items():
            mentions = [node for node in trees.walk(self.body) if getattr(node, "id", "") == name]
            is_alone = len(mentions) == len(found) and name not in self.effects.shared(self.body)
            is_read = any(isinstance(each.ctx, ast.Load) for each in found)
            first = trees.last_value(name, self.set_up)
            if is_alone and is_read and is_zeros(first) and not conversion(first):
                self._give_variable(name, found)

    def _give_variable(self, name: str, entries: list[ast.Subscript]) -> None:
        own, at = f"{name}{trees.MARK}01", entries[0]

        def variable(node: Any) -> ast.AST | None:
            return ast.copy_location(ast.Name(own, node.ctx), node) if node in entries else None

        trees.replace_within(self.holder, variable)
        last = statements("x[i] = y", at, x=name, i=self.index, y=own)
        self.holder.body = [*statements("x = 0", at, x=own), *self.holder.body, *last]
        self._rewrite(lambda line: [line])

    def _drop_running_figures(self) -> None:
        """Drop the lists that follow the counters from pass to pass, as for a plot of convergence."""
        found = Pass(self.body, self.index, self.effects).sinks
        own = [each for each in found if each.line in set(trees.in_scope(self.body))]
        plain = trees.bound(
            [node for node in trees.walk(self.body, trees.DEFINITIONS) if _binds_anew(node, own)]
        )
        kept_up = {
            trees.root(each.place) for each in own if not isinstance(each.place, ast.Attribute)
        } - plain
        running = kept_up | self.effects.outside.names | ({self.index} - trees.bound(self.body))
        assigned = [sides for node in trees.in_scope(self.body) if (sides := trees.assignment(node))]
        while more := {name for name, value in assigned if trees.loaded(value) & running} - running:
            running |= more

        def is_running(each: sinks.Sink) -> bool:
            parts = (
                trees.children(each.value) if isinstance(each.value, ast.Tuple | ast.List | ast.Dict) else []
            )
            is_row = any(trees.mentioned(part) - running for part in parts) and not trees.loaded(
                parts
            ) & running - {self.index}
            is_figure = each.action != sinks.ADDS and bool(trees.loaded(each.value) & running) and not is_row
            return is_figure and self.effects.is_idle(each.value)

        figures = [each for each in own if trees.root(each.place) in kept_up and is_running(each)]
        others = (
            [
                name
                for name in trees.outer_names(self.body)
                if name not in {*trees.walk([x.line for x in figures])}
            ]
            if figures
            else []
        )
        read = {name.id for name in others} | self.effects.shared(self.body)
        dropped = {each.line: each for each in figures if trees.root(each.place) not in read}
        self.left_out += dict.fromkeys(as_written(ast.unparse(each.place)) for each in dropped.values())
        self._rewrite(lambda line: [] if line in dropped else [line])
        self._drop_unread(kept_up)

    def _drop_unread(self, kept: set[str]) -> None:
        """Drop the assignments that only served what has been dropped."""
        while True:
            read = self.effects.reads(self.body) | kept
            lines = [node for node in trees.in_scope(self.body) if isinstance(node, ast.stmt)]
            idle = {
                line
                for line in lines
                if is_hollow(line, self.effects)
                or (
                    (sides := trees.assignment(line))
                    and sides[0] not in read
                    and self.effects.is_idle(sides[1])
                )
            }
            if not idle:
                return
            self._rewrite(lambda line, idle=idle: [] if line in idle else [line])  # type: ignore[misc]

    def _move_resets(self) -> None:
        """A variable that each pass ends by setting back may as well be set at the start."""
        if trees.jumps(self.body):
            return
        exposed = trees.read_first(self.body, set())
        varying = trees.bound(self.body) | self.effects.changes(self.body)
        for line in self.body[::-1]:
            if (sides := trees.assignment(line)) and sides[0] in exposed:
                name, value = sides
                place = self.body.index(line)
                later = self.body[place + 1 :]
                first = trees.last_value(name, self.set_up)
                is_last = name not in trees.mentioned(later) | self.effects.shared(later)
                is_fixed = not self.effects.reads(value) & varying and self.effects.is_idle(value)
                if first and trees.same(first, value) and is_last and is_fixed:
                    self.body.insert(0, self.body.pop(place))

    def _results(self) -> list[Result]:
        one = Pass(self.body, self.index, self.effects)
        accumulators = one.accumulators()
        taken = {node.id for node in trees.walk([*self.set_up, *self.body]) if isinstance(node, ast.Name)}
        made: list[Result | None] = []
        for each in accumulators:
            words = "".join(letter if letter.isalnum() else " " for letter in each.label).split()
            taken.add(
                name := trees.dotted(each.place)
                if isinstance(each.place, ast.Name)
                else trees.unused("_".join(words), taken)
            )
            made.append(result_of(each, name, self.body, self.index, self.set_up))
        has_sure = any(result and result.values and not result.is_doubtful for result in made)
        results = []
        for each, result in zip(accumulators, made, strict=True):
            if not result or (result.is_doubtful and has_sure):
                self.left_out.append(each.label)
                result = Result(
                    [], [], {sink.line: self._effects_of(sink.value, *keys) for sink, keys in each.entries}
                )
            results.append(result)
        for place in one.counting_attributes():
            results.append(
                Result(
                    statements("x = 0", place, x=place),
                    [(label_of(ast.unparse(place)), place)],
                )
            )
        replaced = {line: lines for each in results for line, lines in each.replaced.items()}
        for function in one.functions:
            inner = [
                new
                for line in trees.in_scope(function.body)
                if isinstance(line, ast.stmt)
                for new in replaced.get(line, ())
            ]
            if names := trees.assigned_roots(inner) - trees.declared(function.body):
                function.body.insert(0, ast.copy_location(ast.Global(sorted(names)), function))
        preparations = one.preparations(accumulators)
        self._rewrite(
            lambda line: [] if line in preparations else replaced.get(line, [line]), everywhere=True
        )
        return results

    def _effects_of(self, *values: ast.expr) -> list[ast.stmt]:
        return [
            ast.copy_location(ast.Expr(value), value) for value in values if not self.effects.is_idle(value)
        ]

    def _draw_place_in_cycle(self) -> str | None:
        """Passes that take turns by their number come equally often, so a game is any one of them."""
        uses = {name for name in trees.outer_names(self.body) if name.id == self.index}
        remainders = [
            x for x in trees.walk(self.body) if cycle_length(x, self.index) and trees.children(x)[0] in uses
        ]
        lengths = {cycle_length(each, self.index) for each in remainders}
        if len(remainders) != len(uses) or len(lengths) != 1 or self.index in self.effects.shared(self.body):
            return None
        at, length = remainders[0], lengths.pop()
        module = trees.unused("_random", {*trees.mentioned([*self.set_up, *self.body])})
        self.set_up[:0] = statements(f"import random as {module}", at)
        self.holder.body[:0] = statements(f"i = {module}.randrange({length})", at, i=self.index)
        self._rewrite(lambda line: [line])
        return as_written(ast.unparse(at))

    def _check_independence(self, start: list[ast.stmt]) -> None:
        exposed = trees.read_first([*start, *self.body], set())
        if self.index in exposed or self.index in self.effects.shared(self.body) - trees.bound(self.body):
            at = exposed.get(self.index, self.loop.node)
            self._refuse(f"each pass depends on its number, {as_written(self.index)}", at)
        for name, at in exposed.items():
            if name in trees.bound(self.body) and name not in self._assigned_by_calls():
                self._refuse(f"one pass affects the next through {as_written(name)}", at)

    def _assigned_by_calls(self) -> set[str]:
        """Only playing can tell whether these carry something over."""
        functions = [each for each in self.effects.reached(self.body) if isinstance(each, ast.FunctionDef)]
        return set().union(*(trees.declared(each.body) for each in functions))

    def _function(
        self, start: list[ast.stmt], values: list[tuple[str | None, ast.expr]]
    ) -> tuple[ast.FunctionDef, set[str]]:
        at = self.loop.node
        labels = [None if label is None else trees.constant(label, at) for label, _ in values]
        table = ast.copy_location(ast.Dict(labels, [value for _, value in values]), at)

        def ending(place: ast.AST) -> list[ast.stmt]:
            return statements("return x", place, x=trees.copied(values[0][1] if len(values) == 1 else table))

        skips = trees.jumps(self.body)
        body = (
            start
            + trees.rewritten(self.body, lambda line: ending(line) if line in skips else [line])
            + ending(at)
        )
        inner = {node for node in trees.walk(body) if isinstance(node, trees.DEFINITIONS)}
        outer = [
            each
            for each in self.effects.reached(body)
            if isinstance(each, ast.FunctionDef) and each not in inner
        ]
        declared = {name for node in trees.walk(body) if isinstance(node, ast.Global) for name in node.names}
        shared = trees.bound(body) & (trees.mentioned(outer) | declared)
        own: set[str] = set()
        read: set[str] = set()
        for line in body:
            read |= self.effects.reads(line)
            own |= trees.bound(line) - read if isinstance(line, ast.Assign) else set()
        taken = {node.id for node in trees.walk([*self.set_up, *body]) if isinstance(node, ast.Name)}
        (function,) = statements(
            f"def {trees.unused('one_pass', taken | trees.bound(self.set_up))}(): pass", at
        )
        assert isinstance(function, ast.FunctionDef)
        function.body = [ast.copy_location(ast.Global(sorted(shared)), at)] * bool(shared) + body
        return function, own & shared


def _binds_anew(node: ast.AST, found: list[sinks.Sink]) -> bool:
    is_sink = any(node is each.line for each in found)
    return isinstance(node, ast.Assign | ast.NamedExpr) and not is_sink
