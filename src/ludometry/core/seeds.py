"""Random numbers from a user's seed."""

import numpy as np

from ludometry.core.errors import InputError


def generator(seed: int | None) -> np.random.Generator:
    """The same stream for the same seed, and a fresh one for none."""
    if seed is not None and seed < 0:
        raise InputError(f"a seed must be 0 or more, not {seed}")
    return np.random.default_rng(seed)
