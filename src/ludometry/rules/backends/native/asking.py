"""Puts a question to Python, and remembers the answer."""

from ludometry.rules.backends.native import freezing
from ludometry.rules.backends.native.arena import at, bail, kind_of
from ludometry.rules.backends.native.caching import cache, cached
from ludometry.rules.backends.native.interning import FULL, add, clear, find, hash_of, intern
from ludometry.rules.backends.native.layout import FAILED, LIST, MET, NONE, TUPLE, UNSET, Context
from ludometry.rules.routines import Bytes, Words, address, routine
from ludometry.rules.routines.intrinsics import call_address, scratch

ANSWERED, RAISED, GIVEN_UP = range(3)
"""The first byte of a reply."""
_GAIN_BY_A_HIT = 4


@routine
def _keep(context: Context, question: Bytes, size: int, answer: Bytes, answer_size: int) -> None:
    number = intern(context.answers, answer, answer_size)
    asked = FULL if number == FULL else add(context.questions, question, size, hash_of(question, size))
    if asked == FULL:
        clear(context.questions)
        clear(context.answers)
    else:
        context.answer_of[asked] = number


@routine(inline=True)
def _known(context: Context, question: Bytes, size: int) -> int:
    """The address of the answer, or 0."""
    asked = find(context.questions, question, size, hash_of(question, size))
    return (
        0 if asked < 0 else address(context.answers.text + context.answers.starts[context.answer_of[asked]])
    )


@routine(inline=True)
def _write(context: Context, request: int, operands: Words, count: int) -> bool:
    freezing.begin(context)
    freezing.put(context, request)
    freezing.put_head(context, TUPLE, count)
    return freezing.freeze(context, operands, count)


@routine
def ask(context: Context, request: int, operands: Words, count: int) -> int:
    """This may happen in the middle of freezing, when a set has to be put in order."""
    if (value := cached(context, 2 * request, operands, count, FAILED)) != FAILED:
        return value
    return _ask_afresh(context, request, operands, count)


@routine(inline=False)
def _ask_afresh(context: Context, request: int, operands: Words, count: int) -> int:
    start, stamp, met = context.out_size, context.stamp, context.met
    is_written = _write(context, request, operands, count)
    question, size = context.out + start, context.out_size - start
    context.out_size = start
    if not context.met:
        context.stamp, context.met = stamp, met
    if not is_written:
        return bail(context)
    if not (answer := _known(context, question, size)):
        call_address(context.host, address(context), address(question), size)
        answer = address(context.reply)
        if context.reply[0] != GIVEN_UP:
            _keep(context, question, size, context.reply, context.reply_size)
    status = Bytes(answer)[0]
    if status == GIVEN_UP or (value := freezing.thaw(context, Bytes(answer + 1))) == FAILED:
        return bail(context)
    if status == RAISED:
        context.error = value
        return FAILED
    cache(context, 2 * request, operands, count, value)
    return value


@routine
def ask_two(context: Context, request: int, left: int, right: int) -> int:
    operands = scratch(2)
    operands[0], operands[1] = left, right
    return ask(context, request, operands, 2)


@routine(inline=True)
def _write_call(context: Context, function: int, arguments: int) -> bool:
    """Whether a call is one to remember. A function whose calls seldom repeat loses its trust."""
    if function >= 0 and context.trust[function >> 1] <= 0:
        return False
    for place in range(at(arguments).size):
        if kind_of(each := at(arguments).items[place]) == LIST and at(each).mark <= 0:
            return False
    return (
        _write(context, function << 32 | 1 << 31, at(arguments).items, at(arguments).size) and not context.met
    )


@routine
def recall(context: Context, function: int, arguments: int) -> int:
    items, count = at(arguments).items, at(arguments).size
    if function >= 0 and context.trust[function >> 1] <= 0:
        return UNSET
    if (value := cached(context, function | 1, items, count, UNSET)) != UNSET:
        if function >= 0:
            context.trust[function >> 1] += _GAIN_BY_A_HIT
        return value
    return _recall_frozen(context, function, arguments)


@routine(inline=False)
def _recall_frozen(context: Context, function: int, arguments: int) -> int:
    start, items, count = context.out_size, at(arguments).items, at(arguments).size
    is_fit = _write_call(context, function, arguments)
    answer = _known(context, context.out + start, context.out_size - start) if is_fit else 0
    context.out_size = start
    if function >= 0:
        context.trust[function >> 1] += _GAIN_BY_A_HIT if answer else -1
    if not answer or (value := freezing.thaw(context, Bytes(answer))) == FAILED:
        return UNSET
    cache(context, function | 1, items, count, value)
    return value


@routine
def meet(context: Context, site: int, values: int) -> int:
    if context.meeting == site >> 1:
        context.meeting, known = MET, scratch(2)
        known[0], known[1] = values, context.shared
        freezing.begin(context)
        freezing.put(context, 0)  # No state begins so.
        if not freezing.freeze(context, known, 2):
            return bail(context)
    return NONE


@routine
def remember(context: Context, function: int, arguments: int, result: int) -> int:
    start, results = context.out_size, scratch(1)
    results[0] = result
    if _write_call(context, function, arguments):
        middle = context.out_size
        if freezing.freeze(context, results, 1) and not context.met:
            _keep(
                context, context.out + start, middle - start, context.out + middle, context.out_size - middle
            )
    context.out_size = start
    return NONE
