"""Classes. A dataclass, a NamedTuple and an Enum become plain ones, with the methods that they imply."""

import ast
from collections import ChainMap
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from ludometry.rules.language.definitions import Definition, Namespace
from ludometry.rules.language.problems import Problems
from ludometry.rules.language.trees import (
    constant,
    expression,
    parameters,
    statement,
    substituted,
    walk,
)
from ludometry.rules.values.records import UNSET, Class, Function, Record

_ORDERINGS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_BY_LESS = {"gt": "not (a < b or a == b)", "le": "a < b or a == b", "ge": "not a < b"}
_ROLES = ("property", "staticmethod", "classmethod")
_IDLE = ("abstractmethod", "unique", "jit", "njit", "final", "override")
_LAYOUTS = {"list": list, "dict": dict, "NamedTuple": tuple}


class _Field(NamedTuple):
    name: str
    default: ast.expr | None = None
    factory: ast.expr | None = None
    is_given: bool = True
    is_compared: bool = True


def stored_attributes(function: ast.FunctionDef, *, on_self: bool) -> list[str]:
    """The attributes that a function assigns, on its first parameter or else on any other value."""
    first = next(iter(parameters(function)), None)
    stores = (x for x in walk(function) if isinstance(x, ast.Attribute) and not isinstance(x.ctx, ast.Load))
    return [each.attr for each in stores if (getattr(each.value, "id", "") == first) == on_self]


