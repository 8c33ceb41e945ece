"""Users' TOML files, each of which states the version of its format."""

import tomllib
from collections.abc import Collection, Mapping
from typing import Any

from ludometry.core.errors import InputError, did_you_mean, quoted
from ludometry.core.files import AnyPath, read_text
from ludometry.core.limits import DOCUMENT_BYTES


def read_document(path: AnyPath, newest_version: int) -> dict[str, Any]:
    """The content of a TOML file, whose `version` is one that this release knows."""
    try:
        document = tomllib.loads(read_text(path, DOCUMENT_BYTES))
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    check_version(document.get("version"), newest_version, path)
    return document


def check_version(version: object, newest: int, path: AnyPath) -> None:
    if type(version) is not int or version < 1:
        raise InputError(f"{path} must state the version of its format, as in 'version = {newest}'")
    if version > newest:
        raise InputError(f"{path} has format version {version}, which needs a newer Ludometry")


def check_keys(table: Mapping[str, Any], known: Collection[str], where: str) -> None:
    """Refuse a key that would otherwise be ignored, since it is likely a slip."""
    for key in table:
        if key not in known:
            hint = did_you_mean(key, known) or f"; the keys are {', '.join(known)}"
            raise InputError(f"{where}: unknown key {quoted(key)}{hint}")
