import csv
import subprocess
import sys

import pytest

HIGH_SOCIETY = 'odds "draw until dark==4 show draws-1" --deck "4 dark, 12 light"'


def test_json(cli):
    form = cli(HIGH_SOCIETY, "--check", "--seed", 1, "--json").json
    assert (form["method"], form["mean"], form["variance"]) == ("exact", "63/5", "136/25")
    assert (form["pmf"]["13"], form["pmf"]["15"]) == ("11/70", "1/4")
    assert (form["check"]["games"], form["check"]["agrees"]) == (1_000_000, True)


def test_a_simulation_gives_numbers(cli):
    form = cli(HIGH_SOCIETY, "--simulate", 10_000, "--seed", 1, "--json").json
    assert (form["method"], form["games"]) == ("simulation", 10_000)
    assert form["mean"] == pytest.approx(12.6, abs=0.1)


def test_csv(cli):
    rows = list(csv.DictReader(cli(HIGH_SOCIETY, "--csv").out.splitlines()))
    assert rows[-1] == {
        "draws-1": "15",
        "probability": "0.25",
        "fraction": "1/4",
        "at_most": "1.0",
        "at_least": "0.25",
    }


@pytest.mark.parametrize(("ending", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_plot(cli, tmp_path, ending, start):
    assert cli(HIGH_SOCIETY, "--plot", tmp_path / f"chart.{ending}").code == 0
    assert (tmp_path / f"chart.{ending}").read_bytes().startswith(start)


def test_an_exact_answer_loads_nothing_heavy():
    program = (
        "import sys; from ludometry.cli.main import main; main(['odds', 'roll 2d6 show pips']);"
        "sys.exit(len({'numpy', 'numba', 'scipy', 'matplotlib'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0
