"""A program as a `Game`. A position is the number of a state, and equal states have the same number."""

import ast
from collections.abc import Container, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from ludometry.core.errors import InputError
from ludometry.rules import limits
from ludometry.rules.backends.python.machine import NOT_BEGUN, Machine, State
from ludometry.rules.compiler.ir import ENDED, FIRST_SITE, START, Procedure, Site, Variable
from ludometry.rules.compiler.plan import ReplanError
from ludometry.rules.compiler.ranges import any_result
from ludometry.rules.game import CHANCE, END, Ending, Move, Position, Turn
from ludometry.rules.language.source import PlayError
from ludometry.rules.language.trees import bindings
from ludometry.rules.primitives.chance import fits_a_bag
from ludometry.rules.values import tables
from ludometry.rules.values.bags import Bag, bag_of, count_splits, stacks
from ludometry.rules.values.endings import ending, is_number
from ludometry.rules.values.meter import meter
from ludometry.rules.values.numbers import exact
from ludometry.rules.values.records import HIDDEN, UNSET, Function, Marker, Record, class_of
from ludometry.rules.values.states import Keys, changeable_within, copied
from ludometry.rules.values.vast import UndecidedError

WORK_OF_A_MOVE = 8
"""Besides its steps."""
_STEPS_FOR_A_KEY = limits.STEPS.most // 2
_ONE_WAY = Turn(CHANCE, (None,), (1,))
_LONGEST_LABEL = 40


class AtLeast(NamedTuple):
    """A counter of which all that is kept is that it has come this far."""

    least: Any

    def __repr__(self) -> str:
        return f"{self.least} or more"


class Call(NamedTuple):
    """A call that is solved apart."""

    procedure: Procedure
    arguments: tuple[Any, ...]


