"""Making functions, and inputs for them, from the phrases."""

import collections
import itertools
import random
import re
import warnings

import attrs

import specimens
from differential import define
from phrases import PHRASES, VARIABLES

_HOLE = re.compile(r"\b(v?)([A-Z])\b")
_ENDLESS = re.compile(r"((?:while \w+|for \w+ in [GHLN]): «)")
_GUARD = r"\1if (steps := steps + 1) > 30: «break» "
_LITERALS = {"I": ("0", "1", "2", "-1", "True"), "S": ('"a"', '""'), "T": ("(2, 0)",)}
_TEXTS = (*specimens.WORDS, "a", "x", "ab", "xoxo", "aXb ab", "+1f")
_BLOCKS = [phrase for phrase in PHRASES["X"] if "«" in phrase]
_SIMPLE = ("vI += 1", "vL.append(vI)", "vT = vT[1:]", "vD[vI] = vI", "vI = vK(vI)")


@attrs.frozen
class Program:
    """The text of a function, and the arguments to call it with."""

    source: str
    inputs: list[tuple]

    @property
    def function(self):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", SyntaxWarning)  # Some phrases are meant to fail.
            return define(self.source, vars(specimens))["function"]


def _lines(statement, level):
    for piece in re.split("([«»]|@@)", statement):
        level += {"«": 1, "»": -1}.get(piece, 0)
        if piece.strip() not in ("", "«", "»", "@@"):
            yield "    " * level + piece.strip()


def _source(cases, more=""):
    """Return a function that runs one of some statements, and gives all that they may change."""
    lines = [f"def function(case, a, b, c, s, t{more}):"]
    for number, statement in enumerate(cases):
        used = set(re.findall(r"\w+", statement))
        named = [(letter, *one) for letter in VARIABLES for one in VARIABLES[letter].items()]
        named = [one for one in named if one[1] in used]
        lines += [f"    if case == {number}:", "        result, steps = None, 0"]
        lines += [f"        {name} = {value}" for _, name, value in named if value]
        shared = ", ".join(["result", "steps", *(name for _, name, _ in named)])
        lines += _lines(statement.replace("nonlocal *", f"nonlocal {shared}"), 2)
        views = {"G": "list(islice({}, 9))", "K": "{}(2)"}
        results = [views.get(letter, "{}").format(name) for letter, name, _ in named]
        lines.append(f"        return [{', '.join(['result', *results])}]")
    return "\n".join([*lines, ""])


def _statement(letter, phrase):
    """Return a statement that shows what a phrase does."""
    if letter == "X":
        return _ENDLESS.sub(_GUARD, phrase)
    forms = {"G": "list(islice({}, 20))", "K": "(lambda f: [f(a), *map(f, t)])({})"}
    return "result = " + forms.get(letter, "{}").format(phrase)


def _inputs(rng, cases, count, lengths=range(6)):
    def number():
        return rng.choice((0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 7, -1, -1, -2, -6))

    def items():
        return tuple(number() for _ in range(rng.choice(lengths)))

    rows = [(number(), number(), number(), rng.choice(_TEXTS), items()) for _ in range(count)]
    return [(case, *row) for case in range(cases) for row in rows]


def _with_variables(phrase):
    names = {letter: itertools.cycle(VARIABLES[letter]) for letter in VARIABLES}
    simple = itertools.cycle(_SIMPLE)
    phrase = re.sub(r"\bX\b", lambda _: next(simple), phrase)
    return _HOLE.sub(lambda hole: next(names[hole[2]]), phrase)


def examples(phrases):
    """Return a program that tries each phrase on variables of the types that it asks for."""
    cases = [_with_variables(_statement(*one)) for one in phrases]
    return Program(_source(cases), _inputs(random.Random(0), len(cases), 60))


def mistyped(letter, phrase, count):
    """Return a program that tries a phrase on values of any type, known only at run time."""
    rng, holes = random.Random(phrase), collections.defaultdict(itertools.count(0).__next__)

    def replace(hole):
        return hole[0] if hole[1] or hole[2] == "X" else f"any{holes[hole.start(), hole[2]]}"

    body = _HOLE.sub(replace, _statement(letter, phrase))
    setup = [
        f"any{n} = anything(k{n}) if k{n} >= 0 else {one} @@ " for (_, one), n in holes.items()
    ]
    watched = "".join(f", any{n}" for (_, one), n in holes.items() if one not in "GK")
    case = _with_variables(f"{''.join(setup)}{body} @@ result = result{watched}")

    def kinds():
        return [rng.randrange(specimens.KINDS) if rng.random() < 0.6 else -1 for _ in holes]

    inputs = [(*row, *kinds()) for row in _inputs(rng, 1, count)]
    return Program(_source([case], "".join(f", k{n}" for n in holes.values())), inputs)


class _Writer:
    """Fills in phrases at random. Each program keeps to a few types, so that values meet often."""

    def __init__(self, rng):
        self._rng = rng
        self._letters = {"I", "X", *rng.sample("TLLL", 1), *rng.sample(sorted(VARIABLES), 5)}
        self._slips = rng.choice((0, 0, 0, 0.04))

    def filled(self, phrase, depth):
        depth = 0 if 'f"' in phrase else depth  # Before Python 3.12, quotes do not nest.
        return _HOLE.sub(lambda hole: self._part(*hole.groups(), depth), phrase)

    def _part(self, is_variable, letter, depth):
        rng = self._rng
        if letter == "X" and depth <= 0:
            return self.filled(rng.choice(_SIMPLE), 0)
        if letter != "X" and rng.random() < (0.7 if letter == "A" else self._slips):
            letter = rng.choice(sorted(self._letters - {"X", "G", "K"}))
        if is_variable or (letter != "X" and rng.random() * 4 > depth + 0.3):
            literals = () if is_variable or rng.random() < 0.7 else _LITERALS.get(letter)
            return f"({rng.choice(literals)})" if literals else rng.choice([*VARIABLES[letter]])
        choices = _BLOCKS if letter == "X" and rng.random() < 0.4 else PHRASES[letter]
        phrase = rng.choice(choices)
        for _ in range(4):
            if {hole[1] for hole in _HOLE.findall(phrase)} <= self._letters | {letter}:
                break
            phrase = rng.choice(choices)
        if letter == "X":
            return self.filled(_statement(letter, phrase), depth - 1)
        return f"({self.filled(phrase, depth - 1)})"

    def statement(self):
        """Return a statement: often a guarded one, so that an error need not end the run."""
        text = self.filled(self._rng.choice(("X", "X", "X", "result = result, A")), 3)
        guard = "try: «{}» except (LookupError, ValueError, ZeroDivisionError): «steps += 1»"
        return guard.format(text) if self._rng.random() < 0.5 else text


def random_program(seed):
    rng = random.Random(seed)
    while True:
        writer = _Writer(rng)
        body = " @@ ".join(writer.statement() for _ in range(rng.randint(2, 5)))
        lengths = rng.choice((range(6), range(1, 5), [2], [4]))
        source = _source([f"{body} @@ result = result, steps"])
        program = Program(source, _inputs(rng, 1, 30, lengths))
        try:
            if program.function:
                return program
        except SyntaxError:  # Such as `:=` where Python forbids it.
            continue
