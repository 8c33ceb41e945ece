"""Lists of rolls, histories and recursion are solved without holding what cannot matter."""

from fractions import Fraction
from math import comb
from random import Random
from textwrap import indent

import pytest

from ludometry.core.errors import InputError
from ludometry.rules import Options, bag, solve
from ludometry.rules.compiler import short_cuts
from ludometry.rules.solving import exploration

HEAD = """
import random
import numpy as np
from collections import Counter

def die():
    return random.randint(1, 3)

def dice(n):
    return [die() for _ in range(n)]

def first(items):
    return items[0]

def sixes(items):
    return items.count(3)

def lowest(items):
    items.sort()
    return items[0]

def ordered(items):
    items.sort()
    return items
"""


def script(body, more=""):
    return f"{HEAD}\n{more}\ndef game():\n{indent(body, '    ')}\n"


def exactly(rules):
    return solve(rules, Options(exact=True, game="game"))


@pytest.mark.parametrize(
    ("body", "value"),
    [
        (
            "rolls = [random.randint(1, 38) for _ in range(36)]\nreturn rolls.count(13) == 0",
            Fraction(37, 38) ** 36,
        ),
        ("return random.choices('HT', k=60).count('H') == 30", Fraction(comb(60, 30), 2**60)),
        ("rolls = dice(20)\nreturn sixes(rolls) + max(rolls) * 0", Fraction(20, 3)),
        (
            "rolls = np.random.randint(1, 4, size=20)\nreturn (rolls == 3).sum() + rolls.sum()",
            Fraction(140, 3),
        ),
        ("rolls = []\nfor i in range(40):\n    rolls.append(die())\nreturn sum(rolls)", 80),
        # Conway's waiting times: 2 to the power of each length at which the pattern overlaps itself.
        ("s = ''\nwhile not s.endswith('HTH'):\n    s += random.choice('HT')\nreturn len(s)", 8 + 2),
        ("s = []\nwhile s[-3:] != [1, 1, 1]:\n    s.append(random.randint(0, 1))\nreturn len(s)", 8 + 4 + 2),
        (
            "goal = 'HH'\nt = ''\nwhile len(t) < len(goal) or t[-len(goal):] != goal:\n"
            "    t = t + random.choice('HT')\nreturn len(t)",
            4 + 2,
        ),
    ],
)
def test_far_more_lists_than_could_be_gone_through(body, value):
    solution = exactly(script(body))
    assert solution.value == value
    assert solution.positions < 5_000


@pytest.mark.parametrize(
    "body",
    [
        "x = random.randint(1, 6)\nreturn x + explode() if x == 6 else x",
        "x = random.randint(1, 6)\nif x == 6:\n    x += explode()\nreturn x",
        "x = random.randint(1, 6)\nif x < 6:\n    return x\nelse:\n    return explode() + x",
    ],
)
def test_a_die_that_explodes_by_recursion(body):
    rules = script("return explode()", f"def explode():\n{indent(body, '    ')}")
    assert exactly(rules).value == Fraction(21, 5)


def test_recursion_that_joins_lists_keeps_their_order():
    more = "def run(n):\n    return [] if n == 0 else [n * die()] + run(n - 1)"
    assert exactly(script("return run(3)[0]", more)).value == 6


def test_recursion_that_is_no_loop_is_simulated():
    more = "def doubled():\n    return 1 if random.randint(1, 6) > 1 else 2 * doubled()"
    solution = solve(script("return doubled()", more), Options(game="game", seed=1))
    assert solution.method == "simulation"
    assert solution.value == pytest.approx(5 / 4, abs=0.02)


SOURCES = [
    "v = [die() for _ in range(n)]",
    "v = [random.randint(1, k) for _ in range(n)]",
    "v = [random.choice(faces) for _ in range(n)]",
    "v = [random.randint(1, 2) + i for i in range(n)]",
    "v = dice(n)",
    "v = random.choices(faces, k=n)",
    "v = list(np.random.randint(1, 4, n))",
    "v = []\nfor i in range(n):\n    v.append(die())",
    "v = []\nfor i in range(n):\n    x = die()\n    v.append(x)",
    "v = [die(), die()]\nwhile sum(v) < 5:\n    v.append(die())",
    "v = [1]\nfor i in range(n):\n    v += [die()]",
    "v = [2]\nfor i in range(n):\n    x = die()\n    if x > 1:\n        v.extend([x, 1])",
]
USES = [
    *(
        f"t = 3 * t + {each}"
        for each in ("sum(v)", "max(v)", "len(v)", "v.count(k)", "(2 in v)", "v[0]", "v[-1]")
    ),
    *(
        f"t = 3 * t + {each}"
        for each in ("first(v)", "sixes(v)", "lowest(v)", "len(set(v))", "v[-k]", "x", "i")
    ),
    "t += len([y for y in v if y > 1])",
    "t += sum(y * die() for y in v)",
    "t += sum(y * z for y, z in enumerate(v))",
    "t += Counter(v).most_common(1)[0][0]",
    "t += max(Counter(v).values()) + Counter(v)[2]",
    "t += sum(v[-2:])",
    "t += (v + [9])[1]",
    "t += list(np.array(v) * 2)[0]",
    "for y in v:\n    if y > 1:\n        t += y",
    "for y in v:\n    t = 2 * t + y",
    "for y in v:\n    k = y\n    faces.append(y)",
    "for x in v:\n    t += 1",
    "for j in range(2):\n    t = 5 * t + sum(v)",
    "w = v\nw.sort()\nv.append(die())\nt += w[-1]",
    "w = ordered(v)\nv.append(die())\nt += w[-1]",
    "v.sort()\nt += v[1]",
    "v.remove(min(v))\nv.append(die())",
    "v = [y + 1 for y in v]",
    "k = 2",
    "n += 1",
    "faces[0] = 7",
    "if die() == 1:\n    v = [5, 4, 6]",
]


