"""The spiral games, played slowly and straight from their rules."""

import json
from itertools import count
from pathlib import Path

import networkx as nx

from knightgraph.spiral.numbering import spiral_index, spiral_position
from knightgraph.spiral.players import player_moves

PUBLISHED = json.loads((Path(__file__).parents[1] / "data" / "spirals.json").read_text())


def goes(moves, start, end):
    dx, dy = end[0] - start[0], end[1] - start[1]
    return (dx, dy) in moves.leaps or any(
        dx * b == dy * a and (dx % a if a else dy % b) == 0 for a, b in moves.steps
    )


def play_forever(players, rule, n_cells, n_terms):
    """Each player's cells, until all have passed `n_cells` and have `n_terms`."""
    moves = [player_moves(player) for player in players]
    everyone = range(len(players))
    taken, owned = [[] for _ in players], {}

    def is_barred(me, here):
        listed = players[me].enemies
        others = [other for other in everyone if other != me] or [me]
        foes = others if listed is None else [number - 1 for number in listed]
        return here in owned or any(
            (rule != "reaches" and goes(moves[owner], there, here))
            or (rule != "attacked" and goes(moves[me], here, there))
            for there, owner in owned.items()
            if owner in foes
        )

    while any(len(cells) < max(1, n_terms) or cells[-1] < n_cells for cells in taken):
        for me, cells in enumerate(taken):
            onward = count(cells[-1] if cells else 0)
            cells.append(next(n for n in onward if not is_barred(me, spiral_position(n))))
            owned[spiral_position(cells[-1])] = me
    return taken


def spiral_graph(player, layers):
    """A leaper's directed graph on cell numbers."""
    graph = nx.empty_graph((2 * layers + 1) ** 2, nx.DiGraph)
    leaps = player_moves(player).leaps
    for cell in graph:
        x, y = spiral_position(cell)
        targets = (spiral_index(x + dx, y + dy) for dx, dy in leaps)
        graph.add_edges_from((cell, target) for target in targets if target in graph)
    return graph


def owners_in_order(coloring):
    n = coloring.layers
    return [
        int(coloring.grid[n - y, n + x]) for x, y in map(spiral_position, range((2 * n + 1) ** 2))
    ]


def play_on_sets(players, n_cells):
    """The rule `attacked` with sets of barred cells and lines, fast enough for far riders."""
    moves = [player_moves(player) for player in players]
    barred, lines = [set() for _ in players], [{} for _ in players]
    owners, cursors = {}, [0] * len(players)

    def line(step, x, y):
        k = x // step[0] if step[0] else y // step[1]
        return x - k * step[0], y - k * step[1]

    def is_open(me, cell):
        if cell in owners or cell in barred[me]:
            return False
        x, y = spiral_position(cell)
        return not any(line(step, x, y) in flagged for step, flagged in lines[me].items())

    while min(cursors) < n_cells:
        for me, (leaps, steps) in enumerate(moves):
            cursors[me] = next(cell for cell in count(cursors[me]) if is_open(me, cell))
            owners[cursors[me]], (x, y) = me + 1, spiral_position(cursors[me])
            for other in set(range(len(players))) - {me}:
                barred[other].update(spiral_index(x + dx, y + dy) for dx, dy in leaps)
                for step in steps:
                    lines[other].setdefault(step, set()).add(line(step, x, y))
    return [owners.get(cell, 0) for cell in range(n_cells)]
