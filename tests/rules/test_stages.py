"""Games that are solved turn by turn, against the same games solved whole and in fractions."""

import random
from pathlib import Path

import pytest

from ludometry.core.budget import TooLargeError
from ludometry.core.errors import InputError
from ludometry.rules import Options, solve
from ludometry.rules.clock import time_limit
from ludometry.rules.compiler.plan import Plan
from ludometry.rules.game import CHANCE, END
from ludometry.rules.loading import RulesFile, source_of
from ludometry.rules.report import situations
from ludometry.rules.solving import exploration
from ludometry.rules.solving.routes import solved_game
from ludometry.rules.solving.staged_game import StagedGame

pytestmark = pytest.mark.kernel

YAHTZEE = (Path(__file__).parents[2] / "examples/rules/yahtzee.py").read_text()
ALL_BOXES = "[1, 2, 3, 4, 5, 6, *LOWER]"
TINY_YAHTZEE = (
    YAHTZEE.replace(ALL_BOXES, '[1, 3, "full house", "yahtzee"]').replace('"d6"', '"d3"').replace("63", "12")
)
WORDS = "from ludometry.rules import bag, chance, choose, draw, pool, roll, subsets\n"
SHEET = """
def turn():
    die = roll("d4")
    return roll("d4") if choose(["keep", "again"]) == "again" else die

def game():
    sheet, total, luck = [0, 0, 0], 0, 0
    pile = bag([1, 1, 2, 3, 5])
    for round in range(3):
        die = turn()
        total += die / 3
        place = choose([at for at in range(3) if not sheet[at]])
        sheet[place] = die
        if chance(0.3):
            hand, pile = draw(pile, 2 if len(pile) > 3 else 1)
            total -= sum(hand) * place
            luck += 1
    return {"score": total + 4 * (sheet == sorted(sheet)), "luck": luck, "first": sheet[0]}
"""
DUEL = """
def game():
    place, cards = 0, bag([1, 2, 3])
    while cards:
        dice = pool(2, "d3")
        kept = choose(subsets(dice))
        dice = kept + pool(2 - len(kept), "d3") + pool(choose([0, 1], least=True), [-1, 2])
        card = choose(cards, least=True)
        cards -= [card]
        place = (place + card * sum(dice)) % 7
    return place > 3
"""
GOLF = """
def game():
    holes, strokes = bag([1, 2, 3]), 0
    while holes:
        dice = pool(1 + min(len(holes), 2), "d3")
        kept = choose(subsets(dice), least=True)
        dice = kept + pool(len(dice) - len(kept), "d3")
        hole = choose(holes, least=True)
        holes -= [hole]
        strokes += abs(sum(dice) - 2 * hole)
    return strokes
"""
COUNTED = """
from collections import Counter
def score(dice, box):
    return box * Counter(dice)[box] if box else sum(dice)
def game():
    free, upper, lower = [0, 1, 2, 3], 0, 0
    for _ in range(4):
        dice = pool(2, "d3")
        kept = choose(subsets(dice))
        dice = kept + pool(2 - len(kept), "d3")
        free.remove(box := choose(free))
        points = score(dice, box)
        if box:
            upper += points
        else:
            lower += points
    return upper + lower + (5 if upper >= 6 else 0)
"""
GAMES = {"yahtzee": TINY_YAHTZEE, "sheet": WORDS + SHEET, "duel": WORDS + DUEL, "golf": WORDS + GOLF}


@pytest.fixture
def in_stages(monkeypatch):
    def solved(text, **options):
        with monkeypatch.context() as patch:
            patch.setattr(exploration, "WORK_IN_PYTHON", 0)
            patch.setattr(exploration, "POSITIONS_OF_A_LARGE_GAME", 0)
            return solve(text, Options(**options))

    return solved


