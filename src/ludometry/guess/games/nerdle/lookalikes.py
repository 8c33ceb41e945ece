"""Groups equations by why they are hard to tell apart."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from ludometry.core.text import counted
from ludometry.guess.games.nerdle.equations import commuted_form

_GROUPS_SHOWN = 4
_MEMBERS_SHOWN = 6
_OPPOSITE = str.maketrans("+-*/", "-+/*")


def _relation(equation: str) -> Hashable:
    """What `3*4=12`, `12/3=4` and `12/4=3` share: their parts, once all are moved to one side."""
    left, _, right = equation.partition("=")
    if "(" in left:
        return commuted_form(equation)
    if re.search("[+-]", left):
        parts = re.findall("[+-][^+-]+", f"+{left}-{right}")
        parts = [part[0] + "".join(sorted(re.findall("[*/][^*/]+", f"*{part[1:]}"))) for part in parts]
    else:
        parts = re.findall("[*/][^*/]+", f"*{left}/{right}")
    mirrored = [part[0].translate(_OPPOSITE) + part[1:] for part in parts]
    return tuple(min(sorted(parts), sorted(mirrored)))


def _shape(equation: str) -> str:
    return re.sub("[0-9]", "#", equation)


def _groups(equations: Sequence[str], key: Callable[[str], Hashable]) -> list[list[str]]:
    by_key = defaultdict(list)
    for equation in equations:
        by_key[key(equation)].append(equation)
    return sorted((group for group in by_key.values() if len(group) > 1), key=len, reverse=True)


def _sentences(reason: str, groups: list[list[str]]) -> list[str]:
    sentences = []
    for group in groups[:_GROUPS_SHOWN]:
        more = f" and {len(group) - _MEMBERS_SHOWN} more" if len(group) > _MEMBERS_SHOWN else ""
        sentences.append(f"{reason}: {', '.join(group[:_MEMBERS_SHOWN])}{more}")
    if len(groups) > _GROUPS_SHOWN:
        sentences.append(f"{reason}: {counted(len(groups) - _GROUPS_SHOWN, 'more group')}")
    return sentences


def lookalikes(equations: Sequence[str]) -> list[str]:
    """A line for each group. A group is left out if an earlier reason accounts for all of it."""
    forms = {equation: commuted_form(equation) for equation in equations}
    inverses = [group for group in _groups(equations, _relation) if len({forms[each] for each in group}) > 1]
    shapes = [group for group in _groups(equations, _shape) if len(set(map(_relation, group))) > 1]
    return [
        *_sentences("Reordered operands", _groups(equations, forms.__getitem__)),
        *_sentences("Inverse operations", inverses),
        *_sentences("Same shape, other digits", shapes),
    ]
