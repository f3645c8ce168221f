import math
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import knightgraph as kg
from knightgraph.drawing.layouts import positions
from knightgraph.drawing.strokes import board_strokes
from knightgraph.drawing.style import LAYOUTS
from knightgraph.model.compact import edge_array


def crossings(graph):
    at = {node: complex(*point) for node, point in kg.layout(graph, "untangled").items()}

    def separates(edge, other):
        a, b = (at[node] for node in edge)
        sides = [((at[node] - a) / (b - a)).imag for node in other]
        return sides[0] * sides[1] < 0

    pairs = (pair for pair in combinations(graph.edges, 2) if not set(pair[0]) & set(pair[1]))
    return sum(separates(e, f) and separates(f, e) for e, f in pairs)


@pytest.mark.parametrize("board", ["3x3", "3x4", ".###\n....\n...#\n..##"])
def test_the_classic_boards_untangle_completely(board):
    assert crossings(kg.move_graph(kg.read_board(board))) == 0


@settings(max_examples=15)
@given(st.integers(3, 40), st.integers(0, 999))
def test_trees_never_cross(n_nodes, seed):
    assert crossings(nx.random_labeled_tree(n_nodes, seed=seed)) == 0


def test_the_3x3_board_is_a_ring_and_a_lone_center():
    at = kg.layout(kg.move_graph(3), "untangled")
    lone = at.pop((1, 1))
    middle = np.mean(list(at.values()), axis=0)
    radii = [math.dist(point, middle) for point in at.values()]
    assert max(radii) < 1.01 * min(radii) < math.dist(lone, middle)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("size", "piece"), [(1, "N"), (4, "N"), (5, "camel"), ("2x3x4", "K")])
def test_nodes_keep_apart_and_stay_put(layout, size, piece):
    at = kg.layout(kg.move_graph(size, piece), layout)
    assert at == kg.layout(kg.move_graph(size, piece), layout)
    assert all(math.dist(p, q) > 0.7 for p, q in combinations(at.values(), 2))


def test_a_wrapped_move_leaves_the_board_the_way_that_the_piece_moves():
    graph = kg.compact_graph("3x5", wrap="torus")
    strokes = board_strokes(graph, positions(graph, "board"), edge_array(graph))
    steps = np.sort(np.abs(strokes.lines[:, -1] - strokes.lines[:, 0]), axis=1)
    assert strokes.is_wrapped.any()
    assert np.allclose(steps[:, 1], 2 * steps[:, 0])
