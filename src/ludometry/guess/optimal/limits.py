"""The sizes that the exact search accepts."""

from ludometry.core.limits import Limit

TABLE_CELLS = Limit("pairs of an answer and a guess in an exact search", 1_000_000_000)
CACHE_MEGABYTES = Limit("megabytes of cache in an exact search", 1_000_000)
OPENERS = Limit("openers to prove best", 1_000)
CHECKPOINT_BYTES = Limit("bytes in a checkpoint", 1_000_000_000)
TREE_BYTES = Limit("bytes in a strategy tree", 20_000_000)
