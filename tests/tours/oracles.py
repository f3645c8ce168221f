"""Slow, obvious answers about tours, which share no code with the package."""

import json
from itertools import pairwise
from pathlib import Path

import networkx as nx
import numpy as np
from hypothesis import strategies as st
from scipy.optimize import linprog

KNOWN = json.loads((Path(__file__).parents[1] / "data" / "tours.json").read_text())


def is_tour(G, path, closed=False, start=None, end=None):
    path = list(path)
    return (
        len(path) == len(G)
        and set(path) == set(G)
        and all(G.has_edge(u, v) for u, v in pairwise(path))
        and (not closed or (len(path) >= 3 and G.has_edge(path[-1], path[0])))
        and start in (None, path[0])
        and end in (None, path[-1])
    )


def brute_force(G, **asked):
    """Every order of the nodes that is such a tour."""

    def extend(path):
        if is_tour(G, path, **asked):
            yield path
        for v in G[path[-1]]:
            if v not in path:
                yield from extend((*path, v))

    return (tour for v in G for tour in extend((v,)))


@st.composite
def questions(draw, max_nodes=9):
    """A sparse graph, bipartite or not, and the keywords of a question about it."""
    rng = draw(st.randoms(use_true_random=True))
    n, is_bipartite = rng.randint(1, max_nodes), rng.random() < 0.5
    G = nx.gnp_random_graph(n, rng.uniform(2.5, 5) * (1 + is_bipartite) / (n + 2), seed=rng)
    G.remove_edges_from([(u, v) for u, v in G.edges if is_bipartite and (u + v) % 2 == 0])
    start, end = rng.sample(range(n), 2) if n > 1 else (0, 0)
    start, end = (v if rng.random() < 0.3 else None for v in (start, end))
    return G, {"closed": rng.random() < 0.4, "start": start, "end": end}


def confirm(G, reason, closed=False, start=None, end=None):
    """Assert that the reason's squares prove what its kind claims."""
    squares = set(reason.squares)
    assert squares <= set(G)
    if closed and None not in (start, end) and len(G) >= 3:
        if not G.has_edge(start, end):
            assert (reason.kind, squares) == ("dead-end", {start, end})
            return
        closed = False
    ends = set() if closed else {start, end} - {None}
    if reason.kind == "disconnected":
        assert 0 < len(squares) < len(G)
        assert nx.cut_size(G, squares) == 0
    elif reason.kind == "dead-end":
        assert all(G.degree[v] < 2 for v in squares)
        assert len(squares | ends) > (0 if closed else 2)
    elif reason.kind == "color-count":
        _confirm_colors(G, squares, closed, ends)
    elif reason.kind == "cut-set":
        n_pieces = nx.number_connected_components(G.subgraph(set(G) - squares))
        assert n_pieces > len(squares) + (not closed) - len(ends & squares)
    elif reason.kind == "forced-cycle":
        loop = reason.squares
        narrow = {v for v in loop if G.degree[v] == 2 and not _may_end(G, v, closed, ends)}
        assert all(G.has_edge(u, v) and {u, v} & narrow for u, v in pairwise(loop + loop[:1]))
        assert 3 <= len(squares) == len(loop) < len(G) + (not closed)
    elif reason.kind == "no-cycle-cover":
        supply = sum(min(2 - (v in ends), len(squares & set(G[v]))) for v in G)
        assert 2 * len(squares) - _most_ends(G, squares, closed, ends) > supply
    else:
        assert reason.kind == "split-cover"
        assert 0 < len(squares) < len(G)
        assert _most_ways_out(G, squares, closed, ends) < 1e-6


def _confirm_colors(G, squares, closed, ends):
    few, many = sorted(nx.bipartite.sets(G), key=len)
    if len(many) - len(few) > (not closed):
        assert squares == many
    elif len(many) > len(few):
        assert squares and squares <= ends & few
    else:
        assert squares == ends and len(ends) == 2 and len(ends & many) != 1


def _end_pairs(G, closed, ends):
    """The pairs of squares that the colors and the question allow as a tour's ends."""
    pairs = [] if closed else [{u, v} for u in G for v in G if u != v and ends <= {u, v}]
    if not nx.is_bipartite(G):
        return pairs
    many = max(nx.bipartite.sets(G), key=len)
    return [pair for pair in pairs if len(pair & many) == 1 + len(G) % 2]


def _most_ends(G, squares, closed, ends):
    return max((len(pair & squares) for pair in _end_pairs(G, closed, ends)), default=0)


def _may_end(G, v, closed, ends):
    return _most_ends(G, {v}, closed, ends) > 0


def _most_ways_out(G, squares, closed, ends):
    """Over all fractional covers, the most moves that leave the squares plus ends among them."""
    degrees = np.hstack([nx.incidence_matrix(G).toarray(), np.eye(len(G))])
    all_ends = [0] * G.number_of_edges() + [1] * len(G)
    ways_out = [(u in squares) != (v in squares) for u, v in G.edges] + [v in squares for v in G]
    solution = linprog(
        -np.array(ways_out, float),
        A_eq=np.vstack([degrees, all_ends]),
        b_eq=[2] * len(G) + [0 if closed else 2],
        bounds=[(0, 1)] * G.number_of_edges() + [(v in ends, 1) for v in G],
    )
    return -solution.fun
