"""The colouring of many guesses against many answers. A pattern is a number in base 3, first slot lowest.

Each symbol colours its own slots whatever the others do. So an answer's row of the table is a sum of one
part for each of its symbols, and answers that have a symbol in the same slots share that part.
"""

import numpy as np
from numpy.typing import NDArray

from ludometry.core.jit import kernel
from ludometry.guess.listed.words import Codes, Patterns

_GREEN, _YELLOW = 2, 1


def colour_table(answers: Codes, guesses: Codes) -> Patterns:
    """The pattern of each guess (column) against each answer (row)."""
    length = answers.shape[1]
    table = np.empty((len(answers), len(guesses)), np.min_scalar_type(3**length - 1))
    symbols = 1 + int(max(answers.max(initial=0), guesses.max(initial=0)))
    _fill(table, answers, guesses, symbols)
    return table


@kernel
def _slots_with(word: Codes, symbol: int) -> int:
    slots = 0
    for slot in range(len(word)):
        slots |= (word[slot] == symbol) << slot
    return slots


@kernel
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


@kernel
def _number_parts(answers: Codes, part_of: NDArray[np.int32]) -> int:
    """Give a number from 1 to each (symbol, slots) that some answer has."""
    parts = 0
    for answer in answers:
        for symbol in answer:
            slots = _slots_with(answer, symbol)
            if not part_of[symbol, slots]:
                parts += 1
                part_of[symbol, slots] = parts
    return parts


@kernel
def _fill_parts(parts: Patterns, part_of: NDArray[np.int32], guesses: Codes) -> None:
    symbols, slot_sets = part_of.shape
    length = guesses.shape[1]
    in_guesses = np.zeros((symbols, len(guesses)), np.uint16)
    for column in range(len(guesses)):
        for slot in range(length):
            in_guesses[guesses[column, slot], column] |= 1 << slot
    patterns = np.empty(slot_sets, parts.dtype)
    for symbol in range(symbols):
        for in_answer in range(slot_sets):
            if not part_of[symbol, in_answer]:
                continue
            part, in_guess = parts[part_of[symbol, in_answer]], in_guesses[symbol]
            if len(guesses) < slot_sets:
                for column in range(len(guesses)):
                    part[column] = _symbol_pattern(int(in_guess[column]), in_answer, length)
                continue
            for slots in range(slot_sets):
                patterns[slots] = _symbol_pattern(slots, in_answer, length)
            for column in range(len(guesses)):
                part[column] = patterns[in_guess[column]]


@kernel
def _fill(table: Patterns, answers: Codes, guesses: Codes, symbols: int) -> None:
    length = answers.shape[1]
    part_of = np.zeros((symbols, 1 << length), np.int32)
    parts = np.zeros((1 + _number_parts(answers, part_of), len(guesses)), table.dtype)
    _fill_parts(parts, part_of, guesses)
    own = np.zeros(length + 4, np.int32)  # Padded with the empty part 0, to add five parts in one pass.
    for index in range(len(answers)):
        answer, row = answers[index], table[index]
        for slot in range(length):
            slots = _slots_with(answer, answer[slot])
            is_first_copy = slots & ((1 << slot) - 1) == 0
            own[slot] = part_of[answer[slot], slots] if is_first_copy else 0
        for column in range(len(row)):
            row[column] = 0
        for at in range(0, length, 5):
            a, b, c = parts[own[at]], parts[own[at + 1]], parts[own[at + 2]]
            d, e = parts[own[at + 3]], parts[own[at + 4]]
            for column in range(len(row)):
                row[column] += a[column] + b[column] + c[column] + d[column] + e[column]
