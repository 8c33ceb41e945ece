"""Scripts that draw all their games at once are held against numpy, run on every possible game."""

import ast
import textwrap
from contextlib import nullcontext
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from ludometry.core.errors import InputError
from ludometry.rules import Options, solve
from ludometry.rules.language.source import Source
from ludometry.rules.scripts import excerpt

ALL_GAMES = np.array(list(product([1, 2, 3], repeat=3)))
DRAWS = {
    "rows": ("dice = np.random.randint(1, 4, size=(N, 3))", {"dice": ALL_GAMES}),
    "columns": ("dice = np.random.default_rng(1).integers(1, 4, (3, N))", {"dice": ALL_GAMES.T}),
    "a helper": (
        "def roll(games, sides=3):\n    return np.random.randint(1, sides + 1, games)\n"
        "a = roll(N)\nb = roll(games=N)\nc = roll(N)",
        dict(zip("abc", ALL_GAMES.T, strict=True)),
    ),
    "entries": (
        "a = np.random.randint(1, 4, N)\nb = np.random.choice([1, 2, 3], size=N)\n"
        "c = np.random.randint(1, 4, N)",
        dict(zip("abc", ALL_GAMES.T, strict=True)),
    ),
}


def script(text):
    return "import numpy as np\nN = 10_000\n" + textwrap.dedent(text).lstrip("\n")


@pytest.mark.slow
@pytest.mark.parametrize("is_in_a_function", [False, True])
@pytest.mark.parametrize(
    ("draws", "working"),
    [
        ("rows", "p = np.mean(dice.sum(axis=1) == 6)"),
        ("rows", "p = sum(np.sum(dice == 3, axis=1) >= 2) / N"),
        ("rows", "dice.sort(axis=1)\np = (np.diff(dice) == 0).any(axis=1).mean()"),
        ("rows", "p = np.sort(dice, axis=1)[:, 1:].sum(1).mean()"),
        ("rows", "p = (dice == dice[:, 0][:, None]).all(axis=-1).mean()"),
        ("rows", "p = np.mean([len(set(row)) for row in dice])"),
        ("rows", "p = dice.mean()"),
        ("rows", "dice[dice == 1] = 3\np = dice.min(axis=1).mean()"),
        ("rows", "p = (dice == dice.max(axis=1, keepdims=True)).sum(axis=1).mean()"),
        ("columns", "p = (dice - dice.min(axis=0, keepdims=True)).max(axis=0).mean()"),
        ("rows", "n = 0\nfor i in range(N):\n    n += dice[i, 0] > dice[i][1]\np = n / N"),
        ("rows", "n = 0\nfor row in dice:\n    n += max(row)\np = n / N"),
        ("columns", "p = np.count_nonzero(dice.max(axis=0) > dice[0]) / N"),
        ("entries", "p = np.mean(~(a > b) & (c != 2))"),
        ("entries", "p = np.mean((a > 1) + (b > 1))"),
        ("entries", "p = np.mean((a + b)[a >= c])"),
        ("entries", "def gain(x, y):\n    return np.where(x > y, x, -1)\np = gain(b, a).mean()"),
        ("a helper", "p = np.mean(a + b > c)"),
        ("entries", "p = len(a[a > b]) / N"),
        ("entries", "pay = np.zeros(N)\npay[a == b] = 5\npay[a > c] -= c[a > c]\np = pay.mean()"),
        ("entries", "prizes = np.array([0, 1, 5, 20])\np = np.where(a > b, prizes[c], -1).mean()"),
        ("entries", "total = 0\nfor k in range(3):\n    total = total * 2 + (a > k) * b\np = np.mean(total)"),
        ("entries", "n = 0\nfor x, y in zip(a, b):\n    n += x * y\np = n / N"),
    ],
)
def test_the_answer_is_what_numpy_makes_of_all_games(draws, working, is_in_a_function):
    drawing, arrays = DRAWS[draws]
    exec(working, names := {"np": np, "N": len(ALL_GAMES), **{x: each.copy() for x, each in arrays.items()}})
    text = f"{drawing}\n{working}\nprint(p)"
    if is_in_a_function:
        helpers = [line for line in ast.parse(text).body if isinstance(line, ast.FunctionDef)]
        rest = ast.unparse([line for line in ast.parse(text).body if not isinstance(line, ast.FunctionDef)])
        text = f"{ast.unparse(helpers)}\ndef main():\n{textwrap.indent(rest, '    ')}\nmain()"
    solution = solve(script(text))
    assert solution.method == "exact"
    assert float(solution.value) == pytest.approx(names["p"])


