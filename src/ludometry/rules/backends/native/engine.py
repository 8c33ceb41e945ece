"""A game as machine code, with the contexts that run it and the Python that answers their questions."""

import ctypes
import struct
from array import array
from collections.abc import Callable
from typing import Any

from ludometry.core.llvm.machine import Effort, loaded, object_code
from ludometry.rules import limits
from ludometry.rules.backends.native import dicts, layout
from ludometry.rules.backends.native.asking import ANSWERED, GIVEN_UP, RAISED
from ludometry.rules.backends.native.assembly import REQUESTS, Assembly
from ludometry.rules.backends.native.caching import WORDS_OF_THE_CACHE
from ludometry.rules.backends.native.codec import Decoder, decoded, encoded
from ludometry.rules.backends.native.interning import interned
from ludometry.rules.backends.native.layout import ARENA, BUFFER, SITE_WORDS, SLACK, Context
from ludometry.rules.backends.native.runtime import linked
from ludometry.rules.backends.native.statics import Statics
from ludometry.rules.backends.python.machine import Machine, State
from ludometry.rules.compiler.ir import FIRST_SITE, START, Constant
from ludometry.rules.compiler.sites import is_stop
from ludometry.rules.primitives import PRIMITIVES
from ludometry.rules.routines import Bytes, Control, Words, address
from ludometry.rules.values.records import Record
from ludometry.rules.values.states import can_change, changeable_within

_STOPS = {"pick": layout.PICK, "deal": layout.DEAL, "decide": layout.DECIDE, "show": layout.SHOW}
_IN_PLACE = ("add_in_place", "subtract_in_place", "overwrite")
_REMEMBERED = 1 << 20
_STEPS_TO_INDEX = 1 << 26
_MOST_BYSTANDERS = 62
_TRUST = 20_000
_FEW_STATEMENTS = 120
"""Tidying so few takes a few milliseconds, and saves a tenth of the time to explore."""
_Host = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)


