"""Counting the slow and obvious way, and the published counts."""

import csv
from pathlib import Path

with (Path(__file__).parents[1] / "data" / "tour_counts.csv").open() as file:
    PUBLISHED = {
        (row["piece"], int(row["rows"]), int(row["cols"]), row["closed"] == "yes"): int(
            row["count"]
        )
        for row in csv.DictReader(file)
    }


def directed_tours(graph):
    def extend(path):
        if len(path) == len(graph):
            yield path
        for square in graph[path[-1]]:
            if square not in path:
                yield from extend((*path, square))

    return [tour for square in graph for tour in extend((square,))]


def slow_count(graph, closed=False, start=None, end=None, directed=False):
    tours = directed_tours(graph)
    if closed:
        n_rooted = sum(len(tour) > 2 and graph.has_edge(tour[0], tour[-1]) for tour in tours)
        return n_rooted // len(graph) // (1 if directed else 2)
    if start is None and end is None and not directed:
        return len({frozenset([tour, tour[::-1]]) for tour in tours})
    return sum(start in (None, tour[0]) and end in (None, tour[-1]) for tour in tours)
