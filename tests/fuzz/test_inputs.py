import pytest

from ludometry import InputError
from tests.fuzz.targets import INPUTS, TARGETS


def is_accepted(target, text):
    try:
        target(text)
    except InputError:
        return False
    return True


@pytest.mark.parametrize("name", TARGETS)
def test_kept_inputs_raise_nothing_but_the_input_error(name):
    first, *_ = [is_accepted(TARGETS[name], text) for text in INPUTS[name]]
    assert first, "the first seed must be good input, or fuzzing would start nowhere"
