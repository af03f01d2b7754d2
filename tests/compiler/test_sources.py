"""The code that is compiled is the code that is running, wherever it came from."""

import importlib
import subprocess
import sys

import pytest

import cgt
from cgt.native.runtime import cache, jit

RULES = """
STEP = {step}
def helper(n):
    return n - STEP - {extra}
def moves(n):
    return [helper(n)] if n > 0 else []
"""


def distance(rules):
    return cgt.solve(rules, 60, solver="compiled").distance


@pytest.fixture
def module(tmp_path, monkeypatch):
    (tmp_path / "edited.py").write_text(RULES.format(step=1, extra=0))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield importlib.import_module("edited")
    del sys.modules["edited"]


def test_every_edit_takes_effect_at_once(module, tmp_path):
    assert distance(module.moves) == 60
    module.STEP = 2
    assert distance(module.moves) == 30
    (tmp_path / "edited.py").write_text(RULES.format(step=2, extra=10))
    assert distance(importlib.reload(module).moves) == 5


def test_a_file_edited_since_it_was_imported_is_not_trusted(module, tmp_path):
    (tmp_path / "edited.py").write_text(RULES.format(step=1, extra=10))
    with pytest.raises(cgt.UnsupportedError, match="has changed since it was run"):
        distance(module.moves)


def test_rules_without_source_are_refused():
    with pytest.raises(cgt.UnsupportedError, match="is not available"):
        distance(eval("lambda n: []"))


def test_lambdas_on_one_line_are_told_apart():
    one, two = (lambda n: [n - 1] * (n > 0)), (lambda n: [n - 2] * (n > 0))
    make = lambda k: lambda n: [n - k] * (n > 0)  # noqa: E731
    assert [distance(rules) for rules in (one, two, make(3), make(4))] == [60, 30, 20, 15]


def test_a_notebook_cell(python):
    cell = """import cgt, math
class Game(cgt.Game):
    def moves(self, n):
        return [n - math.gcd(STEP, 0)] if n > 0 else []
print(cgt.solve(Game(), 60, solver="compiled").distance)
"""
    script = f"""
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
for step in "23":
    shell.run_cell({cell!r}.replace("STEP", step)).raise_error()
"""
    assert python(script).split() == ["30", "20"]


def test_python_dash_c():
    code = "import cgt; print(cgt.solve(lambda n: range(n), 9, solver='compiled').best_move)"
    assert subprocess.check_output([sys.executable, "-c", code, "more"], text=True) == "0\n"


@pytest.fixture
def compilations(tmp_path, monkeypatch):
    monkeypatch.setenv("CGT_CACHE_DIR", str(tmp_path / "cache"))
    made, real = [], jit._compile
    monkeypatch.setattr(jit, "_compile", lambda text: made.append(text) or real(text))
    monkeypatch.setattr(jit, "load", jit.load.__wrapped__)
    return made


def test_the_disk_cache_is_used_and_survives_damage(module, compilations, tmp_path):
    assert (distance(module.moves), distance(module.moves)) == (60, 60)
    count, stored = len(compilations), list((tmp_path / "cache").iterdir())
    assert count == len(set(compilations)) == len(stored) > 0
    stored[0].write_bytes(stored[0].read_bytes()[:-9])
    assert (distance(module.moves), len(compilations)) == (60, count + 1)


def test_a_cache_that_cannot_be_written_only_costs_time(module, compilations, tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")
    assert (distance(module.moves), distance(module.moves)) == (60, 60)
    assert len(compilations) > len(set(compilations))


def test_the_cache_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setenv("CGT_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "_MOST_FILES", 3)
    for name in "abcde":
        cache.RULES.write(name, b"code")
    assert len(list(tmp_path.iterdir())) == 3


def test_the_cache_key_is_the_same_in_another_process(python, tmp_path, monkeypatch):
    monkeypatch.setenv("CGT_CACHE_DIR", str(tmp_path / "cache"))
    script = """import cgt
def moves(left):
    return {left - {word} for word in left}
cgt.solve(moves, frozenset(["one", "two", "three", "four", "five"]), solver="compiled")
"""
    stored = []
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        python(script)
        stored.append(set((tmp_path / "cache").glob("*.rules")))
    assert stored[0] == stored[1] != set()


@pytest.mark.skipif(sys.version_info < (3, 13), reason="the prompt keeps no source before 3.13")
def test_rules_typed_at_the_prompt():
    typed = """import cgt
def moves(row):
    return [row[:-STEP]] if row else []

"""
    ask = "print(cgt.solve(moves, 'x' * 12, solver='compiled').distance)\n"
    text = typed.replace("STEP", "2") + ask + typed.replace("STEP", "3") + ask
    done = subprocess.run([sys.executable, "-i"], input=text, capture_output=True, text=True)
    assert done.stdout.split() == ["6", "4"], done.stderr
