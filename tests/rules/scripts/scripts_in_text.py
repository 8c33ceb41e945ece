"""Small scripts, with `random` and a number of games, and the two ways to run them."""

import ast
import random
import textwrap

from ludometry.rules.language.source import Source
from ludometry.rules.scripts import excerpt

GAMES = 1000


def script(text):
    return "import random\nN = 1000\n" + textwrap.dedent(text).lstrip("\n")


def cut(text, game=None):
    return excerpt(Source(script(text)), game)


def run_whole(text):
    random.seed(1)
    exec(script(text), names := {"__name__": "__main__"})
    return names


def played(found, **arguments):
    exec(compile(ast.Module(list(found.statements), []), "excerpt", "exec"), names := {})
    random.seed(1)
    return [names[found.game](**arguments) for _ in range(GAMES)]
