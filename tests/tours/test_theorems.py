"""The package knows none of these theorems: it derives each answer from the graph."""

from itertools import combinations, combinations_with_replacement, product

import numpy as np
import pytest

import knightgraph as kg
from tests.tours.oracles import KNOWN
from tests.tours.test_find import decide


def has_tour(graph, **asked):
    try:
        return len(kg.find_tour(graph, **asked)) == len(graph)
    except kg.Impossible:
        return False


def up_to(quick, slow):
    return pytest.mark.parametrize("most", [quick, pytest.param(slow, marks=pytest.mark.slow)])


@up_to(16, 30)
def test_rectangles(most):
    """Schwenk (1991) for closed tours."""
    for shape in product(range(1, most + 1), repeat=2):
        m, n = sorted(shape)
        no_cycle = m * n % 2 or m in (1, 2, 4) or (m, n) in ((3, 4), (3, 6), (3, 8))
        no_path = (m <= 2 and n > 1) or (m, n) in ((3, 3), (3, 5), (3, 6), (4, 4))
        graph = kg.compact_graph(shape)
        assert has_tour(graph, closed=True) == (not no_cycle), shape
        assert has_tour(graph) == (not no_path), shape


@pytest.mark.parametrize("n", [6, 7])
def test_every_pair_of_ends(n):
    """Conrad, Hindrichs, Morsy and Wegener (1994)."""
    graph = kg.compact_graph(n)
    for start, end in combinations(graph, 2):
        n_odd = sum(start) % 2 + sum(end) % 2
        assert has_tour(graph, start=start, end=end) == (n_odd == 1 - n % 2), (start, end)


@up_to(8, 30)
def test_wrapped_boards(most):
    """Watkins."""
    for m, n in product(range(1, most + 1), repeat=2):
        if m * n >= 3:
            assert has_tour(kg.compact_graph((m, n), wrap="torus"), closed=True), (m, n)
            has_none = m == 1 or (m in (2, 4) and n % 2 == 0)
            cylinder = kg.compact_graph((m, n), wrap="cylinder")
            assert has_tour(cylinder, closed=True) == (not has_none), (m, n)


@up_to(5, 10)
def test_boxes(most):
    """DeMaio and Mathew (2011)."""
    for a, b, c in combinations_with_replacement(range(2, most + 1), 3):
        has_none = a * b * c % 2 or b == 2 or (a, b, c) == (2, 3, 3)
        assert has_tour(kg.compact_graph((a, b, c)), closed=True) == (not has_none), (a, b, c)


@pytest.mark.parametrize("piece", ["zebra", "giraffe", "antelope"])
def test_leapers(piece):
    for answer, boards in KNOWN["leapers"][piece].items():
        for board in boards:
            assert decide(kg.move_graph(board, piece), closed=True) == (answer == "yes"), board


@pytest.mark.parametrize(
    ("board", "piece", "closed", "expected"),
    [
        ("3x1000", "knight", True, True),
        ("4x1000", "knight", False, True),
        ("5x1000", "knight", True, True),
        ("4x1000", "knight", True, False),
        *[("300", piece, True, True) for piece in ("zebra", "giraffe", "king")],
    ],
)
def test_large_boards(board, piece, closed, expected):
    assert has_tour(kg.compact_graph(board, piece), closed=closed) == expected


@pytest.mark.parametrize(("piece", "side", "n_holes"), [("knight", 200, 400), ("king", 100, 1500)])
def test_boards_with_holes(piece, side, n_holes):
    rng = np.random.default_rng(1)
    colors = np.indices((side, side)).sum(axis=0) % 2
    holes = [rng.choice(np.argwhere(colors == c), n_holes // 2, replace=False) for c in (0, 1)]
    graph = kg.compact_graph(side, piece, remove=np.concatenate(holes).tolist())
    assert kg.find_tour(graph, closed=True, method="merge").closed
