import runpy
import sys
from pathlib import Path

import pytest

SCRIPT = str(Path(__file__).parents[2] / "scripts" / "count_tours.py")


@pytest.fixture
def script(monkeypatch, capsys):
    def run(line):
        monkeypatch.setattr(sys, "argv", [SCRIPT, *line.split()])
        with pytest.raises(SystemExit) as stop:
            runpy.run_path(SCRIPT, run_name="__main__")
        return stop.value.code, capsys.readouterr().out.splitlines()

    return run


def test_table(script):
    code, lines = script("--rows 5..6 --cols 5..6 --closed")
    assert code == 0
    assert [line.split()[3:] for line in lines[2:]] == [["0", "8"], ["8", "9862"]]


def test_csv(script):
    assert script("--rows 5 --cols 4..5 --csv") == (0, ["rows,cols,count", "5,4,82", "5,5,864"])


def test_a_limit_leaves_the_count_empty(script):
    assert script("--rows 7 --cols 8 --csv --time-limit 0") == (4, ["rows,cols,count", "7,8,"])


@pytest.mark.parametrize("line", ["--rows 6..3", "--cols many", "--piece knigt"])
def test_bad_input(script, line):
    assert script(line) == (2, [])
