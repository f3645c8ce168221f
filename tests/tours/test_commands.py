import json
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image


def test_json(cli):
    answer = cli("tour", "6", "--closed", "--start", "b3", "--json").json
    assert (answer["status"], answer["closed"], answer["method"]) == ("ok", True, "merge")
    assert (answer["tour"][0], len(answer["tour"])) == ([3, 1], 36)


def test_impossible(cli):
    outcome = cli("tour", "3", "--json")
    assert (outcome.code, outcome.json["status"]) == (3, "impossible")
    assert outcome.json["reason"]["squares"] == [[1, 1]]


def test_giving_up_shows_the_path(cli):
    outcome = cli("tour", "4", "--method", "warnsdorff", "--json")
    assert (outcome.code, outcome.json["reason"]["kind"]) == (4, "stuck")
    assert 1 < len(outcome.json["path"]) < 16


def test_all(cli):
    lines = cli("tour", "5", "--all", "--json").out.splitlines()
    assert len({str(json.loads(line)["tour"]) for line in lines}) == len(lines) == 864
    assert len(cli("tour", "8", "--all", "--limit", "3", "--json").out.splitlines()) == 3
    assert cli("tour", "4", "--all").code == 3


def test_a_closed_pipe_ends_the_list_quietly():
    command = [sys.executable, "-m", "knightgraph", "tour", "8", "--all"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert all(process.stdout.readline() for _ in range(5))
        process.stdout.close()
        assert process.wait(120) == 0
        assert b"Error" not in process.stderr.read()


@pytest.mark.parametrize(
    ("made_with", "checked_with"),
    [
        ("1", ""),
        ("8 --number-from 0 --start a1", ""),
        ("6 --remove a1 --remove a2 --method backtrack", ""),
        ("10 -p zebra --closed", "--closed"),
        ("3x3 --wrap torus", ""),
        ("3x4x2", ""),
        ("2x2x2x2 -p wazir", ""),
        ("3x4x2 --squares", ""),
        ("1x5 -p king", ""),
        ("5x2 -p 0,1", ""),
        ("5 --squares", ""),
        ("5 --json", "--board 5"),
        ("3x4 --all", ""),
        ("ring.edges --closed", "--board ring.edges --closed"),
        ("ring.edges --all", "--board ring.edges"),
    ],
)
def test_check_reads_what_tour_prints(cli, made_with, checked_with):
    Path("ring.edges").write_text("1 2\n2 3\n3 4\n4 1\n")
    Path("tour.txt").write_text(cli("tour", *made_with.split()).out)
    assert cli("check", "tour.txt", *checked_with.split(), "--json").json["valid"] is True


def test_check_refuses(cli):
    Path("tour.txt").write_text("1 2\n3 4\n")
    outcome = cli("check", "tour.txt", "--json", "-o", "why.svg")
    assert (outcome.code, outcome.json["valid"]) == (3, False)
    assert Path("why.svg").exists()
    assert cli("check", "tour.txt", "-p", "king", "--json").json["closed"] is True


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("5", 0),
        ("5 --unsolved --start a1", 0),
        ("3", 3),
        ("4", 3),
        ("4x6 --closed", 3),
        ("4 --show-search", 3),
        ("4 --method warnsdorff", 4),
        ("4 --naive --show-search", 3),
    ],
)
def test_every_outcome_is_drawn(cli, line, code):
    options = "-o", "a.png", "-o", "a.gif", "--frames", 3, "--dpi", 30
    assert cli("tour", *line.split(), *options).code == code
    for name in ("a.png", "a.gif"):
        with Image.open(name) as image:
            assert len(image.convert("L").getcolors()) > 10


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--all -o a.png", "only print"),
        ("--all --closed --end a1", "no end"),
        ("--directed", "add --all"),
        ("--method sat --show-search -o a.gif", "no search to show"),
        ("--show-search", "display"),
        ("--number-from 2", "from 0 to 1"),
    ],
)
def test_bad_options(cli, line, words):
    assert words in cli("tour", "6", *line.split()).error
