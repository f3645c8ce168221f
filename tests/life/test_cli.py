"""The ``life`` commands."""

import io
import json
from pathlib import Path

import pytest

from tests.life.oracle import GLIDER


@pytest.fixture
def glider():
    Path("glider.cells").write_text("\n".join(GLIDER))
    return "glider.cells"


def test_a_found_ship_runs(cli):
    line = "life find 4x3 --period 4 --shift -1,1 --json -o ship.rle -o ship.svg"
    found = cli(*line.split())
    assert (found.code, len(found.json["generations"])) == (0, 4)
    ran = cli("life", "run", "ship.rle", "--json").json
    assert (ran["period"], ran["shift"], ran["populations"]) == (4, [-1, 1], [5] * 5)


def test_a_box_from_a_file(cli):
    Path("box.txt").write_text("O??\n???\n")
    outcome = cli("life", "find", "box.txt", "--fewest")
    assert outcome.out.splitlines() == [
        "2x3 box with 1 fixed cell, period 1; B3/S23 on the king's graph",
        "A still life (4 cells):",
        "OO.",
        "OO.",
        "Proved optimal: none has fewer cells.",
    ]


def test_counts_and_lists(cli):
    assert cli("life", "find", 3, "--count", "--json").json["count"] == "11"
    lines = cli("life", "find", 3, "--all", "--json").out.splitlines()
    assert len({str(json.loads(line)["generations"]) for line in lines}) == 11
    assert len(cli("life", "find", 3, "--all", "--limit", 2, "--json").out.splitlines()) == 2
    assert "4 patterns, up to" in cli("life", "find", 3, "--all", "--distinct").out


def test_none_is_a_count_but_not_an_answer(cli):
    assert cli("life", "find", 1, "--count", "--json").json["count"] == "0"
    for flags in ([], ["--all"]):
        outcome = cli("life", "find", 1, "--json", *flags)
        assert (outcome.code, outcome.json["status"]) == (3, "impossible")


def test_giving_up_on_a_count(cli):
    outcome = cli("life", "find", 20, "--count", "--json", "--time-limit", 0.2)
    assert (outcome.code, outcome.json["reason"]["kind"]) == (4, "time-limit")
    assert "count" not in outcome.json


def test_a_parent_ends_in_the_child(cli, glider):
    keys = cli("life", "parent", glider, "--generations", 2, "--json").json
    inner = slice(keys["margin"], -keys["margin"])
    assert len(keys["generations"]) == 3
    assert [row[inner] for row in keys["generations"][-1][inner]] == GLIDER


def test_a_long_run_prints_its_ends_and_saves_its_last(cli, glider):
    out = cli("life", "run", glider, "--generations", 401, "-o", "last.cells").out
    assert out.endswith("gen 401: 5 cells in 3x3\nO.O\n.OO\n.O.\n")
    assert Path("last.cells").read_text() == "O.O\n.OO\n.O.\n"


@pytest.mark.parametrize(
    ("typed", "code"), [("set 0 1,0 on\nnonsense\nback 9\n\nnext\nquit\n", 0), ("step 2\n", 4)]
)
def test_a_dialog(cli, monkeypatch, typed, code):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    outcome = cli("life", "find", 3, "--period", 2, "--interactive", "--json")
    assert outcome.code == code
    assert "open choice" in outcome.err
    assert code or outcome.json["generations"][0] == ["...", "OOO", "..."]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("find 5 --shift 1", "--shift"),
        ("find 5x", "neither a size nor a file"),
        ("find 5 --limit 0", "--limit must be"),
        ("find 5 --count -o a.png", "one pattern"),
        ("find 5 -o a.html", ".rle"),
        ("run missing.rle", "cannot read"),
        ("run glider.cells --piece kign", "did you mean king"),
        ("run glider.cells --generations 5000 --json", "--json prints at most"),
    ],
)
def test_bad_input(cli, glider, line, message):
    assert message in cli("life", *line.split()).error
