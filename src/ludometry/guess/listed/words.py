"""Words as rows of small numbers, which is how kernels take them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludometry.guess import limits

Codes: TypeAlias = NDArray[np.uint8]
"""A row for each word, with the place in the alphabet of each of its symbols."""
Indices: TypeAlias = NDArray[np.intp]
Patterns: TypeAlias = NDArray[np.unsignedinteger[Any]]
"""Feedback as numbers."""
Floats: TypeAlias = NDArray[np.float64]


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


@dataclass(frozen=True, eq=False)
class Words:
    """Different words of one length."""

    alphabet: str
    codes: Codes

    @classmethod
    def of(cls, words: Sequence[str], alphabet: str | None = None) -> "Words":
        alphabet = alphabet or "".join(sorted(set("".join(words))))
        limits.ALPHABET.check(len(alphabet))
        return cls(alphabet, cls(alphabet, np.empty((0, len(words[0])), np.uint8)).encode(words))

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def length(self) -> int:
        return int(self.codes.shape[1])

    @cached_property
    def _code_of(self) -> Codes:
        points = _code_points(self.alphabet)
        code_of = np.full(int(points.max()) + 2, len(points), np.uint8)
        code_of[points] = np.arange(len(points))
        return code_of

    def encode(self, words: Iterable[str]) -> Codes:
        """Symbols outside the alphabet all get the code after its last."""
        return self._code_of.take(_code_points("".join(words)), mode="clip").reshape(-1, self.length)

    def spell(self, indices: Indices | Sequence[int]) -> list[str]:
        points = _code_points(self.alphabet)[self.codes[indices]]
        spelled: list[str] = points.view(f"U{self.length}").ravel().tolist()
        return spelled

    @cached_property
    def _sorted(self) -> tuple[NDArray[np.void], Indices]:
        rows = self.codes.view(f"V{self.length}").ravel()
        order = np.lexsort(self.codes.T[::-1])
        return rows[order], order

    def find(self, word: str) -> int | None:
        """The index of a word, if it is here."""
        if len(word) != self.length:
            return None
        rows, order = self._sorted
        row = self.encode([word]).view(rows.dtype)[0, 0]
        place = min(int(rows.searchsorted(row)), len(rows) - 1)
        return int(order[place]) if rows[place] == row else None


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Every word that a game knows.

    `weights` is the prior, and 0 for a word that is an answer only once the others have run out. `probes`
    marks the words to suggest even where they cannot be the answer.
    """

    words: Words
    weights: Floats
    probes: NDArray[np.bool_]

    @classmethod
    def uniform(cls, words: Words) -> "Lexicon":
        return cls(words, np.ones(len(words)), np.ones(len(words), np.bool_))
