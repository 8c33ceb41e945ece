"""Gives a trial loop to a script that draws all its games at once, in numpy's arrays.

The loop is put beside the code that it stands for. That is done only where every use of the arrays is known
to treat each game by itself, or to sum up over the games.
"""

import ast
from collections.abc import Sequence
from contextlib import suppress
from math import inf

from ludometry.rules.scripts import trees
from ludometry.rules.scripts.choosing import FEW_TRIALS, MANY_TRIALS, NAMES_OF_COUNTS, Finder
from ludometry.rules.scripts.figures import Figures
from ludometry.rules.scripts.formulas import written_out
from ludometry.rules.scripts.rows import NUMPY, MixesGamesError, Narrower, Shape, lengths_drawn, narrow_name
from ludometry.rules.scripts.samples import Samples
from ludometry.rules.scripts.trees import statements
from ludometry.rules.scripts.trials import ROW, UNNAMED, UNNUMBERED, Loop, number
from ludometry.rules.scripts.ways import Script

_TOO_MANY_DRAWS = 10_000


def with_loops_for_arrays(script: Script) -> tuple[Script, list[ast.Call]]:
    """The script itself if it has no such arrays. Otherwise its module is changed, and read anew.

    Also gives the draws that are too large to be a part of one game, and yet got no loop.
    """
    script = _with_draws_written_out(script)
    draws = [x for x in script.nodes if isinstance(x, ast.Call) and lengths_drawn(x, script.effects)]
    if not draws or NUMPY in (getattr(node, "id", "") for node in script.nodes):
        return script, []
    finder, taken = Finder(script), set[ast.AST]()
    batches: list[tuple[list[ast.stmt], _Batch]] = []
    for draw in sorted(draws, key=lambda node: (node.lineno, node.col_offset)):
        if draw in taken or _is_part_of_a_game(finder, draw):
            taken.add(draw)
        elif found := _batch_of(finder, draw):
            block, batch = found
            batches.append(found)
            taken.update(trees.walk(block[block.index(batch.lines[0]) : block.index(batch.lines[-1]) + 1]))
    left = [
        x
        for x in draws
        if x not in taken and any((n or 0) >= _TOO_MANY_DRAWS for n in _counts(script, x).values())
    ]
    for block, batch in reversed(batches):
        batch.put_into(block)
    if not batches:
        return script, left
    script.module.body[:0] = statements(f"import numpy as {NUMPY}", batches[0][1].lines[0])
    return Script(script.module), left


def _with_draws_written_out(script: Script) -> Script:
    """`roll(trials) + roll(trials)` must be seen as two draws, though the script has only one."""
    formulas: dict[ast.AST, ast.expr] = {}
    for function in script.functions.values():
        if len(function.body) != 1 or not any(lengths_drawn(x, script.effects) for x in trees.walk(function)):
            continue
        for call in script.calls_of(function):
            if not (formula := written_out(script, call)):
                continue
            way = script.way_to(call)
            counts = [
                number(way.copies[x], way.set_up) for x in (*call.args, *(k.value for k in call.keywords))
            ]
            if any((count or 0) >= MANY_TRIALS for count in counts):
                formulas[call] = formula
    finder = Finder(script)
    if not formulas or any(finder.repeats(loop, call) for loop in finder.loops for call in formulas):
        return script
    trees.replace_within(script.module, formulas.get)
    unused = {trees.called(call) for call in formulas} - trees.mentioned(script.module.body)
    script.module.body = [line for line in script.module.body if getattr(line, "name", "") not in unused]
    return Script(script.module)


def _counts(script: Script, draw: ast.AST) -> dict[ast.expr, float | None]:
    """The lengths of a draw, each with its value if the script fixes that."""
    way = script.way_to(draw)
    return {each: number(way.copies[each], way.set_up) for each in lengths_drawn(draw, script.effects)}