def test_each_figure_is_a_result_under_its_own_name():
    solution = solve(
        script("""
            import matplotlib.pyplot as plt
            def estimate(trials):
                total = np.random.randint(1, 7, trials) + np.random.randint(1, 7, trials)
                sevens = np.mean(total == 7)
                misses = 1 - np.mean(total > 9)
                plt.hist(total, bins=11)
                return sevens, misses
            print(estimate(N))
            """)
    )
    assert list(solution.results) == ["sevens", "total > 9", "total"]
    assert [each.value for each in solution.results.values()] == [Fraction(1, 6), Fraction(1, 6), 7]
    assert solution.check(games=300, seed=1).agrees


@pytest.mark.parametrize(
    "working",
    [
        "print((walk := np.cumsum(a)).max())",
        "walk = np.cumsum(a)\nprint(walk.max())",
        "p = np.mean(a[1:] == a[:-1])",
        "print(a.mean(), np.mean(a[1:] == a[:-1]))",
        "p = np.mean(a > a.mean())",
        "middle = a.mean()\np = np.mean(a > middle)",
        "p = np.mean(np.sort(a) == b)",
        "p = np.mean(a[b] == 1)",
        "np.random.shuffle(a)\np = np.mean(a == b)",
        "same = a\nsame += 1\np = np.mean(a == b)",
        "won = a.sum() > b.sum()",
        "p = np.mean(a == np.random.randint(1, 4))",
        "p = np.mean(a == np.random.choice(N, N, replace=False))",
        "p = np.count_nonzero(a > np.arange(N) % 3)",
        "bars = np.linspace(1, 3, N)\np = np.mean(a > bars)",
        "p = np.mean([x for x in a] * 2)",
        "a[a == 1] = np.random.randint(1, 4)\np = a.mean()",
        "a[a == 1] = np.random.choice(N, (a == 1).sum(), replace=False)\np = a.mean()",
        "walk = np.cumsum(a) / 10\np = np.mean(walk > 5)",
        "for k in range(3):\n    print(np.mean(a + k > b))",
        "for k in range(3):\n    print(np.mean(a[a > k]))",
        "def bump(x):\n    x += 1\nbump(a)\np = a.mean()",
        "def twice(x):\n    y = x + x\n    return y\np = twice(a).mean()",
    ],
)
def test_arrays_whose_entries_affect_each_other_are_refused(working):
    with pytest.raises(InputError, match=r"line 3: this draws too many for one game"):
        excerpt(Source(script(f"{DRAWS['entries'][0]}\n{working}")))


def test_the_draw_of_a_helper_is_no_game_if_its_caller_mixes_the_games():
    with pytest.raises(InputError, match="line 5: this draws too many"):
        solve(
            script("""
                def roll(games):
                    return np.random.randint(1, 7, games)
                dice = roll(N)
                print(np.mean(dice[1:] == dice[:-1]))
                """)
        )


@pytest.mark.parametrize("change", ["start = 5", "pot[:10] = 3", "pot += 1"])
def test_an_array_that_changes_between_its_fill_and_the_draw_is_refused(change):
    text = f"start = 1\npot = np.full(N, start)\n{change}\nprint(np.mean(pot + np.random.randint(1, 4, N)))"
    with pytest.raises(InputError, match="line 6: this draws too many"):
        excerpt(Source(script(text)))


@pytest.mark.parametrize(
    "working",
    [
        "for k in range(2, 7):\n    print(np.mean(a + b == k))",
        "total = a + b\nso_far = np.cumsum(total) / np.arange(1, N + 1)",
        "def report(x):\n    print(x.mean(), np.mean(x >= 5))\nreport(a + b)",
    ],
)
def test_what_is_asked_of_one_array_is_answered_by_its_distribution(working):
    assert solve(script(f"{DRAWS['entries'][0]}\n{working}")).value == 4


