import json

import pytest

# The judge's own samples.
SAMPLES = {
    "1067": ("2 1\n8 4\n4 7\n", "0\n1\n0\n"),
    "2311": ("2 2\n3 2\n4 2\n", "LOSE\nLOSE\nWIN\n"),
    "1704": ("2\n3\n1 2 3\n8\n1 5 6 7 9 12 14 17\n", "Bob will win\nGeorgia will win\n"),
    "2348": ("34 12\n15 24\n0 0\n", "Stan wins\nOllie wins\n"),
    "2234": ("2 45 45\n3 3 6 9\n", "No\nYes\n"),
    "2975": ("3\n7 11 13\n2\n1000000000 1000000000\n0\n", "3\n0\n"),
    "2960": ("2 2 5\n3\n2 5 12\n3 2 4 7\n4 2 3 7 12\n0\n", "LWW\n"),
    "2425": ("4\n2 1 2\n0\n1 3\n0\n1 0\n2 0 2\n0\n", "WIN\nWIN\n"),
    "3480": ("2\n3\n3 5 1\n1\n1\n", "John\nBrother\n"),
    "3710": ("2\n2 1\n1 2\n4 4\n1 2\n2 3\n2 4\n3 4\n", "Sally\n"),
}
SAVED = {
    "clean": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-be"),
    "spaced": lambda text: ("\n " + text.replace(" ", " \t\xa0").replace("\n", " \n\n")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("problem", SAMPLES)
def test_samples_however_they_are_saved(output, tmp_path, problem, save):
    given, expected = SAMPLES[problem]
    (tmp_path / "in.txt").write_bytes(save(given))
    assert output("poj", problem, stdin=save(given)) == output("poj", problem, "in.txt") == expected


def test_pieces_need_not_be_sorted(output):
    assert output("poj", "1704", stdin=b"2 3 3 1 2 2 5 1") == "Bob will win\nGeorgia will win\n"


def test_the_stone_game(output):
    assert output("poj", "1740", stdin=b"3 1 2 3 2 4 4 0") == "1\n0\n"


def test_no_cases(output):
    assert output("poj", "1067") == ""


def test_json(output):
    rows = json.loads(output("poj", "1067", "--json", stdin=b"4 7"))
    assert rows == [{"position": [4, 7], "outcome": "loss", "answer": "0"}]


@pytest.mark.parametrize(
    ("problem", "given", "message"),
    [
        ("1067", b"1 2\n3\n", "line 2: the input ends"),
        ("1067", b"1 2\n\n3 x\n", "line 3: the second number of a pair must be a whole number"),
        ("1067", b"1 2.0\n", "not '2.0'"),
        ("1067", b"1 2\n-3 4\n", "line 2: a heap must be non-negative"),
        ("1067", b"1 2\n\xff\n", "line 2: this is not UTF-8 text"),
        ("2311", b"1 5\n", "line 1: a side must be at least 2"),
        ("1704", b"2\n1\n4\n", "where the size of case 2 should be"),
        ("1704", b"1\n1\n4\n5\n", "line 4: there is more input"),
        ("1704", b"1\n2\n4 4\n", "line 3: two pieces share cell 4"),
        ("2348", b"3 4\n", "without the closing '0 0'"),
        ("2348", b"3 0\n0 0\n", "must be positive"),
        ("2425", b"2\n1 1\n1 0\n0\n", "has a cycle"),
        ("2425", b"2\n1 7\n0\n0\n", "from 0 to 7, which is not a vertex"),
        ("2960", b"1 0\n1\n1 4\n0\n", "an amount to subtract must be at least 1"),
        ("3710", b"1\n2 1\n1 3\n", "line 3: there is no vertex 3"),
        ("2975", b"1 3\n0\n1 4\n0\n", "line 3: there is more input"),
        ("9999", b"", "invalid choice"),
    ],
)
def test_bad_input(error, problem, given, message):
    assert message in error("poj", problem, stdin=given)


def test_a_missing_file(error):
    assert "cannot read nowhere.txt" in error("poj", "1067", "nowhere.txt")
