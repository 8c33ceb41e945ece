"""The obviously right twin of the engine: generated questions, answered by going through every order.

A generated expression is its text with a Python function that means the same, so no code is shared.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from hypothesis import strategies as st


def column(cards, name):
    return [card[name] for card in cards if name in card]


def ranked(cards, name):
    return sorted(column(cards, name), reverse=True)


def longest_run(cards, tag):
    return max((len(list(run)) for has, run in groupby(cards, lambda card: tag in card) if has), default=0)


MEASURES = {
    "draws": len,
    "a": lambda cards: sum(column(cards, "a")),
    "x": lambda cards: sum(column(cards, "x")),
    "pips": lambda cards: sum(column(cards, "pips")),
    "last.pips": lambda cards: cards[-1].get("pips", 0) if cards else 0,
    "last.a": lambda cards: cards[-1].get("a", 0) if cards else 0,
    "same(pips)": lambda cards: max(Counter(column(cards, "pips")).values(), default=0),
    "same(hue)": lambda cards: max(Counter(column(cards, "hue")).values(), default=0),
    "kinds(pips)": lambda cards: len(set(column(cards, "pips"))),
    "kinds(hue)": lambda cards: len(set(column(cards, "hue"))),
    "streak(a)": lambda cards: longest_run(cards, "a"),
    "top(2)": lambda cards: sum(ranked(cards, "pips")[:2]),
    "bottom(2)": lambda cards: sum(ranked(cards, "pips")[-2:]),
    "nth(2)": lambda cards: [*ranked(cards, "pips"), 0, 0][1],
    "top(1, x)": lambda cards: sum(ranked(cards, "x")[:1]),
    'count(hue=="red" or pips>1)': lambda cards: sum(
        c.get("hue") == "red" or c.get("pips", 0) > 1 for c in cards
    ),
}
ARITHMETIC = {
    "({}+{})": lambda left, right: left + right,
    "({}-{})": lambda left, right: left - right,
    "({}*{})": lambda left, right: left * right,
    "({}+2*{})": lambda left, right: left + 2 * right,
    "({}//(abs({})+1))": lambda left, right: left // (abs(right) + 1),
    "({}%(abs({})+2))": lambda left, right: left % (abs(right) + 2),
    "min({},{})": min,
    "max({},{})": max,
}
RELATIONS = {
    "({}>={})": lambda left, right: left >= right,
    "({}>{})": lambda left, right: left > right,
    "({}=={})": lambda left, right: left == right,
    "({}!={})": lambda left, right: left != right,
    "(1<={}<={})": lambda left, right: 1 <= left <= right,
    "({}<{})": lambda left, right: left < right,
}
LOGIC = {
    "({} and {})": lambda left, right: bool(left and right),
    "({} or {})": lambda left, right: bool(left or right),
    "(not {} or {})": lambda left, right: bool(not left or right),
}


@dataclass
class Formula:
    """`value` takes the cards that bare names mean, and the hand of each step so far."""

    text: str
    value: object

    def __repr__(self):
        return self.text


def measure(name, step):
    if step is None:
        return Formula(name, lambda cards, hands: MEASURES[name](cards))
    return Formula(f"s{step}.{name}", lambda cards, hands: MEASURES[name](hands[step]))


def joined(operations, left, right):
    def join(form, one, other):
        return Formula(
            form.format(one.text, other.text),
            lambda *game: operations[form](one.value(*game), other.value(*game)),
        )

    return st.builds(join, st.sampled_from(list(operations)), left, right)


CONSTANTS = st.integers(0, 4).map(lambda number: Formula(str(number), lambda cards, hands: number))


def numbers(steps):
    simple = st.builds(measure, st.sampled_from(list(MEASURES)), st.sampled_from([None, None, *range(steps)]))
    compound = joined(ARITHMETIC, simple, simple | CONSTANTS)
    return simple | compound | joined(ARITHMETIC, compound, simple)


def conditions(steps):
    simple = joined(RELATIONS, numbers(steps), CONSTANTS | CONSTANTS | numbers(steps))
    return simple | joined(LOGIC, simple, simple)


@dataclass
class Step:
    verb: str
    most: int | None
    sides: int | None
    until: Formula | None
    keep: Formula | None
    tries: int

    def text(self, index):
        amount = f"{'' if self.most is None else self.most}{f'd{self.sides}' if self.sides else ''}"
        until = f" until {self.until.text}" if self.until else ""
        keep = f" keep if {self.keep.text} tries {self.tries}" if self.keep else ""
        return f"{self.verb} {amount}{until} as s{index}{keep}"


@dataclass
class Case:
    piles: list
    steps: list
    given: Formula | None
    shown: list

    @property
    def deck(self):
        def spelled(card):
            return " ".join(
                ["card", *(f"{name}={float(v) if name == 'x' else v}" for name, v in card.items())]
            )

        every_name = "0 a x=1 pips=1 hue=red, "
        return every_name + " / ".join(", ".join(map(spelled, pile)) for pile in self.piles)

    @property
    def question(self):
        steps = " then ".join(step.text(index) for index, step in enumerate(self.steps))
        given = f" given {self.given.text}" if self.given else ""
        return f"{steps}{given} show {', '.join(formula.text for formula in self.shown)}"

    def __repr__(self):
        return f"ask({self.question!r}, {self.deck!r})"


CARDS = st.fixed_dictionaries(
    {},
    optional={
        "a": st.just(1),
        "pips": st.integers(0, 3),
        "x": st.sampled_from([-2, -1, 1, 2, 5, Fraction(1, 2)]),
        "hue": st.sampled_from(["red", "blue", "green"]),
    },
)


@st.composite
def cases(draw):
    pool = draw(st.lists(CARDS, min_size=2, max_size=4))
    cards = [*pool, *draw(st.lists(st.sampled_from(pool), min_size=1, max_size=5 - len(pool)))]
    cut = draw(st.sampled_from([0, 0, 0, 1, 2]))
    piles = [cards[:cut], cards[cut:]] if cut else [cards]
    is_fixed = draw(st.booleans())
    steps, left, rolls = [], len(cards), 3
    for index in range(draw(st.integers(1, 3))):
        until = None if is_fixed else draw(st.none() | conditions(index))
        keep = draw(st.none() | st.none() | conditions(index)) if all(not s.keep for s in steps) else None
        source = draw(st.sampled_from(["draw", "draw", "dice", "dice" if cut else "bag"]))
        if source == "draw":
            most = draw(
                st.sampled_from([None, None, 3]) if until else st.integers(min(left, 1), min(left, 3))
            )
            left -= 0 if until else most
        else:
            most = draw(st.integers(min(rolls, 1), rolls))
            rolls -= most
        sides = draw(st.integers(2, 3)) if source == "dice" else None
        steps.append(
            Step("draw" if source == "draw" else "roll", most, sides, until, keep, draw(st.integers(1, 3)))
        )
    given = draw(st.none() | st.none() | conditions(len(steps)))
    shown = draw(st.lists(numbers(len(steps)) | conditions(len(steps)), min_size=1, max_size=2))
    return Case(piles, steps, given, shown)


def deals(step, piles, hands, hand=()):
    """Every way that one try can go: its chance, the piles left, the hand, and whether the deck ran out."""
    if len(hand) == step.most or (hand and step.until and step.until.value(hand, hands)):
        yield Fraction(1), piles, hand, False
        return
    piles = [pile for pile in piles if pile]
    source = [{"pips": pips + 1} for pips in range(step.sides)] if step.sides else piles and piles[0]
    if not source:
        yield Fraction(1), piles, hand, True
    for at, card in enumerate(source):
        after = [source[:at] + source[at + 1 :], *piles[1:]] if step.verb == "draw" else piles
        for chance, *end in deals(step, after, hands, (*hand, card)):
            yield chance / len(source), *end


def tries(step, piles, hands, left):
    again = 0
    for chance, after, hand, ran_out in deals(step, piles, hands):
        if left == 1 or not step.keep or step.keep.value(hand, hands):
            yield chance, after, hand, ran_out
        else:
            again += chance
    if again:
        for chance, *end in tries(step, piles, hands, left - 1):
            yield again * chance, *end


def games(steps, piles, hands=()):
    if not steps:
        yield Fraction(1), hands, False
        return
    for chance, after, hand, ran_out in tries(steps[0], piles, hands, steps[0].tries):
        for later_chance, all_hands, later_ran_out in games(steps[1:], after, (*hands, hand)):
            yield chance * later_chance, all_hands, ran_out or later_ran_out


def brute_force(case):
    """The distribution, empty if the `given` cannot happen, and the chance that the deck runs out."""
    weights, ran_out = defaultdict(Fraction), 0
    for chance, hands, has_run_out in games(case.steps, case.piles):
        cards = [card for hand in hands for card in hand]
        if not case.given or case.given.value(cards, hands):
            values = tuple(formula.value(cards, hands) for formula in case.shown)
            weights[values if len(values) > 1 else values[0]] += chance
            ran_out += chance * has_run_out
    total = sum(weights.values())
    return {outcome: weight / total for outcome, weight in weights.items()}, total and ran_out / total
