import csv
import html.parser
import io
import itertools
import json
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import pytest

import cgt
from cgt import games

import rulebook

AWKWARD = ["=1+1", "+x", "@a", "<b>&amp;", r"a_b \c {d} 50% $#~^", "a|b", 'say "hi",\nthen', "[x]"]
NAMED = cgt.table(lambda name: [], AWKWARD)


def test_the_columns_are_those_of_single_questions():
    game, columns = rulebook.TakeAway((1, 3, 4)), ["outcome", "distance", "winning_moves"]
    for row in cgt.table(game, iter(range(30)), ["grundy", *columns]):
        solution = cgt.solve(game, row["position"])
        assert [row[name] for name in columns] == [getattr(solution, name) for name in columns]
        assert row["grundy"] == cgt.grundy(game, row["position"])


def test_rows_share_their_work():
    asked = []

    def moves(n):
        asked.append(n)
        return [n - 1] * (n > 0)

    cgt.table(moves, range(200), ["outcome", "distance"])
    assert len(asked) == 200


def test_pairs_make_a_grid():
    table = cgt.table(games.Wythoff(), itertools.product(range(3), repeat=2))
    assert str(table).splitlines()[1:] == [
        "0        L  .  .",
        "1        .  .  L",
        "2        .  L  .",
    ]
    assert table.to_csv().splitlines()[:2] == ["position,outcome", '"(0, 0)",loss']


def test_csv_runs_no_formula():
    _, *rows = csv.reader(io.StringIO(NAMED.to_csv()))
    assert [row[0] for row in rows] == ["'=1+1", "'+x", "'@a", *AWKWARD[3:]]
    assert cgt.table(lambda n: [], [-3]).to_csv().endswith("\n-3,loss\n")


def test_html_has_only_its_own_tags():
    tags, texts, parser = set(), [], html.parser.HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    parser.feed(NAMED.to_html())
    assert tags == {"table", "thead", "tbody", "tr", "th", "td", "pre"}
    assert "<b>&amp;" in texts


def test_latex_and_markdown_are_escaped():
    expected = r"a\_b \textbackslash{}c \{d\} 50\% \$\#\textasciitilde{}\textasciicircum{} & loss"
    assert expected in NAMED.to_latex()
    assert "| a\\|b | loss |" in NAMED.to_markdown()
    assert "| &lt;b&gt;&amp;amp; | loss |" in NAMED.to_markdown()


def test_json_and_pandas_are_exact():
    table = cgt.table(games.GraphGame({0: [0], 10**30: []}), [0, 10**30], ["outcome", "distance"])
    assert json.loads(table.to_json()) == [
        {"position": 0, "outcome": "draw", "distance": None},
        {"position": 10**30, "outcome": "loss", "distance": 0},
    ]
    frame = table.to_pandas()
    assert list(frame.loc[1]) == [10**30, "loss", 0]


def test_an_unknown_column():
    with pytest.raises(ValueError, match="no column 'nimber'; choose from outcome"):
        cgt.table(games.Bash(2), range(3), "nimber")


def test_endless_positions():
    with pytest.raises(cgt.LimitError):
        cgt.table(games.Bash(2), itertools.count(), limits=cgt.Limits(positions=1000))


def test_numpys_integers_are_taken_as_plain_ones():
    import numpy

    table = cgt.table(games.Kayles(), numpy.arange(3), "grundy")
    assert json.loads(table.to_json())[2] == {"position": 2, "grundy": 2}
    with pytest.raises(TypeError, match="one column"):
        cgt.find_period(table)


def test_an_executor():
    game, columns = games.Subtraction([2, 5]), ["grundy", "winning_moves"]
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        spread = cgt.table(game, range(200), columns, executor=pool)
    assert list(spread) == list(cgt.table(game, range(200), columns))


def test_margins_share_their_lines():
    class Steps(cgt.ScoringGame):
        def moves(self, heap):
            return [heap - 1] * bool(heap)

        def gain(self, heap, move):
            return heap

    margins = cgt.table(Steps(), range(300))["margin"]
    assert margins == [(heap + 1) // 2 for heap in range(300)]
    assert margins[200]._line.rest is margins[199]._line
    assert list(pickle.loads(pickle.dumps(margins[200])).line()) == list(range(199, -1, -1))
