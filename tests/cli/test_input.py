"""The command line takes what people type, and refuses what has two meanings."""
# ruff: noqa: RUF001

import json
import shlex

import pytest

from cgt import Sum
from cgt.cli.literals import read_position
from cgt.cli.quantities import megabytes, positions, positive, seconds, whole_range
from cgt.core.plain import plain

RULES = """\
def anything(position):
    return []

def shorten(word):
    return [word[1:]] if word else []

class Row:
    def start(self):
        return "1101"
    def moves(self, row):
        return [row.replace("1", "0", 1)] if "1" in row else []

class Mixed:
    def start(self):
        return "begin"
    def moves(self, position):
        return [2] if position == "begin" else range(position)

class Flag:
    def __init__(self, on=True):
        self.on = on
    def moves(self, n):
        return range(n) if self.on else []
"""
ANY = "rules.py:anything"
GRAPH = "\"GraphGame({'cat': ['1'], '1': ['a-b'], 'a-b': [2], 2: ['a,b'], 'a,b': []})\""


@pytest.fixture(autouse=True)
def _rules(tmp_path):
    (tmp_path / "rules.py").write_text(RULES)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("1e23", 10**23),
        ("2.5e3", 2500),
        ("-1E+23", -(10**23)),
        ("1e400", 10**400),
        ("9007199254740993e0", 2**53 + 1),
        ("1.5e0", 1.5),
        ("2.0", 2.0),
        ("1e18+1", 10**18 + 1),
        ("2**60 - 1", 2**60 - 1),
        ("2^60−1", 2**60 - 1),
        ("10^{18}", 10**18),
        ("10¹⁸", 10**18),
        ("2.5×10³", 2500),
        ("10**18/2", 5 * 10**17),
        ("-2**2", -4),
        ("1<<70", 2**70),
        ("1_000", 1000),
        ("0x1e3", 483),
        ("\u200b３，４、٥", (3, 4, 5)),
        ("（3\xa04）", (3, 4)),
        ("[[1 2] [3 1e2]]", ((1, 2), (3, 100))),
        ("(1, 2) 0", ((1, 2), 0)),
        ("1 -1 –1", (1, -1, -1)),
        ("{1, 2}", frozenset({1, 2})),
        ("Sum([1, 2], [3])", Sum((1, 2), (3,))),
        ('{"sum": [{"set": [1]}]}', Sum(frozenset({1}))),
        ("(µ, true)", ("µ", True)),
        ("(“a – b”, ‘it’s’, '３ 4', '', 1e1)", ("a – b", "it’s", "３ 4", "", 10)),
        # What Python reads keeps its meaning.
        ("1,000", (1, 0)),
        ("'a' 'b'", "ab"),
        ("1 +2j", 1 + 2j),
        ("cgt.Sum (1, 2)  # two heaps", Sum(1, 2)),
        ("frozenset('ab')", frozenset("ab")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_literals(text, meant):
    assert (type(read_position(text)), read_position(text)) == (type(meant), meant)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("nim 3 4 5", (3, 4, 5)),
        ("nim [3, 4, 5]", (3, 4, 5)),
        ("nim --misere 3 4 5", (3, 4, 5)),
        ("nim “3 4 5”", (3, 4, 5)),
        ("nim 100 200", (100, 200)),
        ("nim 5", (5,)),
        ("kayles 3 4", Sum(3, 4)),
        ("Bash(3) 007", 7),
        (f"{ANY} -1e1 2", (-10, 2)),
        (f"{ANY} 110", 110),
        (f"{ANY} cat", "cat"),
        (f"{ANY} ‘cat’", "cat"),
        (f"{ANY} 'two words'", "two words"),
        (f"{ANY} x–o", "x–o"),
        (f"{ANY} ...", "..."),
        (f"{ANY} 1st", "1st"),
        (f"{ANY} ++--", "++--"),
        (f"{ANY} -- -+-", "-+-"),
        ("rules.py:Row 110", "110"),
        ("rules.py:Row 0110", "0110"),
        ("rules.py:Row 1e1", "1e1"),
        ("rules.py:Mixed 3", 3),
        (f"{GRAPH} cat", "cat"),
        (f"{GRAPH} 1", "1"),
        (f"{GRAPH} 2", 2),
        (f"{GRAPH} a-b", "a-b"),
        (f"{GRAPH} a,b", "a,b"),
    ],
)
def test_positions(output, typed, meant):
    answer = json.loads(output("solve", "--json", *shlex.split(typed)))
    assert answer["position"] == plain(meant)