def generated(seed):
    random = Random(seed)
    lines = [random.choice(SOURCES), *random.choices(USES, k=random.randint(1, 3))]
    return script("\n".join(["t, n, k, x, i, faces = 0, 3, 3, 0, 0, [1, 2, 4]", *lines, "return t"]))


def law(rules):
    try:
        return exactly(rules).to_json()["pmf"]
    except InputError as error:
        return error.message


@pytest.mark.parametrize(
    "seed", [*range(8), *(pytest.param(x, marks=pytest.mark.slow) for x in range(8, 40))]
)
def test_forgetting_changes_no_result(seed, monkeypatch):
    found = law(rules := generated(seed))
    monkeypatch.setattr(short_cuts, "forgetful", lambda definition, _: definition)
    assert found == law(rules), rules


DEALERS = """
def deal(deck, cards, n=1):
    for _ in range(n):
        cards.append(deck.pop())

class Player:
    def __init__(self):
        self.hand = []
    def take(self, card):
        self.hand.append(card)
    def total(self):
        return sum(self.hand)
"""
NAMED_BY_TEXT = {
    "Pair": "from collections import namedtuple\nPair = namedtuple('Pair', 'hand score')",
    "attrgetter": "from operator import attrgetter",
}
HANDS = {
    "popped": ("v = []\nwhile len(v) < n:\n    v.append(deck.pop())", "v"),
    "listed": ("v = [deck.pop() for _ in range(n)]", "v"),
    "sliced": ("v, deck = deck[:2], deck[2:]\nfor _ in range(n - 2):\n    v += [deck.pop(0)]", "v"),
    "joined": ("v = []\nfor _ in range(n):\n    v = v + [deck.pop()]", "v"),
    "dealt": ("v = []\ndeal(deck, v, n)", "v"),
    "held": ("p = Player()\nfor _ in range(n):\n    p.take(deck.pop())", "p.hand"),
    "handed": ("p = Player()\ndeal(deck, p.hand, n)", "p.hand"),
}


def dealing(lines, cards, n):
    more = DEALERS + "".join(text for name, text in NAMED_BY_TEXT.items() if name in lines)
    return script(f"deck, n = {cards}, {n}\nrandom.shuffle(deck)\n{lines}", more)


@pytest.mark.parametrize("name", HANDS)
def test_a_hand_from_a_shuffled_deck_has_no_order(name):
    lines, hand = HANDS[name]
    solution = exactly(dealing(f"{lines}\nreturn {hand}.count(0) + len(set({hand})) * 0", [0, 1, 2] * 9, 12))
    assert solution.value == 4
    assert solution.positions < 3_000


USES_OF_HANDS = [
    "return X[0] - X[-1]",
    "w = X\nw.append(0)\nreturn w[1]",
    "w = []\ndeal(deck, w, 2)\nreturn 9 * w[0] + sum(X)",
    "return ' '.join(map(str, X))",
    "return X.index(max(X))",
    "q = Player()\nq.hand = deck\nq.take(0)\nreturn deck[-1] + sum(X)",
    "q = Player()\nq.take(3)\nq.take(1)\nreturn attrgetter('hand')(q)[0] + sum(X)",
    "q = Player()\nq.take(3)\nq.take(1)\nmatch q:\n    case Player(hand=[a, _]):\n        return a + sum(X)",
    "w = [3, 2]\nq = Pair(w, 0)\nq.hand.append(1)\nreturn w[0] + sum(X)",
    "w = np.array([3, 1]) + [0, 0]\nw += [die(), 0]\nreturn max(w) + sum(X)",
]


@pytest.mark.parametrize(
    ("name", "use"),
    [
        pytest.param(name, use, marks=[] if (row + column) % 11 == 0 else pytest.mark.slow)
        for row, name in enumerate(HANDS)
        for column, use in enumerate(USES_OF_HANDS)
    ],
)
def test_the_order_of_a_hand_is_kept_wherever_it_matters(name, use, monkeypatch):
    lines, hand = HANDS[name]
    found = law(rules := dealing(f"{lines}\n{use.replace('X', hand)}", [1, 1, 2, 3, 5], 3))
    monkeypatch.setattr(short_cuts, "forgetful", lambda definition, _: definition)
    assert isinstance(found, list | dict)
    assert found == law(rules)


