"""The commonest case of the commonest primitives, in LLVM's text. Any other case goes to the label `slow`."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import count

from ludometry.rules.backends.native.layout import (
    DONE,
    FALSE,
    FROZENSET,
    HEADER,
    HIDDEN,
    IS_VALUE,
    LIST,
    NONE,
    RECORD,
    SMALL,
    TRUE,
    UNSET,
    WORD,
    Context,
    Value,
)
from ludometry.rules.routines import address

_ROOM_OF_A_NEW_LIST = 8
_numbers = count()


def _only_if(test: str) -> str:
    number = next(_numbers)
    return f"%c{number} = {test}\nbr i1 %c{number}, label %l{number}, label %slow, !prof !1\nl{number}:\n"


def _read(name: str, owner: str, offset: int, kind: str = "i64") -> str:
    return (
        f"%{name}.at = getelementptr i8, ptr %{owner}, i64 {offset}\n%{name} = load {kind}, ptr %{name}.at\n"
    )


def _field(name: str, owner: str = "value", field: str = "") -> str:
    """The address in a word is one too high."""
    field = field or name
    return _read(name, owner, Value.offset(field) - 1, "ptr" if field in ("items", "owner") else "i64")


def _truth(test: str) -> str:
    """Two ways out, so that each can go straight on to where the truth is tested."""
    n = next(_numbers)
    return f"%c{n} = {test}\nbr i1 %c{n}, label %yes{n}, label %no{n}\n" + (
        f"yes{n}:\nret i64 {TRUE}\nno{n}:\nret i64 {FALSE}\n"
    )


def _if(test: str, then: str) -> str:
    """`then` has to return."""
    n = next(_numbers)
    return f"%c{n} = {test}\nbr i1 %c{n}, label %yes{n}, label %no{n}\nyes{n}:\n{then}no{n}:\n"


def _whole(*operands: str) -> str:
    tags = f"%tags = or i64 %{operands[0]}, %{operands[-1]}\n%tag = and i64 %tags, 1\n"
    return tags + _only_if("icmp eq i64 %tag, 0")


def _checked(operation: str, right: str = "%a1", *, may_fall: bool = True) -> str:
    """The least word is no number either, so that each can be negated."""
    return (
        f"%both = call {{i64, i1}} @llvm.s{operation}.with.overflow.i64(i64 %a0, i64 {right})\n"
        "%result = extractvalue {i64, i1} %both, 0\n%over = extractvalue {i64, i1} %both, 1\n"
        + _only_if("xor i1 %over, true")
        + _only_if(f"icmp ne i64 %result, {-2 * SMALL}") * may_fall
        + "ret i64 %result\n"
    )


_BOTH_WHOLE = _whole("a0", "a1")
_VALUE = "%value = inttoptr i64 %a0 to ptr\n"
_OBJECT = "%low = and i64 %a0, 7\n" + _only_if("icmp eq i64 %low, 1") + _VALUE + _field("kind")
_GUARD = "; guard\n"
"""Marks where a guarded operation makes sure that its container has no class, and is not shuffled."""
_UNGUARDED = (
    _field("class", field="owner")
    + _only_if("icmp eq ptr %class, null")
    + _field("contents", field="items")
    + "%first = load i64, ptr %contents\n"
    + _only_if(f"icmp ne i64 %first, {HIDDEN}")
)
_SEQUENCE = _OBJECT + _only_if(f"icmp ule i64 %kind, {LIST}") + _GUARD + _field("size") + _field("items")
_CONTAINER = _OBJECT + _only_if(f"icmp ule i64 %kind, {FROZENSET}") + _GUARD + _field("size")
_UNTRUSTED = (
    _only_if("icmp sge i64 %a0, 0")
    + _read("trusts", "context", Context.offset("trust"), "ptr")
    + "%trust.at = getelementptr i32, ptr %trusts, i64 %a0\n%trust = load i64, ptr %trust.at\n"
    + _only_if("icmp sle i64 %trust, 0")
)
_OWN = _field("mark") + _only_if("icmp sle i64 %mark, 0")
_PLACE = "%place = call i64 @llvm.fshr.i64(i64 %a1, i64 %a1, i64 1)\n"
"""A rotation: the tag of what is no whole number makes it too large."""
_AT_PLACE = "%item.at = getelementptr i64, ptr %items, i64 %place\n"
_IN_RANGE = _PLACE + _only_if("icmp ult i64 %place, %size") + _AT_PLACE
_GIVE_ITEM = "%item = load i64, ptr %item.at\nret i64 %item\n"
_SLOT = (
    _OBJECT
    + _only_if(f"icmp eq i64 %kind, {RECORD}")
    + "%name = inttoptr i64 %a1 to ptr\n"
    + _field("number", "name", "room")
    + _only_if("icmp sge i64 %number, 0")
    + _field("owner")
    + _field("slots", "owner", "items")
    + "%slot.at = getelementptr [2 x i64], ptr %slots, i64 %number\n%place = load i64, ptr %slot.at\n"
    + _only_if("icmp sge i64 %place, 0")
    + _field("items")
    + _AT_PLACE
)
_RELATIONS = {
    "equal": "eq",
    "unequal": "ne",
    "less": "slt",
    "at_most": "sle",
    "greater": "sgt",
    "at_least": "sge",
}
_NOT_NEGATIVE = _BOTH_WHOLE + _only_if("icmp sge i64 %a0, 0") + _only_if("icmp sgt i64 %a1, 0")

CASES = {
    **{name: _BOTH_WHOLE + _truth(f"icmp {sign} i64 %a0, %a1") for name, sign in _RELATIONS.items()},
    **dict.fromkeys(("add", "add_in_place"), _BOTH_WHOLE + _checked("add")),
    **dict.fromkeys(("subtract", "subtract_in_place"), _BOTH_WHOLE + _checked("sub")),
    "multiply": _BOTH_WHOLE + "%half = ashr i64 %a1, 1\n" + _checked("mul", "%half"),
    "remainder": _NOT_NEGATIVE + "%rest = urem i64 %a0, %a1\nret i64 %rest\n",
    "floor_divide": _NOT_NEGATIVE + "%times = udiv i64 %a0, %a1\n%word = shl i64 %times, 1\nret i64 %word\n",
    "greater_of": _BOTH_WHOLE + "%best = call i64 @llvm.smax.i64(i64 %a0, i64 %a1)\nret i64 %best\n",
    "lesser_of": _BOTH_WHOLE + "%best = call i64 @llvm.smin.i64(i64 %a0, i64 %a1)\nret i64 %best\n",
    **dict.fromkeys(("roughened", "truncated", "positive"), _whole("a0") + "ret i64 %a0\n"),
    "overwrite": _whole("a0") + "ret i64 %a1\n",
    "truth": "".join(_if(f"icmp eq i64 %a0, {each}", f"ret i64 {each}\n") for each in (TRUE, FALSE))
    + "%tag = and i64 %a0, 1\n"
    + _if("icmp eq i64 %tag, 0", _truth("icmp ne i64 %a0, 0"))
    + _CONTAINER
    + _truth("icmp ne i64 %size, 0"),
    "checked": _only_if(f"icmp ne i64 %a0, {UNSET}") + "ret i64 %a0\n",
    "length": _CONTAINER + "%word = shl i64 %size, 1\nret i64 %word\n",
    "sequence_of": _SEQUENCE + "ret i64 %a0\n",
    "unpacked": _SEQUENCE + _PLACE + _only_if("icmp eq i64 %place, %size") + "ret i64 %a0\n",
    "item": _SEQUENCE + _IN_RANGE + _GIVE_ITEM,
    "item_or_done": _SEQUENCE
    + _PLACE
    + _if("icmp uge i64 %place, %size", f"ret i64 {DONE}\n")
    + _AT_PLACE
    + _GIVE_ITEM,
    "set_item": _SEQUENCE
    + _only_if(f"icmp eq i64 %kind, {LIST}")
    + _OWN
    + _IN_RANGE
    + f"store i64 %a2, ptr %item.at\nret i64 {NONE}\n",
    "append": _SEQUENCE
    + _only_if(f"icmp eq i64 %kind, {LIST}")
    + _OWN
    + _field("room")
    + "%place = call i64 @llvm.smin.i64(i64 %size, i64 999)\n"
    + _only_if("icmp eq i64 %place, %size")
    + _only_if("icmp slt i64 %size, %room")
    + _AT_PLACE
    + "store i64 %a1, ptr %item.at\n"
    + f"%more = add i64 %size, 1\nstore i64 %more, ptr %size.at\nret i64 {NONE}\n",
    "face_of": _VALUE + _field("items") + _PLACE + _AT_PLACE + _GIVE_ITEM,
    "fresh_copy": _whole("a0") + "ret i64 %a0\n",
    "attribute": _SLOT
    + "%item = load i64, ptr %item.at\n"
    + _only_if(f"icmp ne i64 %item, {UNSET}")
    + "ret i64 %item\n",
    "set_attribute": _SLOT
    + _OWN
    + _field("flags", "owner", "extra")
    + f"%is_value = and i64 %flags, {IS_VALUE}\n"
    + _only_if("icmp eq i64 %is_value, 0")
    + f"store i64 %a2, ptr %item.at\nret i64 {NONE}\n",
    "method_of": "%low = and i64 %a0, 7\n"
    + _if("icmp ne i64 %low, 1", f"ret i64 {NONE}\n")
    + _VALUE
    + _field("owner")
    + _only_if("icmp eq ptr %owner, null")
    + f"ret i64 {NONE}\n",
    "recall": _UNTRUSTED + f"ret i64 {UNSET}\n",
    "remember": _UNTRUSTED + f"ret i64 {NONE}\n",
}

_FROM_THE_END = (
    _SEQUENCE
    + "%back = ashr i64 %a1, 1\n%place = add i64 %size, %back\n"
    + _only_if("icmp sge i64 %place, 0")
    + _AT_PLACE
    + _GIVE_ITEM
)
_RISING = _BOTH_WHOLE + _checked("add", may_fall=False)
_WITH_A_WORD = {
    name: _OBJECT + _only_if(f"icmp eq i64 %kind, {WORD}") + _truth(f"icmp {_RELATIONS[name]} i64 %a0, %a1")
    for name in ("equal", "unequal")
}
_NAME = re.compile(r"(?<=%)(?!context\b|a\d\b)[\w.]+|^[\w.]+(?=:)", re.MULTILINE)


def case_for(name: str, constants: Sequence[object], words: Sequence[str], *, is_guarded: bool) -> str | None:
    """The case that suits the operands that are constants. The others are None there."""
    text, (first, last) = CASES.get(name), (constants[0], constants[-1]) if constants else (None, None)
    if name == "item" and type(last) is int and -SMALL < last < 0:
        text = _FROM_THE_END
    elif name in _WITH_A_WORD and type(last) is str:
        text = _WITH_A_WORD[name]
    elif name in ("add", "add_in_place") and type(last) is int and last >= 0:
        text = _RISING
    if not text or (is_guarded and name.endswith("attribute")):
        return None
    if type(first) is tuple and name in ("item", "item_or_done"):
        items = address(Value(int(words[0]) - 1).items)
        known = f"%size = add i64 {len(first)}, 0\n%items = inttoptr i64 {items} to ptr\n"
        text = text.replace(_SEQUENCE, known)
    return text.replace(_GUARD, _UNGUARDED * is_guarded)


@cache
def _template(text: str) -> str:
    named = _NAME.sub(r"\g<0>.{n}", text.replace("{", "{{").replace("}", "}}"))
    returning = re.sub(r"^ret (.*)", r"store \1, ptr %result\nbr label %done.{n}", named, flags=re.MULTILINE)
    return re.sub(r"%a(\d)\b", r"{\1}", returning)


def written_out(text: str, operands: Sequence[str], number: int) -> str:
    """A case within a procedure. It goes to `slow.number`, or stores `%result` and goes to `done.number`."""
    return _template(text).format(*operands, n=number)


def _of_context(name: str) -> str:
    return _read(name, "context", Context.offset(name))


def _setting(field: str, value: str) -> str:
    place = f"%{field}.to = getelementptr i8, ptr %value, i64 {Value.offset(field)}"
    return f"{place}\nstore {value}, ptr %{field}.to\n"


DECLARATIONS = f"""
declare {{i64, i1}} @llvm.sadd.with.overflow.i64(i64, i64)
declare {{i64, i1}} @llvm.ssub.with.overflow.i64(i64, i64)
declare {{i64, i1}} @llvm.smul.with.overflow.i64(i64, i64)
declare i64 @llvm.smax.i64(i64, i64)
declare i64 @llvm.smin.i64(i64, i64)
declare i64 @llvm.fshr.i64(i64, i64, i64)
!0 = !{{!"branch_weights", i32 1, i32 20000}}
!1 = !{{!"branch_weights", i32 2000, i32 1}}

