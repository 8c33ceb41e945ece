"""The colouring of many guesses against many answers. A pattern is a number in base 3, first slot lowest.

Each symbol colours its own slots whatever the others do. So an answer's row of the table is a sum of one
part for each of its symbols, and answers that have a symbol in the same slots share that part.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludometry.core.lean import lean_kernel
from ludometry.guess.listed.words import Codes, Patterns

_GREEN, _YELLOW = 2, 1
_AT_ONCE = 5
_Numbers: TypeAlias = NDArray[np.uint32]
_SlotSets: TypeAlias = NDArray[np.uint16]


def colour_table(answers: Codes, guesses: Codes) -> Patterns:
    """The pattern of each guess (column) against each answer (row)."""
    length = answers.shape[1]
    symbols = 1 + int(max(answers.max(initial=0), guesses.max(initial=0)))
    part_of = np.zeros((symbols, 1 << length), np.uint32)
    own = np.zeros((len(answers), length + -length % _AT_ONCE), np.uint32)  # Padded with the empty part 0.
    dtype = np.min_scalar_type(3**length - 1)
    parts = np.zeros(
        (1 + _number_parts(answers, part_of, own, np.zeros(symbols, np.uint16)), len(guesses)), dtype
    )
    _fill_parts(
        parts, part_of, guesses, np.zeros((symbols, len(guesses)), np.uint16), np.empty(1 << length, dtype)
    )
    table = np.empty((len(answers), len(guesses)), dtype)
    _add_parts(table, parts, own)
    return table


def colour_column(answers: Codes, guess: Codes) -> Patterns:
    """The pattern of one guess against each answer, with numpy alone."""
    slots, dtype = np.ascontiguousarray(answers.T), np.min_scalar_type(3 ** len(guess) - 1)
    is_green = slots == guess[:, None]
    marks = is_green * np.uint8(_GREEN)
    for symbol in set(guess.tolist()):
        unused = (slots[guess != symbol] == symbol).sum(axis=0, dtype=np.uint8)
        for slot in np.flatnonzero(guess == symbol):
            is_yellow = (unused > 0) & ~is_green[slot]
            marks[slot] += is_yellow
            unused -= is_yellow
    patterns: Patterns = np.einsum("sa,s->a", marks, 3 ** np.arange(len(guess), dtype=dtype))
    return patterns


@lean_kernel
def _symbol_pattern(in_guess: int, in_answer: int, length: int) -> int:
    """What one symbol adds to a pattern, given its slots in both words as bits."""
    unused = in_answer & ~in_guess
    pattern, place_value = 0, 1
    for slot in range(length):
        if in_guess & in_answer & (1 << slot):
            pattern += _GREEN * place_value
        elif in_guess & (1 << slot) and unused:
            pattern += _YELLOW * place_value
            unused &= unused - 1
        place_value *= 3
    return pattern


@lean_kernel
def _number_parts(answers: Codes, part_of: _Numbers, own: _Numbers, slots_of: _SlotSets) -> int:
    """Give a number from 1 to each (symbol, slots) that some answer has, and list each answer's `own`."""
    parts = 0
    for index in range(len(answers)):
        for slot in range(answers.shape[1]):
            slots_of[answers[index, slot]] |= 1 << slot
        for slot in range(answers.shape[1]):
            symbol = answers[index, slot]
            slots, slots_of[symbol] = slots_of[symbol], 0  # A later copy finds no slots, and gets part 0.
            if not part_of[symbol, slots] and slots:
                parts += 1
                part_of[symbol, slots] = parts
            own[index, slot] = part_of[symbol, slots]
    return parts


@lean_kernel
def _fill_parts(
    parts: Patterns, part_of: _Numbers, guesses: Codes, in_guesses: _SlotSets, patterns: Patterns
) -> None:
    symbols, slot_sets = part_of.shape
    length = guesses.shape[1]
    for column in range(len(guesses)):
        for slot in range(length):
            in_guesses[guesses[column, slot], column] |= 1 << slot
    for symbol in range(symbols):
        for in_answer in range(slot_sets):
            if not part_of[symbol, in_answer]:
                continue
            part, in_guess = parts[part_of[symbol, in_answer]], in_guesses[symbol]
            if len(guesses) < slot_sets:
                for column in range(len(guesses)):
                    part[column] = _symbol_pattern(in_guess[column], in_answer, length)
                continue
            for slots in range(slot_sets):
                patterns[slots] = _symbol_pattern(slots, in_answer, length)
            for column in range(len(guesses)):
                part[column] = patterns[in_guess[column]]


@lean_kernel
def _add_parts(table: Patterns, parts: Patterns, own: _Numbers) -> None:
    for index in range(len(table)):
        for at in range(0, own.shape[1], _AT_ONCE):
            a, b, c = own[index, at], own[index, at + 1], own[index, at + 2]
            d, e = own[index, at + 3], own[index, at + 4]
            for column in range(table.shape[1]):
                so_far = table[index, column] if at else parts[0, column]
                so_far += parts[a, column] + parts[b, column] + parts[c, column]
                table[index, column] = so_far + parts[d, column] + parts[e, column]
