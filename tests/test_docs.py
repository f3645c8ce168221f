"""The examples in the README and the manual are run, and their links are followed."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(*languages):
    chosen = [page for page in PAGES if any(blocks(page, language) for language in languages)]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.stem)


@pages_with("console", "pycon")
def test_examples(page, cli):
    """``$ cat FILE`` shows a file that later examples use, so here it makes that file."""
    for block in blocks(page, "console"):
        for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
            line, _, shown = example.partition("\n")
            program, *arguments = shlex.split(line, comments=True)
            if program == "cat" and not Path(arguments[0]).exists():
                Path(arguments[0]).write_text(shown, "utf-8")
                continue
            assert program in ("cat", "knightgraph", "scripts/run"), line
            if program == "cat":
                printed = Path(arguments[0]).read_text("utf-8")
            else:
                outcome = cli(*arguments)
                printed = outcome.error if outcome.code == 2 else outcome.out
                assert outcome.code != 2 or "error" in shown, (line, printed)
            assert doctest.OutputChecker().check_output(shown, printed, FLAGS), (line, printed)
    session = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0
    )
    assert doctest.DocTestRunner(optionflags=FLAGS).run(session).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