def test_a_tally_in_a_dict_forgets_which_key_came_first():
    body = """
seen, n = {}, 0
while len(seen) < 9:
    seen[random.randint(1, 9)] = True
    n += 1
return n"""
    solution = exactly(script(body))
    assert solution.value == sum(Fraction(9, k) for k in range(1, 10))
    assert solution.positions <= 2**9 + 2


TALLIES = [
    "d = {}\nfor i in range(4):\n    x = die()\n    d[x] = d.get(x, 0) + 1",
    "d = Counter()\nfor i in range(4):\n    d[die()] += 1",
    "d = defaultdict(int)\nwhile sum(d.values()) < 4:\n    d[random.choice([1, 'b', (0, 1)])] += 1",
    "d = dict()\nfor i in range(3):\n    d.setdefault(die(), i)",
    "d = {}\nfor i in range(3):\n    note(d, die())",
]
USES_OF_TALLIES = [
    *("len(d)", "max(d.values())", "d.get(1, 7)", "(2 in d)", "sum(x * x for x in d.values())"),
    *("str(list(d)[0])", "str(max(d, key=d.get))", "str(next(iter(d)))", "str(d.popitem())", "str(d)"),
    *("list(d.values())[-1]", "str(first([*d]))", "str(Counter(d).most_common(1))", "str(list(d.copy()))"),
]


@pytest.mark.parametrize(
    ("tally", "use"),
    [
        pytest.param(tally, use, marks=[] if (row + column) % 9 == 0 else pytest.mark.slow)
        for row, tally in enumerate(TALLIES)
        for column, use in enumerate(USES_OF_TALLIES)
    ],
)
def test_the_order_of_keys_is_kept_wherever_it_matters(tally, use, monkeypatch):
    more = "from collections import defaultdict\ndef note(table, key):\n    table[key] = len(table)"
    found = law(rules := script(f"{tally}\nreturn {use}", more))
    monkeypatch.setattr(short_cuts, "forgetful", lambda definition, _: definition)
    assert isinstance(found, list | dict)
    assert found == law(rules)


WITH_CHOICES = {
    "board": """
board = {}
for turn in range(5):
    board[choose([x for x in range(6) if x not in board], player=turn % 2)] = turn % 2
    if any(board.get(x, 2) == board.get(x + 1) for x in range(5)) and die() > 1:
        return wins([turn % 2 == 0, turn % 2 == 1])
return wins([0, 0])""",
    "rerolls": """
hand = dice(4)
for _ in range(2):
    kept = choose([1, 2, 3])
    hand = [x if x == kept else die() for x in hand]
return max(hand.count(x) * x for x in hand)""",
    "cards": """
deck, hand = [1, 1, 2, 3, 4, 5], []
random.shuffle(deck)
while deck and choose(["more", "enough"]) == "more":
    card = deck.pop()
    if sum(hand) + card > 9:
        return 0
    hand.append(card)
return sum(hand) * len(set(hand))""",
}


def with_choices(body):
    return script(body, "from ludometry.rules import choose, wins")


@pytest.fixture
def as_if_large(monkeypatch):
    def solved(rules):
        with monkeypatch.context() as patch:
            patch.setattr(exploration, "WORK_IN_PYTHON", 0)
            patch.setattr(exploration, "POSITIONS_OF_A_LARGE_GAME", 0)
            return solve(rules, Options(game="game", exact=True))

    return solved


@pytest.mark.parametrize("name", WITH_CHOICES)
def test_a_large_game_with_choices_forgets_orders(name, as_if_large):
    rules = with_choices(WITH_CHOICES[name])
    whole, sorted_up = exactly(rules), as_if_large(rules)
    assert sorted_up.value == whole.value
    assert sorted_up.positions < whole.positions * 0.7
    assert sorted_up.check(200, seed=1).agrees


def test_a_list_without_its_order_is_asked_for_in_any(as_if_large):
    policy = as_if_large(with_choices(WITH_CHOICES["cards"])).policy
    (one,), (other,) = policy.at(hand=[4, 3]), policy.at(hand=[3, 4])
    assert one.variables["hand"] == other.variables["hand"] == bag([3, 4])


def test_a_list_whose_items_get_different_rolls_keeps_its_order(as_if_large):
    rules = with_choices("hand = dice(3)\nhand = [x + die() for x in hand]\nreturn choose([0, max(hand)])")
    assert as_if_large(rules).check(200, seed=1).agrees


def test_a_constant_is_given_by_its_name():
    rules = script("return random.choice(deck)", "LOW, HIGH = [1, 2], [5, 7]").replace(
        "game()", "game(deck=LOW)"
    )
    assert solve(rules, Options(game="game"), deck="HIGH").value == 6


def test_a_function_of_a_script_is_given_by_its_name():
    rules = script("return pick(dice(2))").replace("def game()", "def game(pick)")
    values = [solve(rules, Options(game="game"), pick=name).value for name in ("first", "lowest")]
    assert values == [2, Fraction(14, 9)]