def _is_part_of_a_game(finder: Finder, draw: ast.AST) -> bool:
    """Whether a loop repeats a draw as a trial does, and not as a sweep or the steps of a game do."""
    for loop in finder.loops:
        count, is_named_so = finder.count(loop), NAMES_OF_COUNTS.search(ast.unparse(loop.count))
        if finder.repeats(loop, draw) and (is_named_so or (count or 0) >= MANY_TRIALS):
            return True
    return False


def _batch_of(finder: Finder, draw: ast.AST) -> tuple[list[ast.stmt], "_Batch"] | None:
    """The games that begin with a draw, and the block in which they are played."""
    script, counts = finder.script, _counts(finder.script, draw)
    enough = [each for each, known in counts.items() if known is None or known >= FEW_TRIALS]
    named = [each for each in enough if NAMES_OF_COUNTS.search(ast.unparse(each))]
    lines = [node for node in script.around(draw)[:-1] if isinstance(node, ast.stmt)]
    for count in named or sorted(enough, key=lambda each: -(counts[each] or inf)):
        for line in lines:
            block = script.block(line)
            with suppress(MixesGamesError):
                batch = _Batch(script, count, is_named_so=bool(named))
                batch.read(block, line)
                if batch.is_sample(counts[count]) and not _is_repeated(finder, line):
                    return block, batch
    return None


def _is_repeated(finder: Finder, line: ast.stmt) -> bool:
    """Whether a loop repeats a statement without varying anything, so that all its draws are one game."""
    return any(finder.repeats(loop, line) and not _is_varied(finder, loop) for loop in finder.loops)


def _is_varied(finder: Finder, loop: Loop) -> bool:
    """Whether a loop does more with its variable than to show it, or to file its results under it."""
    nodes = trees.walk(loop.body)
    keys = [x.slice for x in nodes if isinstance(x, ast.Subscript) and isinstance(x.ctx, ast.Store)]
    shown = [each for x in nodes if finder.effects.outside.only_shows(x) for each in trees.children(x)]
    labels = [each for each in shown if isinstance(each, ast.Name | ast.JoinedStr)]
    aside = set(trees.walk([*keys, *(x for x in labels if not any(map(trees.called, trees.walk(x))))]))
    return any(name.id == loop.index and name not in aside for name in trees.outer_names(loop.body))


def _changed(line: ast.Assign | ast.AugAssign, place: ast.expr, value: ast.expr) -> ast.stmt:
    """The same kind of statement, with other sides."""
    if isinstance(line, ast.AugAssign):
        assert isinstance(place, ast.Name | ast.Subscript)
        return ast.copy_location(ast.AugAssign(place, line.op, value), line)
    return ast.copy_location(ast.Assign([place], value), line)


