"""Chances and shares as people type them."""

import re
from fractions import Fraction

from ludometry.core.errors import InputError, quoted

_SHARE = re.compile(r"(\d{1,30}/0*[1-9]\d{0,30}|(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:e[-+]?\d{1,2})?) *(%?)")


def read_share(text: str | float | Fraction, what: str) -> Fraction:
    """The exact value of `0.8`, `0,8`, `80%` or `4/5`, which must lie between 0 and 1."""
    typed = _SHARE.fullmatch(str(text).strip().lower().replace(",", "."))
    share = Fraction(typed[1]) / (100 if typed[2] else 1) if typed else None
    if share is None or share > 1:
        raise InputError(f"{what} must lie between 0 and 1, as 0.8 or 80% does, not {quoted(text)}")
    return share