@pytest.mark.parametrize("name", GAMES)
def test_the_value_and_the_advice_are_those_of_the_whole_game(name, in_stages):
    whole, staged = solve(GAMES[name]), in_stages(GAMES[name], jobs=3)
    assert isinstance(staged.solved, StagedGame)
    assert (whole.method, staged.method) == ("exact", "bounded")
    low, high = staged.bounds
    assert low <= whole.value <= high < low + 1e-9
    assert sum(x * chance for x, chance in staged.distribution.items()) == pytest.approx(whole.value)

    rng, both = random.Random(1), (whole.solved, staged.solved)
    for _ in range(10):
        for first, second in zip(*(_advice_along(each, rng.getstate()) for each in both), strict=True):
            assert second == pytest.approx(first, abs=1e-9)
        rng.random()


BEFORE_THE_CHOICE = [
    "pass",
    "total += 5 * (dice[0] == dice[1] and flag)",
    "flag = flag or sum(dice) == 6",
    "dice = dice + [upper % 2]",
    "dice = [sum(dice)]",
    "log.append(dice[0] > 1)",
]
CHOICES = ["choose(boxes)", "choose([x for x in boxes if x != upper] or boxes)", "min(boxes)"]
AFTER_THE_CHOICE = [
    "upper = min(upper + score, 7)",
    "upper = (upper + score * dice[0]) % 3",
    "flag = score > upper",
    "total += score if flag else upper",
    "total += roll('d2') * upper",
    "same.append(score % 2)",
    "total += sum(log)",
    "LUCK[0] = (LUCK[0] + score) % 2",
    "total -= LUCK[0] * box",
    "pair = (pair[1], score > 2)",
    "if score == 0 and upper > 3: return total",
    "total += choose([upper, score])",
]


def _score_sheet(rng):
    """A game in which some variables stand by while the dice are scored, and others do not."""
    before = [rng.choice(BEFORE_THE_CHOICE)]
    choice = [f"box = {rng.choice(CHOICES)}", "boxes -= [box]", "score = box * dice.count(box) + max(dice)"]
    if rng.random() < 0.2:
        before, choice[2] = [*before, "high = max(dice)"], "score = box * high % 4"
    after = [AFTER_THE_CHOICE[0], *rng.sample(AFTER_THE_CHOICE[1:], 3), "total += score"]
    rng.shuffle(after)
    return f"""{WORDS}
LUCK = [0]
def turn():
    dice = pool(2, "d3")
    kept = choose(subsets(dice))
    return kept + pool(2 - len(kept), "d3")
def game():
    boxes, total, upper, flag, pair = bag([1, 2, 3]), 0, 0, False, (False, False)
    log = same = []
    while boxes:
        dice = turn()
        {"; ".join(before + choice)}
        {(chr(10) + " " * 8).join(after)}
    return total + 9 * (upper == 7) + flag + pair[0] + len(same)
"""


@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(x, marks=pytest.mark.slow) for x in range(6, 60))]
)
def test_turns_that_share_a_listing_have_their_own_values(seed, in_stages):
    text = _score_sheet(random.Random(seed))
    low, high = in_stages(text).bounds or (0, 0)
    assert low <= solve(text).value <= high, text


def test_turns_that_differ_only_in_a_bystander_share_a_listing(in_stages):
    solved = in_stages(TINY_YAHTZEE).solved
    (site,) = [each for each in solved.game.machine.program.sites.values() if each.bystanders]
    assert [each.name for each in site.bystanders] == ["upper"]
    assert 0 < solved._stages._stages.outlines.count < solved.size / 3


def test_totals_stay_out_of_the_turns_although_a_counter_class_can_be_added(in_stages):
    staged = in_stages(WORDS + COUNTED)
    assert staged.bounds[0] <= solve(WORDS + COUNTED).value <= staged.bounds[1]
    assert staged.check(games=200, seed=1).is_best
    solved = staged.solved
    held = [solved.game.variables(each) for each in solved.sample()]
    assert not any("lower" in each for each in held)
    assert {str(each.get("upper", 0)) for each in held} == {*"0123456", "7 or more"}


def _advice_along(solved, state):
    """The worths at each choice of a game in which all is picked at random."""
    (rng := random.Random()).setstate(state)
    game, position, found = solved.game, solved.game.start, []
    with game.machine.running():
        while (mover := game.turn(position).mover) != END:
            if mover < CHANCE:
                found.append(list(map(float, solved.advice(position).worths)))
            position = game.move(position, rng.randrange(game.width(position))).position
    return found


