"""Plays games at random: to tally their results, and to see how many positions a game may have."""

from ludometry.rules.backends.native import bags, freezing
from ludometry.rules.backends.native.arena import allocate, at
from ludometry.rules.backends.native.chance import is_halted, random_bits, sample
from ludometry.rules.backends.native.interning import FULL, intern
from ludometry.rules.backends.native.layout import (
    DEAL,
    DECIDE,
    FAILED,
    NONE,
    PICK,
    SHOW,
    SUSPENDED,
    Context,
    Interned,
)
from ludometry.rules.backends.native.playing import (
    dealt,
    freeze_state,
    operand,
    resume,
    seed_game,
    start,
    state_now,
    stop_at,
)
from ludometry.rules.routines import Struct, Words, routine
from ludometry.rules.routines.intrinsics import high_product, scratch

_ARENA_BEFORE_TIDYING = 1 << 20
DEPTHS = 4_096


class Tally(Struct):
    """How often each frozen value came. `left_count` is 1 after a game that Python has to play."""

    context: Context
    values: Interned
    counts: Words
    depths: Words
    left_count: int
    rolls: int


@routine
def tidied(context: Context) -> int:
    """The state of a suspended game, alone in the arena."""
    context.out_size = 0
    if not freeze_state(context, SUSPENDED):
        return FAILED
    context.top, context.out_size = context.base, 0
    return freezing.thaw(context, context.out)


@routine(inline=True)
def _last_yield(context: Context, yields: int) -> int:
    """Periodic games need the number of yields to vary."""
    count = yields // 2 + high_product(random_bits(context), yields - yields // 2)
    result = start(context)
    for _ in range(count):
        is_large = context.top - context.base > _ARENA_BEFORE_TIDYING
        if result != SUSPENDED or (state := tidied(context) if is_large else state_now(context)) == FAILED:
            return FAILED
        context.rolls = 0
        result = FAILED if is_halted(context) else resume(context, at(state), NONE)
    return operand(context, context.frames[0], 0) if result == SUSPENDED else FAILED


@routine(inline=True)
def tally_result(tally: Tally, result: int) -> None:
    context, results, number = tally.context, scratch(1), FULL
    results[0], context.out_size, context.depth = result, 0, 0
    freezing.begin(context)
    if result not in (FAILED, SUSPENDED) and freezing.freeze(context, results, 1):
        number = intern(tally.values, context.out, context.out_size)
    context.out_size = 0
    if number == FULL:
        tally.left_count += 1
    else:
        tally.counts[number] += 1
        tally.rolls += context.rolls


@routine
def play_games(tally: Tally, seed: int, first: int, end: int, yields: int) -> int:
    """Gives the first game that it has not played. It stops early to let Python see one that has failed."""
    context = tally.context
    for game in range(first, end):
        seed_game(context, seed, game)
        tally_result(tally, _last_yield(context, yields) if yields else start(context))
        if tally.left_count or is_halted(context):
            return game + 1
    return end


@routine
def _any_outcome(context: Context, frame: int) -> int:
    stop, source = stop_at(context, frame), operand(context, frame, 0)
    if stop != DEAL:
        return NONE if stop == SHOW else sample(context, source if stop == PICK else at(source).size << 1)
    pile = at(source)
    rest, taken = bags.copy_of(context, pile, 0), allocate(context, pile.room)
    for kind in range(pile.room):
        taken[kind] = 0
    for _ in range(operand(context, frame, 1) >> 1):
        kind = bags.kind_at(rest, high_product(random_bits(context), rest.size))
        taken[kind], rest.size = taken[kind] + 1, rest.size - 1
        rest.items[2 * kind + 1] -= 2
    return dealt(context, pile, taken)


@routine
def walk(tally: Tally, moves: int, counts_choices: bool) -> None:
    """Count the positions of random games, with the depth at which each was first seen."""
    context, game = tally.context, 0
    while moves > 0 and not is_halted(context):
        seed_game(context, 0, game)
        result, depth, game, moves = start(context), 0, game + 1, moves - 1
        while result == SUSPENDED and moves > 0 and depth < DEPTHS:
            context.out_size = 0
            if not freeze_state(context, result):
                return
            if counts_choices or stop_at(context, context.frames[0]) != DECIDE:
                if (number := intern(tally.values, context.out, context.out_size)) == FULL:
                    return
                tally.depths[number] = tally.depths[number] if tally.counts[number] else depth
                tally.counts[number] += 1
            context.top, context.out_size = context.base, 0
            state = freezing.thaw(context, context.out)
            sent = FAILED if state == FAILED else _any_outcome(context, at(state).items[1])
            result = FAILED if sent == FAILED else resume(context, at(state), sent)
            depth, moves = depth + 1, moves - 1


@routine
def unseen_positions(tally: Tally, rare: Words) -> float:
    """Chao's lower estimate of how many were never seen, for each depth by itself. `rare` is zeroed room."""
    for number in range(tally.values.count):
        if tally.counts[number] <= 2:
            rare[2 * tally.depths[number] + tally.counts[number] - 1] += 1
    unseen = 0.0
    for depth in range(DEPTHS):
        unseen += rare[2 * depth] * (rare[2 * depth] - 1) / (2 * rare[2 * depth + 1] + 2)
    return unseen
