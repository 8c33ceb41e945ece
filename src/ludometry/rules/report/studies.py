"""A game answered for many values of its parameters, and held against goals, by the code that odds uses."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from operator import call
from typing import TYPE_CHECKING, Any, NamedTuple

from ludometry.core.errors import InputError, did_you_mean, quoted
from ludometry.core.progress import note
from ludometry.core.results import Table
from ludometry.core.workers import processes, spread
from ludometry.odds import Answer, Odds, Study
from ludometry.odds.model.deck import Value, folded
from ludometry.odds.studies.parameters import Values, read_parameters
from ludometry.odds.studies.sweeps import Setting, run_sweep
from ludometry.rules.language.source import AnyRules
from ludometry.rules.loading import RulesFile, Variant
from ludometry.rules.options import Options
from ludometry.rules.report.conditions import read_value
from ludometry.rules.report.decisions import Decision
from ludometry.rules.report.distributions import ResultOdds
from ludometry.rules.report.policy import map_of
from ludometry.rules.report.solution import Solution, can_choose, file_of, odds_of, table_of
from ludometry.rules.report.summary import PlaySummary, Summary, play_summary_of, summary_of
from ludometry.rules.report.thresholds import PolicyMap

if TYPE_CHECKING:
    from ludometry.rules.report.playtest.figures import Playtest

_POSITIONS_WORTH_A_PROCESS = 30_000


class ReportOptions(NamedTuple):
    """What is wanted of each solution besides its value. `listed` is the most decisions, or None for all."""

    check: bool = False
    policy: bool = False
    at: str = ""
    explain: bool = False
    listed: int | None = None
    policy_map: bool = False
    sample: int = 0
    is_compared: bool = False
    """Whether other line-ups are answered too, so that this one need have no best play."""
    playtest: bool = False


@dataclass(frozen=True)
class GameAnswer(Answer):
    """All that was asked about one solution, as plain data that can travel between processes."""

    summary: Summary = field(kw_only=True)
    results: Sequence[ResultOdds] = ()
    form: Mapping[str, Any] = field(default_factory=dict)
    explanation: Sequence[str] = ()
    decisions: Sequence[Decision] | None = None
    play: PlaySummary | None = None
    policy_map: PolicyMap | None = None
    samples: Sequence[Sequence[str]] = ()
    gain: float = 0
    rule_of_thumb: Mapping[str, Any] | None = None
    playtest: "Playtest | None" = None

    @property
    def players(self) -> Sequence[Odds]:
        """The goal of each player, if each has their own."""
        return self.odds.players

    def to_json(self) -> Mapping[str, Any]:
        form = {**self.form, **({"check": self.check.to_json()} if self.check else {})}
        if self.decisions is not None and self.play:
            form |= {"policy": [each.to_json() for each in self.decisions], "thresholds": self.play.sentences}
        form |= {"rule_of_thumb": self.rule_of_thumb} if self.rule_of_thumb else {}
        form |= {"report": self.playtest.to_json()} if self.playtest else {}
        form |= {"samples": list(map(list, self.samples))} if self.samples else {}
        return form | ({"explanation": {"steps": list(self.explanation)}} if self.explanation else {})

    def table(self) -> Table:
        return table_of(self.results) if self.decisions is None else Decision.table(self.decisions)


def answer_of(solution: Solution, wanted: ReportOptions, games: int | None = None) -> GameAnswer:
    """`games` is the size of a check."""
    check = solution.check(games, solution.options.seed) if wanted.check else None
    results, explanation = odds_of(solution), solution.explanation() if wanted.explain else ()
    summary = summary_of(solution, check, has_odds=not (wanted.policy or wanted.at))
    answer = GameAnswer(results[0], check, results, solution.to_json(), explanation, summary=summary)
    samples = solution.sample(wanted.sample, solution.options.seed) if wanted.sample else ()
    answer = replace(answer, gain=float(solution.gain or 0), samples=samples)
    if not (wanted.policy or wanted.at) or (wanted.is_compared and not can_choose(solution)):
        return answer
    if solution.bots:
        note("no best play is known, since bots play this game; --sample shows how they play")
        return answer
    if not can_choose(solution):
        raise InputError(
            "there is no best play to show: this game has no choices, or leaves none to a solver"
        )
    policy = solution.policy.at(wanted.at)
    decisions = list(policy) if wanted.listed is None else policy.first(wanted.listed)
    if wanted.at and not decisions:
        known = ", as far as the player who makes it can tell" * solution.variant.rules.has_secrets
        raise InputError(f"no game with good play comes to a choice with {wanted.at}{known}")
    rule = solution.rule_of_thumb(policy.player) if wanted.policy else None
    if wanted.policy and not rule:
        note("no rule of thumb was found that can play this game to its end")
    return replace(
        answer,
        decisions=decisions,
        rule_of_thumb=rule.to_json() if rule else None,
        play=play_summary_of(solution, policy, decisions, in_full=wanted.listed is None, rule=rule),
        policy_map=map_of(policy) if wanted.policy_map else None,
    )


def _answered_with(rules: RulesFile, setting: Setting, options: Options, wanted: ReportOptions) -> GameAnswer:
    given = {name: read_value(x) if isinstance(x, str) else x for name, x in setting.parameters.items()}
    play, games = setting.compared.get("play", options.play), None if wanted.check else options.games
    with setting.located():
        variant, own = Variant(rules, given), replace(options, seed=setting.seed, play=play, games=games)
        if not wanted.playtest:
            return answer_of(Solution(variant, own), wanted, options.games)
        from ludometry.rules.report.playtest.gathering import playtested

        solution, playtest = playtested(variant, own)
        return replace(answer_of(solution, wanted, options.games), playtest=playtest)


def _read_sweep(rules: RulesFile, sweep: Mapping[str, Values]) -> dict[str, Sequence[Value]]:
    """A list or a dict is one value, although it has commas."""
    known = {folded(name): name for name in (*rules.excerpt.constants, *rules.parameters)}
    found: dict[str, Sequence[Value]] = {}
    for name, given in sweep.items():
        if folded(name) not in known:
            hint = did_you_mean(name, known.values()) or f"; it has {', '.join(known.values()) or 'none'}"
            raise InputError(f"{rules.excerpt.title} has no parameter {quoted(name)}{hint}")
        is_one = isinstance(given, bool) or (
            isinstance(given, str) and given.lstrip().startswith(tuple("[({'\""))
        )
        found[known[folded(name)]] = [str(given)] if is_one else read_parameters({name: given})[folded(name)]
    return found


def run(
    rules: RulesFile,
    options: Options,
    sweep: Mapping[str, Values],
    goal: Sequence[str],
    expect: Sequence[str],
    wanted: ReportOptions,
    line_ups: Sequence[str] = (),
) -> Study:
    """Several `line_ups` are compared, in place of the play of the options."""
    swept, line_ups = _read_sweep(rules, sweep), list(dict.fromkeys(line_ups))
    options = replace(options, play=line_ups[0]) if line_ups else options
    compared = [{"play": each} for each in line_ups] if line_ups[1:] else [{}]
    wanted = wanted._replace(is_compared=len(compared) > 1)
    is_single = all(len(values) == 1 for values in swept.values())
    if wanted.playtest and (wanted.is_compared or not is_single):
        raise InputError("a report is about one game, so give one line-up, and one value for each parameter")
    own = options if is_single else replace(options, jobs=1, scheduler=None)

    def answer_each(settings: Sequence[Setting]) -> Iterator[tuple[GameAnswer, None]]:
        first, *others = (partial(_answered_with, rules, each, own, wanted) for each in settings)
        yield (answer := first()), None
        is_large = answer.form["positions"] * len(settings) > _POSITIONS_WORTH_A_PROCESS
        is_long = bool(wanted.check or options.games or is_large)
        count = min(options.jobs or 1, len(others)) if is_long and not is_single else 1
        for answer in (
            spread(call, others, count, on=processes, scheduler=options.scheduler) if others else ()
        ):
            yield answer, None

    return run_sweep(
        [rules.excerpt.title],
        swept,
        answer_each,
        compared=compared,
        goal=goal,
        expect=expect,
        seed=options.seed,
    )


def study(
    rules: AnyRules,
    options: Options | None = None,
    *,
    sweep: Mapping[str, Values] | None = None,
    goal: str | Sequence[str] = (),
    expect: str | Sequence[str] = (),
    check: bool = False,
    policy: bool = False,
    at: str = "",
    explain: bool = False,
    play: str | Sequence[str] = (),
    sample: int = 0,
) -> Study:
    """Solve a game for each line-up in `play` and all values in `sweep`, as `ludometry rules` does."""
    options = options or Options()
    goals, expectations, line_ups = ([x] if isinstance(x, str) else x for x in (goal, expect, play))
    checked = file_of(rules, options.game)
    wanted = ReportOptions(check, policy, at, explain, sample=sample)
    return run(checked, options, sweep or {}, goals, expectations, wanted, line_ups)
