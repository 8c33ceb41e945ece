"""Reads users' word lists and frequency lists."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np

from ludometry.core.errors import InputError, quoted
from ludometry.core.files import AnyPath, read_text
from ludometry.core.progress import note
from ludometry.core.text import counted
from ludometry.guess import limits
from ludometry.guess.entries import content_lines, entries_in
from ludometry.guess.listed.words import Lexicon, Words

_LONGEST_ROW = 1_000
_FREQUENCY_HEADER = re.compile("count|freq", re.IGNORECASE)


def lower_case(word: str) -> str:
    """Letter for letter: `lower` alone makes two of the Turkish İ, and sets a final sigma apart."""
    return word.replace("İ", "i").lower().replace("ς", "σ")


def read_entries(path: AnyPath) -> list[str]:
    """The entries of a list, which are set apart by line ends, spaces or commas."""
    entries = [entry for _, line in content_lines(read_text(path)) for entry in entries_in(line)]
    if not entries:
        raise InputError(f"{path} has no words")
    return entries


def read_words(path: AnyPath, length: int | None = None) -> list[str]:
    """The different words of a length, by default the commonest, in lower case and in the file's order."""
    entries = dict.fromkeys(lower_case(entry) for entry in read_entries(path))
    words = [entry for entry in entries if entry.isalpha()]
    length = length or max(lengths := Counter(map(len, words)), key=lengths.__getitem__, default=0)
    fitting = [word for word in words if len(word) == length]
    if not fitting:
        raise InputError(f"{path} has no words" + (f" of {length} letters" if length else ""))
    if others := [entry for entry in entries if len(entry) != length or not entry.isalpha()]:
        left_out = counted(len(others), "entry", "entries")
        note(f"{path}: left out {left_out} without exactly {length} letters, such as {quoted(others[0])}")
    limits.WORDS.check(len(fitting))
    return fitting


def read_guesses(path: AnyPath, read_guess: Callable[[str], str]) -> list[str]:
    """The different entries that a game accepts, in the file's order."""
    entries = dict.fromkeys(read_entries(path))
    limits.WORDS.check(len(entries))
    accepted, refusals = [], []
    for entry in entries:
        try:
            accepted.append(read_guess(entry))
        except InputError as refusal:
            refusals.append(refusal.message)
    if not accepted:
        raise InputError(f"{path} has nothing that this game accepts: {refusals[0]}")
    if refusals:
        note(
            f"{path}: left out {counted(len(refusals), 'entry', 'entries')}, the first because {refusals[0]}"
        )
    return list(dict.fromkeys(accepted))


def lexicon_with(
    own: Words, read_guess: Callable[[str], str], answers: AnyPath | None, guesses: AnyPath | None
) -> Lexicon:
    """For a game that makes its `own` answers. They are all guesses too, unless both lists are given."""
    if answers is None and guesses is None:
        return Lexicon.uniform(own)
    possible = [] if answers is None else read_guesses(answers, read_guess)
    further = [] if guesses is None else read_guesses(guesses, read_guess)
    words = own.extended([*possible, *further])
    is_possible = words.marks(possible) if possible else np.arange(len(words)) < len(own)
    is_probe = words.marks([*possible, *further]) if possible and further else np.ones(len(words), np.bool_)
    return Lexicon(words, is_possible.astype(np.float64), is_probe)


def _cells(line: str) -> list[str]:
    """The filled cells of a row. A comma sets cells apart only if nothing else does, as in `crane 1,200`."""
    separator = next((each for each in "\t;" if each in line), None)
    if separator is None and " " in line and ", " not in line and '"' not in line:
        return line.replace(":", " ").split()
    cells = next(
        csv.reader([line[:_LONGEST_ROW].replace(":", ",")], delimiter=separator or ",", skipinitialspace=True)
    )
    return [cell.strip() for cell in cells if cell.strip()]


def _number(cell: str) -> float | None:
    cell = cell.replace(",", "" if re.fullmatch(r"\d{1,3}(,\d{3})+(\.\d+)?", cell) else ".")
    return float(cell) if re.fullmatch(r"\d*\.?\d+([eE][+-]?\d+)?", cell) else None


def read_frequencies(path: AnyPath) -> list[str]:
    """The words of a frequency list, most frequent first. Without numbers, that is their order."""
    rows = [(number, cells) for number, line in content_lines(read_text(path)) if (cells := _cells(line))]
    if all(len(cells) == 1 for _, cells in rows):
        return list(dict.fromkeys(lower_case(cells[0]) for _, cells in rows))
    frequencies: dict[str, float] = defaultdict(float)
    column = None
    for number, cells in rows:
        numbers = [_number(cell) for cell in cells]
        found = [each for each in numbers if each is not None]
        if not found and not frequencies:  # Titles and headers.
            column = next((at for at, cell in enumerate(cells) if _FREQUENCY_HEADER.match(cell)), column)
        elif len(found) == len(cells):
            continue  # Counts from a corpus have numbers among their words.
        elif len(found) == 1:
            frequencies[lower_case(cells[numbers.index(None)])] += found[0]
        elif found and column is not None and (named := numbers[min(column, len(cells) - 1)]) is not None:
            frequencies[lower_case(cells[numbers.index(None)])] += named
        else:
            advice = "; with several numbers in a row, head one column 'count'" if found else ""
            raise InputError(
                f"{path}, line {number}: expected a word and its frequency, as in 'crane 1200'{advice}"
            )
    if not frequencies:
        raise InputError(f"{path} has no line with a word and its frequency, as in 'crane 1200'")
    return sorted(frequencies, key=frequencies.__getitem__, reverse=True)