class Classes:
    """Builds the classes of a module. `name_of` tells what of the library's an expression names."""

    def __init__(
        self,
        module: Namespace,
        static: Callable[[ast.expr], Any],
        problems: Problems,
        foreign: Collection[str],
    ) -> None:
        self._module, self._static, self._problems, self._foreign = module, static, problems, foreign
        self._declared: dict[Class, list[_Field]] = {}
        self.set_up: dict[ast.ClassDef, list[ast.stmt]] = {}
        """What the top level runs in the place of each class."""

    def name_of(self, node: ast.expr) -> str:
        found = self._static(node.func if isinstance(node, ast.Call) else node)
        if isinstance(found, Function) and isinstance(own := found.signature, Definition):
            return own.name if own.module.is_library else ""
        return ""

    def function(self, node: ast.FunctionDef, owner: Class | None = None) -> Function:
        marks, role = set[str](), "function"
        for decorator in node.decorator_list:
            name = "setter" if getattr(decorator, "attr", "") == "setter" else self.name_of(decorator)
            if name in _ROLES and owner:
                role = name
            elif name in ("cache", "lru_cache", "inline", "setter"):
                marks.add(name.removeprefix("lru_"))
            elif name not in _IDLE:
                self._problems.add("rules cannot use this decorator; take it off", decorator)
        return Function(Definition.of(node, self._module, owner=owner, role=role, marks=frozenset(marks)))

    def built(self, node: ast.ClassDef) -> Class:
        kind = self._derived(node)
        methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
        decorators = {self.name_of(each): each for each in node.decorator_list}
        for name in decorators.keys() - {"dataclass", "total_ordering", *_IDLE}:
            self._problems.add("rules cannot use this decorator; take it off", decorators[name])
        own = {each.name for each in methods}
        if "dataclass" in decorators or kind.layout is tuple:
            implied = self._of_dataclass(kind, node, decorators.get("dataclass"), own)
            methods = [*(each for each in implied if each.name not in own), *methods]
        if "total_ordering" in decorators:
            template = "def __{}__(a, b): return {}"
            methods[:0] = [statement(template.format(*each), node) for each in _BY_LESS.items()]
        for method in methods:
            made = self.function(method, kind)
            is_setter = isinstance(made.signature, Definition) and "setter" in made.signature.marks
            kind.members[f"{method.name}=" if is_setter else method.name] = made
        self._complete(kind, methods, node)
        return kind

    def _derived(self, node: ast.ClassDef) -> Class:
        kind = Class(node.name, is_own=not self._module.is_library)
        for each in node.bases:
            bare = each.value if isinstance(each, ast.Subscript) else each
            base, name = self._static(bare), self.name_of(bare)
            if name in ("object", "ABC", "Generic", "Protocol"):
                continue
            if name in _LAYOUTS and (self._module.is_library or name == "NamedTuple"):
                kind.layout = _LAYOUTS[name]
            elif (
                kind.base
                or not isinstance(base, Class | type)
                or getattr(base, "layout", Record) in (list, dict)
            ):
                self._problems.add("a class has one base: another of the file, an Enum or an error", each)
            else:
                kind.base = base
        if isinstance(base := kind.base, Class):
            kind.layout, kind.fields, kind.is_enum = base.layout, base.fields, base.is_enum
            kind.members, kind.is_value = ChainMap({}, base.members), base.is_value
            kind.declared, kind.given = base.declared, base.given
        elif base:
            kind.members = ChainMap({}, self._module.resolve("__Error").members)
            kind.fields = ("args",)
        kind.is_enum |= self._module.is_library and node.name == "Enum"
        return kind

    def _complete(self, kind: Class, methods: list[ast.FunctionDef], node: ast.ClassDef) -> None:
        stored = [name for each in methods for name in stored_attributes(each, on_self=True)]
        if kind.layout is Record and not kind.is_value:
            kind.fields = tuple(dict.fromkeys([*kind.fields, *stored, *self._foreign]))
        own = {each.name for each in methods}
        if "__eq__" in own and "__hash__" not in own:
            kind.members["__hash__"] = None
        if "__next__" in own and kind.is_own:
            kind.members["__advance__"] = self._module.resolve("__advance_by_next")
        if "__getitem__" in own and "__iter__" not in kind.members and kind.layout is Record:
            kind.members["__iter__"] = self._module.resolve("__iterate_by_index")
        if kind.layout is tuple and {x for x in own if x.startswith("__")} - {
            "__make__",
            "__repr__",
            "__str__",
        }:
            self._problems.add("a NamedTuple compares and counts as a tuple; make this a dataclass", node)
        self._constants(kind, node)

    def _constants(self, kind: Class, node: ast.ClassDef) -> None:
        made = self.set_up[node] = []
        known: dict[str, ast.expr | str] = {}
        owner, fields = constant(kind, node), {each.name for each in self._declared.get(kind, ())}
        for each in node.body:
            match each:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                    ast.Name(name), _, ast.expr() as value
                ):
                    if name == "__slots__" or (name in fields and not isinstance(value, ast.Constant)):
                        continue
                    given: dict[str, Any] = {"kind": owner, "name": constant(name, each)}
                    given["value"] = (
                        constant(UNSET, each) if self.name_of(value) == "auto" else substituted(value, known)
                    )
                    word = "__add_enum_member" if kind.is_enum else "__set_attribute"
                    made.append(statement(f"{word}(kind, name, value)", each, **given))
                    known[name] = expression("__attribute(kind, name)", each, **given)
                    kind.members.setdefault(name, UNSET)
                case ast.FunctionDef() | ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign():
                    pass
                case _:
                    self._problems.add("a class holds only methods, and constants with one name each", each)

    def _fields(self, kind: Class, node: ast.ClassDef) -> list[_Field]:
        found = {each.name: each for each in self._declared.get(kind.base, ())}  # type: ignore[arg-type]
        for each in node.body:
            if not isinstance(each, ast.AnnAssign) or "ClassVar" in ast.unparse(each.annotation):
                continue
            name = getattr(each.target, "id", "")
            if isinstance(each.value, ast.Call) and self.name_of(each.value) == "field":
                given = {keyword.arg: keyword.value for keyword in each.value.keywords}
                flags = (getattr(given.get(flag), "value", True) for flag in ("init", "compare"))
                found[name] = _Field(name, given.get("default"), given.get("default_factory"), *flags)
            else:
                found[name] = _Field(name, each.value)
        self._declared[kind] = list(found.values())
        kind.fields = tuple(dict.fromkeys([*kind.fields, *found]))
        kind.declared, kind.given = tuple(found), tuple(name for name in found if found[name].is_given)
        return self._declared[kind]

    def _of_dataclass(
        self, kind: Class, node: ast.ClassDef, decorator: ast.expr | None, own: Collection[str]
    ) -> list[ast.FunctionDef]:
        fields = self._fields(kind, node)
        flags = {each.arg: getattr(each.value, "value", None) for each in getattr(decorator, "keywords", ())}
        has_eq, is_frozen = flags.get("eq", True), bool(flags.get("frozen"))
        is_bare = all(each.is_compared for each in fields) and not {"__eq__", "__hash__", "__init__"} & {*own}
        kind.is_value = is_frozen and bool(has_eq) and is_bare
        made = [self._constructor(kind, fields, node, "__post_init__" in {*own, *kind.members})]
        if kind.layout is tuple:
            return made
        mine, theirs = ("".join(f"{x}.{each.name}, " for each in fields if each.is_compared) for x in "ab")
        comparison = "def __{}__(a, b): return ({}) {} ({}) if __is_of_class(b, a) else __NotImplemented"
        signs = ({"eq": "=="} if has_eq and not kind.is_value else {}) | (
            _ORDERINGS if flags.get("order") else {}
        )
        made += [statement(comparison.format(name, mine, sign, theirs), node) for name, sign in signs.items()]
        if not kind.is_value and (flags.get("unsafe_hash") or (is_frozen and has_eq)):
            made.append(statement(f"def __hash__(a): return ({mine})", node))
        return made

    def _constructor(
        self, kind: Class, fields: list[_Field], at: ast.AST, has_post_init: bool
    ) -> ast.FunctionDef:
        """What cannot change is made in one go, by a `__make__` that gets its class."""
        heads, lines, given = [], [], dict[str, Any]()
        for number, (name, default, factory, is_given, _) in enumerate(fields):
            given[f"__{number}"] = expression("f()", factory, f=factory) if factory else default
            if is_given:
                heads.append(f"{name}=__UNSET" if factory else f"{name}=__{number}" if default else name)
            if factory or (default and not is_given):
                lines.append(f"if {name} is __UNSET: " * is_given + f"{name} = __{number}")
        filled = [each.name for each in fields if each.is_given or each.default or each.factory]
        if kind.layout is tuple:
            lines.append(f"return __named_tuple(__kind, ({''.join(f'{name}, ' for name in filled)}))")
        else:
            lines += ["__self = __new_instance(__kind)"] * kind.is_value
            lines += [f"__self.{name} = {name}" for name in filled]
            lines += ["__self.__post_init__()"] * has_post_init + [f"return {'__self' * kind.is_value}"]
        head = "__make__(__kind" if kind.is_value or kind.layout is tuple else "__init__(__self"
        needed = [each for each in heads if "=" not in each]
        if heads[: len(needed)] != needed:
            self._problems.add("a field without a default cannot follow one that has a default", at)
            heads = needed
        text = f"def {', '.join([head, *heads])}):" + "".join(f"\n    {line}" for line in lines)
        made: ast.FunctionDef = statement(text, at, **{name: x for name, x in given.items() if x})
        return made


