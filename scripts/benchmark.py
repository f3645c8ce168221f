"""Measure knightgraph beside its peers, and print the tables of docs/benchmarks.md.

The peers come with the extras: pip install ".[bench,cluster]". Run it on an idle machine.
"""

import argparse
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from benchmarks.measure import Row

FAMILIES = ("graphs", "tours", "exchange", "spiral", "life", "counting", "cluster", "limits")


def figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def table_row(row: "Row") -> str:
    cells = [row.job, f"{figure(row.seconds)} s", "", row.peer, "", ""]
    if row.peak_bytes:
        cells[2] = f"{row.peak_bytes / 2**20:,.0f} MB"
    if row.peer_seconds:
        cells[4:] = f"{figure(row.peer_seconds)} s", figure(row.peer_seconds / row.seconds)
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", help=f"any of {', '.join(FAMILIES)} (default: all)")
    families = parser.parse_args().families or FAMILIES
    if unknown := set(families) - set(FAMILIES):
        parser.error(f"unknown family {unknown.pop()!r}: choose from {', '.join(FAMILIES)}")
    for family in families:
        print(f"\n## {family.capitalize()}\n")
        print("| Job | Time | Peak memory | Peer | Peer's time | Peer ÷ ours |")
        print("|---|--:|--:|---|--:|--:|")
        try:
            for row in import_module(f"benchmarks.{family}").rows():
                print(table_row(row), flush=True)
        except ModuleNotFoundError as error:
            parser.error(f'{error.name} is missing: pip install ".[bench,cluster]"')


if __name__ == "__main__":
    main()
