"""Steering a search."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import knightgraph as kg


@given(st.lists(st.tuples(*(st.integers(0, n) for n in (1, 3, 3, 1, 4))), max_size=8))
def test_setting_cells_and_stepping_lose_no_solution(moves):
    guide, found = kg.find_life(4, period=2, interactive=True), []
    for generation, row, col, alive, n_steps in moves:
        if not guide.finished and guide.generations[generation].rows[row][col] == "?":
            found.append(guide.set(generation, (row, col), alive))
        if n_steps:
            found.append(guide.step(n_steps))
    while not guide.finished:
        found.append(guide.next_solution())
    found = [result.generations[0].rows for result in found if result]
    every = kg.find_life(4, period=2, all=True)
    assert sorted(found) == sorted(result.generations[0].rows for result in every)


def test_back_takes_the_other_way():
    guide = kg.find_life(6, interactive=True)
    guide.set(0, (2, 2), alive=False)
    guide.step(2)
    assert guide.n_choices == 3
    guide.back(3)
    assert guide.generations[0].rows[:3] == ("??????", "??????", "??O???")
    with pytest.raises(kg.InputError, match="open choices is 0"):
        guide.back()
    with pytest.raises(kg.InputError, match="settled"):
        guide.set(0, "c4", alive=True)


def test_only_a_search_that_skipped_nothing_is_a_proof():
    thorough, hasty = (kg.find_life(4, period=3, interactive=True) for _ in range(2))
    with pytest.raises(kg.GaveUp, match="not finished"):
        thorough.result()
    hasty.step()
    hasty.back()
    assert thorough.next_solution() is hasty.next_solution() is None
    with pytest.raises(kg.Impossible):
        thorough.result()
    with pytest.raises(kg.GaveUp, match="abandoned"):
        hasty.result()


def test_a_parent_search_shows_its_child():
    guide = kg.life_parent(["OO"], orphan=True, interactive=True)
    assert guide.generations[1].rows == ("????", "?OO?", "????")
    with pytest.raises(kg.InputError, match="cannot affect"):
        guide.set(1, (0, 0), alive=True)
