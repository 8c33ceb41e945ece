"""The syntax of questions."""

from functools import cache
from typing import TypeAlias

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from ludometry.core.errors import InputError, did_you_mean, quoted
from ludometry.odds import limits

Node: TypeAlias = Tree[Token]

_KEYWORDS = (
    "draw",
    "roll",
    "until",
    "as",
    "keep",
    "if",
    "tries",
    "then",
    "given",
    "show",
    "and",
    "or",
    "not",
)
_NOT_A_KEYWORD = rf"(?!(?:{'|'.join(_KEYWORDS)})\b)"

_GRAMMAR = rf"""
start: steps [_GIVEN any] _SHOW shown
steps: step (_THEN step)*
shown: any (COMMA any)*
step: (DRAW | ROLL) [amount] [_UNTIL any] [_AS NAME] [mulligan]
?amount: NUMBER | DICE
mulligan: _KEEP _IF any _TRIES NUMBER

?any: all (_OR all)*
?all: negation (_AND negation)*
?negation: NOT negation | comparison
?comparison: sum (COMPARE sum)*
?sum: product (SIGN product)*
?product: signed (TIMES signed)*
?signed: SIGN signed | NUMBER -> number | "(" any ")" | path | call
call: path "(" any (COMMA any)* ")"
path: (NAME | TEXT) ("." (NAME | TEXT))*

COMMA: ","
COMPARE: /[<>=!]=|[<>≤≥≠]/
SIGN: /[-+−]/
TIMES: /\/\/|[*%×]/
DICE.2: /\d*d\d+\b/i
NUMBER: /\d+(\.\d+)?/
TEXT: /"[^"\n]*"|'[^'\n]*'|“[^”\n]*”/
NAME: /{_NOT_A_KEYWORD}[^\W\d]\w*/i
%ignore /\s+/
""" + "".join(
    f"{'' if word in ('draw', 'roll', 'not') else '_'}{word.upper()}: /{word}\\b/i\n" for word in _KEYWORDS
)

_TERMINALS = {
    "NUMBER": "a number",
    "DICE": "dice such as 3d6",
    "NAME": "a name",
    "COMPARE": "a comparison",
    "TIMES": "an operator",
    "LPAR": "'('",
    "RPAR": "')'",
    "COMMA": "','",
    **{prefix + word.upper(): repr(word) for word in _KEYWORDS if word != "not" for prefix in ("", "_")},
    "$END": "the end",
}
_SLIPS = {"=": "write '==' to compare", "/": "write '//' to divide", "&": "write 'and'", "|": "write 'or'"}


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", propagate_positions=True)


def parse(question: str) -> Node:
    """The syntax tree of a question."""
    try:
        tree = _parser().parse(question)
    except UnexpectedCharacters as error:
        raise _syntax_error(question, error.pos_in_stream or 0, error.char) from None
    except UnexpectedToken as error:
        at_end = error.token.type == "$END"
        position = len(question.rstrip()) if at_end else error.token.start_pos or 0
        raise _syntax_error(question, position, str(error.token)) from None
    _check_depth(tree)
    return tree


def _syntax_error(question: str, position: int, found: str) -> InputError:
    reader = _parser().parse_interactive(question[:position])
    reader.exhaust_lexer()
    accepted = reader.accepts()
    *others, last = [words for terminal, words in _TERMINALS.items() if terminal in accepted]
    expected = f"{', '.join(others)} or {last}" if others else last
    if not found:
        return InputError(f"the question ends too soon: expected {expected}", question, position)
    keywords = [word for word in _KEYWORDS if accepted & {word.upper(), f"_{word.upper()}"}]
    hint = f"; {_SLIPS[found]}" if found in _SLIPS else did_you_mean(found, keywords)
    return InputError(f"expected {expected}, not {quoted(found)}{hint}", question, position)


def _check_depth(tree: Node) -> None:
    level, depth = [tree], 0
    while level:
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
        depth += 1
    limits.NESTING.check(depth)
