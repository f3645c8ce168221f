"""Stepping patterns."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import knightgraph as kg
from tests.life.oracle import GLIDER, normalized, shifted, worlds


@given(worlds, st.frozensets(st.tuples(st.integers(-2, 2), st.integers(-2, 2)), min_size=1))
def test_runs_agree_with_sets(world, cells):
    result, history = kg.run_life(cells, 6, **world.options), world.run(cells, 6)
    corner = [-min(axis) for axis in zip(*frozenset().union(*history), strict=True)]
    assert [p.cells for p in result.generations] == [shifted(g, *corner) for g in history]
    shapes = [normalized(generation) for generation in history]
    if repeat := next(((shapes.index(s), t) for t, s in enumerate(shapes) if s in shapes[:t]), 0):
        assert (result.repeats_from, result.period) == (repeat[0], repeat[1] - repeat[0])
        assert shifted(history[repeat[0]], *result.shift) == history[repeat[1]]
    else:
        assert result.period is result.shift is None


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (GLIDER, "a spaceship of period 4 and shift 1,1"),
        (["OO", "O"], "becomes a still life in generation 1"),
        (["OO"], "dies out in generation 1"),
        (["."], "an empty pattern"),
        ([".OO", "OO.", ".O."], "does not repeat within 100 generations"),
    ],
)
def test_what_a_pattern_is(rows, words):
    assert words in repr(kg.run_life(rows))


def test_a_pattern_keeps_its_rule_and_piece():
    found = kg.find_life(4, period=2, rule="B2/S", piece="knight")
    assert kg.run_life(found.generations[0]).generations[:2] == found.generations


def test_limits():
    with pytest.raises(kg.InputError, match="generations"):
        kg.run_life(GLIDER, 10**12)
    with pytest.raises(kg.InputError, match="only a box"):
        kg.run_life(["O?"])
    with pytest.raises(kg.InputError, match="frame"):
        kg.run_life({(0, 0), (10**30, 0)})
    with pytest.raises(kg.GaveUp) as stop:
        kg.run_life(GLIDER, 100_000, time_limit=0)
    assert stop.value.best.generations[0].rows == tuple(GLIDER)
