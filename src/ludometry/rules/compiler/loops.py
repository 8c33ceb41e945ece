"""Lowers `for` loops and comprehensions. A loop over `range`, `zip` and their like needs no iterator."""

import ast
from abc import ABC
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

from ludometry.rules.compiler.attributes import Attributes
from ludometry.rules.compiler.builder import Label, Loop
from ludometry.rules.compiler.effects import CHANCE, SHUFFLE
from ludometry.rules.compiler.ir import FALSE, NONE, TRUE, Constant, Operand, Variable
from ludometry.rules.language.trees import walk
from ludometry.rules.primitives import PRIMITIVES
from ludometry.rules.values.records import DONE, UNSET

Advance: TypeAlias = Callable[[Label], Operand]
"""Writes the code that gives the next item, or else goes to the label."""

_MAKE_LISTS = ("builtins.list", "builtins.sorted", "words.subsets", "forgetting.in_no_order")
_LEFT_ALONE = "forgetting.left_alone"
_LISTING = ("sorted", "in_no_order")
_CHANGE_NOTHING = (
    *(f"builtins.{name}" for name in ("abs", "int", "len", "max", "min", "range", "round", "sum")),
    *("words.roll", "words.pool", "words.chance", "words.draw", "random.randint", "random.random"),
)


class Loops(Attributes, ABC):
    @contextmanager
    def looping(self, node: ast.AST, target: Variable | None = None) -> Iterator[Loop]:
        """What is written within is repeated. Go on at the loop's `leave` afterwards."""
        outer, loop = self.loops, Loop(Label(), Label(), target)
        self.loops += () if self.scope.is_library else (node,)
        self.go_to(head := self.new_block())
        self.apply("step")
        self.scope.around.append(loop)
        yield loop
        self.scope.around.pop()
        self.jump(loop.go_on)
        self.arrive(loop.go_on)
        self.block.successors, self.loops = [head], outer
        self.leave()

    def each(self, node: Any, within: Sequence[ast.AST], inner: Callable[[], None]) -> tuple[Label, Label]:
        """A `for`, or one of a comprehension. Gives where it goes when it runs out, and on `break`."""
        name, definition = getattr(node.target, "id", None), self.scope.definition
        is_named = isinstance(node, ast.For) and name in definition.variables - definition.cells - {"_"}
        is_read = name is None or name in definition.read or definition.home_of(name) is not definition
        is_read |= is_named and (name in self.plan.kept or self.linker.seats_strategies)
        advance, is_fixed = self._cursor(node.iter, self._changes_nothing(within), is_read)
        kept = self.variable(name, self.scope) if name and is_named and is_fixed else None
        with self.looping(node if isinstance(node, ast.For) else node.iter, kept) as loop:
            self.assign(node.target, advance(done := Label()))
            inner()
        return done, loop.leave

    def _changes_nothing(self, nodes: Sequence[ast.AST]) -> bool:
        """Whether no list can change while these run."""
        for each in walk(*nodes):
            match each:
                case ast.Call(function) if self.library_name(function) not in _CHANGE_NOTHING:
                    return False
                case ast.AugAssign(_, ast.Add() | ast.Sub(), ast.Constant(int()) | ast.Compare()):
                    pass
                case ast.AugAssign() | ast.Yield() | ast.keyword():
                    return False
                case ast.Subscript(ctx=ast.Store() | ast.Del()):
                    return False
        return not self.linker.has_own_classes

    def _cursor(self, node: ast.expr, is_safe: bool, is_read: bool = True) -> tuple[Advance, bool]:
        """Also tells whether it counts through a range that is the same every time."""
        is_plain = isinstance(node, ast.Call) and not any(isinstance(x, ast.Starred) for x in node.args)
        name = self.library_name(node.func) if isinstance(node, ast.Call) and is_plain else ""
        match name.removeprefix("builtins."), node:
            case "range", ast.Call(_, [_, *more] as given, []) if len(more) < 3:
                return self._counting([self.held(self.value(each)) for each in given], is_read)
            case "zip", ast.Call(_, [_, *_] as given, []):
                cursors = [self._cursor(each, is_safe and len(given) < 2)[0] for each in given]
                return lambda done: self.apply("make_tuple", *(each(done) for each in cursors)), False
            case "enumerate", ast.Call(_, [items, *rest], [] | [ast.keyword("start")] as named):
                if len(first := [*rest, *(each.value for each in named)]) < 2:
                    advance = self._cursor(items, is_safe and not first)[0]
                    return self._numbering(advance, self.value(first[0]) if first else Constant(0)), False
            case "reversed", ast.Call(_, [items], []):
                return self.going_through(self.value(items), is_safe, step=-1), False
        is_slice = isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice)
        is_new = name in (*_MAKE_LISTS, _LEFT_ALONE) or is_slice or isinstance(node, ast.ListComp)
        return self.going_through(self.value(node), is_safe or is_new), False

    def _increase(self, variable: Variable, step: Operand) -> None:
        self.emit(variable, PRIMITIVES["add"], variable, step, is_raw=True)

    def _counting(self, given: Sequence[Operand], is_read: bool) -> tuple[Advance, bool]:
        start, stop, step = [*[Constant(0)] * (len(given) == 1), *given, Constant(1)][:3]
        if not (isinstance(step, Constant) and type(step.value) is int):
            return self.going_through(self.apply("make_range", start, stop, step), is_safe=True), False
        passes = self.apply("range_length", start, stop, step)
        # Counting down lets loops of different lengths meet.
        if not is_read and isinstance(passes, Variable):
            start, stop, step = passes, Constant(0), Constant(-1)
        place = self.move(self.temporary(), self.apply("add", start, 0, is_raw=True))
        relation = "less" if step.value > 0 else "greater"

        def advance(done: Label) -> Operand:
            self.branch(self.apply(relation, place, stop, is_raw=True), goes_on := Label(), done)
            self.arrive(goes_on)
            item = self.move(self.temporary(), place)
            self._increase(place, step)
            return item

        return advance, isinstance(passes, Constant)

    def _numbering(self, advance: Advance, first: Operand) -> Advance:
        count = self.move(self.temporary(), self.apply("add", first, 0, is_raw=True))

        def numbered(done: Label) -> Operand:
            item, number = advance(done), self.move(self.temporary(), count)
            self._increase(count, Constant(1))
            return self.apply("make_tuple", number, item)

        return numbered

    def _may_look_into_shuffles(self) -> bool:
        linker = self.linker
        return SHUFFLE in linker.effects.of(linker.rules.game) and not linker.setting("has_choices")

    def going_through(self, items: Operand, is_safe: bool, step: int = 1) -> Advance:
        is_cut = is_safe and step > 0 and not self.plan.samples and isinstance(items, Variable)
        sequence = self.apply("snapshot_of" if is_cut else "sequence_of", items)
        first = Constant(0) if step > 0 else self.apply("subtract", self.apply("length", sequence), 1)
        place = self.move(
            Variable(node=self.temporary().node if isinstance(sequence, Constant) else None), first
        )
        if isinstance(sequence, Variable) and step > 0:
            self.procedure.cursors.append((sequence, place))
        # The snapshot of a shuffled list is the loop's own, so what the loop has seen can go.
        forgets = is_cut and not self.scope.is_library and self._may_look_into_shuffles()

        def advance(done: Label) -> Operand:
            item = self.apply("item_or_done", sequence, place)
            self.branch(self.apply("is_same", item, DONE), done, goes_on := Label())
            self.arrive(goes_on)
            self._increase(place, Constant(step))
            if forgets:
                self.call_library("forgetting", "forget_before", sequence, place)
            return item

        return advance

    def comprehension(self, node: Any, inner: Callable[[], None], depth: int = 0) -> None:
        if depth == len(node.generators):
            inner()
            return
        own = node.generators[depth]

        def filtered() -> None:
            for test in own.ifs:
                loop = self.scope.around[-1]
                assert isinstance(loop, Loop)
                self.condition(test, passes := Label(), loop.go_on)
                self.arrive(passes)
            if self.is_reachable:
                self.comprehension(node, inner, depth + 1)

        made = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        self.arrive(self.each(own, [*made, *own.ifs, *node.generators[depth + 1 :]], filtered)[0])

    def collected(self, node: ast.ListComp | ast.SetComp | ast.DictComp) -> Operand:
        if isinstance(node, ast.DictComp):
            made, word, parts = self.apply("make_dict"), "set_item", [node.key, node.value]
        elif isinstance(node, ast.SetComp):
            made, word, parts = self.apply("set_of", (), False), "add_member", [node.elt]
        else:
            made, word, parts = self.apply("make_list"), "append", [node.elt]

        def collect() -> None:
            self.apply(word, made, *map(self.value, parts), is_raw=True)

        self.comprehension(node, collect)
        return made

    def fold(self, name: str, call: ast.Call, items: ast.GeneratorExp) -> Operand:
        """`sum` and its like, one item at a time."""
        end, given = (
            Label(),
            [self.held(self.value(x)) for x in (*call.args[1:], *(k.value for k in call.keywords))],
        )
        first = given[0] if name == "sum" and given else Constant(0 if name == "sum" else UNSET)
        so_far = self.move(self.temporary(), self.apply("make_list") if name in _LISTING else first)
        is_reversed = given[0] if given else FALSE
        rolls = not self.plan.samples and CHANCE in self.linker.effects.of_nodes(
            [items.elt], self.scope.definition
        )

        def take() -> None:
            if name in ("any", "all"):
                yes, no = Label(), Label()
                self.condition(items.elt, *((yes, no) if name == "any" else (no, yes)))
                self.arrive(yes)
                self.jump(end, TRUE if name == "any" else FALSE)
                self.arrive(no)
            elif name == "next":
                self.jump(end, self.value(items.elt))
            elif name == "sorted":
                self.apply("append", so_far, self.value(items.elt), is_raw=True)
                if rolls:  # So that rolls in different orders meet.
                    self.apply("sort_by", so_far, so_far, is_reversed)
            elif name == "in_no_order":
                self.apply("append", so_far, self.value(items.elt), is_raw=True)
                self.call_library("forgetting", "put_in_order", so_far)
            elif name == "sum":
                self.emit(so_far, PRIMITIVES["add"], so_far, self.value(items.elt))
            else:
                item, better = self.value(items.elt), Label()
                self.unless(self.is_unset(so_far), better, lambda: item)
                word = "greater_of" if name == "max" else "lesser_of"
                self.move(so_far, self.finish(better, lambda: self.apply(word, so_far, item)))

        self.comprehension(items, take)
        if name in ("any", "all"):
            return self.finish(end, lambda: TRUE if name == "all" else FALSE)
        if name == "next":
            return self.finish(
                end, lambda: given[0] if given else self.fail(StopIteration, "there is no item")
            )
        if name == "sorted":
            self.apply("sort_by", so_far, so_far, is_reversed)
        elif name in ("min", "max"):
            self.unless(self.is_unset(so_far), end, lambda: self.fail(ValueError, f"{name}() of nothing"))
            self.finish(end, lambda: NONE)
        return so_far
