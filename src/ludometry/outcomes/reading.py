"""Numbers as people type them."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import TypeAlias

from ludometry.core.errors import InputError, quoted
from ludometry.core.limits import Limit
from ludometry.core.text import tidy
from ludometry.outcomes.limits import CASES

Number: TypeAlias = str | float
Numbers: TypeAlias = str | Iterable[Number]

_GROUPED = re.compile(r"\d{1,3}([, _']\d{3})+")
_DECIMAL = re.compile(r"[-+]?(\d{1,40}\.?\d{0,40}|\.\d{1,40})(e[-+]?\d{1,3})?")


def _typed(value: object) -> str:
    return tidy(str(value)).strip().lower().replace("−", "-")


def read_number(value: Number, what: str) -> float:
    """A finite number, with a decimal point or a decimal comma."""
    text = _typed(value).removesuffix("°").replace(",", ".")
    if not _DECIMAL.fullmatch(text) or not math.isfinite(float(text)):
        raise InputError(f"{what} must be a number, not {quoted(value)}")
    return float(text)


def read_between(value: Number, what: str, least: float, most: float) -> float:
    number = read_number(value, what)
    if not least <= number <= most:
        raise InputError(f"{what} must lie between {least:g} and {most:g}, not {quoted(value)}")
    return number


def read_count(value: Number, what: str, least: int = 0, limit: Limit = CASES) -> int:
    """A whole number such as `1000000`, `1,000,000` or `1e6`."""
    text = _typed(value)
    if _GROUPED.fullmatch(text):
        text = re.sub(r"\D", "", text)
    if _DECIMAL.fullmatch(text) and (count := int(Decimal(text))) == Decimal(text) and count >= least:
        limit.check(count)
        return count
    raise InputError(f"{what} must be a whole number, {least} or more, not {quoted(value)}")


def parts(values: Numbers) -> list[Number]:
    """The members of `90:9:1`, `90/9/1`, `90,9,1`, `90 9 1` or a sequence."""
    if isinstance(values, str):
        text = _typed(values)
        separator = next((mark for mark in ":/;," if mark in text), None)
        return [part.strip() for part in text.split(separator)]
    return list(values) if isinstance(values, Iterable) else [values]
