"""The primitives on records, classes and functions, and copies of whole structures."""

from ludometry.rules.backends.native import dicts
from ludometry.rules.backends.native.arena import (
    afford,
    as_truth,
    at,
    bail,
    can_change,
    copy_words,
    kind_of,
    new,
    new_of,
    words_in,
)
from ludometry.rules.backends.native.asking import ask_two
from ludometry.rules.backends.native.freezing import thaw_lasting
from ludometry.rules.backends.native.layout import (
    ASK_DERIVES,
    BAG,
    BAIL,
    BIG_NUMBER,
    CLASS,
    DEEPEST_VALUE,
    DICT,
    FAILED,
    FALSE,
    FLOAT,
    FROZENSET,
    FUNCTION,
    HIDDEN,
    IS_ATOM,
    IS_VALUE,
    LIST,
    NONE,
    OPAQUE,
    RANGE,
    RATIO,
    RECORD,
    SET,
    TEMPLATE,
    TRUE,
    TUPLE,
    UNHANDLED,
    UNSET,
    VIEW,
    WHOLE,
    WORD,
    Context,
    Value,
)
from ludometry.rules.routines import Bytes, Words, address, routine
from ludometry.rules.routines.intrinsics import call_address, scratch

TRUTH = 29
KINDS_OF_TYPES = {
    "bool": (TRUTH,),
    "int": (WHOLE, TRUTH),
    "float": (FLOAT, RATIO),
    "Fraction": (RATIO,),
    "number": (WHOLE, TRUTH, FLOAT, RATIO),
    "str": (WORD,),
    "tuple": (TUPLE,),
    "list": (LIST,),
    "dict": (DICT,),
    "set": (SET,),
    "frozenset": (FROZENSET,),
    "range": (RANGE,),
    "Bag": (BAG,),
    "function": (FUNCTION,),
    "class": (CLASS,),
    "error class": (),
}
"""The word that names a type has a bit for each of its kinds, as its `index`."""
_MOST_ARGUMENTS = 255


@routine
def is_a(context: Context, value: int, name: int) -> int:
    kind = TRUTH if value in (TRUE, FALSE) else kind_of(value)
    return UNHANDLED if kind in (BIG_NUMBER, OPAQUE) else as_truth(at(name).index >> kind & 1 != 0)


@routine(inline=True)
def _class_of(value: int) -> int:
    return at(value).owner if kind_of(value) <= RECORD else 0


@routine
def is_instance(context: Context, value: int, kind: int) -> int:
    if own := _class_of(value):
        is_of_a_class = kind_of(kind) in (CLASS, OPAQUE)
        return (
            TRUE if own == kind else ask_two(context, ASK_DERIVES, own, kind) if is_of_a_class else UNHANDLED
        )
    return FALSE if kind_of(kind) == CLASS else UNHANDLED


@routine
def class_for(context: Context, value: int) -> int:
    return value if kind_of(value) == CLASS else _class_of(value) if _class_of(value) else NONE


@routine(inline=True)
def _field(value: int, own: int, name: int) -> int:
    slot = at(own).items[2 * at(name).room]
    return at(value).items[slot] if 0 <= slot < at(value).size else UNSET


@routine
def method_of(context: Context, value: int, name: int) -> int:
    if not (own := _class_of(value)) or at(name).room < 0:
        return NONE
    member = at(own).items[2 * at(name).room + 1]
    is_hidden = at(value).kind == RECORD and _field(value, own, name) != UNSET
    return member if kind_of(member) == FUNCTION and not is_hidden else NONE


@routine
def attribute_or_unset(context: Context, value: int, name: int) -> int:
    if kind_of(name) != WORD or (own := class_for(context, value)) == NONE:
        return UNSET if kind_of(value) <= FROZENSET else UNHANDLED
    if at(name).room < 0:
        return UNSET
    found = UNSET if own == value else _field(value, own, name)
    return at(own).items[2 * at(name).room + 1] if found == UNSET else found


@routine
def attribute(context: Context, value: int, name: int) -> int:
    found = attribute_or_unset(context, value, name)
    return UNHANDLED if found == UNSET else found


@routine
def set_attribute(context: Context, value: int, name: int, item: int) -> int:
    if kind_of(value) != RECORD or at(value).mark > 0 or at(name).room < 0:
        return UNHANDLED
    own = at(at(value).owner)
    slot = own.items[2 * at(name).room]
    is_fixed = own.extra & IS_VALUE != 0 and not context.base <= value < context.top
    if slot < 0 or is_fixed or (own.extra & IS_VALUE and at(value).items[slot] != UNSET):
        return UNHANDLED
    at(value).items[slot] = item
    return NONE


@routine
def new_instance(context: Context, kind: int) -> int:
    """A class has the kind of its instances in its `room`."""
    own = at(kind)
    made = new(context, own.room, own.size, own.size)
    at(made).owner, at(made).extra = kind, NONE
    for place in range(own.size):
        at(made).items[place] = UNSET
    return made


