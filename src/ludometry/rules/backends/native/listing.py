"""Lists the options of a stage, and the arrivals that they lead to."""

from ludometry.rules.backends.native import freezing
from ludometry.rules.backends.native.arena import at, copy_words
from ludometry.rules.backends.native.chance import is_halted
from ludometry.rules.backends.native.hands import fill_hand, next_hand
from ludometry.rules.backends.native.interning import FULL, add, clear, find, hash_of
from ludometry.rules.backends.native.layout import (
    BROKEN,
    BYSTANDERS,
    DEAL,
    DECIDE,
    FAILED,
    FINE,
    HALTED,
    MET,
    NONE,
    OUT_OF_ROOM,
    SITE_WORDS,
    SUSPENDED,
    TOO_WIDE,
    TRUE,
    TUPLE,
    Context,
    Value,
)
from ludometry.rules.backends.native.playing import (
    dealt,
    freeze_state,
    operand,
    resume,
    site_of,
    start,
    state_now,
    stop_at,
)
from ludometry.rules.backends.native.searching import (
    OF_LABEL,
    STACK,
    WIDEST,
    Searcher,
    Shape,
    asked,
    number_in,
)
from ludometry.rules.compiler.ir import START
from ludometry.rules.routines import Bytes, Int32s, Words, address, routine
from ludometry.rules.routines.intrinsics import add_atomically, copy_bytes, place_of, publish, read_afresh

_NO_CHOICE = -1


@routine(inline=False)
def _add_arrival(searcher: Searcher, result: int) -> int:
    """Number the state and the label of the move that has just been made."""
    context, stages = searcher.context, searcher.stages
    begins = context.out_size
    if not freeze_state(context, result):
        return BROKEN
    middle = context.out_size
    freezing.begin(context)
    freezing.put_head(context, TUPLE, context.log_size)
    if not freezing.freeze(context, context.log, context.log_size):
        return BROKEN
    stage = number_in(stages, stages.positions, context.out + begins, middle - begins)
    label = number_in(stages, stages.labels, context.out + middle, context.out_size - middle)
    if stage == FULL or label == FULL:
        return OUT_OF_ROOM
    if not (stages.is_label_known[label] or asked(context, OF_LABEL, label)):
        return BROKEN
    searcher.arrivals[searcher.arrival_count], searcher.arrivals[searcher.arrival_count + 1] = stage, label
    searcher.arrival_count += 2
    return FINE


@routine(inline=True)
def _add_to_key(context: Context, log: Words, size: int) -> bool:
    for entry in range(0, size, 2):
        if not freezing.freeze_word(context, log + (entry + 1)):
            return False
        # The shares are a constant, so their address tells them apart.
        Words(address(context.out + context.out_size))[0] = log[entry]
        context.out_size += 8
    return True


@routine(inline=True)
def _arrive(searcher: Searcher, result: int, begins: int, end: int, option: int, logged: int) -> int:
    """List the move that has just been made as an option. Most arrivals of a stage come many times over.

    A move that has met is known by what it met with, from `begins` on, and what it had `logged` before.
    """
    context, keys = searcher.context, searcher.arrival_keys
    if context.meeting == MET:
        is_known = result != FAILED and _add_to_key(context, searcher.earlier_log, logged)
    else:
        is_known = freeze_state(context, result) and _add_to_key(context, context.log, context.log_size)
    if not is_known:
        return BROKEN
    text, size = context.out + begins, context.out_size - begins
    if (arrival := find(keys, text, size, hashed := hash_of(text, size))) < 0:
        if (arrival := add(keys, text, size, hashed)) == FULL:
            return TOO_WIDE
        searcher.ways[2 * arrival], searcher.ways[2 * arrival + 1] = end, option
        if status := _add_arrival(searcher, result):
            return status
    context.out_size = begins
    searcher.options[searcher.option_count] = arrival
    searcher.option_count += 1
    return FINE


@routine(inline=True)
def _take_option(searcher: Searcher, state: Value, option: int, logged: int) -> int:
    context = searcher.context
    result = resume(context, state, option << 1)
    copy_words(context.log + context.log_size, searcher.earlier_log, logged)
    context.log_size += logged
    return result


@routine
def _list_choice(searcher: Searcher, end: int) -> int:
    """Make the moves of the choice that the game has just stopped at, which is not stored."""
    context, frame = searcher.context, searcher.context.frames[0]
    count, logged = at(operand(context, frame, 0)).size, context.log_size
    if count > WIDEST:
        return TOO_WIDE
    if operand(context, frame, 2) == TRUE:
        searcher.for_least |= 1 << (operand(context, frame, 1) >> 1)
        searcher.options[searcher.option_count - 1] = -count
    else:
        searcher.for_most |= 1 << (operand(context, frame, 1) >> 1)
        searcher.options[searcher.option_count - 1] = count
    if context.meeting == MET:  # So the options may depend on the bystanders.
        context.meeting = context.out_size = searcher.can_share = 0
    copy_words(searcher.earlier_log, context.log, logged)
    state = state_now(context)
    can_change = not freezing.is_changeless(state, 0)
    if can_change and not freeze_state(context, SUSPENDED):
        return BROKEN
    top, meeting, begins = context.top, context.meeting, context.out_size
    for option in range(count):
        context.top, context.meeting = top, meeting
        if can_change and (state := freezing.thaw(context, context.out)) == FAILED:
            return OUT_OF_ROOM
        result = _take_option(searcher, at(state), option, logged)
        if status := _arrive(searcher, result, begins, end, option, logged):
            return status
    return FINE


