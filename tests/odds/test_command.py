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
        "heavy = {'numpy', 'numba', 'scipy', 'matplotlib', 'ludometry.odds.deck_files'};"
        "sys.exit(len(heavy & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0


def test_several_results_have_their_margins(cli):
    form = cli('odds "draw 2 show a, b>0" --deck "2 a, 2 b" --json').json
    assert form["pmf"] == {"0,true": "1/6", "1,true": "2/3", "2,false": "1/6"}
    assert form["margins"]["a"]["mean"] == "1"
    assert form["margins"]["b>0"]["pmf"] == {"false": "1/6", "true": "5/6"}


def test_many_outcomes_are_grouped_unless_all_are_wanted(cli):
    rows = [line.split() for line in cli('odds "roll d1000 show pips"').out.splitlines()]
    assert ["50..99", "1/20", "5.00%", "9.90%", "95.10%"] in [row[:5] for row in rows]
    assert len(rows) < 50
    assert cli('odds "roll d1000 show pips" --all').out.count(" 1/1000 ") == 1000


def test_names_stay_text(cli, tmp_path):
    (deck := tmp_path / "cards.csv").write_text("name,count\n=1+1,1\n[red]x,1\n$x^$,1\n\x1b[2Jy,1\n")
    question = ("odds 'draw 1 show last.name' --deck", deck)
    for run in (cli("odds --deck", deck), cli(*question, "--plot", tmp_path / "chart.svg")):
        assert "\x1b" not in run.out
        assert all(name in run.out for name in ("=1+1", "[red]x", "$x^$", r"\x1b[2Jy"))
    assert "<!-- $x^$ -->" in (tmp_path / "chart.svg").read_text("utf-8")
    for run in (cli("odds --csv --deck", deck), cli(*question, "--csv")):
        assert "'=1+1" in run.out


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ('"roll 2d6 show top(1), bottom(1)"', "bottom(1)"),
        ('"roll d6 show pips" "roll d4 show pips"', "roll d4 show pips (mean 2.5)"),
        ('"roll {n}d6 show pips>=10" --set n=1..5 --goal 90%', "n = 4"),
        ('"roll d2000 show pips"', "chance of each range of 4"),
    ],
)
def test_charts_of_each_kind(cli, tmp_path, line, label):
    assert cli(f"odds {line} --plot", tmp_path / "chart.svg").code == 0
    assert f"<!-- {label} -->" in (tmp_path / "chart.svg").read_text("utf-8")
