"""Pattern files and figures."""

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import knightgraph as kg
from knightgraph.formats.patterns import parse_pattern
from knightgraph.life.rules import Rule, parse_rule
from tests.life.oracle import GLIDER, worlds


def read(text, name="pattern"):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return kg.read_pattern(name)


@pytest.mark.parametrize(
    "text",
    [
        "#N Glider\n#C a comment\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        "x=1,y=1,rule=23/3\rbo$2bo$3o",
        "x = 1000000000000, y = 1000000000000, rule = Life\r\n  bob$\r\n  2\r\nbo$3o!2o$ ? text",
        b"#O Ren\xe9\n.A$2.A$3A!",
        "\ufeffA glider:\nX = 3, Y = 3\n\nbo $ bbo $ ooo !",
        "!Name: Glider\n!costs $1\n.O\n..O\nOOO\n",
        "\n\n  .*.\r\n  ..*\r\n  ***\r\n\r\n",
        "# a glider\n. o .\n. . o\no o o",
        "; from a spreadsheet\n.,O,.\n.,.,O\nO,O,O\n,,\n",
    ],
)
def test_ways_to_write_a_glider(text):
    assert read(text).rows == tuple(GLIDER)


def test_dead_rows():
    assert read("o3$o!").rows == read("O\n\n\nO").rows == ("O", ".", ".", "O")


def test_the_header_can_widen_the_frame():
    assert read("x = 3, y = 2\no!").rows == ("O..", "...")


def test_the_extension_settles_what_could_be_either():
    assert read("oo\no", "a.rle").rows == ("OOO",)
    assert read("oo\no", "a.cells").rows == ("OO", "O.")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 2, y = 1\nAB!", "line 2: 'B' is a state of a multistate"),
        ("x = 2, y = 1, rule = LifeHistory\n2A!", "multistate"),
        ("x = 2, y = 1, rule = 345/2/4\n2A!", "multistate"),
        ("x = 2, y = 1, rule = B3/S23:T20,20\n2o!", "bounded grid"),
        ("x = 2, y = 1, rule = B2-a/S12\n2o!", "not a B/S rule"),
        ("x = 2, y = 1, rule = B2/S1V\n2o!", "wazir"),
        ("x = two\n2o!", "line 1: expected a header"),
        ("bo$2", "cut short"),
        ("1000000000000o!", "more than"),
        ("o1000000000000$o!", "more than"),
        ("o1000000000000bo!", "more than"),
        ("9" * 5000 + "o!", "run length"),
        ("#Life 1.06\n0 0", "save it as RLE"),
        ("! only a comment", "no pattern"),
        ("#.#\n.O.", "line 1: '#' is not a cell"),
        (".O.\nO O", "line 2: a gap"),
        ("???\n\n???", "line 2 has 0 cells"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(kg.InputError, match=message):
        read(text)


@pytest.mark.parametrize("name", ["saved.rle", "saved.cells"])
@settings(max_examples=25)
@given(worlds, st.sets(st.tuples(st.integers(0, 6), st.integers(0, 40)), max_size=120))
def test_round_trips(name, world, cells):
    pattern = kg.run_life(cells, 1, **world.options).generations[1]
    kg.save(pattern, name)
    again = kg.read_pattern(name)
    assert again == pattern
    assert (again.rule or "B3/S23", again.piece or "king") == (pattern.rule, pattern.piece)
    assert name != "saved.rle" or max(map(len, Path(name).read_text().splitlines())) <= 70


@given(st.frozensets(st.integers(1, 48), max_size=3), st.frozensets(st.integers(0, 48), max_size=3))
def test_rules_round_trip(births, survivals):
    assert parse_rule(str(Rule(births, survivals))) == Rule(births, survivals)


_PARTS = [*"boO.A*?$!#;:,x=y 0129\n\r\t²٣", "x = 2, y = 2", ", rule = ", "B3/S23", "#r ", "9" * 12]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(_PARTS), max_size=14).map("".join) | st.text(), st.booleans())
def test_any_text_is_a_pattern_or_an_input_error(text, is_rle):
    with suppress(kg.InputError):
        pattern = parse_pattern(text, is_rle=is_rle)
        assert "".join(pattern.rows).count("O") == pattern.population


def test_a_strip_shows_every_live_cell():
    ax = kg.draw(kg.run_life(GLIDER))
    squares = [c for c in ax.collections if type(c).__name__ == "PolyCollection"]
    assert [len(collection.get_paths()) for collection in squares] == [5] * 5
    assert "generation 4" in [text.get_text() for text in ax.texts]


def test_a_large_frame_is_drawn_as_images():
    assert len(kg.draw(kg.run_life(GLIDER, 500), frames=3).images) == 3


def test_a_gif_has_a_frame_for_each_generation():
    kg.save(kg.run_life(GLIDER), "glider.gif")
    with Image.open("glider.gif") as image:
        assert image.n_frames == 5


@pytest.mark.parametrize("text", [" O\n  O\nOOO", ";O;.\n.;.;O\nO;O;O"])
def test_a_gap_before_one_row_is_ambiguous(text):
    with pytest.raises(kg.InputError, match="line 2: not indented like"):
        read(text)


def test_a_truncated_rle_gets_a_warning():
    with pytest.warns(UserWarning, match="cut short"):
        assert read("x = 3, y = 3\nbob$2bo$").population == 2


@pytest.mark.parametrize("pattern", [[[1, 1], [1, 1]], "glider.rle"])
def test_what_is_no_pattern(pattern):
    with pytest.raises(kg.InputError, match="read_pattern"):
        kg.run_life(pattern)