@pytest.mark.parametrize(
    ("given", "taken", "is_sample"),
    [
        ("a", "x = play(N)\nprint(np.mean(x > 2))", True),
        ("a", "x = play(N)\nprint(np.mean(x * 2))", False),
        ("a", "x = play(N)\ny = play(N)\nprint(np.mean(x > y))", False),
        ("a, b", "x, y = play(N)\nprint(x.mean(), y.std())", True),
        ("a, b", "x, y = play(N)\nprint(np.mean(x > y))", False),
        ("{'a': a, 'b': b}", "x = play(N)\nprint(x['a'].mean())", True),
        ("{'a': a, 'b': b}", "x = play(N)\nprint(np.mean(x['a'] + x['b']))", False),
    ],
)
def test_arrays_that_are_returned_are_results_only_if_they_are_just_summed_up(given, taken, is_sample):
    draws = "    a = np.random.randint(1, 4, trials)\n    b = np.random.randint(1, 4, trials)"
    source = Source(script(f"def play(trials):\n{draws}\n    return {given}\n{taken}"))
    with nullcontext() if is_sample else pytest.raises(InputError, match="this draws too many"):
        excerpt(source)


@pytest.mark.parametrize("figure", ["100 + steps.sum()", "steps.max()", "len(np.unique(steps))"])
def test_an_array_that_may_be_one_long_game_is_no_sample(figure):
    with pytest.raises(InputError):
        excerpt(Source(script(f"steps = np.random.randint(-3, 4, 1000)\nprint({figure})")))


def test_a_loop_that_files_a_mean_under_its_number_repeats_one_game():
    text = "means = np.zeros(200)\nfor i in range(200):\n    means[i] = np.random.randint(0, 2, 1000).mean()"
    with pytest.raises(InputError, match=r"choose from --game 4 [^,]*$"):
        excerpt(Source(script(text)))


@pytest.mark.parametrize(("size", "total", "dice"), [("N", "dice", 1), ("(N, 2)", "dice.sum(axis=1)", 2)])
def test_dice_that_are_rolled_again_under_a_mask(size, total, dice):
    text = f"""
        dice = np.random.randint(1, 7, {size})
        low = dice <= 2
        dice[low] = np.random.randint(1, 7, size=low.sum())
        print(np.mean({total}))
        """
    assert solve(script(text)).value == dice * Fraction(25, 6)


def test_a_figure_after_a_change_to_the_games_is_pointed_out():
    text = "a = np.random.randint(1, 7, N)\nk = 4\nprint(np.mean(a > k))\nk = 5\nprint(np.mean(a > k))"
    assert "What line 7 makes of them is not worked out" in excerpt(Source(script(text))).remark


def test_a_few_hundred_games_are_offered_but_not_taken_unasked():
    text = script("coins = np.random.randint(0, 2, 500)\nprint(np.count_nonzero(coins) / 500)")
    with pytest.raises(InputError, match="choose from --game 3"):
        solve(text)
    assert solve(text, Options(game=3)).value == Fraction(1, 2)


def test_the_many_draws_of_one_game_stay_together():
    found = excerpt(
        Source(
            script("""
                def share_of_heads():
                    return np.random.randint(0, 2, 1000).mean()
                shares = [share_of_heads() for _ in range(N)]
                """)
        )
    )
    assert found.title == "share_of_heads"
    assert "_numpy" not in "".join(map(ast.unparse, found.statements))


@pytest.mark.parametrize(
    "text",
    [
        "d = np.random.randint(1, 4, (N, 3))\nd[d.max(axis=1, keepdims=True) > 2] = 0\np = d.sum(1).mean()",
        "def game():\n    d = np.random.randint(1, 4, 3)\n    return d[np.array([True])].sum()\ngame()",
    ],
)
def test_a_mask_of_another_length_is_an_error_as_in_numpy(text):
    with pytest.raises(IndexError):
        exec(script(text), {})
    with pytest.raises(InputError, match="a mask must be as long as its array"):
        solve(script(text))
