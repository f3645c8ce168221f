"""``--show``."""

import os
import shutil
import subprocess
import sys

import pytest

CLOSE_WHEN_SHOWN = """
import sys
from matplotlib import pyplot
from knightgraph.cli.main import run

def report_and_close():
    print("window:", pyplot.gcf().canvas.required_interactive_framework, len(pyplot.gcf().axes))
    pyplot.close("all")

pyplot.show = lambda block=None: None if block is False else report_and_close()
sys.exit(run(sys.argv[1:]))
"""


def test_without_a_display(cli):
    assert "-o FILE.png" in cli("graph", "3", "--show").error


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs xvfb-run")
@pytest.mark.parametrize("line", ["graph 3", "tour 3x4 --frames 3"])
def test_a_window_opens(line):
    command = ["xvfb-run", "-a", sys.executable, "-c", CLOSE_WHEN_SHOWN, *line.split(), "--show"]
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    assert "window: tk 1" in subprocess.check_output(command, env=environment, text=True)