@routine(inline=True)
def _is_full(searcher: Searcher) -> bool:
    return searcher.option_count + 2 * WIDEST > STACK or searcher.arrival_count + 4 * WIDEST > STACK


@routine
def _list_every_move(searcher: Searcher, text: Bytes, shape: Shape, meeting: int) -> int:
    context = searcher.context
    context.top = context.base
    state = freezing.thaw_lasting(context, text)
    can_change, frame, top = context.thawed_count > 0, at(state).items[1], context.top
    is_start, is_deal = site_of(frame) == START, stop_at(context, frame) == DEAL
    if is_deal:
        fill_hand(at(operand(context, frame, 0)), searcher.taken, 0, operand(context, frame, 1) >> 1)
    clear(searcher.arrival_keys)
    for end in range(shape.exits):
        if _is_full(searcher):
            return TOO_WIDE
        context.top, context.out_size, context.meeting, sent = top, 0, meeting, end << 1
        if can_change:  # It is made at the same addresses as before.
            context.top = context.base
            freezing.thaw_lasting(context, text)
        if is_deal:
            context.steps = STACK
            sent = dealt(context, at(operand(context, frame, 0)), searcher.taken)
            next_hand(at(operand(context, frame, 0)), searcher.taken)
        result = start(context) if is_start else resume(context, at(state), sent)
        searcher.options[searcher.option_count] = 1
        searcher.option_count += 1
        is_choice = (
            bool(shape.is_subgame) and result == SUSPENDED and stop_at(context, context.frames[0]) == DECIDE
        )
        if (
            status := _list_choice(searcher, end)
            if is_choice
            else _arrive(searcher, result, 0, end, _NO_CHOICE, 0)
        ):
            return status
        if is_halted(context):
            return HALTED
    return FINE


@routine
def _follow_listing(searcher: Searcher, text: Bytes, listing: Int32s) -> int:
    """Make one move for each arrival."""
    context, options, ways = searcher.context, listing + 2, listing + (2 + listing[0])
    if _is_full(searcher) or searcher.option_count + listing[0] > STACK:
        return TOO_WIDE
    copy_bytes(address(searcher.options + searcher.option_count), address(options), 4 * listing[0])
    searcher.option_count += listing[0]
    context.top, context.meeting = context.base, 0
    state = freezing.thaw_lasting(context, text)
    can_change, top = context.thawed_count > 0, context.top
    for arrival in range(listing[1]):
        context.top, context.out_size = top, 0
        if can_change:
            context.top = context.base
            freezing.thaw_lasting(context, text)
        result = resume(context, at(state), ways[2 * arrival] << 1)
        if (option := ways[2 * arrival + 1]) != _NO_CHOICE and result == SUSPENDED:
            copy_words(searcher.earlier_log, context.log, context.log_size)
            result = _take_option(searcher, at(state_now(context)), option, context.log_size)
        if status := _add_arrival(searcher, result):
            return status
    return HALTED if is_halted(context) else FINE


@routine
def _outline_of(searcher: Searcher, state: Value) -> int:
    """The number of a stage without its bystanders, which are taken out of it; or -1 if it has none."""
    context, frame = searcher.context, at(state.items[1])
    bystanders = context.sites[SITE_WORDS * site_of(state.items[1]) + BYSTANDERS]
    if not bystanders or state.size > 2:
        return -1
    for slot in range(frame.size):
        if bystanders & 1:
            # One that can change may do so through another variable.
            if (
                (value := frame.items[slot]) & 7 == 1
                and at(value).mark <= 0
                and not freezing.is_changeless(value, 0)
            ):
                return -1
            frame.items[slot] = NONE
        bystanders >>= 1
    context.out_size = 0
    freezing.begin(context)
    if not freezing.freeze(context, state.items, 2):
        return -1
    return max(number_in(searcher.stages, searcher.stages.outlines, context.out, context.out_size), -1)


@routine
def _share_listing(searcher: Searcher, outline: int, first_option: int) -> None:
    stages, options, arrivals = (
        searcher.stages,
        searcher.option_count - first_option,
        searcher.arrival_keys.count,
    )
    size = 2 + options + 2 * arrivals
    if (first := add_atomically(place_of(stages.listed_count), size)) + size <= stages.most_listed:
        listing = stages.listed + first
        listing[0], listing[1] = options, arrivals
        copy_bytes(address(listing + 2), address(searcher.options + first_option), 4 * options)
        copy_bytes(address(listing + (2 + options)), address(searcher.ways), 8 * arrivals)
        publish(stages.listing_of + outline, address(listing))


@routine
def list_options(searcher: Searcher, text: Bytes, state: Value, shape: Shape) -> int:
    """Of the stage with this text. Its `state`, which must not know its own text, is used up."""
    site, first_option = site_of(state.items[1]), searcher.option_count
    if (outline := _outline_of(searcher, state)) < 0:
        return _list_every_move(searcher, text, shape, 0)
    if listing := read_afresh(searcher.stages.listing_of + outline):
        return _follow_listing(searcher, text, Int32s(listing))
    searcher.can_share = 1
    status = _list_every_move(searcher, text, shape, site)
    if status == FINE and searcher.can_share:
        _share_listing(searcher, outline, first_option)
    return status
