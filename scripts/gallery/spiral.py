"""Spiral colorings and the trapped knight."""

from pathlib import Path

from matplotlib.figure import Figure

import knightgraph as kg
from knightgraph.drawing.figures import save_figure

UNLIKE_PAIRS = [("knight", "antelope"), ("knight", "zebra"), ("knight", "wazir")]


def draw_all(folder: Path) -> None:
    small = kg.spiral_coloring(layers=4)
    kg.save(small, folder / "spiral-numbered.png", dpi=100)
    kg.save(small, folder / "spiral-filling.gif", dpi=80)
    kg.save(kg.spiral_coloring(["knight"], 40), folder / "spiral-one-knight.png", dpi=70)
    kg.save(kg.spiral_coloring(["knight"] * 2, 500), folder / "spiral-two-knights.png")
    kg.save(kg.spiral_coloring(["knight"] * 3, 300), folder / "spiral-three-knights.png")
    kg.save(kg.trapped_walk(), folder / "trapped-knight.png", size=5, dpi=100)

    figure = Figure(figsize=(12, 4.4))
    spacing = {"left": 0.005, "right": 0.995, "bottom": 0, "top": 1, "wspace": 0.03}
    for pair, ax in zip(UNLIKE_PAIRS, figure.subplots(1, 3, gridspec_kw=spacing), strict=True):
        kg.draw(kg.spiral_coloring(pair, 400), ax=ax)
    save_figure(figure, folder / "spiral-unlike-pairs.png", dpi=80)
