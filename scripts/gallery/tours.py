"""Tours, searches, and reasons why there is no tour."""

from pathlib import Path

import warnsdorff_rates
from matplotlib.figure import Figure

import knightgraph as kg
from knightgraph.drawing.figures import save_figure

IMPOSSIBLE = [("4x4", "knight", False), ("3x6", "knight", True), ("4x6", "knight", True)]
IMPOSSIBLE += [("5x5", "knight", True), ("8x12", "zebra", True), ("3x3", "knight", False)]


def draw_all(folder: Path) -> None:
    tour = kg.find_tour(kg.move_graph(8), closed=True, start="a1")
    kg.save(tour, folder / "tour.png", dpi=100)
    search = kg.trace_tour(kg.move_graph("3x7"), start="a1")
    kg.save(search, folder / "tour-search.gif", dpi=80)

    figure = Figure(figsize=(11, 7.6))
    spacing = {"left": 0.01, "right": 0.99, "bottom": 0, "top": 0.96, "wspace": 0.06, "hspace": 0.1}
    axes = figure.subplots(2, 3, gridspec_kw=spacing).flat
    for ax, (board, piece, closed) in zip(axes, IMPOSSIBLE, strict=True):
        try:
            kg.find_tour(kg.move_graph(board, piece), closed=closed)
        except kg.Impossible as outcome:
            kg.draw(outcome, ax=ax, title=f"{outcome.reason.kind}: {piece}, {board}")
            ax.set_anchor("N")
    save_figure(figure, folder / "tour-reasons.png", dpi=90)
    warnsdorff_rates.plot(folder / "warnsdorff-rates.png")
