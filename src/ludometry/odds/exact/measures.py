"""Which tracker follows which statistic."""

from ludometry.odds.exact.poker import Poker
from ludometry.odds.exact.simplify import ceilings
from ludometry.odds.exact.trackers import Last, Ranked, Repeats, Streak, Total, Tracker
from ludometry.odds.problem import Measure, Problem

_TRACKERS: dict[Measure, type[Tracker]] = {
    "total": Total,
    "last": Last,
    "streak": Streak,
    "same": Repeats,
    "kinds": Repeats,
    "top": Ranked,
    "bottom": Ranked,
    "nth": Ranked,
    "poker": Poker,
}


def trackers_for(problem: Problem) -> list[Tracker]:
    pairs = zip(problem.statistics, ceilings(problem), strict=True)
    return [_TRACKERS[statistic.measure](statistic, ceiling) for statistic, ceiling in pairs]
