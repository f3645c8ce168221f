"""Move graphs."""

from pathlib import Path

from matplotlib.figure import Figure

import knightgraph as kg
from knightgraph.drawing.figures import save_figure

TEN_SQUARES = ".###\n....\n...#\n..##"


def draw_all(folder: Path) -> None:
    figure = Figure(figsize=(10.5, 7.4))
    spacing = {"left": 0, "right": 0.99, "bottom": 0, "top": 0.96, "wspace": 0.05, "hspace": 0.12}
    for side, ax in enumerate(figure.subplots(2, 3, gridspec_kw=spacing).flat, start=3):
        graph = kg.move_graph(side)
        kg.draw(graph, ax=ax, title=f"{side}×{side}: {graph.number_of_edges()} moves")
    save_figure(figure, folder / "knight-graphs.png", dpi=110)

    figure = Figure(figsize=(10, 3.2))
    spacing = {"left": 0, "right": 1, "bottom": 0, "top": 0.98, "wspace": 0.03}
    left, right = figure.subplots(1, 2, width_ratios=[1, 2.2], gridspec_kw=spacing)
    graph = kg.move_graph(kg.read_board(TEN_SQUARES))
    kg.draw(graph, ax=left, labels="name")
    kg.draw(graph, "untangled", right)
    save_figure(figure, folder / "ten-square-graph.png", dpi=110)

    kg.save(kg.move_graph(8), folder / "knight-degrees.png", labels="degree", dpi=100)
    kg.save(kg.move_graph("4x6", wrap="cylinder"), folder / "knight-cylinder.png", dpi=130)
