"""Writes a program as LLVM's text.

Each procedure takes the context, the address of its arguments, and 0; or else the items of a frame and the
number of its site. Each primitive becomes a small function with its quickest case. That is quick to compile.
Code that is to be quick to run has those cases written out.
"""

from collections.abc import Iterable, Sequence
from itertools import count

from ludometry.rules import limits
from ludometry.rules.backends.native import asking, quick_cases
from ludometry.rules.backends.native.layout import (
    BAIL,
    FAILED,
    FALSE,
    HEADER,
    LIST,
    MOST_FRAMES,
    NONE,
    SUSPENDED,
    TRUE,
    TUPLE,
    UNHANDLED,
    Context,
)
from ludometry.rules.backends.native.runtime import OF_PRIMITIVES, address_of
from ludometry.rules.backends.native.statics import Statics
from ludometry.rules.compiler.ir import (
    Block,
    Constant,
    Operand,
    Procedure,
    Program,
    Site,
    Statement,
    Variable,
)
from ludometry.rules.compiler.sites import is_stop
from ludometry.rules.primitives import PRIMITIVES

REQUESTS = tuple(
    dict.fromkeys(["equal", "less", "order_between", "derives_from", "add", "move", *PRIMITIVES])
)
"""What native code can ask of Python, by number."""
_TAKE_ANY_NUMBER = ("make_dict", "make_function", "invoke")
_NEVER_FAIL = (
    "face_of",
    "card_of_kind",
    "captured_by",
    "is_shuffled",
    "method_of",
    "class_for",
    "takes_plainly",
)


def needed(program: Program) -> list[Procedure]:
    """What is only solved apart is left to Python."""
    found = list(dict.fromkeys([program.procedures[0], *program.functions.values()]))
    for procedure in found:
        callees = (each.action for each in procedure.statements() if isinstance(each.action, Procedure))
        found += [each for each in dict.fromkeys(callees) if each not in found]
    return found


