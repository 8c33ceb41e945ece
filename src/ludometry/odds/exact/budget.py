"""How much work the exact engine may do. It is counted, not timed, so every machine decides alike."""

from ludometry.core.errors import InputError

WORK = 4_000_000
"""In units of about a microsecond."""
STATES = 400_000
"""Kept at once, which bounds the memory."""


class TooLargeError(InputError):
    """A question that the exact engine gives up on. It can still be simulated."""


class Budget:
    def __init__(self, work: float = WORK) -> None:
        self.left = work

    def spend(self, work: float, states: int = 0) -> None:
        self.left -= work
        if self.left < 0 or states > STATES:
            raise TooLargeError("this question is too large to answer exactly")


def cost_of_arithmetic(bits: int) -> float:
    """Of multiplying a weight this long by a small number, and adding it to another."""
    return bits / 8_000


def cost_of_reducing(bits: int) -> float:
    """Of bringing a fraction this long to lowest terms and printing it."""
    return 1 + (bits / 800) ** 2
