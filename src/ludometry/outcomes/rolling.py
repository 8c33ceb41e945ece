"""Rolling characters: one, millions, or as a check of a model."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludometry.core.errors import InputError, quoted
from ludometry.core.fit import Check, goodness_of_fit
from ludometry.core.progress import task
from ludometry.core.results import Method, Result, Table, Writable, write_csv
from ludometry.core.seeds import generator
from ludometry.outcomes.cartesian import REGIMES
from ludometry.outcomes.classes import CLASSES, Names, read_condition
from ludometry.outcomes.limits import ROLLS, ROLLS_IN_MEMORY
from ludometry.outcomes.models import Columns, Model
from ludometry.outcomes.reading import Number, read_count

_BATCH = 15_000  # Its arrays stay in the processor's cache, and are too small to be mapped afresh each time.
_LISTED = 10_000
_RAREST = 1e-280


@dataclass(frozen=True, eq=False)
class Rolls(Result):
    """Characters, column by column. `classes` holds places in `CLASSES`."""

    names: Names
    classes: NDArray[np.uint8]
    _draws: Columns
    method: Method = "simulation"

    def __len__(self) -> int:
        return len(self.classes)

    def _polar(self, name: str) -> NDArray[np.float64]:
        if name not in self._draws:
            raise AttributeError(f"only the polar model draws the {name}")
        return self._draws[name]

    @property
    def severity(self) -> NDArray[np.float64]:
        return self._polar("severity")

    @property
    def angle(self) -> NDArray[np.float64]:
        return self._polar("angle")

    @property
    def value(self) -> NDArray[np.complex128]:
        """Ability + i deformity."""
        return np.asarray(self.severity * np.exp(1j * np.radians(self.angle)))

    @property
    def counts(self) -> dict[str, int]:
        return {key: int(np.count_nonzero(self.classes == kind)) for kind, key in enumerate(CLASSES)}

    def _traits(self) -> dict[str, list[Any]]:
        if "angle" not in self._draws:
            return {key: [REGIMES[key][i] for i in column.tolist()] for key, column in self._draws.items()}
        value = self.value
        return {
            k: v.tolist() for k, v in (self._draws | {"ability": value.real, "deformity": value.imag}).items()
        }

    def table(self) -> Table:
        keys, traits = [CLASSES[kind] for kind in self.classes.tolist()], self._traits()
        return Table(
            ("class", "name", *traits), zip(keys, map(self.names.get, keys), *traits.values(), strict=True)
        )

    def characters(self) -> list[dict[str, Any]]:
        columns, rows = self.table()
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def to_json(self) -> Mapping[str, Any]:
        return Tally(len(self), self.counts, self).to_json()

    def _first(self, count: int) -> "Rolls":
        return Rolls(
            self.names, self.classes[:count], {key: draws[:count] for key, draws in self._draws.items()}
        )


@dataclass(frozen=True)
class Tally(Result):
    """How many of `count` characters fell in each class, and the first 10,000 of them."""

    count: int
    counts: Mapping[str, int]
    first: Rolls
    method: Method = "simulation"

    def to_json(self) -> Mapping[str, Any]:
        characters = self.first.characters()
        return {"method": self.method, "count": self.count, "counts": self.counts, "characters": characters}


def roll_batches(
    model: Model, count: Number, *, given: str | None = None, seed: int | None = None
) -> Iterator[Rolls]:
    """Any number of characters in small batches, so that memory does not grow."""
    total = read_count(count, "the number of characters", 1, ROLLS)
    kinds = None if given is None else read_condition(given, model.names)
    if kinds and sum(model.shares[CLASSES[kind]] for kind in kinds) < _RAREST:
        possible = ", ".join(model.names[key] for key in CLASSES if model.shares[key] >= _RAREST)
        raise InputError(f"{quoted(given)} cannot be rolled, since this model only gives {possible}")
    draw, random = model._sampler(kinds), generator(seed)
    with task("Rolling", total) as advance:
        for done in range(0, total, _BATCH):
            batch = Rolls(model.names, *draw(random, min(_BATCH, total - done)))
            yield batch
            advance(len(batch))


def roll(model: Model, count: Number = 1, *, given: str | None = None, seed: int | None = None) -> Rolls:
    """Characters, from all cases or only from those `given`, such as "a survivor" or "an ace"."""
    total = read_count(count, "the number of characters", 1, ROLLS)
    ROLLS_IN_MEMORY.check(total, "use roll_batches or tally")
    classes, done = np.empty(total, np.uint8), 0
    draws: Columns = {}
    for batch in roll_batches(model, total, given=given, seed=seed):
        draws = draws or {key: np.empty(total, column.dtype) for key, column in batch._draws.items()}
        place = slice(done, done := done + len(batch))
        classes[place] = batch.classes
        for key, column in batch._draws.items():
            draws[key][place] = column
    return Rolls(model.names, classes, draws)


def tally(model: Model, count: Number, *, given: str | None = None, seed: int | None = None) -> Tally:
    """Count the classes of the characters that `roll` would give."""
    batches = roll_batches(model, count, given=given, seed=seed)
    first = next(batches)
    counts = first.counts
    for batch in batches:
        counts = {key: counts[key] + more for key, more in batch.counts.items()}
    return Tally(sum(counts.values()), counts, first._first(_LISTED))


def write_rolls(batches: Iterator[Rolls], output: Writable) -> None:
    """Stream characters as CSV. Only the names are users' text, so only they go through the CSV writer."""
    starts: list[str] = []
    for batch in batches:
        traits = batch._traits()
        if not starts:
            write_csv(Table(("class", "name", *traits), batch.names.items()), head := io.StringIO())
            header, *starts = head.getvalue().splitlines()
            output.write(header + "\n")
        line = "%s" + ",%s" * len(traits) + "\n"
        rows = zip(map(starts.__getitem__, batch.classes.tolist()), *traits.values(), strict=True)
        output.write("".join(map(line.__mod__, rows)))


def check(model: Model, draws: Number = 1_000_000, *, seed: int | None = None) -> Check:
    """Draw from the laws, classify each draw, and test the counts against the exact shares."""
    return goodness_of_fit(model.shares, tally(model, draws, seed=seed).counts)
