"""Fuzzes one parser with atheris: `python -m tests.fuzz.run TARGET [libFuzzer's flags]`."""

import gc
import json
import logging
import random
import re
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from types import FunctionType

import atheris

from ludometry import InputError
from tests.fuzz.targets import INPUTS, TARGETS

DEFAULT_FLAGS = ("-timeout=10", "-max_len=300", "-max_total_time=60")
TOKEN = re.compile(r"[a-zA-Z]+|\d+|.", re.DOTALL)
NUMBERS = ("0", "1", "2", "3", "7", "-1", "0.5", "007", "100", "9999", "9" * 15, "9" * 40, "1e99", "²", "٣")
ODD_SIGNS = "\x00\x1b\t\u2028\u0301İßſ½①ｘ\\'\"{}[]"


def instrument():
    """Kernels cannot be compiled from instrumented bytecode, so their modules are left as they are."""
    for function in gc.get_objects():
        if type(function) is FunctionType and "<locals>" not in function.__code__.co_qualname:
            module = function.__globals__
            if module.get("__name__", "").startswith("ludometry.") and "kernel" not in module:
                atheris.instrument_func(function)


def mutator(seeds):
    """Changed bytes seldom get past a tokenizer, so most changes put whole tokens in place of others."""
    known = [token for seed in seeds for token in TOKEN.findall(seed)]

    def mutate(content, longest, seed):
        chance, tokens = random.Random(seed), TOKEN.findall(content.decode(errors="ignore"))
        if not tokens or chance.random() < 0.3:
            return atheris.Mutate(content, longest)
        at, source = chance.randrange(len(tokens)), chance.randrange(len(known))
        if chance.random() < 0.4:
            tokens[at : at + chance.randrange(6)] = known[source : source + chance.randrange(6)]
        elif tokens[at].isdigit():
            tokens[at] = chance.choice(NUMBERS)
        else:
            alike = [token for token in known if token.isalpha() == tokens[at].isalpha()]
            tokens[at] = chance.choice([*(alike or known), chance.choice(ODD_SIGNS)])
        return "".join(tokens).encode()[:longest]

    return mutate


def main(name, *flags):
    logging.disable()

    def try_input(content):
        text = content.decode(errors="ignore")
        try:
            with suppress(InputError):
                TARGETS[name](text)
        except Exception:
            print(f"Add to inputs.json: {json.dumps(text)}", file=sys.stderr)
            raise

    for seed in INPUTS[name]:  # This loads what is loaded on first use.
        try_input(seed.encode())
    instrument()
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(INPUTS[name]):
            Path(corpus, str(number)).write_bytes(seed.encode())
        arguments = [sys.argv[0], corpus, *DEFAULT_FLAGS, *flags]
        atheris.Setup(arguments, try_input, custom_mutator=mutator(INPUTS[name]))
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