define internal ptr @new(ptr %context, i64 %kind, i64 %size) nounwind alwaysinline {{
{_of_context("top")}
%value = inttoptr i64 %top to ptr
%first = getelementptr i8, ptr %value, i64 {HEADER}
%end = getelementptr i64, ptr %first, i64 %size
store ptr %end, ptr %top.at
{_setting("kind", "i64 %kind")}{_setting("mark", "i64 0")}{_setting("owner", "i64 0")}
{_setting("size", "i64 %size")}{_setting("items", "ptr %first")}{_setting("room", "i64 %size")}
{_setting("extra", "i64 0")}{_setting("index", "i64 0")}
ret ptr %value
}}

define internal i64 @empty_list(ptr %context) nounwind alwaysinline {{
%value = call ptr @new(ptr %context, i64 {LIST}, i64 {_ROOM_OF_A_NEW_LIST})
{_setting("size", "i64 0")}
%address = ptrtoint ptr %value to i64
%word = add i64 %address, 1
ret i64 %word
}}

define internal i1 @is_spent(ptr %context) nounwind alwaysinline {{
{_of_context("steps")}{_of_context("top")}{_of_context("end")}
%left = sub i64 %steps, 1
store i64 %left, ptr %steps.at
%room = sub i64 %end, %top
%either = or i64 %left, %room
%is_spent = icmp slt i64 %either, 0
ret i1 %is_spent
}}
"""
