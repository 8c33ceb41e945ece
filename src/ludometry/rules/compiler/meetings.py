"""Finds where the moves of a turn meet, so that turns can share the work of finding which moves do.

A turn of Yahtzee has 252 ends and up to 13 boxes for each. Once the dice are scored, only the box and the
points are left of all that. Up to there the upper total is a bystander, which nothing reads or writes. So the
moves that meet are the same whatever that total is, and for its other values one move of each kind will do.
"""

from collections.abc import Iterator
from itertools import count

from ludometry.rules.compiler.generators import raw
from ludometry.rules.compiler.influence import Influence
from ludometry.rules.compiler.ir import Block, Procedure, Site, Variable

_PASSING_ON = ("face_of", "fresh_copy", "move", "unpacked", "item", "checked")
_ENDING_A_MOVE = ("pick", "deal", "show")

_Point = tuple[Block, int]
"""The place before a statement, or after the last."""


def with_meetings(procedure: Procedure, influence: Influence) -> Iterator[Site]:
    """Add the `meet` statements of each call that is solved apart, and give its site with its bystanders."""
    blocks = procedure.blocks()
    if any(block.handler for block in blocks):
        return
    live = {(block, 0): set(influence.at_start[block]) for block in blocks}
    for block in blocks:
        for place, (_, after) in zip(count(len(block.statements), -1), influence.after_each(block)):
            live[block, place] = set(after)
    tables = {each.target for each in procedure.statements() if each.action.name == "summary_of"}
    meetings: list[tuple[_Point, Site]] = []
    for site in [block.site for block in blocks if block.site]:
        if site.statement.action.name == "pick" and site.statement.operands[0] in tables:
            touched, ways_out = _while_outcome_lives(site, live)
            if bystanders := frozenset(site.saved) - touched - site.counters:
                yield (site := site._replace(bystanders=bystanders))
                meetings += [(point, site) for point in ways_out]
    order = {x: at for at, x in enumerate(dict.fromkeys(each.target for each in procedure.statements()))}
    for number, ((block, place), site) in enumerate(sorted(meetings, key=lambda each: -each[0][1])):
        kept, known = Variable(), sorted(live[block, place] - site.bystanders, key=lambda x: order.get(x, -1))
        meeting = [raw(kept, "make_tuple", number, *known), raw(None, "meet", site.number, kept)]
        block.statements[place:place] = meeting


def _holders(site: Site) -> set[Variable | None]:
    """The variables that get the outcome of a site, or a part of it."""
    found = {site.statement.target}
    for statement in site.block.successors[0].statements:
        if statement.action.name in _PASSING_ON and not found.isdisjoint(statement.reads()):
            found.add(statement.target)
    return found


def _while_outcome_lives(
    site: Site, live: dict[_Point, set[Variable]]
) -> tuple[set[Variable | None], list[_Point]]:
    """The variables that are read or written until the outcome is dead, and the points at which it is."""
    holders, touched, ways_out = _holders(site), set[Variable | None](), []
    points = [(site.block.successors[0], 0)]
    for block, place in points:
        later = []
        is_past_a_site = block.site is not None and place == len(block.statements)
        if holders.isdisjoint(live[block, place]) and not is_past_a_site:
            ways_out.append((block, place))
        elif place == len(block.statements):
            touched.update(block.exit_reads())
            later = [(each, 0) for each in block.successors]
        else:
            statement = block.statements[place]
            for each in (statement, *(block.site.before_saving if block.site else ())):
                touched.update([each.target, *each.reads()])
            later = [] if statement.action.name in _ENDING_A_MOVE else [(block, place + 1)]
        points += [each for each in later if each not in points]
    return touched, ways_out