class PythonGame:
    """The whole game, or else one `call` within it."""

    def __init__(self, machine: Machine, call: Call | None = None) -> None:
        self.machine, self.call, self.traits = machine, call, machine.program.traits
        self.states: list[State] = []
        self.work = 0
        self._is_changeless: list[bool] = []
        self._numbers: dict[Any, int] = {}
        self._sites = machine.program.sites
        self._turn = lru_cache(maxsize=64)(self._turn_at)
        self.start: Position = self.position_of(NOT_BEGUN)

    def position_of(self, state: State) -> int:
        if meter.steps < _STEPS_FOR_A_KEY:
            meter.steps = _STEPS_FOR_A_KEY
        keys, (frames, shared) = Keys(self.machine.constants), state
        key = keys.of_items(frames[0]) if len(frames) == 1 else keys.of_items(frames)
        count = len(self.states)
        if (number := self._numbers.setdefault((key, keys.of(shared)) if shared else key, count)) == count:
            self.states.append(state)
            self._is_changeless.append(not keys.met)
        return number

    def state(self, position: Any) -> State:
        state: State = self.states[position]
        return state

    def _stop(self, position: Position) -> tuple[str, list[Any]]:
        frame = self.state(position).frames[0]
        if frame[0] < FIRST_SITE:
            return "start" if frame[0] == START else "end", list(frame[1:])
        return self._sites[frame[0]].statement.action.name, self.machine.operands(frame)

    def source(self, position: Position) -> Any:
        """What chance picks from, or None."""
        word, operands = self._stop(position)
        return operands[0] if word == "pick" else None

    def width(self, position: Position) -> int:
        match self._stop(position):
            case "deal", [pile, count]:
                return count_splits(list(map(len, stacks(pile))), count)
            case "pick", [int(count)]:
                return count
            case "decide", [options, *_]:
                return len(options)
        return len(self.turn(position).options)

    def turn(self, position: Position) -> Turn:
        return self._turn(position)

    def _turn_at(self, position: Position) -> Turn:
        match self._stop(position):
            case "pick", [source]:
                return Turn(CHANCE, range(len(weights := tables.weights_of(source))), weights)
            case "deal", [pile, count]:
                deals, weights = zip(*tables.hands(pile, count), strict=True)
                return Turn(CHANCE, deals, weights)
            case "decide", [options, player, least, _]:
                self._check_what_is_known(position)
                return Turn(player, options, (), least)
            case "end", _:
                return Turn(END, ())
        return _ONE_WAY

    def _check_what_is_known(self, position: Position) -> None:
        within = changeable_within([self.state(position)] * self.machine.has_uniform, self.machine.constants)
        if any((kind := class_of(each)) and kind.name == "Uniform" and not kind.is_own for each in within):
            message = "a random() from before this choice is still needed after it; use chance(p) or roll"
            raise self.error_at([position], message)

    def _after(self, position: Any, number: int) -> State:
        machine, state, turn = self.machine, self.states[position], self._turn(position)
        if state is NOT_BEGUN:
            return machine.start(*self.call) if self.call else machine.start()
        if not self._is_changeless[position]:
            made: dict[int, Any] = {}
            frames = tuple([copied(frame, machine.constants, made) for frame in state.frames])
            state = State(frames, copied(state.shared, machine.constants, made))
        return self._resumed(state, turn.options[number] if turn.mover == CHANCE else number)

    def _resumed(self, state: State, sent: Any) -> State:
        return self.machine.resume(state, sent)

    def move(self, position: Position, number: int, *, tells: bool = False) -> Move:
        machine = self.machine
        machine.events = [] if tells or self.traits.has_secrets else None
        try:
            later = self._after(position, number)
        except UndecidedError as error:
            if not machine.plan.cuts_explosions:
                raise
            later = State(((ENDED, any_result(machine.rules.game, error.die)),))
        events = machine.events
        try:
            if len(later.frames) > 1:
                limits.DEPTH.check(len(later.frames))
            reached = self.position_of(later)
        except (InputError, RecursionError) as error:
            raise machine.located(error, later.frames) from None
        self.work += WORK_OF_A_MOVE + limits.STEPS.most - meter.steps
        told = tuple(events if tells else [each._replace(line=0) for each in events]) if events else ()
        return Move(reached, self.gains(machine.gains) if machine.gains else (), told)

    def gains(self, emptied: Sequence[tuple[Any, Any]]) -> tuple[Any, ...]:
        """What some counters add to each counted result."""
        if not emptied:
            return ()
        sums: list[Any] = [0] * len(self.traits.counted)
        for value, shares in emptied:
            for place, share in shares:
                sums[place] += value * share
        return tuple(exact(each) if isinstance(each, Fraction) else each for each in sums)

    def result(self, position: Position) -> Any:
        """What is returned or yielded here, or UNSET."""
        if (frame := self.state(position).frames[0])[0] == ENDED or not self.traits.is_endless:
            return frame[1] if frame[0] == ENDED else UNSET
        word, operands = self._stop(position)
        return operands[0] if word == "show" else UNSET

    def ending(self, position: Position) -> Ending | None:
        if (result := self.result(position)) is UNSET:
            return None
        if self.traits.is_endless and self.state(position).frames[0][0] == ENDED:
            raise self._error(
                InputError("a game that yields must never end; return its result instead"), position
            )
        try:
            return self.ending_with(result)
        except ReplanError:
            raise
        except Exception as error:
            raise self._error(error, position) from None

    def ending_with(self, result: Any) -> Ending:
        """That of a game which returns this. An error has no line yet."""
        found = ending(
            result, names_players=self.traits.names_players, may_be_empty=self.machine.rules.is_script
        )
        if not all(is_number(found.get(column)) for column in self.traits.counted):
            raise ReplanError(has_counters=False)
        return found

    def _error(self, error: Exception, position: Position) -> Exception:
        node = self.machine.rules.place_of_result(self.result(position))
        return self.machine.located(error, self.state(position).frames, node)

    def place(self, position: Position) -> Hashable:
        number: int = self.state(position).frames[0][0]
        return number

    def line(self, position: Position) -> int:
        line: int = self.machine.node_of(self.state(position).frames).lineno
        return line

    def line_of(self, name: str) -> int:
        """Where a variable is first assigned."""
        saved = (each for site in self._sites.values() for each in site.saved)
        own = [each.line[0] for each in saved if name in (each.name, f"{each.function}.{each.name}")]
        shared = (
            getattr(at, "lineno", 0)
            for each, at in bindings(self.machine.rules.module.statements)
            if each == name
        )
        return min(own or shared, default=self.machine.rules.game.written.lineno)

    def _saved(self, position: Position) -> Iterator[tuple[Site, Variable, Any]]:
        for number, *values in self.state(position).frames:
            if site := self._sites.get(number):
                yield from ((site, *each) for each in zip(site.saved, values, strict=True))

    def variables(self, position: Position, *, has_unnamed: bool = False) -> dict[str, Any]:
        """A name that two calls have goes to the inner one, and the other is `function.name`."""
        found: dict[str, Any] = {}
        for site, variable, value in sorted(self._saved(position), key=lambda each: -each[1].depth):
            is_own = variable.name not in ("", "'", "_") and variable not in site.counters
            if is_own and not isinstance(value := _shown(variable, value), Marker | Function):
                name = variable.name if variable.name not in found else f"{variable.function}.{variable.name}"
                is_unordered = type(value) is list and variable.name in self.machine.program.unordered
                found.setdefault(name, bag_of(value) if is_unordered and fits_a_bag(value) else value)
        order = {variable.name: variable.line for _, variable, _ in self._saved(position)}
        found = dict(sorted(found.items(), key=lambda entry: order.get(entry[0], (0, 0))))
        shared = zip(self.machine.program.shared, self.state(position).shared or (), strict=False)
        found |= {name: _unshuffled(x) for name, x in shared if name.isidentifier() and x is not UNSET}
        return found | (self._unnamed(position, found) if has_unnamed else {})

    def _unnamed(self, position: Position, named: Container[str]) -> dict[str, Any]:
        """The values of expressions that are under way, by their text. A loop's variable stands for it."""
        found = {}
        for site, variable, value in self._saved(position):
            is_operand = any(variable is each for each in site.statement.operands)
            is_named = getattr(getattr(variable.node, "target", None), "id", "") in named
            if (
                not (variable.name or is_operand or is_named)
                and variable.node
                and variable not in site.counters
            ):
                node = variable.node.iter if isinstance(variable.node, ast.For) else variable.node
                node = node.target if isinstance(node, ast.AugAssign) else node
                text = ast.get_source_segment(self.machine.rules.source.text, node) or ""
                found[" ".join(text.split())[:_LONGEST_LABEL]] = _unshuffled(value)
        return found

    def holding(self, position: Position, variable: Variable, value: Any) -> int | None:
        """The position with another value in a variable of the game's own function, if it has that."""
        *inner, (number, *values) = (state := self.state(position)).frames
        if number not in self._sites or variable not in self._sites[number].saved:
            return None
        values[self._sites[number].saved.index(variable)] = value
        return self.position_of(State((*inner, (number, *values)), state.shared))

    def value_of(self, position: Position, variable: Variable) -> Any:
        return next((value for _, each, value in self._saved(position) if each is variable), None)

    def error_at(self, positions: Sequence[Position], message: str) -> InputError:
        frames = [self.state(each).frames for each in positions]
        sites = [self._sites[each[0]] for own in frames for each in own if each[0] >= FIRST_SITE]
        loops = [site.block.loops for site in sites if site.block.loops and len(positions) > 1]
        shared = [loop for loop in (loops[0] if loops else ()) if all(loop in each for each in loops)]
        node = shared[-1] if shared else loops[0][0] if loops else self.machine.node_of(frames[0])
        found = self.machine.rules.source.error(message, node)
        return PlayError(found.message, found.source, found.position)


def _shown(variable: Variable, value: Any) -> Any:
    value = value[0] if variable.is_cell else value
    return AtLeast(value) if variable.cap is not None and value == variable.cap else _unshuffled(value)


def _unshuffled(value: Any) -> Any:
    """A shuffled list as the Bag of its cards, where they fit in one."""
    if isinstance(value, list) and value and value[0] is HIDDEN:
        stretches = [each[0] for each in value[1:]]
        return (
            sum(stretches[1:], stretches[0])
            if all(isinstance(each, Bag) for each in stretches)
            else "shuffled"
        )
    is_inner = isinstance(value, Record) and not value.kind.is_own and not value.kind.is_enum
    return UNSET if is_inner else value