class _Batch:
    """The statements of one block that work on the same games, and what they do in one of them."""

    def __init__(self, script: Script, count: ast.expr, *, is_named_so: bool) -> None:
        self._script, self._effects, self._is_named_so = script, script.effects, is_named_so
        self._narrower = Narrower(count, script)
        self.lines: list[ast.stmt] = []
        self._game: list[ast.stmt] = []
        self._results: dict[str, str] = {}
        """The variable of each result, by its label."""
        self._known: set[str] = set()
        """The results whose arrays have not changed since."""
        self._blank: set[str] = set()
        """The arrays that are as `zeros` made them. A loop may yet fill them entry by entry."""
        self._fills: dict[str, ast.stmt] = {}
        """How one game makes each of these."""
        self._views: set[str] = set()
        self._summaries: set[str] = set()
        """The variables that have their values only once all games are played."""
        self._of_summaries: list[ast.stmt] = []
        self._is_averaged = self._is_counted = False
        self._own_loop: ast.For | None = None

    def read(self, block: list[ast.stmt], first: ast.stmt) -> None:
        for line in block[: block.index(first)]:
            changed = trees.bound(line) | self._effects.changes(line)
            is_of_games = trees.loaded(line) & {*self._summaries, *self._narrower.shapes}
            outdated = self._forget_fills(changed)
            if self._narrower.draws(line) or self._narrower.spans_games(line) or is_of_games:
                self._summaries |= changed
            else:
                self._summaries -= changed if trees.assignment(line) else set()
                self._note_fill(line)
            is_made_anew = trees.assignment(line) and not trees.loaded(line) & outdated
            self._summaries |= outdated - (trees.bound(line) if is_made_anew else set())
        for line in block[block.index(first) :]:
            if self._own_loop or not self._take(line):
                break
        if first not in self.lines or (self._own_loop and self._is_read_after(self.lines[-1])):
            raise MixesGamesError

    def _forget_fills(self, changed: set[str]) -> set[str]:
        """Gives the arrays that a game cannot fill for itself, since they or their sources changed."""
        fills = {name: line for name, line in self._fills.items() if name in self._narrower.shapes}
        outdated = {name for name, line in fills.items() if changed & {name, *self._effects.reads(line)}}
        for name in outdated:
            del self._narrower.shapes[name]
        self._game = [line for name, line in fills.items() if name not in outdated]
        return outdated

    def _is_read_after(self, loop: ast.stmt) -> bool:
        """Whether more than the loop goes on from the arrays, which it no longer draws from."""
        later = [x for x in self._script.scope(loop).body if (x.end_lineno or 0) > (loop.end_lineno or 0)]
        shown = set(trees.walk([x for x in trees.walk(later) if self._effects.outside.only_shows(x)]))
        names = (x for x in trees.outer_names(later) if x.lineno > (loop.end_lineno or 0) and x not in shown)
        return any(name.id in self._narrower.shapes for name in names)

    def is_sample(self, count: float | None) -> bool:
        """Whether the script takes the arrays for many games, and not for the many draws of one."""
        if self._own_loop:
            return True
        if not self._results or self._is_named_so:
            return bool(self._results)
        if count is None:
            return self._is_averaged
        is_at_top = self._script.scope(self.lines[0]) is self._script.module
        if count < MANY_TRIALS:
            return self._is_averaged and is_at_top
        return self._is_averaged or (is_at_top and self._is_counted)

    def _note_fill(self, line: ast.stmt) -> None:
        if (sides := trees.assignment(line)) and self._narrower.is_fill(sides[1]):
            self._game += self._narrowed(line)
            self._fills[sides[0]] = self._game[-1]
            self._blank.add(sides[0])

    def _take(self, line: ast.stmt) -> bool:
        """False if a statement begins something new, by changing what the games were played with."""
        narrower, effects = self._narrower, self._effects
        if isinstance(line, trees.DEFINITIONS):
            return True
        if effects.shared(line) & narrower.shapes.keys():
            raise MixesGamesError
        changed = trees.bound(line) | effects.changes(line)
        if not narrower.draws(line) and not trees.loaded(line) & (narrower.shapes.keys() - self._blank):
            if changed & (
                effects.reads(self._game) | narrower.shapes.keys() | trees.mentioned(narrower.count)
            ):
                return False
            if trees.loaded(line) & self._summaries or narrower.spans_games(line):
                self._summaries |= changed
                self._of_summaries.append(line)
                shares = (x for x in trees.walk(line) if isinstance(x, ast.BinOp) and type(x.op) is ast.Div)
                self._is_averaged |= any(narrower.is_count(each.right) for each in shares)
            else:
                self._note_fill(line)
            return True
        self.lines.append(line)
        shapes = dict(narrower.shapes)
        try:
            self._game += self._narrowed(line)
            self._known = {text for text in self._known if not any(name in text for name in changed)}
        except MixesGamesError:
            narrower.shapes = shapes
            if isinstance(line, ast.For) and self._goes_through(line):
                return True
            self._note_figures(line)
            for name in changed:
                narrower.shapes.pop(name, None)
            self._summaries |= changed
            return not changed & effects.reads(self._game)
        return True

    def _note_figures(self, line: ast.stmt) -> None:
        if isinstance(line, trees.LOOPS) and self._narrower.draws(line):
            raise MixesGamesError  # Each pass has games of its own, or is one.
        for figure in Figures(line, self._narrower, self._may_escape).found():
            if trees.mentioned(figure.array) & self._summaries:
                raise MixesGamesError
            self._is_averaged |= figure.is_averaged
            self._is_counted |= figure.is_count
            if (text := ast.unparse(figure.value)) not in self._known or self._narrower.draws(line):
                self._known.add(text)
                is_new = figure.label not in self._results
                label = figure.label if is_new else f"{figure.label} on line {line.lineno}"
                self._results[label] = f"figure{trees.MARK}{len(self._game)}"
                self._game += statements("x = y", line, x=self._results[label], y=figure.value)

    def _may_escape(self, array: ast.AST) -> bool:
        return Samples(self._script).is_only_summed_up(array)

    def _narrowed(self, line: ast.stmt) -> list[ast.stmt]:
        """What a statement does to one game."""
        narrower = self._narrower
        if trees.loaded(line) & self._summaries:
            raise MixesGamesError
        match line:
            case ast.Assign([ast.Name(name)], value):
                made, shape = narrower.narrowed(value)
                if not shape:
                    raise MixesGamesError
                if isinstance(value, ast.Name | ast.Subscript) or trees.called(value) == "asarray":
                    self._views |= {name, *trees.mentioned(value)}
                narrower.shapes[name] = shape
                self._blank.discard(name)
                self._summaries.discard(name)
                return statements("x = y", line, x=narrow_name(name), y=made)
            case ast.AugAssign(ast.Name(name), sign, value) if name not in narrower.shapes:
                total = ast.copy_location(ast.BinOp(trees.expression("x", line, x=name), sign, value), line)
                return self._narrowed(statements("x = y", line, x=name, y=total)[0])
            case ast.Assign([target], value) | ast.AugAssign(target, _, value):
                return [self._change(line, target, value)]
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "sort")) as call) if name not in self._views:
                made, _ = narrower.along_rows(*narrower.as_function(call), call)
                return statements("x = y", line, x=narrow_name(name), y=made)
            case ast.For(_, head, _, []) | ast.If(head) if not narrower.concerns(head):
                return self._in_steps(line)
        raise MixesGamesError

    def _change(self, line: ast.Assign | ast.AugAssign, target: ast.expr, value: ast.expr) -> ast.stmt:
        """An array is changed in place, whole or where a mask holds."""
        if trees.root(target) not in self._views and (masked := self._narrower.under_mask(target, value)):
            self._blank.discard(trees.root(target))
            return _changed(line, *masked)
        (place, shape), (made, given) = self._narrower.narrowed(target), self._narrower.narrowed(value)
        name = trees.root(target)
        is_masked = isinstance(target, ast.Subscript) and isinstance(target.value, ast.Name)
        if not shape or name in self._views or name not in self._narrower.shapes:
            raise MixesGamesError
        if not (is_masked and shape.is_filtered) and not isinstance(target, ast.Name):
            raise MixesGamesError
        if shape.is_list:
            raise MixesGamesError
        if given and (given.axis, given.is_filtered) != (shape.axis, shape.is_filtered):
            raise MixesGamesError
        self._blank.discard(name)
        return _changed(line, place, made)

    def _in_steps(self, line: ast.For | ast.If) -> list[ast.stmt]:
        """A loop or an `if` that all games go through together."""
        if self._effects.has_chance(line.iter if isinstance(line, ast.For) else line.test):
            raise MixesGamesError
        shapes, before = self._narrower.shapes, set(self._narrower.shapes)
        self._block([*line.body, *line.orelse])
        start = []
        # A plain number, such as a total of 0, may become an array on the way.
        for name in sorted((shapes.keys() - before) & trees.read_first([line], set()).keys()):
            if shapes[name].axis is not None or shapes[name].is_filtered:
                raise MixesGamesError
            start += statements(f"x = {NUMPY}.array([y])", line, x=narrow_name(name), y=name)
        settled, made = dict(shapes), trees.copied(line)
        made.body = self._block(line.body)
        is_settled = shapes == settled
        made.orelse = self._block(line.orelse)
        if not is_settled or shapes != settled:
            raise MixesGamesError
        return [*start, made]

    def _block(self, block: Sequence[ast.stmt]) -> list[ast.stmt]:
        made: list[ast.stmt] = []
        for line in block:
            if self._narrower.concerns(line):
                made += self._narrowed(line)
            elif self._effects.has_chance(line) or trees.jumps([line]):
                raise MixesGamesError
            else:
                made.append(trees.copied(line))
        return made

    def _goes_through(self, line: ast.For) -> bool:
        """Whether a loop takes the games one by one. It then draws them itself, as the trial loop."""
        narrower, loop = self._narrower, trees.copied(line)
        for name in self._blank:
            narrower.shapes.pop(name, None)
        match loop:
            case ast.For(ast.Name(index), ast.Call(ast.Name("range"), [*start, stop])) if (
                narrower.is_number_of_games(stop) and [*map(ast.unparse, start)] in ([], ["0"])
            ):
                trees.replace_within(loop, lambda node: self._entry(node, index))
            case _ if narrower.concerns(loop.iter):
                loop.body[:0] = statements("(x,) = y", line, x=loop.target, y=narrower.items(loop.iter))
                loop.target = ast.copy_location(ast.Name(UNNUMBERED, ast.Store()), line)
            case _:
                return False
        loop.iter = trees.expression("range(x)", line, x=trees.copied(narrower.count))
        if narrower.concerns(loop.body) or loop.orelse or trees.loaded(loop.body) & self._summaries:
            raise MixesGamesError
        self._own_loop = loop
        return True

    def _entry(self, node: ast.AST, index: str) -> ast.expr | None:
        """One game's own `dice[i]` or `dice[i, 2]`."""
        if not isinstance(node, ast.Subscript) or not isinstance(node.ctx, ast.Load):
            return None
        name, keys = trees.dotted(node.value), getattr(node.slice, "elts", [node.slice])
        shape = self._narrower.shapes.get(name, Shape(is_filtered=True))
        if shape.is_filtered or shape.axis or not keys or trees.dotted(keys[0]) != index:
            return None
        own = trees.expression("x.item()" if shape.axis is None else "x", node, x=narrow_name(name))
        return ast.copy_location(ast.Subscript(own, keys[1], ast.Load()), node) if keys[1:] else own

    def put_into(self, block: list[ast.stmt]) -> None:
        first, last = self.lines[0], self.lines[-1]
        labels: list[ast.expr | None] = [trees.constant(label, last) for label in self._results]
        values = [trees.expression("x", last, x=name) for name in self._results.values()]
        table = ast.copy_location(ast.Dict(labels, values), last)
        body = self._game + (statements("x.append(y)", last, x=UNNAMED, y=table) if labels else [])
        if loop := self._own_loop:
            loop.body[:0] = body
        else:
            games = trees.expression("range(n)", first, n=trees.copied(self._narrower.count))
            row = ast.copy_location(ast.Name(ROW, ast.Store()), first)
            loop = ast.copy_location(ast.For(row, games, body, []), first)
            loop.end_lineno, loop.end_col_offset = last.end_lineno, last.end_col_offset
        # The loop goes before the code that it stands for, which thus is no part of its set-up.
        span = slice(block.index(first), block.index(last) + (not self._own_loop))
        late = [line for line in block[span] if line in self.lines or line in self._of_summaries]
        early = [line for line in block[span] if line not in late]
        block[span.start : block.index(last) + 1] = [*early, loop, *late]
