"""Runs a program from one stop to the next."""

import sys
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from traceback import walk_tb
from typing import Any, NamedTuple, NoReturn

from ludometry.core.budget import TooLargeError
from ludometry.core.errors import InputError
from ludometry.rules import limits
from ludometry.rules.backends.python.code import FILE_NAME, written
from ludometry.rules.compiler.constants import after_change
from ludometry.rules.compiler.ir import ENDED, FIRST_SITE, START, Constant, Procedure, Program
from ludometry.rules.compiler.plan import Plan, ReplanError
from ludometry.rules.compiler.rules import Rules
from ludometry.rules.game import Event
from ludometry.rules.language.source import PLAYING_ERRORS, PlayError
from ludometry.rules.primitives.arithmetic import CounterFellError
from ludometry.rules.primitives.chance import ContinuousError
from ludometry.rules.primitives.objects import is_changeless
from ludometry.rules.values.bags import Bag, stacks
from ludometry.rules.values.endings import UnsettledError, as_told
from ludometry.rules.values.meter import ConstantChangedError, meter, out_of_steps
from ludometry.rules.values.numbers import NUMBERS
from ludometry.rules.values.records import UNSET, Failure, ForgottenError, Function, RaisedError
from ludometry.rules.values.states import Keys
from ludometry.rules.values.tables import SAMPLED_BITS, Table
from ludometry.rules.values.vast import Vast

