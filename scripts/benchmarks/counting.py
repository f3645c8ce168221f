"""Counting tours, beside Graphillion's decision diagrams."""

import json
import os
import random
from collections.abc import Iterator
from statistics import median

import networkx as nx

import knightgraph as kg
from benchmarks.measure import Row, Run, run_command, run_python, timed

GRAPHILLION = "Graphillion, 6x7 closed"
CHESSBOARD = 13_267_364_410_532
TIME_THE_CHESSBOARD = """
import timeit, knightgraph as kg
count = lambda board: kg.count_tours(kg.move_graph(board), closed=True)
count("6x7")
print(timeit.timeit(lambda: count("8x8"), number=1))
"""
COMMANDS = {
    "7x8 --closed": 34_524_432_316,
    "8x7 --closed": 34_524_432_316,
    "7x7": 82_787_609_160,
    "6x11": 10_668_015_492_137_018,
    "7x8": 20_666_425_060_328,
    "8x8 --piece king --closed": 961_742_089_476_282_321_684,
    "16x16 --piece wazir --closed": 65_882_516_522_625_836_326_159_786_165_530_572,
    "10x10 --piece zebra --closed": 80_320,
    "5x200 --closed": None,
    "3x5000 --closed": None,
    "3x10000 --closed": None,
}


def count_with_graphillion(graph: nx.Graph) -> int:
    from graphillion import GraphSet

    GraphSet.set_universe(list(graph.edges))
    return GraphSet.cycles(is_hamilton=True).len()


def checked_run(line: str, expected: int | None) -> Run:
    run = run_command(f"count {line} --json")
    assert run.code == 0 and (expected is None or json.loads(run.out)["count"] == str(expected))
    return run


def seconds_on_threads(n_threads: int) -> float:
    """The time for the chessboard's closed tours, once the kernels are loaded."""
    environment = {**os.environ, "NUMBA_NUM_THREADS": str(n_threads)}
    return float(run_python("-c", TIME_THE_CHESSBOARD, env=environment).out)


def shuffled(graph: nx.Graph) -> nx.Graph:
    names, edges = list(range(len(graph))), list(graph.edges)
    chance = random.Random(0)
    chance.shuffle(names)
    chance.shuffle(edges)
    return nx.relabel_nodes(nx.Graph(edges), dict(zip(graph, names, strict=True)))


def rows() -> Iterator[Row]:
    graph, counts = kg.move_graph("6x7"), []
    kg.count_tours(kg.move_graph("10x10", "zebra"), closed=True)
    ours = timed(lambda: counts.append(kg.count_tours(graph, closed=True)))
    peer = timed(lambda: counts.append(count_with_graphillion(graph)), repeat=1)
    assert set(counts) == {1_067_638}
    yield Row("`count_tours`, 6x7 closed", ours, GRAPHILLION, peer)

    board, renamed = kg.move_graph("6x8"), shuffled(kg.move_graph("6x8"))
    assert kg.count_tours(renamed, closed=True) == 55_488_142
    yield Row(
        "`count_tours`, 6x8 closed, nodes shuffled and renamed",
        timed(lambda: kg.count_tours(renamed, closed=True)),
        "as a board",
        timed(lambda: kg.count_tours(board, closed=True)),
    )

    run = checked_run("8x8 --closed", CHESSBOARD)
    yield Row("`count 8x8 --closed`", run.seconds, GRAPHILLION, peer, run.peak_bytes)
    in_turns = [(seconds_on_threads(2), seconds_on_threads(1)) for _ in range(3)]
    two, one = map(median, zip(*in_turns, strict=True))
    yield Row("`count_tours`, 8x8 closed, two threads (median of 3)", two, "one thread", one)

    for line, expected in COMMANDS.items():
        run = checked_run(line, expected)
        yield Row(f"`count {line}`", run.seconds, peak_bytes=run.peak_bytes)

    run = run_command("count 12x12 --closed --memory-limit 2G")
    assert run.code == 4
    job = "`count 12x12 --closed --memory-limit 2G` gives up"
    yield Row(job, run.seconds, peak_bytes=run.peak_bytes)
