"""Arguments, outcomes and limits of the searches."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

import knightgraph as kg
from tests.life.oracle import GLIDER, World

HARD = {"box": "14x14", "period": 19}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"box": "0x5"}, "each side"),
        ({"box": "3x3x3"}, "flat"),
        ({"box": 2.5}, "a pattern is"),
        ({"box": ["??", "?"]}, "line 2 has 1"),
        ({"box": ["?x"]}, "'x' is not a cell"),
        ({"box": "900x900"}, "smaller box"),
        ({"box": "7000x7000"}, "smaller"),
        ({"period": 0}, "period must be"),
        ({"period": 10**12}, "smaller box or period"),
        ({"shift": "1,1"}, "two whole numbers"),
        ({"symmetry": "mirror"}, "left-right"),
        ({"box": "4x5", "symmetry": "C4"}, "square box"),
        ({"rule": "B03/S23"}, "B0"),
        ({"rule": "B39/S23"}, "only 8"),
        ({"rule": 3}, "a rule is text"),
        ({"piece": "rook"}, "rider"),
        ({"piece": "0,1000000000"}, "too large"),
        ({"method": "dfs"}, "backtrack or sat"),
        ({"order": "spiral"}, "diagonals"),
        ({"method": "sat", "order": "rows"}, "steers backtracking"),
        ({"fewest": True, "most": True}, "choose one"),
        ({"distinct": True}, "add all or count"),
        ({"all": True, "time_limit": -1}, "time limit"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(kg.InputError, match=message):
        kg.find_life(**{"box": 4, **options})


@pytest.mark.parametrize("options", [{"margin": 10**9}, {"generations": 10**9}, {"margin": -1}])
def test_bad_parent_arguments(options):
    with pytest.raises(kg.InputError, match="margin"):
        kg.life_parent(GLIDER, **options)


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ({"box": 30, "period": 2, "shift": (10**15, 0)}, "too-fast"),
        ({"box": 30, "period": 4, "shift": (1, 1), "symmetry": "D2|"}, "symmetry"),
        ({"box": ["O?.", "???"], "symmetry": "left-right"}, "symmetry"),
    ],
)
def test_proofs_without_a_search(options, kind):
    with pytest.raises(kg.Impossible) as proof:
        kg.find_life(**options)
    assert proof.value.reason.kind == kind
    assert kg.find_life(count=True, **options) == 0


def test_no_parent_within_a_margin_claims_no_orphan():
    with pytest.raises(kg.Impossible, match="does not prove") as proof:
        kg.life_parent(["O"], margin=0)
    assert proof.value.reason.kind == "no-parent"


def test_dead_cells_around_a_child_matter_to_an_orphan_search_only():
    framed = ["...", ".O.", "..."]
    assert kg.life_parent(framed, count=True) == kg.life_parent(["O"], count=True)
    assert kg.life_parent(framed, orphan=True).generations[0].shape == (5, 5)


def test_the_frame_holds_generations_that_leave_the_margin():
    results = list(kg.life_parent(["OOO"], generations=2, margin=0, all=True))
    assert [result.margin for result in results] == [1]
    generations = [pattern.cells for pattern in results[0].generations]
    assert generations == World().run(generations[0], 2)


def test_a_result_carries_its_graph():
    graph = kg.find_life("2x3").graph
    assert (len(graph), graph.degree[0, 1]) == (6, 5)


@pytest.mark.parametrize("method", ["backtrack", "sat"])
def test_a_time_limit_leaves_no_process(method):
    before = set(psutil.Process().children())
    with pytest.raises(kg.GaveUp, match="time limit"):
        kg.find_life(**HARD, method=method, time_limit=0.5)
    assert set(psutil.Process().children()) <= before


def test_giving_up_keeps_the_best_so_far():
    kg.find_life(2)  # Compile first.
    with pytest.raises(kg.GaveUp, match="may not be optimal") as stop:
        kg.find_life(14, most=True, method="backtrack", time_limit=1)
    best = stop.value.best.generations[0].cells
    assert World().run(best, 1)[1] == best


def test_a_memory_limit():
    with pytest.raises(kg.GaveUp, match="memory"):
        kg.find_life(**HARD, memory_limit="1M")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("method", ["auto", "backtrack", "sat"])
def test_ctrl_c_leaves_no_process(method):
    kg.find_life(2)
    line = f"-m knightgraph life find 14x14 --period 19 --method {method}"
    process = psutil.Popen([sys.executable, *line.split()], stdout=subprocess.PIPE)
    process.stdout.readline()
    time.sleep(5)
    children = process.children()
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=30) == 130
    assert not any(child.is_running() for child in children)