SUSPENDED = object()
_WORD = 2**64 - 1
GOLDEN, MIXERS = 0x9E3779B97F4A7C15, (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
"""The constants of SplitMix64, by Steele, Lea and Flood. Both backends draw the same numbers from a seed."""
_PYTHON_FRAMES = 20 * limits.DEPTH.most
_MOST_REMEMBERED = 200_000
_ROLLS_BETWEEN_TICKS = 1_000


class State(NamedTuple):
    """A game between two moves. Its frames run from the innermost out."""

    frames: tuple[tuple[Any, ...], ...]
    shared: list[Any] | None = None


NOT_BEGUN = State(((START,),))


class Thrown(NamedTuple):
    """What a frame is sent in place of a result, if the call within it has failed."""

    error: Exception


def mixed(word: int) -> int:
    word = (word ^ word >> 30) * MIXERS[0] & _WORD
    word = (word ^ word >> 27) * MIXERS[1] & _WORD
    return word ^ word >> 31


class Machine:
    """The generated code calls its methods for the primitives of `control`."""

    summary_of: Callable[[Procedure, tuple[Any, ...]], Table]

    def __init__(self, rules: Rules, plan: Plan, program: Program) -> None:
        self.rules, self.plan, self.program = rules, plan, program
        self.constants: Mapping[int, Any] = program.constants
        self.has_floats = program.has_floats
        self.shared: list[Any] | None = None
        self.frames: list[tuple[Any, ...]] = []
        self.gains: list[tuple[Any, Any]] = []
        """Each counter that has been emptied in this move, with its shares."""
        self.events: list[Event] | None = None
        self.depth = self.seed = self.rolls = 0
        self.tick: Callable[[], None] = lambda: None
        """Called now and then within a long simulated game."""
        code = written(program)
        self._names: dict[str, Any] = code.names | {
            "machine": self,
            "meter": meter,
            "out_of_steps": out_of_steps,
        }
        self._names |= {"SUSPENDED": SUSPENDED, "Thrown": Thrown}
        exec(compile(code.text, FILE_NAME, "exec"), self._names)
        self._code = {procedure: self._names[name] for procedure, name in code.functions.items()}
        self._functions = {
            signature: self._code[procedure] for signature, procedure in program.functions.items()
        }
        self._code_at = {number: self._code[site.procedure] for number, site in program.sites.items()}
        self._nodes = code.nodes
        self.has_uniform = any(each.name == "Uniform" and not each.is_own for each in program.classes)
        self._last_caught: tuple[Any, Exception] | None = None
        self._remembered: dict[Any, Any] = {}

    @contextmanager
    def running(self) -> Iterator[None]:
        """Within the block this machine is the one that values call back, and may go as deep as rules do."""
        outer, frames = getattr(meter, "runner", None), sys.getrecursionlimit()
        meter.runner, meter.steps = self, limits.STEPS.most
        sys.setrecursionlimit(max(frames, _PYTHON_FRAMES))
        try:
            yield
        finally:
            meter.runner = outer  # type: ignore[assignment]
            sys.setrecursionlimit(frames)

    def start(self, procedure: Procedure | None = None, arguments: Sequence[Any] = ()) -> State:
        """Play up to the first stop of the game, or of a call that is solved apart."""
        count = len(self.program.shared)
        self._begin([UNSET] * count if count and not procedure else None)
        try:
            sent = self._code[procedure or self.program.procedures[0]](*arguments)
        except Exception as error:
            raise self.located(error, ()) from None
        return State(tuple(self.frames), self.shared) if sent is SUSPENDED else State(((ENDED, sent),))

    def resume(self, state: State, sent: Any) -> State:
        """Play on from a stop, with its outcome. This may change the state's lists."""
        frames, sites = state.frames, self.program.sites
        self._begin(state.shared)
        for place, frame in enumerate(frames, 1):
            try:
                sent = self._code_at[frame[0]](at=-frame[0], frame=frame, sent=sent)
            except Exception as error:
                if not (
                    self.can_catch(error) and any(sites[each[0]].block.handler for each in frames[place:])
                ):
                    raise self.located(error, frames[place:]) from None
                sent = Thrown(error)
            if sent is SUSPENDED:
                return State((*self.frames, *frames[place:]), self.shared)
        return State(((ENDED, sent),))

    def _begin(self, shared: list[Any] | None) -> None:
        self.shared, self.frames, self.gains = shared, [], []
        meter.steps = limits.STEPS.most

    def operands(self, frame: tuple[Any, ...]) -> list[Any]:
        """Those of the stop that a frame is at."""
        site = self.program.sites[frame[0]]
        given = site.statement.operands
        return [x.value if isinstance(x, Constant) else frame[1 + site.saved.index(x)] for x in given]

    def node_of(self, frames: Sequence[tuple[Any, ...]]) -> Any:
        """The innermost place in the user's own rules."""
        nodes = (self.program.sites[each[0]].statement.node for each in frames if each[0] >= FIRST_SITE)
        return next(filter(None, nodes), self.rules.game.written)

    def located(self, error: Exception, frames: Sequence[tuple[Any, ...]], node: Any = None) -> Exception:
        """What to raise for an error in play."""
        traceback = walk_tb(error.__traceback__)
        match error:
            case ConstantChangedError() if id(error.value) in self.program.constants:
                error = after_change(self.rules, error.value)
            case ForgottenError():
                if self.plan.has_lifted_counters:
                    return ReplanError(has_lifted_counters=False, may_lift_counters=False)
                return ReplanError(forgets=False)
            case CounterFellError():
                return ReplanError(abstracts_counters=False)
            case UnsettledError() if not self.program.traits.has_choices:
                return ReplanError(has_lazy_shuffles=False)
            case UnsettledError():
                error = InputError("a shuffled list cannot be a result in a game with choices; use draw")
            case TypeError() | InputError() if self.has_uniform and "Uniform" in str(error):
                error = ContinuousError()
        inner = [self._nodes[line - 1] for frame, line in traceback if frame.f_globals is self._names]
        node = next(filter(None, reversed(inner)), node or self.node_of(frames))
        if isinstance(error, ContinuousError) and not error.args:
            return ContinuousError(next(filter(None, inner), node))
        if isinstance(error, PlayError | TooLargeError) or not isinstance(
            error, (*PLAYING_ERRORS, RaisedError)
        ):
            return error
        return self.rules.source.play_error(error, node)

    def can_catch(self, error: Exception) -> bool:
        if isinstance(error, InputError | RecursionError) or (self.has_uniform and "Uniform" in str(error)):
            return False
        return isinstance(error, (*PLAYING_ERRORS, RaisedError))

    def caught(self, error: Exception) -> Any:
        value = error.value if isinstance(error, RaisedError) else Failure(type(error), str(error))
        self._last_caught = value, error
        return value

    def rethrow(self, value: Any) -> NoReturn:
        if self._last_caught and self._last_caught[0] is value:
            raise self._last_caught[1]
        raise RaisedError(value, str(value))

    def descend(self) -> None:
        limits.DEPTH.check(self.depth + 1, "does a recursion never end?")
        self.depth += 1

    def invoke(self, function: Function, *arguments: Any) -> Any:
        code = self._functions[function.signature]
        return code(*arguments, function) if function.captured else code(*arguments)

    def invoke_with(self, function: Function, arguments: list[Any]) -> Any:
        return self.invoke(function, *arguments)

    def call(self, function: Any, *arguments: Any) -> Any:
        if function.signature.plain_arity != len(arguments):
            raise TypeError(f"{function} takes {function.signature.plain_arity} arguments")
        if (result := self.invoke(function, *arguments)) is SUSPENDED:
            if not function.signature.owner.is_own:
                raise ContinuousError
            raise InputError(f"{function} cannot roll or choose, nor look into a shuffled list")
        return result

    def gain(self, value: Any, shares: Any) -> Any:
        if type(value) not in NUMBERS and type(value) is not Vast:
            return value
        if shares and (type(value) is Vast or value):
            self.gains.append((value, shares))
        return 0

    def tell(self, line: int, word: str, value: Any, audience: int, player: Any) -> None:
        assert self.events is not None
        self.events.append(Event(word, line, as_told(value), audience, player))

    def recall(self, function: int, arguments: tuple[Any, ...]) -> Any:
        if any(type(each) is list and id(each) not in self.constants for each in arguments):
            return UNSET
        return self._remembered.get((function, Keys(self.constants).of(arguments)), UNSET)

    def remember(self, function: int, arguments: tuple[Any, ...], result: Any) -> None:
        if (function < 0 or len(self._remembered) < _MOST_REMEMBERED) and is_changeless((arguments, result)):
            self._remembered[function, Keys(self.constants).of(arguments)] = result

    def _bits(self) -> int:
        self.rolls += 1
        if self.rolls > limits.ROLLS.most:
            raise InputError(f"a game is not over after {limits.ROLLS.most:,} rolls; does a loop never end?")
        if not self.rolls % _ROLLS_BETWEEN_TICKS:
            self.tick()
        meter.steps, self.seed = limits.STEPS.most, self.seed + GOLDEN & _WORD
        return mixed(self.seed)

    def sample(self, source: Any) -> int:
        if isinstance(source, Table):
            return bisect_right(source.thresholds, self._bits() >> 64 - SAMPLED_BITS)
        if isinstance(source, int):
            return self._bits() * source >> 64
        if not isinstance(source, Bag):
            return int(self.sample_share() >= float(source))
        card = self._bits() * len(source) >> 64
        return next(kind for kind, stack in enumerate(stacks(source)) if (card := card - len(stack)) < 0)

    def sample_share(self) -> float:
        return (self._bits() >> 11) / 2**53