@pytest.mark.parametrize("name", ["golf", pytest.param("sheet", marks=pytest.mark.slow)])
def test_the_check_agrees(name, in_stages):
    check = in_stages(GAMES[name]).check(games=300, seed=1)
    assert (check.agrees, check.is_best, check.remark) == (True, True, "")
    assert check.choices > 10


def test_the_check_finds_a_choice_that_is_not_the_best(in_stages, monkeypatch):
    solution, advice = in_stages(GAMES["golf"]), StagedGame.advice

    def backwards(self, position, seen=()):
        found = advice(self, position, seen)
        return found._replace(chances=found.chances[::-1])

    monkeypatch.setattr(StagedGame, "advice", backwards)
    assert solution.check(games=50, seed=1).is_best is False


def test_the_answer_is_the_same_on_any_number_of_threads(in_stages):
    one, four = (in_stages(GAMES["sheet"], jobs=jobs) for jobs in (1, 4))
    assert (one.value, one.bounds, one.positions) == (four.value, four.bounds, four.positions)
    assert dict(one.distribution) == dict(four.distribution)


def test_the_policy_has_positions_that_good_play_never_comes_to(in_stages, monkeypatch):
    monkeypatch.setattr(situations, "_MOVES_OF_A_WALK", 20)
    whole, staged = (each(GAMES["golf"]).policy for each in (solve, in_stages))
    for request in ("holes=[3], dice=[1, 3]", "len(holes) == 2 and sum(dice) == 9"):
        found = [
            {(x.line, repr(x.variables["holes"])): list(map(float, x.values)) for x in policy.at(request)}
            for policy in (whole, staged)
        ]
        assert found[0]
        assert found[1] == {key: pytest.approx(values) for key, values in found[0].items()}


def test_other_results_have_their_means(in_stages):
    assert in_stages(GAMES["sheet"]).results["luck"].value == pytest.approx(0.9)


def test_a_loop_of_turns_is_solved_whole(in_stages):
    text = GAMES["golf"].replace("holes -= [hole]", "holes -= [hole] * (sum(dice) > 2)")
    solution = in_stages(text)
    assert (solution.method, solution.value) == ("exact", solve(text).value)


def test_an_error_in_a_late_turn_is_told(in_stages):
    with pytest.raises(InputError, match="zero"):
        in_stages(GAMES["golf"].replace("2 * hole", "2 // len(holes)"))


@pytest.mark.slow
def test_it_keeps_to_its_memory_and_its_time():
    rules, plan = RulesFile(source_of(YAHTZEE), None).rules({}), Plan(has_subgames=True)
    with pytest.raises(TooLargeError, match=r"turns, which need more than 1 MB; they are made by .*boxes"):
        solved_game(rules, plan, Options(memory=1))
    with pytest.raises(TooLargeError, match="takes too long"), time_limit(1):
        solved_game(rules, plan, Options())


def test_a_sheet_with_far_too_many_turns_is_given_up_at_once(in_stages):
    text = (
        GAMES["golf"]
        .replace("bag([1, 2, 3]), 0", "bag(range(14)), []")
        .replace("strokes += ", "strokes += [")
    )
    text = text.replace("2 * hole)", "2 * hole)]").replace(
        "return strokes", "return sorted(strokes)[7] + strokes[0]"
    )
    rules = RulesFile(source_of(text), None).rules({})
    with pytest.raises(TooLargeError, match=r"random games suggest .* turns.* made by strokes"):
        solved_game(rules, Plan(has_subgames=True), Options())


@pytest.mark.slow
def test_three_boxes_of_yahtzee(in_stages):
    text = YAHTZEE.replace(ALL_BOXES, '[6, "full house", "yahtzee"]').replace("63", "18")
    staged = in_stages(text)
    assert isinstance(staged.solved, StagedGame)
    assert staged.bounds[0] <= solve(text, Options(exact=True)).value <= staged.bounds[1]


@pytest.mark.slow
def test_yahtzee_without_bonuses_has_its_known_value():
    solution = solve(YAHTZEE, bonuses=False)
    assert isinstance(solution.solved, StagedGame)
    assert solution.value == pytest.approx(229.6385, abs=5e-5)
