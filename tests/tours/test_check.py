from contextlib import suppress
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import knightgraph as kg
from tests.strategies import graphs
from tests.tours.oracles import KNOWN, is_tour

ROWS = KNOWN["open tour"]["rows"]
SQUARES = sorted(kg.move_graph("6x6"), key=lambda square: ROWS[square[0]][square[1]])
NAMES = [f"{'abcdef'[col]}{6 - row}" for row, col in SQUARES]


def grid(separator=" ", first=0, newline="\n"):
    return newline.join(separator.join(str(step + first) for step in row) for row in ROWS)


def read(text, *board, **options):
    Path("tour.txt").write_bytes(text.encode())
    return kg.read_tour("tour.txt", *board, **options)


@settings(max_examples=200)
@given(graphs(max_nodes=5), st.booleans(), st.data())
def test_check_tour_agrees_with_the_definition(G, closed, data):
    nodes = st.sampled_from(list(G))
    path = data.draw(st.permutations(list(G)) | st.lists(nodes, max_size=len(G)))
    try:
        tour = kg.check_tour(G, path, closed=closed)
    except kg.Impossible:
        assert not is_tour(G, path, closed)
    else:
        assert is_tour(G, path, closed)
        assert tour.closed == is_tour(G, path, closed=True)


def test_a_closed_tour_may_repeat_its_first_square():
    assert kg.check_tour(nx.cycle_graph(4), [0, 1, 2, 3, 0]) == [0, 1, 2, 3]
    with pytest.raises(kg.Impossible, match="no move leads back"):
        kg.check_tour(nx.path_graph(4), [0, 1, 2, 3, 0])


@pytest.mark.parametrize(
    "text",
    [
        *[
            grid(separator, first)
            for separator in (" ", "\t", ",", "; ", " | ")
            for first in (0, 1)
        ],
        "\ufeff" + grid(",", newline=",,\r\n,,,\r\n"),
        f"My tour of 6x6\n\n{grid(newline=chr(10) * 2)}\nfound on a Sunday",
        str(ROWS).replace("],", "],\n"),
        "\n".join(f"{6 - i} {row}" for i, row in enumerate(grid().split("\n"))) + "\na b c d e f",
    ],
)
def test_grids_as_people_write_them(text):
    for board in (None, "6x6"):
        tour = read(text, board)
        assert (tour, tour.closed) == (SQUARES, False)


@pytest.mark.parametrize(
    "text",
    [
        *[separator.join(NAMES) for separator in (" ", "\n", ", ", ";", "-", " -> ")],
        "My tour\n" + " ".join(NAMES).upper(),
        " ".join(f"{i}. N{name}" for i, name in enumerate(NAMES, 1)),
        *[separator.join(f"{row},{col}" for row, col in SQUARES) for separator in (" ", "\n")],
        str(SQUARES),
    ],
)
def test_lists_as_people_write_them(text):
    assert read(text, "6x6") == SQUARES


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        (grid().replace("15 6", "6 15"), "illegal-move", "e5 (step 5) to b6 (step 6)"),
        (grid().replace("35", "34"), "bad-numbering", "34 is on more than one square"),
        (grid().replace("35", "53"), "bad-numbering", "no square has the number 35"),
        (grid().replace("35", "."), "missed-squares", "misses a1"),
        (grid(), "not-closed", "from a1 (step 35) to a6 (step 0)"),
    ],
)
def test_the_first_bad_step_is_named(text, kind, words):
    with pytest.raises(kg.Impossible) as caught:
        read(text, closed=True)
    assert caught.value.reason.kind == kind
    assert words in caught.value.reason.text


@pytest.mark.parametrize(
    ("text", "board", "words"),
    [
        (grid().replace("24", "2A"), None, "line 2: '2A'"),
        (grid().replace("24 ", ""), None, "line 2: this row has 5 cells"),
        (grid(",").replace("24", ""), None, "line 2: a cell is empty"),
        (grid(), "5x5", "same squares"),
        (" ".join(NAMES), None, "--board"),
        ("a1 b3\nz9", "6x6", "line 2: 'z9' is off"),
        ("", "6x6", "no tour"),
    ],
)
def test_unreadable_files(text, board, words):
    with pytest.raises(kg.InputError, match=words):
        read(text, board)


@given(st.lists(st.text(st.characters(codec="utf-8"), max_size=4), min_size=1, max_size=20))
def test_any_names_survive_writing_and_reading(names):
    G = nx.path_graph(dict.fromkeys(names))
    tour = kg.check_tour(G, G)
    kg.save(tour, "tour.txt")
    assert kg.read_tour("tour.txt", G) == tour


fragments = st.sampled_from(
    [*'0123 \n\n,;#.:"{[(-a', "a1", "layer 1:", "layer 0:\n", '{"tour": ', "]}", "9" * 12, "٣"]
)


@pytest.mark.filterwarnings("ignore:.*skipped as a note")
@settings(max_examples=400)
@given(st.lists(fragments, max_size=14), st.sampled_from([None, "2x2", "2x2x2", nx.path_graph(3)]))
def test_the_reader_never_crashes(parts, board):
    with suppress(kg.InputError, kg.Impossible):
        tour = read("".join(parts), board)
        assert len(tour) == len(tour.graph)


@pytest.mark.parametrize("cell", ["-1", "x", "_", "-", "?", "l3"])
def test_a_row_of_other_marks_is_not_taken_for_a_note(cell):
    row = " ".join([cell] * 6)
    for text in (f"{grid()}\n{row}", f"{row}\n{grid()}"):
        with pytest.raises(kg.InputError, match="is not a step's number"):
            read(text)


def test_a_header_must_agree_with_its_grid():
    with pytest.raises(kg.InputError, match="says 7x6, but the grid is a 6x6"):
        read(f"knight on the 7x6 board: 42 squares, 98 edges\n{grid()}")


def test_a_skipped_line_that_names_a_square_is_pointed_out():
    with pytest.warns(UserWarning, match="line 2 names a square"):
        read(f"{' '.join(NAMES)}\nthen d1", "6x6")


def test_a_printed_list_tells_its_holes(cli):
    printed = cli("tour", "6x6", "--remove", "c3", "--remove", "d3", "--squares").out
    assert read(printed).graph.board.holes == {(3, 2), (3, 3)}


def test_an_unsolved_text_is_an_empty_grid(cli):
    cli("tour", "3x4", "--unsolved", "-o", "empty.txt")
    assert Path("empty.txt").read_text().split("\n", 1)[1].split() == ["."] * 12
