import json
import os
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "cgt", "hand"]


def test_the_census_and_the_verdict(output):
    assert output("hand").splitlines()[1].split() == [
        "10",
        "163",
        "169",
        "49.10%",
        "50.90%",
        "draw",
    ]
    assert output("hand", "--target", "3").endswith("B wins in 6 plies\n")


def test_a_range_as_json(output):
    rows = json.loads(output("hand", "--target", "2-4", "--json"))
    assert [(row["first"], row["distance"]) for row in rows] == [(4, 3), (8, 6), (21, 7)]


@pytest.mark.parametrize("hands", [["3,1,2,3"], ["3", "1", "2", "3"], ["(3, 1, 2, 3)"]])
def test_hands(output, hands):
    assert output("hand", "--target", "3", "--hands", *hands).endswith("A wins in 1 ply\n")


def test_the_trace_is_the_same_in_a_file(output, tmp_path):
    printed = output("hand", "--target", "3", "--trace")
    table = output("hand", "--target", "3", "--trace", "tree.txt")
    tree = (tmp_path / "tree.txt").read_text()
    assert printed == tree + table
    assert (tree.count("A wins"), tree.count("B wins")) == (8, 11)
    assert tree.splitlines()[2] == "  1. B to move: A 2-1, B 1-1"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--hands", "1,1,1,11"], "at most 10"),
        (["--hands", "1,1,1"], "four numbers"),
        (["--target", "1"], "at least 2"),
        (["--target", "9-3"], "empty"),
        (["--target", "ten"], "not a number"),
        (["--trace", "no/such/folder"], "cannot write"),
        (["--trace", "--json"], "give --trace a file"),
    ],
)
def test_errors(error, arguments, message):
    assert message in error("hand", *arguments)


def test_a_closed_pipe_ends_it_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "--trace"], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(sys.platform != "linux", reason="reads a pseudo-terminal after it has closed")
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(no_color, coloured):
    reader, terminal = os.openpty()
    environment = {**os.environ, "NO_COLOR": no_color}
    subprocess.run([*COMMAND, "--target", "2", "--trace"], stdout=terminal, env=environment)
    assert (b"\x1b[34m" in os.read(reader, 4096)) is coloured
    os.close(reader)
    os.close(terminal)