@routine
def named_tuple(context: Context, kind: int, items: int) -> int:
    made = new(context, TUPLE, at(items).size, 0)
    at(made).owner, at(made).items = kind, at(items).items
    return made


@routine
def extra_of(context: Context, value: int) -> int:
    return at(value).extra if kind_of(value) in (LIST, DICT) and at(value).owner else UNHANDLED


@routine
def set_extra(context: Context, value: int, extra: int) -> int:
    if kind_of(value) not in (LIST, DICT) or not at(value).owner or at(value).mark > 0:
        return bail(context)
    at(value).extra = extra
    return NONE


@routine
def make_function(context: Context, operands: Words, count: int) -> int:
    if (made := new_of(context, FUNCTION, operands + 1, count - 1)) != FAILED:
        at(made).owner = at(operands[0]).owner
    return made


@routine
def captured_by(context: Context, function: int, place: int) -> int:
    return at(function).items[place >> 1]


@routine
def takes_plainly(context: Context, function: int, count: int) -> int:
    return as_truth(kind_of(function) == FUNCTION and at(at(function).owner).size == count >> 1)


@routine
def _call(context: Context, function: int, given: Words, count: int) -> int:
    code, arguments = at(at(function).owner).room, scratch(256)
    if not code or count > _MOST_ARGUMENTS:
        return bail(context)
    copy_words(arguments, given, count)
    arguments[count] = function
    return call_address(code, address(context), address(arguments), 0)


@routine
def invoke(context: Context, operands: Words, count: int) -> int:
    return _call(context, operands[0], operands + 1, count - 1)


@routine
def invoke_with(context: Context, function: int, arguments: int) -> int:
    return _call(context, function, at(arguments).items, at(arguments).size)


@routine
def caught(context: Context) -> int:
    return FAILED if context.error == BAIL else context.error


@routine
def rethrow(context: Context, error: int) -> int:
    context.error = error
    return FAILED


@routine
def checked(context: Context, value: int, name: int) -> int:
    return bail(context) if value == UNSET else value


@routine
def is_constant(context: Context, value: int) -> int:
    return as_truth(value & 7 == 1 and at(value).mark > 0 and can_change(at(value)))


@routine
def fresh_copy(context: Context, value: int) -> int:
    if kind_of(value) != TEMPLATE:
        return value
    if items := at(value).extra:
        return new_of(context, LIST, at(items).items, at(items).size)
    made = thaw_lasting(context, Bytes(address(at(value).items)))
    return bail(context) if made == FAILED else made


@routine(inline=True)
def _is_atom(value: Value) -> bool:
    if value.kind == FUNCTION:
        return at(value.owner).extra == 0
    return value.kind == RECORD and at(value.owner).extra & IS_ATOM != 0


@routine
def _clone(context: Context, value: Value) -> int:
    if not afford(context, value.size):
        return FAILED
    made = new(context, value.kind, value.size, words_in(value))
    copy_words(at(made).items, value.items, words_in(value))
    at(made).owner, at(made).extra = value.owner, value.extra
    return made


@routine
def shallow_copy(context: Context, value: int) -> int:
    is_copied = kind_of(value) in (LIST, DICT, SET, RECORD) and not _is_atom(at(value))
    return _clone(context, at(value)) if is_copied else value


@routine
def _copied(context: Context, word: int, copies: Value) -> int:
    """`copies` is a dict by address."""
    kind = kind_of(word)
    if kind > VIEW or kind == BAG or _is_atom(at(word)):
        return word
    if (place := dicts.place_of(context, copies, word - 1)) >= 0:
        return copies.items[2 * place + 1]
    context.steps -= 1
    made = _clone(context, at(word)) if context.depth < DEEPEST_VALUE else FAILED
    if made == FAILED or (can_change(at(word)) and dicts.put(context, copies, word - 1, made) != NONE):
        return bail(context)
    context.depth += 1
    items, part = at(made).items, 0
    for place in range(words_in(at(made))):
        if part != FAILED:
            items[place] = part = _copied(context, items[place], copies)
    context.depth -= 1
    return FAILED if part == FAILED else made


@routine
def deep_copy(context: Context, value: int) -> int:
    return _copied(context, value, at(new(context, DICT, 0, 0)))


@routine(inline=True)
def _is_shuffled(value: int) -> bool:
    return kind_of(value) == LIST and at(value).size > 0 and at(value).items[0] == HIDDEN


@routine
def is_shuffled(context: Context, value: int) -> int:
    return as_truth(_is_shuffled(value))


@routine
def shuffled_within(context: Context, value: int) -> int:
    """Structures that hold themselves go too deep, and are left to Python."""
    kind = kind_of(value)
    if kind > VIEW or kind == BAG or at(value).mark > 0 or _is_shuffled(value):
        return value if _is_shuffled(value) else NONE
    context.steps -= 1
    if context.depth > DEEPEST_VALUE or not afford(context, at(value).size):
        return bail(context)
    context.depth += 1
    place, found = 0, NONE
    while found == NONE and place < words_in(at(value)):
        found = shuffled_within(context, at(value).items[place])
        place += 1
    context.depth -= 1
    return found
