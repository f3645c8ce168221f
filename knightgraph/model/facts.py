"""The first things to know about a graph."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph, csr_array

from knightgraph.limits import Budget
from knightgraph.model.compact import CompactGraph, adjacency_matrix, degrees


class Facts(NamedTuple):
    n_squares: int
    n_edges: int
    n_components: int
    bipartite: bool
    degrees: dict[int, int]
    """How many squares have each number of moves."""


def facts_of(graph: CompactGraph) -> Facts:
    budget = Budget()
    budget.reserve(28 * len(graph.indices) + 60 * len(graph), "finding the components")
    n_components = _n_components(adjacency_matrix(graph))
    budget.check()
    # Take two copies of each square, and let every move change copies. An odd cycle leads from a
    # square to its twin, so exactly the bipartite components fall in two.
    indices = np.concatenate([graph.indices + len(graph), graph.indices])
    indptr = np.concatenate([graph.indptr, graph.indptr[1:] + len(graph.indices)]).astype(np.int32)
    cover = csr_array((np.ones(len(indices)), indices, indptr), (2 * len(graph),) * 2)
    is_bipartite = _n_components(cover) == 2 * n_components
    tally = {degree: n for degree, n in enumerate(np.bincount(degrees(graph)).tolist()) if n}
    return Facts(len(graph), graph.n_edges, n_components, is_bipartite, tally)


def _n_components(matrix: csr_array) -> int:
    """Strong components are the same here, and scipy finds them without a transposed copy."""
    return int(csgraph.connected_components(matrix, connection="strong")[0])
