"""The page, played in a real browser."""

import shutil
from pathlib import Path

import networkx as nx
import pytest

import knightgraph as kg

AWKWARD = "</script><b>$x^$"
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("the page is tested in chromium, and there is none on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def visit(browser, cli):
    """Open the page that a command writes. It must log no error and ask for no other file."""
    page, trouble, path = browser.new_page(), [], Path("page.html").resolve()
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda request: request.url != path.as_uri() and trouble.append(request))

    def open_page(*arguments):
        assert cli(*arguments, "-o", path).code == 0
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert trouble == []


def name(square, n_rows):
    return f"{'abcde'[square[1]]}{n_rows - square[0]}"


def click(page, *squares, view="board"):
    for square in squares:
        page.click(f'#{view} [data-square="{square}"]')


def status(page):
    return page.inner_text("#status")


def legal(page):
    return {node.get_attribute("data-square") for node in page.locator("#board .legal").all()}


def test_ten_square_is_won_in_40_moves_on_either_drawing(visit, cli):
    page = visit("exchange", "ten-square")
    click(page, "a4")
    assert legal(page) == {"c3"}
    click(page, "a1")
    assert status(page) == "Not allowed. No move leads from a4 to a1."
    page.click("#reset")
    for step, move in enumerate(cli("exchange", "ten-square", "--json").json["moves"]):
        click(page, *(name(square, 4) for square in move), view=("board", "untangled")[step % 2])
    assert status(page) == "Solved in 40 moves, the fewest possible!"
    page.click("#undo")
    assert page.inner_text("#counter") == "Moves: 39 (fewest possible: 40)"


def test_a_5x5_tour_is_completed_from_any_start(visit):
    page = visit("tour", "5x5")
    click(page, "a1")
    page.check("#weights")
    assert page.get_attribute('#board [data-square="b3"]', "aria-label").startswith("b3, 5 onward")
    click(page, "b2")
    assert "Not allowed" in status(page)
    page.click("#reset")
    click(page, *(name(square, 5) for square in kg.find_tour(kg.move_graph(5), start="c3")))
    assert status(page) == "Solved: a tour of every square!"


def test_a_tour_keeps_its_given_ends_and_can_get_stuck(visit):
    page = visit("tour", "5x5", "--start", "a1", "--end", "a5")
    click(page, "b3", "a5")
    assert "a5 must be the last square" in status(page)
    click(page, "c1", "d3", "b4", "a2")
    click(page, "c3", "d1", "b2", "c4", "e3", "c2", "e1")
    assert status(page).startswith("Stuck, with 12 squares to go")


@pytest.mark.parametrize(
    ("rules", "won"),
    [
        ([], "16 moves"),
        (["--metric", "runs"], "7 runs"),
        (["--alternate", "W"], "16 moves"),
    ],
)
def test_hints_lead_to_the_optimum(visit, rules, won):
    page = visit("exchange", "guarini", *rules)
    for _ in range(40):
        page.dispatch_event("#hint", "click")
        if status(page).startswith("Solved"):
            break
        page.dispatch_event("#board .hinted", "click")
    assert status(page) == f"Solved in {won}, the fewest possible!"


def test_turns_blocking_and_attacks_are_enforced(visit):
    Path("rooks.txt").write_text("WW..\n....\n...B\n\nW...\n.W..\n..B.\n")
    page = visit("exchange", "rooks.txt", "-p", "rook", "--alternate", "W", "--no-attack")
    for squares, refusal in [
        (["d1"], "W's turn"),
        (["a3", "c3"], "in the way"),
        (["a1"], "attack"),
    ]:
        click(page, *squares)
        assert refusal in status(page)
    assert legal(page) == {"a2"}


def test_replay(visit):
    page = visit("exchange", "guarini")
    page.clock.install()
    page.click("#step")
    assert status(page) == "Step 1 of 16."
    page.locator("#slider").fill("10")
    page.click("#play")
    page.click("#play")
    paused = status(page)
    page.clock.run_for(5000)
    assert status(page) == paused
    page.click("#play")
    page.clock.run_for(9000)
    assert status(page).startswith("Solved in 16")


def test_keyboard_on_a_phone(visit):
    page = visit("exchange", "guarini", "--unsolved")
    page.set_viewport_size({"width": 340, "height": 700})
    for key in ["Tab", "Tab", "Tab", "Enter", "ArrowDown", "ArrowRight", "ArrowRight", "Space"]:
        page.keyboard.press(key)
    assert page.inner_text("#counter").startswith("Moves: 1 ")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert page.evaluate("[data.solution, data.hints]") == [None, None]


def test_names_stay_text(visit):
    nx.write_graphml(nx.path_graph([AWKWARD, "<!--", "c"]), "graph.graphml")
    page = visit("tour", "graph.graphml", "--start", AWKWARD, "--title", AWKWARD)
    assert page.inner_text("h1") == AWKWARD
    assert AWKWARD in page.locator("svg text").all_text_contents()
    assert page.locator("b").count() == 0
