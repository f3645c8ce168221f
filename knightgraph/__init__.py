"""Boards and chess-like pieces as networkx graphs.

The names listed here are the whole public interface. Each is loaded on first use, so that
importing the package costs nothing.
"""

from importlib import import_module
from typing import Any

__version__ = "1.0.0"

_HOMES = {
    "errors": ["GaveUp", "Impossible", "InputError", "Reason"],
    "model.boards": ["Board"],
    "model.compact": ["CompactGraph"],
    "model.graphs": ["compact_graph", "move_graph"],
    "model.pieces": ["Piece"],
    "tours.check": ["check_tour"],
    "tours.find": ["find_tour"],
    "tours.listing": ["all_tours"],
    "tours.tour": ["SearchState", "SearchTrace", "Tour", "Walk"],
    "tours.trace": ["trace_tour"],
    "formats.tour_text": ["read_tour"],
    "counting.api": ["count_by_start", "count_tours", "sample_tours"],
    "counting.results": ["StartCounts", "TourSample"],
    "exchange.results": ["Exchange", "Farthest", "Puzzle"],
    "exchange.solve": ["solve_exchange"],
    "exchange.explore": ["farthest_goals", "state_graph"],
    "spiral.numbering": ["spiral_index", "spiral_order", "spiral_position"],
    "spiral.exclusion": ["exclusion_coloring"],
    "spiral.players": ["Player"],
    "spiral.coloring": ["spiral_coloring"],
    "spiral.trapped": ["trapped_walk"],
    "spiral.results": ["SpiralColoring", "TrappedWalk"],
    "life.search": ["find_life", "life_parent"],
    "life.run": ["run_life"],
    "life.pattern": ["Pattern"],
    "life.result": ["LifeResult"],
    "life.guide": ["LifeGuide"],
    "formats.patterns": ["read_pattern"],
    "formats.puzzles": ["read_puzzle"],
    "formats.spiral_config": ["SpiralConfig", "read_spiral"],
    "formats.boards": ["read_board"],
    "formats.saving": ["save"],
    "drawing.figures": ["draw"],
    "drawing.layouts": ["layout"],
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
