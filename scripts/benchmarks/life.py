"""Life search: the two engines against each other, and ``auto`` against the better one."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import knightgraph as kg
from benchmarks.measure import Row, timed

ENGINES = ("backtrack", "sat")
PATIENCE = 5
"""The seconds after which an engine is known not to be the better one."""
SAT_COUNT_PATIENCE = 30
BOXES = [
    ("glider", 4, (1, 1), [(3, 4), (3, 3)]),
    ("c/2 ship", 4, (0, 2), [(5, 6), (5, 5)]),
    ("c/3 ship", 3, (1, 0), [(5, 16), (5, 15)]),
    ("period 3", 3, (0, 0), [(7, 7), (6, 7)]),
]
DATA = Path(__file__).parents[2] / "tests" / "data" / "life.json"

Search = Callable[..., object]


def rows() -> Iterator[Row]:
    kg.find_life(3)
    proof = partial(kg.find_life, (5, 15), period=3, shift=(1, 0))
    count = partial(kg.find_life, 7, count=True)
    for job, search in (("no c/3 ship in 5x15", proof), ("count still lifes in 7x7", count)):
        peer_seconds = _seconds(search, "sat", SAT_COUNT_PATIENCE)
        peer = "`sat`" if peer_seconds < SAT_COUNT_PATIENCE else "`sat`, stopped unfinished"
        yield Row(f"`backtrack`: {job}", _seconds(search, "backtrack"), peer, peer_seconds)
    for job, search in _reference_cases():
        seconds, engine = min((_seconds(search, engine), engine) for engine in ENGINES)
        yield Row(f"`auto`: {job}", _seconds(search, "auto", None), f"`{engine}`", seconds)


def _reference_cases() -> Iterator[tuple[str, Search]]:
    yield "count still lifes in 7x7", partial(kg.find_life, 7, count=True)
    yield "densest still life in 8x8", partial(kg.find_life, 8, most=True)
    for name, period, shift, boxes in BOXES:
        for box, way in dict.fromkeys(
            (b[::turn], shift[::turn]) for b in boxes for turn in (1, -1)
        ):
            job = f"{name} in {box[0]}x{box[1]}" + f", shift {way[0]},{way[1]}" * any(way)
            yield job, partial(kg.find_life, box, period=period, shift=way)
    orphan = kg.run_life(json.loads(DATA.read_text())["orphan"]["rows"], 0).generations[0].cells
    for job, cells in (
        ("prove the 10x10 orphan", orphan),
        ("a parent, one cell flipped", orphan ^ {(5, 5)}),
    ):
        yield job, partial(kg.life_parent, cells, orphan=True)
        yield (
            f"{job}, transposed",
            partial(kg.life_parent, {cell[::-1] for cell in cells}, orphan=True),
        )


def _seconds(search: Search, method: str, patience: float | None = PATIENCE) -> float:
    def call() -> None:
        with suppress(kg.Impossible, kg.GaveUp):
            search(method=method, time_limit=patience)

    return timed(call, repeat=1)
