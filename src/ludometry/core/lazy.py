"""Public names that load on first use, so that a short command does not wait for what it never needs."""

from collections.abc import Callable, Collection, Mapping
from importlib import import_module


def loader(package: str, names_by_module: Mapping[str, Collection[str]]) -> Callable[[str], object]:
    """A `__getattr__` for a package."""

    def load(name: str) -> object:
        for module, names in names_by_module.items():
            if name in names:
                return getattr(import_module(f"{package}.{module}"), name)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return load