class Engine:
    """Its code starts out quick to make. `optimise` makes it quick to run, even while threads run it."""

    def __init__(self, machine: Machine) -> None:
        self.machine, self.program = machine, machine.program
        self.control = Control.new()
        self.make_move: Callable[[int, int], bytes] | None = None
        """Python's reply for a move that native code has given up."""
        self.is_optimised = False
        self._host = _Host(self._answer)
        self._contexts: list[Context] = []
        self._code: list[Any] = []
        self._sites = Words.new(SITE_WORDS * (FIRST_SITE + len(self.program.sites)))
        with machine.running():
            self.statics = Statics(self.program)
            self.assembly = Assembly(
                self.program, self.statics, narrates=machine.plan.narrates and machine.plan.samples
            )
            self._describe_sites()
        self._link(Effort.TIDYING if self.assembly.size <= _FEW_STATEMENTS else Effort.NONE)
        self._index_constants()

    def _index_constants(self) -> None:
        """Only now can the keys' own `__hash__` be called. The tables stay below the first arena."""
        context = self.context(0)
        context.top, context.steps = context.base, _STEPS_TO_INDEX
        for mapping in self.statics.mappings:
            linked(dicts.build_index)(context, mapping)
        context.base = context.top

    def _describe_sites(self) -> None:
        for number, site in self.program.sites.items():
            if is_stop(site.statement):
                entry = self._sites + SITE_WORDS * number
                entry[1] = _STOPS[site.statement.action.name]
                slots = enumerate(site.saved[:_MOST_BYSTANDERS], 1)
                entry[layout.BYSTANDERS] = sum(1 << slot for slot, each in slots if each in site.bystanders)
                for place, operand in enumerate(site.statement.operands, 1):
                    if isinstance(operand, Constant):
                        entry[2 * place + 1] = int(self.assembly.word(operand))
                    else:
                        entry[2 * place] = 1 + site.saved.index(operand)
        for signature in self.program.functions:
            self.statics.number_of(signature)

    def _link(self, effort: Effort) -> None:
        with self.statics.lock, self.machine.running():
            text = self.assembly.text(writes_out=effort > Effort.NONE)
        self._code.append(code := loaded(object_code(text, effort)))
        addresses = {each: code.get_function_address(name) for each, name in self.assembly.names.items()}
        self._sites[SITE_WORDS * START] = addresses[self.program.procedures[0]]
        for number, site in self.program.sites.items():
            self._sites[SITE_WORDS * number] = addresses.get(site.procedure, 0)
        for signature, procedure in self.program.functions.items():
            self.statics.signatures[signature].room = addresses[procedure]

    def optimise(self) -> None:
        if not self.is_optimised:
            self.is_optimised = True
            self._link(Effort.SOME)

    def context(self, thread: int) -> Context:
        while len(self._contexts) <= thread:
            self._contexts.append(self.new_context())
        return self._contexts[thread]

    def new_context(self) -> Context:
        """One that remembers nothing yet. Its memory lasts as long as it does."""
        arena = Bytes.new(ARENA + SLACK)
        trust = Words.of(array("q", [_TRUST] * len(self.program.procedures)))
        return Context.new(
            arena=arena,
            base=address(arena),
            end=address(arena) + ARENA,
            frames=Words.new(layout.MOST_FRAMES + limits.DEPTH.most),
            log=Words.new(layout.MOST_LOGGED + 8),
            statics=self.statics.words,
            sites=self._sites,
            shared_count=len(self.program.shared),
            host=ctypes.cast(self._host, ctypes.c_void_p).value,
            out=Bytes.new(BUFFER),
            stamp=1,
            thawed=Words.new(layout.MOST_THAWED),
            questions=interned(_REMEMBERED, BUFFER),
            answers=interned(_REMEMBERED, BUFFER),
            answer_of=Words.new(_REMEMBERED),
            cache=Words.new(WORDS_OF_THE_CACHE),
            reply=Bytes.new(BUFFER),
            trust=trust,
            control=self.control,
        )

    @property
    def has_floats(self) -> bool:
        return self.machine.has_floats or any(each.has_floats for each in self._contexts)

    def state(self, text: bytes) -> State:
        shared, *frames = decoded(text, self.statics)
        return State(tuple(frames), shared)

    def text(self, state: State) -> bytearray:
        return encoded((state.shared, *state.frames), self.statics)

    def _answer(self, context: int, question: int, size: int) -> int:
        """Whatever goes wrong here does so again when Python makes the whole move, and is reported then."""
        asker, text = Context(context), ctypes.string_at(question, size)
        try:
            with self.statics.lock, self.machine.running():
                is_move = text[0] == layout.ASK_MOVE and self.make_move
                reply = self.make_move(*struct.unpack("8xqq", text)) if is_move else self._reply(text)  # type: ignore[misc]
        except BaseException:
            reply = b""
        if not 0 < len(reply) < BUFFER // 2:
            reply = bytes([GIVEN_UP])
        ctypes.memmove(address(asker.reply), bytes(reply), len(reply))
        asker.reply_size = len(reply)
        return 0

    def _reply(self, text: bytes) -> bytes:
        """The operands are copies. So no answer is given that would change one, or hold a part of one."""
        machine, decoder = self.machine, Decoder(text, self.statics)
        primitive, operands = PRIMITIVES[REQUESTS[decoder.take()]], decoder.read()
        machine.shared = None
        try:
            result = (machine.summary_of if primitive.name == "summary_of" else primitive.function)(*operands)
        except Exception as error:
            if not machine.can_catch(error) or (
                machine.program.shared and any(isinstance(x, Record) for x in decoder.met)
            ):
                raise
            status, result = RAISED, machine.caught(error)
        else:
            is_change = primitive.effect == "changes" and primitive.name != "summary_of"
            if is_change and (primitive.name not in _IN_PLACE or can_change(operands[0])):
                return b""
            status = ANSWERED
        copies = set(map(id, decoder.met))
        if copies and any(id(each) in copies for each in changeable_within([result], machine.constants)):
            return b""
        return bytes([status]) + encoded(result, self.statics)
