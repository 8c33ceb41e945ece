"""What programs and readers rely on: the public names, the help, and the page of limits."""

import re
from importlib import import_module

import pytest

from tools import limits_page, surface

COMMANDS = [name.removeprefix("ludometry") for name, _ in surface.commands()]


def test_nothing_that_was_released_is_gone():
    assert sorted(surface.recorded() - surface.surface()) == []


def test_additions_are_recorded():
    assert sorted(surface.surface() - surface.recorded()) == [], "run `python -m tools.surface`"


@pytest.mark.parametrize("package", surface.PACKAGES)
def test_the_manual_has_every_public_name(package):
    manual = (limits_page.PAGE.parent / "python.md").read_text("utf-8")
    names = import_module(f"ludometry{package}").__all__
    assert [name for name in names if not re.search(rf"[`.]{name}`", manual)] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(cli, command):
    helped = cli(f"{command} --help")
    assert helped.code == 0
    assert f"ludometry{command}" in helped.out.partition("Example")[2]


def test_the_page_of_limits_is_current():
    assert limits_page.PAGE.read_text("utf-8") == limits_page.page(), "run `python -m tools.limits_page`"