class Assembly:
    def __init__(self, program: Program, statics: Statics, *, narrates: bool) -> None:
        self._program, self._statics = program, statics
        self._tells = narrates or program.traits.has_secrets
        self.names = {each: f"p{number}" for number, each in enumerate(needed(program))}
        self._words: dict[int, str] = {}
        self._numbers = count()
        self._lines: list[str] = []
        self.size = sum(not self._is_idle(each) for own in self.names for each in own.statements())

    def _is_idle(self, statement: Statement) -> bool:
        name = statement.action.name
        return name == "keep" or (name == "tell" and not self._tells)

    def text(self, *, writes_out: bool) -> str:
        self._wrappers: dict[str, str] = {}
        self._writes_out = writes_out
        procedures = list(map(self._procedure, self.names))
        return "\n".join([quick_cases.DECLARATIONS, *self._wrappers.values(), *procedures])

    def word(self, constant: Constant) -> str:
        if id(constant.value) not in self._words:
            self._words[id(constant.value)] = str(self._statics.word_of(constant.value))
        return self._words[id(constant.value)]

    def _emit(self, text: str) -> str:
        self._lines.append(f"%t{(number := next(self._numbers))} = {text}")
        return f"%t{number}"

    def _slot(self, variable: Variable) -> str:
        return self._slots.setdefault(variable, f"%v{len(self._slots)}")

    def _value(self, operand: Operand) -> str:
        return (
            self.word(operand)
            if isinstance(operand, Constant)
            else self._emit(f"load i64, ptr {self._slot(operand)}")
        )

    def _store(self, target: Variable | None, value: str) -> None:
        if target:
            self._lines.append(f"store i64 {value}, ptr {self._slot(target)}")

    def _item(self, items: str, place: int | str) -> str:
        return self._emit(f"getelementptr i64, ptr {items}, i64 {place}")

    def _field(self, name: str) -> str:
        return self._item("%context", Context.offset(name) // 8)

    def _adding(self, name: str, amount: int) -> str:
        """Add to a field of the context, and give what it was before."""
        before = self._emit(f"load i64, ptr {(place := self._field(name))}")
        self._lines.append(f"store i64 {self._emit(f'add i64 {before}, {amount}')}, ptr {place}")
        return before

    def _unless(self, test: str, label: str) -> None:
        """Go on, but in the rare case that a test holds."""
        later = f"b{next(self._numbers)}"
        self._lines += [f"br i1 {self._emit(test)}, label %{label}, label %{later}, !prof !0", f"{later}:"]

    def _procedure(self, procedure: Procedure) -> str:
        blocks = procedure.blocks()
        self._slots: dict[Variable, str] = {}
        self._labels = {block: f"b{next(self._numbers)}" for block in blocks}
        self._lines, self._most_arguments, self._is_recursive = [], 1, procedure.is_recursive
        if procedure.is_recursive:
            self._unless(f"icmp sge i64 {self._adding('depth', 1)}, {limits.DEPTH.most}", "bail")
        sites = [block.site for block in blocks if block.site and block.site.has_frame]
        cases = " ".join(f"i64 {site.number}, label %site{site.number}" for site in sites)
        self._lines += [f"switch i64 %site, label %begin [{cases}]", "begin:"]
        self._load(procedure.parameters, 0)
        self._lines.append(f"br label %{self._labels[procedure.entry]}")
        for site in sites:
            self._resume(site)
        for block in blocks:
            self._block(block)
        self._lines.append("bail:")
        self._lines += [f"store i64 {BAIL}, ptr {self._field('error')}", "br label %failed", "failed:"]
        self._return(str(FAILED))
        head = f"define i64 @{self.names[procedure]}(ptr %context, ptr %given, i64 %site) nounwind {{"
        slots = [f"{slot} = alloca i64" for slot in ("%result", *self._slots.values())]
        return "\n".join(
            [head, f"%arguments = alloca [{self._most_arguments} x i64]", *slots, *self._lines, "}"]
        )

    def _load(self, variables: Iterable[Variable], first: int) -> None:
        for place, variable in enumerate(variables, first):
            self._store(variable, self._emit(f"load i64, ptr {self._item('%given', place)}"))

    def _return(self, value: str) -> None:
        if self._is_recursive:
            self._adding("depth", -1)
        self._lines.append(f"ret i64 {value}")

    def _on_failure(self, block: Block) -> str:
        return self._labels[block.handler] if block.handler else "failed"

    def _resume(self, site: Site) -> None:
        self._lines.append(f"site{site.number}:")
        self._load(site.saved, 1)
        sent = self._emit(f"load i64, ptr {self._field('sent')}")
        if not is_stop(site.statement):
            self._unless(f"icmp eq i64 {sent}, {FAILED}", self._on_failure(site.block))
        self._store(site.statement.target, sent)
        self._lines.append(f"br label %{self._labels[site.block.successors[0]]}")

    def _block(self, block: Block) -> None:
        self._lines.append(f"{self._labels[block]}:")
        for statement in block.statements[: -1 if block.site else None]:
            self._store(statement.target, self._result(statement, self._on_failure(block)))
        labels = [f"label %{self._labels[each]}" for each in block.successors]
        if block.site:
            self._site(block.site, labels[0])
        elif not labels:
            self._return(self._value(block.result))
        elif block.test:
            self._lines.append(
                f"br i1 {self._emit(f'icmp eq i64 {self._value(block.test)}, {TRUE}')}, {', '.join(labels)}"
            )
        else:
            self._lines.append(f"br {labels[0]}")

    def _site(self, site: Site, later: str) -> None:
        if not is_stop(site.statement):
            result = self._result(site.statement, self._on_failure(site.block))
            self._unless(f"icmp eq i64 {result}, {SUSPENDED}", f"save{site.number}")
            self._store(site.statement.target, result)
            self._lines += [f"br {later}", f"save{site.number}:"]
        for each in site.before_saving:
            self._store(each.target, self._result(each, "bail"))
        if site.has_frame:
            frame = self._new(TUPLE, [str(site.number << 1), *map(self._value, site.saved)])
            self._unless(f"icmp sge i64 {(place := self._adding('frame_count', 1))}, {MOST_FRAMES}", "bail")
            frames = self._emit(f"load ptr, ptr {self._field('frames')}")
            self._lines.append(f"store i64 {frame}, ptr {self._item(frames, place)}")
        self._return(str(SUSPENDED))

    def _new(self, kind: int, items: Sequence[str]) -> str:
        made = self._emit(f"call ptr @new(ptr %context, i64 {kind}, i64 {len(items)})")
        self._lines += [
            f"store i64 {x}, ptr {self._item(made, HEADER // 8 + at)}" for at, x in enumerate(items)
        ]
        return self._emit(f"add i64 {self._emit(f'ptrtoint ptr {made} to i64')}, 1")

    def _passing(self, values: Sequence[str]) -> None:
        self._most_arguments = max(self._most_arguments, len(values))
        self._lines += [f"store i64 {x}, ptr {self._item('%arguments', at)}" for at, x in enumerate(values)]

    def _result(self, statement: Statement, on_failure: str) -> str:
        if self._is_idle(statement):
            return str(NONE)
        name, given = statement.action.name, list(map(self._value, statement.operands))
        match name:
            case "move" | "in_any_order":
                return given[0]
            case "is_same":
                return self._emit(
                    f"select i1 {self._emit(f'icmp eq i64 {given[0]}, {given[1]}')}, i64 {TRUE}, i64 {FALSE}"
                )
            case "negation":
                return self._emit(f"xor i64 {given[0]}, {TRUE ^ FALSE}")
            case "make_list" if not given:
                return self._emit("call i64 @empty_list(ptr %context)")
            case "make_tuple" | "make_list":
                return self._new(TUPLE if name == "make_tuple" else LIST, given)
            case "shared_variables":
                return self._emit(f"load i64, ptr {self._field('shared')}")
            case "step":
                self._unless("call i1 @is_spent(ptr %context)", "bail")
                return str(NONE)
        if case := self._quick_case(statement, given):
            self._lines += [quick_cases.written_out(case, given, number := next(self._numbers))]
            self._lines.append(f"slow.{number}:")
        result = self._call(statement, given)
        if name not in _NEVER_FAIL:
            self._unless(f"icmp eq i64 {result}, {FAILED}", on_failure)
        if not case:
            return result
        self._lines += [f"store i64 {result}, ptr %result", f"br label %done.{number}", f"done.{number}:"]
        return self._emit("load i64, ptr %result")

    def _quick_case(self, statement: Statement, given: Sequence[str]) -> str | None:
        action = statement.action
        primitive = action.guarded if isinstance(action, Procedure) else action
        if not (primitive and self._writes_out):
            return None
        constants = [each.value if isinstance(each, Constant) else None for each in statement.operands]
        return quick_cases.case_for(primitive.name, constants, given, is_guarded=primitive is not action)

    def _call(self, statement: Statement, given: Sequence[str]) -> str:
        action = statement.action
        if isinstance(action, Procedure):
            self._passing(given)
            return self._emit(f"call i64 @{self.names[action]}(ptr %context, ptr %arguments, i64 0)")
        own = action.name
        if own == "real_function" and len(given) == 2:
            own = f"real_{getattr(statement.operands[0], 'value', '')}"
        has_case = not self._writes_out and action.name in quick_cases.CASES
        if (key := f"{own}.{len(given)}") not in self._wrappers:
            self._wrappers[key] = _wrapper(key, action.name, own, len(given))
            if has_case:
                self._wrappers[key] += _with_case(key, action.name, len(given))
        callee = key if has_case else f"{key}.slow"
        return self._emit(f'call i64 @"{callee}"(ptr %context{"".join(f", i64 {each}" for each in given)})')


def _parameters(size: int) -> str:
    return "ptr %context" + "".join(f", i64 %a{place}" for place in range(size))


def _wrapper(key: str, name: str, own: str, size: int) -> str:
    """The routine of a primitive, and then Python."""
    listed = _parameters(size)
    storing = [f"%operands = alloca [{size + 1} x i64]"]
    for place in range(size):
        storing += [
            f"%p{place} = getelementptr i64, ptr %operands, i64 {place}",
            f"store i64 %a{place}, ptr %p{place}",
        ]
    request = f"ptr %context, i64 {REQUESTS.index(name)}, ptr %operands, i64 {size}"
    texts = [
        f'define internal i64 @"{key}.ask"({listed}) nounwind noinline optnone {{',
        *storing,
        f"%found = call i64 inttoptr (i64 {address_of(asking.ask)} to ptr)({request})",
        "ret i64 %found }",
        f'define internal i64 @"{key}.slow"({listed}) nounwind noinline {{',
    ]
    if routine := OF_PRIMITIVES.get(own):
        passed = f"ptr %context, ptr %operands, i64 {size}" if name in _TAKE_ANY_NUMBER else listed
        texts += storing if name in _TAKE_ANY_NUMBER else []
        texts += [
            f"%found = call i64 inttoptr (i64 {address_of(routine)} to ptr)({passed})",
            f"%is_left = icmp eq i64 %found, {UNHANDLED}",
            "br i1 %is_left, label %ask, label %done, !prof !0",
            "done: ret i64 %found",
            "ask:",
        ]
    texts.append(f'%asked = tail call i64 @"{key}.ask"({listed})\nret i64 %asked }}')
    return "\n".join(texts)


def _with_case(key: str, name: str, size: int) -> str:
    listed = _parameters(size)
    head = f'\ndefine internal i64 @"{key}"({listed}) nounwind {{'
    slow = f'slow: %slowly = tail call i64 @"{key}.slow"({listed})\nret i64 %slowly }}'
    return "\n".join([head, quick_cases.CASES[name], slow])