@pytest.mark.parametrize(
    ("typed", "plainly"),
    [
        ("solve Bash(10**3) 1e23", f"solve Bash(1000) {10**23}"),
        ("SOLVE “Ｂａｓｈ（３）” ５ —JSON –misere", "solve Bash(3) 5 --json --misere"),
        ("solve 'Subtraction([1 3])' 5", "solve Subtraction([1,3]) 5"),
        ("solve GraphGame({a:[b],b:[]}) a", "solve \"GraphGame({'a':['b'],'b':[]})\" a"),
        ("solve rules.py:Flag(on=false) 3", "solve rules.py:Flag(on=False) 3"),
        ("solve grundy’s–game 5 --solver Alpha_Beta", "solve GrundysGame 5 --solver alpha-beta"),
        ("solve nim 1,2 --tr", "solve nim 1,2 --traceback"),
        ("play nim 1 2 --solver MINIMAX", "play nim 1,2 --solver minimax"),
        ("play Bash(3) ５", "play Bash(3) 5"),
        ("period 0·77", "period 0.77"),
        ("period ０．７７", "period 0.77"),
        ("period Octal(0.77)", "period 0.77"),
        ("table Bash(3) 0–5 --format CSV", "table Bash(3) 0-5 --format csv"),
        ("table wythoff 0 – 2 1 to 2", "table wythoff 0-2 1-2"),
        (
            "table kayles 3 --columns 'Grundy，Best move'",
            "table kayles 3 --columns grundy,best_move",
        ),
        ("hand --target 2—3 --hands １，2，1e0，1", "hand --target 2-3 --hands 1,2,1,1"),
        ("hand --target 2 --trace -", "hand --target 2 --trace"),
        ("value “｛１｜—½｝”", "value {1|-1/2}"),
        ("value 0.5 + 1_000 - 2.5e-1", "value 4001/4"),
        ("value 1e23", f"value {10**23}"),
        ("value 2^3", "value 2+^3"),
        ("value 0·77 5", "value kayles 5"),
        ("value cutcake 2 4", "value cutcake 2,4"),
        ("value Domineering(2x3)", "value domineering 2x3"),
        ("value domineering ２ × ３", "value domineering 2x3"),
        ("value clobber “xo|ox”", "value clobber xo|ox"),
        ("poj POJ１０６７", "poj 1067"),
    ],
)
def test_commands(output, typed, plainly):
    assert output(*shlex.split(typed)) == output(*shlex.split(plainly))


def test_a_judges_input(output):
    assert output("poj", "1067", stdin="４\u3000７\n".encode()) == "0\n"


@pytest.mark.parametrize(
    ("read", "text", "meant"),
    [
        (positions, "1e23", 10**23),
        (positions, "10**6", 10**6),
        (positions, "1,000,000", 10**6),
        (positions, "2.5", 2),
        (megabytes, "1.5 GB", 1500),
        (seconds, "1e-3", 0.001),
        (seconds, "1.25E+1", 12.5),
        (seconds, "00.5", 0.5),
        (seconds, "２min", 120),
        (positive, "2**2", 4),
        (whole_range, "01:03", range(1, 4)),
        (whole_range, "0…1,000", range(1001)),
        (whole_range, "1e1-2e1", range(10, 21)),
        (whole_range, "0-2**4-1", range(16)),
        (whole_range, "2**60-1", range(2**60 - 1, 2**60)),
        (whole_range, "10^18–10^18+2", range(10**18, 10**18 + 3)),
    ],
)
def test_quantities(read, text, meant):
    assert read(text) == meant


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("solve kayles 3+4", "write 7 for one number, or else Sum"),
        ("solve kayles 1,200", "write 1200 or Sum("),
        ("solve nim 1 000", "write 1000 or (1, 0)"),
        ("solve nim 1,050", "write 50, '050' or"),
        ("solve nim 1,2 3,4", "write 1,2,3,4 or (1,2),(3,4)"),
        ("solve nim 2**60 -1", "write a-b or a,-b"),
        ("solve Bash(3) 3^5", "a power or a nim-sum"),
        ("solve Bash(3) 1.5e0", "an integer, not 1.5"),
        ("solve Bash(3) 10**-1", "not a whole number"),
        ("solve Bash(3) 1//0", "divides by zero"),
        (f"solve {ANY} 1.0000000000000000001e18", "not a whole number"),
        (f"solve {ANY} 0110", "write 110 or '0110'"),
        (f"solve {ANY} “5”", "write 5 or '5'"),
        (f"solve {ANY} a b", "write ('a', 'b') or 'a b'"),
        (f"solve {ANY} (3,4", "write a literal"),
        (f"solve {ANY} [0]*10**10", "write a literal"),
        (f"solve {ANY} ().__class__", "write a literal"),
        ("solve rules.py:Flag(on=no) 3", "text in quotes"),
        ("solve kayles 5 --max-positions 10 500", "unrecognized arguments: 500"),
        ("solve nim 3 4 --fast", "unrecognized arguments"),
        ("solve nim 3 --max-seconds 1,500", "write 1500 or 1.500"),
        ("solve nim 3 --max-positions nan", "a whole number"),
        ("solve nim 3 --threads 1.5", "not a whole number"),
        ("value domineering .. ..", "one row or several"),
        ("table kayles 100,200", "one number or two"),
        ("table kayles 2**3-8+9-9", "write 8..8 or 9..9"),
        ("table kayles 9-5-9", "not a number or a range"),
        ("table kayles 1e3-5", "is empty"),
        ("table wythoff 0-1e18 0-1e18 --max-positions 9", "limit of 9"),
    ],
)
def test_refusals(error, typed, advice):
    assert advice in error(*shlex.split(typed))


@pytest.mark.parametrize(
    "huge",
    ["9**9**9", "1e999999999", f"1e{'9' * 30}", "1<<10**12", "9**99999*9**99999", "0.5**-1e12"],
)
@pytest.mark.parametrize(
    "typed", [f"solve {ANY} @", "solve Bash(@) 1", "table kayles 0..@", "games --max-positions @"]
)
def test_a_huge_number_is_refused(error, typed, huge):
    assert "more than 100,000 digits" in error(*typed.replace("@", huge).split())
