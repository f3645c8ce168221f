import json
from pathlib import Path

import pytest

import knightgraph as kg


def test_text_says_what_was_counted(cli):
    assert cli("count", "6x6", "--closed").out.splitlines() == [
        "knight on the 6x6 board: 36 squares, 80 edges",
        "9862 closed tours, each cycle once",
    ]
    assert "304 tours from a1" in cli("count", "5", "--start", "A1", "--directed").out
    assert "1728 tours, in both directions" in cli("count", "5", "--directed").out


def test_json_holds_a_string_and_the_options(cli):
    assert cli("count", "5", "--start", "a1", "--json").json == {
        "status": "ok",
        "count": "304",
        "closed": False,
        "directed": False,
        "start": [4, 0],
        "end": None,
    }


def test_zero_is_an_answer(cli):
    outcome = cli("count", "4x4", "--sample", 2, "--json")
    assert (outcome.code, outcome.json["count"], outcome.json["tours"]) == (0, "0", [])


@pytest.mark.slow
def test_more_digits_than_python_prints(cli):
    assert len(cli("count", "3x10000", "--closed", "--json").json["count"]) > 4300


def test_by_start_with_a_hole(cli):
    arguments = ("count", "2x2", "-p", "wazir", "--remove", "b1", "--by-start")
    assert cli(*arguments, "--json").json["by_start"] == [["0", "1"], ["1", None]]
    assert cli(*arguments, "-o", "grid.txt", "-o", "grid.svg").out.endswith("0 1\n1 #\n")
    assert Path("grid.txt").read_text() == "0 1\n1 #\n"
    assert "<svg" in Path("grid.svg").read_text()


def test_by_start_in_a_box_and_on_a_graph_file(cli):
    box = cli("count", "2x2x2", "-p", "wazir", "--by-start", "--json").json
    assert box["by_start"] == [[["18"] * 2] * 2] * 2
    Path("path.edges").write_text("x y\ny z\n")
    path = cli("count", "path.edges", "--by-start", "--json").json
    assert path["by_start"] == {"x": "1", "y": "0", "z": "1"}


def test_samples_are_those_of_the_library(cli):
    outcome = cli("count", "5", "--sample", 3, "--seed", 7, "--json", "-o", "s.png", "-o", "s.txt")
    expected = kg.sample_tours(kg.move_graph("5x5"), 3, seed=7)
    assert [list(map(tuple, tour)) for tour in outcome.json["tours"]] == expected
    assert Path("s.png").read_bytes().startswith(b"\x89PNG")
    assert [len(line.split()) for line in Path("s.txt").read_text().splitlines()] == [25] * 3


def test_a_range_is_a_b_file(cli):
    assert cli("count", "3xn", "--closed", "--range", "10..12").out.splitlines() == [
        "# knight on the 3xn board: closed tours, each cycle once",
        "10 16",
        "11 0",
        "12 176",
    ]
    lines = cli("count", "NxN", "--range", "4..5", "--json").out.splitlines()
    assert [(row["n"], row["count"]) for row in map(json.loads, lines)] == [(4, "0"), (5, "864")]


def test_giving_up(cli):
    outcome = cli("count", "8x8", "--closed", "--memory-limit", "20M", "--json")
    assert (outcome.code, outcome.json["reason"]["kind"]) == (4, "memory-limit")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("6x6 --closed --end a1", "no end"),
        ("6x6 --closed --by-start", "leave out"),
        ("6x6 --start a1 --by-start", "leave out --start"),
        ("6x6 --sample 2 --by-start", "only one"),
        ("6x6 --sample 2 --cluster local", "leave out --cluster"),
        ("6x6 --sample 0", "number of samples"),
        ("6x6 -o count.png", "no figure"),
        ("3xN", "--range"),
        ("3x4 --range 4..6", "with an N"),
        ("3x4 --range 4..6", "with an N"),
        ("3xN --range 6..4", "FIRST..LAST"),
        ("3xN --range many", "FIRST..LAST"),
        ("NxN --range 1..999999", "limit"),
    ],
)
def test_bad_input(cli, line, message):
    assert message in cli("count", *line.split()).error


def test_a_range_of_odd_lengths(cli):
    assert cli("count", "3x2n+1", "--range", "3..4").out.splitlines()[1:] == ["3 52", "4 560"]


def test_giving_up_leaves_a_sound_b_file(cli):
    line = ["count", "8xN", "--closed", "--range", "8..9", "--time-limit", 0.2]
    assert cli(*line).out.splitlines()[-1].startswith("# Gave up at N = 8: the time limit")
    assert cli(*line, "--json").json["n"] == 8
