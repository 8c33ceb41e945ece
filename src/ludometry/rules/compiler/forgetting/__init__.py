"""Rewrites a function so that its positions hold less, and more of them meet. The results stay the same.

A game with choices forgets only orders, since its best play is told in its own variables.
"""

import ast

from ludometry.rules.compiler.context import Context
from ludometry.rules.compiler.forgetting.decks import with_past_cards_dropped
from ludometry.rules.compiler.forgetting.hands import with_sorted_hands
from ludometry.rules.compiler.forgetting.histories import with_short_histories
from ludometry.rules.compiler.forgetting.orders import with_sorted_rolls
from ludometry.rules.compiler.forgetting.reading import Code
from ludometry.rules.compiler.forgetting.recursion import as_loop
from ludometry.rules.compiler.forgetting.results import with_entries_as_variables, with_fields_as_results
from ludometry.rules.compiler.forgetting.rolls import with_rolls_listed_at_once, with_rolls_made_late
from ludometry.rules.compiler.forgetting.statistics import without_statistics
from ludometry.rules.language.definitions import Definition

_REWRITES = (
    without_statistics,
    with_fields_as_results,
    with_entries_as_variables,
    as_loop,
    with_short_histories,
)
_MOVING_ROLLS = (with_rolls_listed_at_once, with_rolls_made_late)


def _catches_errors(linker: Context) -> bool:
    """Then it matters which roll of a list fails first, and whether those that are not needed would."""
    reached = (linker.rules.game, *linker.effects.reached(linker.rules.game))
    return any(type(x) is ast.Try for each in reached if not each.module.is_library for x in each.own_nodes)


def forgetful(definition: Definition, linker: Context) -> Definition:
    code = Code(definition, definition, linker)
    may_reorder = not _catches_errors(linker)
    rewrites = [] if code.has_choices else [*_REWRITES, *(_MOVING_ROLLS if may_reorder else ())]
    for rewrite in rewrites + [with_sorted_rolls] * may_reorder:
        while changes := rewrite(code):
            code = code.changed(changes)
    if may_reorder and (changes := with_sorted_hands(code)):
        code = code.changed(changes)
    if not code.has_choices and (changes := with_past_cards_dropped(code)):
        code = code.changed(changes)
    return code.definition