def as_class(
    node: ast.stmt, name_of: Callable[[ast.expr], str], is_enum: Callable[[ast.expr], bool]
) -> ast.stmt:
    """The class that `Card = namedtuple("Card", "rank suit")` or `Suit = Enum("Suit", "a b")` stands for."""
    match node:
        case ast.Assign([ast.Name(name)], ast.Call(maker, [_, listed], keywords) as call):
            if name_of(call) != "namedtuple" and not is_enum(maker):
                return node
        case _:
            return node
    try:
        given = ast.literal_eval(listed)
    except (ValueError, TypeError):
        return node
    fields = given.replace(",", " ").split() if isinstance(given, str) else given
    if not isinstance(fields, list | tuple) or not all(
        isinstance(x, str) and x.isidentifier() for x in fields
    ):
        return node
    made = statement("class C(base): pass", node, base=maker if is_enum(maker) else "__NamedTuple")
    template = "x = y" if is_enum(maker) else "x: int"
    made.name = name
    made.body = [statement(template, node, x=x, y=constant(at, node)) for at, x in enumerate(fields, 1)]
    last = next((getattr(each.value, "elts", []) for each in keywords if each.arg == "defaults"), [])
    for field, default in zip(reversed(made.body), reversed(last), strict=False):
        field.value = default
    return made  # type: ignore[no-any-return]
