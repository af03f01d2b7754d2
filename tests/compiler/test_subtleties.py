"""Programs that a compiler could easily get wrong, each of which once was."""

import itertools
import textwrap

import pytest

import specimens
from differential import assert_agrees, define

INPUTS = list(itertools.product((-1, 0, 1, 2, 3, 6), repeat=2))


def check(text, may_trap=None):
    """Test the body of ``function(a, b)``. What comes before a line ``---`` is run outside it."""
    outside, _, body = textwrap.dedent(text).rpartition("---\n")
    source = f"{outside}def function(a, b):\n{textwrap.indent(body, '    ')}"
    assert_agrees(define(source, vars(specimens))["function"], INPUTS, may_trap=may_trap)


EXACT = {
    **{
        f"a copy by {way}": f"""
            original = [(1, a), (2, a)]
            other = {way}
            other.append((a,))
            original[0] = (2, b)
            return other
        """
        for way in ("list(original)", "original[:]", "sorted(original)", "original.copy()")
    },
    "permutations read their list at once": """
        items = [1, a]
        orders = itertools.permutations(items, 1)
        items[0] = 2
        return next(orders)
    """,
    "a list is empty while it is sorted": """
        items = [a, 1, 1, b]
        items.sort(key=items.count)
        return items
    """,
    "a list is whole again if its key raises": """
        items = [a, b, 2]
        with contextlib.suppress(ValueError):
            items.sort(key=checked)
        return items
    """,
    "a starred list is unpacked after the keywords": """
        items = [a, b]
        return scaled(*items, by=items.pop())
    """,
    "a field named count": """
        Red, Blue = (collections.namedtuple(name, "count heap") for name in ("Red", "Blue"))
        ---
        pile = Red(0, a) if b % 2 else Blue(0, a)
        return 2 if pile.count else 1
    """,
    "defaults set on __new__": """
        Move = collections.namedtuple("Move", "heap taken")
        Move.__new__.__defaults__ = (1,)
        ---
        return Move(a)
    """,
    "a static __call__": """
        class Amount:
            @staticmethod
            def __call__(heap, extra=0):
                return heap, extra
        amount = Amount()
        ---
        return amount(a)
    """,
    "a cached function needs a hashable argument": """
        total = functools.cache(lambda items: sum(items))
        ---
        return total((a, 0) if a > 2 else [a, 0])
    """,
    "a list is looked up in a set": "return a > 2 or sorted((a, 1)) in {(0, 1), (1, 2)}",
    "a generator checks its first iterable at once": """
        amounts = (amount for amount in ((1,) if a > 2 else None))
        return next(amounts) if a > 2 else 1
    """,
    "gcd of None": "return math.gcd(1, a if a > 2 else None)",
    **{
        f"{call} checks at once": f"source = (a,) if a > 0 else None\n{call}\nreturn a"
        for call in (
            "itertools.accumulate(source)",
            "itertools.chain.from_iterable(source)",
            "itertools.cycle(source)",
            "itertools.dropwhile(abs, source)",
            "itertools.takewhile(abs, source)",
            "itertools.pairwise(source)",
            "itertools.count(source and 1)",
            "itertools.repeat(1, source and 1)",
        )
    },
    "the nearest handler catches what a paused generator raises": """
        def inner(n):
            items = [(checked(k) for k in range(n))]
            try:
                return list(items[0])
            except ValueError:
                return inner(n - 1)
        try:
            return inner(a)
        except ValueError:
            return "outer"
    """,
    "constants that do not compile are still told apart": """
        right = (Sparse.NEAR, Sparse.FAR)[a % 2]
        return right is Sparse.NEAR, right is None
    """,
    "an intersection takes the members that Python does": """
        points, pairs = {Point(a, 1), Point(2, 1), Point(3, 1)}, {(a, 1), (b, 1)}
        return points & pairs, pairs & points, points.intersection([(2, 1)]), {1} & {a > 0}
    """,
    "an operator with a view makes a new set": """
        first = second = {a}
        first |= {b: 1}.keys()
        return first, second, frozenset(second) | {b: 1}.keys()
    """,
    "set methods stop reading when Python does": """
        items = iter([a, 1, b, 2, 3, 4, 5, 6])
        answers = {1}.isdisjoint(items), {2, 0}.issuperset(items), {4}.intersection(items)
        return answers, list(items)
    """,
    "a dict that changes while it is gone through": """
        table = {1: 1, 2: 2}
        for key in table:
            if key == a + 1 == 2:
                del table[1]
                table[5] = 1
        return table
    """,
    "a deque that changes while it is gone through": """
        queue, seen = deque([1, 2, 3]), []
        for item in queue:
            seen.append(item)
            if item == a:
                queue.rotate() if b > 1 else queue.append(queue.pop())
        return seen
    """,
    **{
        f"{call} of a dict that then grows": f"""
            table = {{1: 1, 2: 2}}
            items = {call}
            table[a] = 0
            return list(items)
        """
        for call in (
            "iter(table)",
            "(k for k in table)",
            "(k for k in table.values())",
            "enumerate(table)",
            "zip((1, 2), table)",
            "reversed(table)",
        )
    },
    "reversed values are read late": """
        table = {1: 1, 2: 2}
        values = reversed(table.values())
        table[1] = a
        return list(values)
    """,
    "an unbound method checks its owner": """
        return set.union({a} if b else frozenset([a]), {b})
    """,
    "methods that take no keywords": """
        return a if a > 0 else [a, b].index(wanted=b)
    """,
    "a method is found before its arguments are worked out": """
        holder = Stack(adder(a), [])
        def change():
            holder.x = adder(b)
            return 1
        return holder.x(change())
    """,
    "equal tuples from two branches": """
        cells = (a, b, a, b) if a > b else (a, b, a, b)
        return [cells]
    """,
    "an exception's name is gone after its handler": """
        error = 1
        try:
            checked(a)
        except ValueError as error:
            pass
        return error is None
    """,
    "a method kept in a list": """
        calls = [Stack(a, []).push, functools.partial(max, b)]
        return calls[a % 2](1), (calls[0] if b else Pile(a).push)(2)
    """,
    "a closure made inside try": """
        try:
            add = adder(checked(a))
        except ValueError:
            return None
        return add(b)
    """,
    "keywords as a dict": """
        def inner(**options):
            return options.get("by", 0), dict(options), [options]
        return inner(by=a)
    """,
    "a Counter copies a dict's values": "return Counter({a: b > 0})",
    "a __post_init__ that is never called": """
        class Quiet(Tray):
            def __post_init__(self):
                self.x = 9
        ---
        return Quiet(a).x
    """,
    "_make raises TypeError": """
        try:
            return Point._make([1] * a)
        except ValueError:
            return None
    """,
    "our own recursive function, which does not compile, is never called": """
        from cgt.core.order import in_order
        ---
        return in_order((a, b, 8, None)[: 3 - a % 2])
    """,
    "a generator does not catch what its consumer raises": """
        def inner():
            try:
                yield a
            except ValueError:
                yield 9
        try:
            return [checked(k) for k in inner()]
        except ValueError:
            return None
    """,
    "a variable of a loop turns out to be shared": """
        def go(k):
            return go(k - 1) if k > 0 else a
        for k in range(b):
            a = go(k) + 1
        return a
    """,
    "a choice among a constant's methods": """
        GAME = Stack(2, [4, 5])
        ---
        rule = GAME.__getitem__ if a > 0 else GAME.__call__
        return rule(b), [one(b) for one in [SQUARES.get, Piece.at, rule][a:]]
    """,
    "a pattern binds a nonlocal name": """
        def go(k):
            nonlocal a
            match (k, b):
                case (0, a):
                    return
            go(0)
        go(1)
        return a
    """,
    "a class is no instance": "return isinstance((int, None, abs)[a % 3], type)",
}

DECLINED = {
    "a slice assigned from a generator that pops": """
        items = [1, 2, a]
        items[-1:] = (items.pop() for _ in range(b % 2))
        return items
    """,
    "an enum's own __ne__": """
        class Suit(enum.Enum):
            HEART = 1
            JOKER = 2
            def __ne__(self, other):
                return self is not other and Suit.JOKER not in (self, other)
        ---
        return Suit.HEART != Suit.JOKER
    """,
    "a named tuple's own order": """
        class Backwards(Point):
            def __lt__(self, other):
                return self.x > other.x
        LOW, HIGH = Backwards(0), Backwards(1)
        ---
        return sorted([HIGH, LOW] if a else [LOW, HIGH])[0] is LOW
    """,
    "constants that do not compile, in a list": """
        HALVES = [0.5, 1.5]
        ---
        return HALVES.index(HALVES[a % 2])
    """,
    "functions are compared": """
        add = adder(a)
        return [add][0] is add, add in [add, abs][: b % 3]
    """,
    "keywords are changed": """
        def inner(**options):
            options.pop("by")
            return len(options)
        return inner(by=a)
    """,
    "a dict's method on a Counter": """
        bag = Counter([a])
        dict.update(bag, {a: b})
        return bag
    """,
    "a dict that changes its keys but not its size": """
        table, seen = {1: 1, 2: 2, 3: 3}, []
        for key, _ in table.items():
            seen.append(key)
            if key == a:
                table[key] = table.pop(key)
                if len(seen) > 1:
                    break
        return seen
    """,
    "a cache that takes 1 for True": """
        same = functools.cache(lambda n: n)
        return same(a > 0), same(1), same(0)
    """,
    "the first member of a set": "return next(iter({a, b, 8}))",
    "pop from a set": "return {a, b, 8}.pop()",
    "a tuple from a set": "return tuple({a, b, 8, 16})",
    "text from a set": "return ''.join({str(a), 'x', 'o'})",
    "a set is unpacked": "first, second = {a, 8}\nreturn first",
    "a tie in a set": "return max({a, b, 8, 16}, key=lambda k: k % 2)",
    "a tie between equal records": """
        @dataclasses.dataclass(order=True)
        class Choice:
            score: int
            square: int = dataclasses.field(compare=False)
        ---
        return min(Choice(0, k) for k in {a, b, 8}).square
    """,
    "a tie in a class's own order": """
        class Choice:
            def __init__(self, square):
                self.square = square
            def __lt__(self, other):
                return False
        ---
        return min(Choice(k) for k in {a, b, 8}).square
    """,
    "a generator raises StopIteration again": """
        def inner(items):
            try:
                yield next(items)
            except StopIteration:
                raise
        try:
            for k in inner(iter(range(a))):
                return k
        except StopIteration:
            return None
    """,
    "a field hides a method": """
        class Switch:
            def __init__(self, n):
                if n > 0:
                    self.apply = abs
            def apply(self, n):
                return n
        ---
        return Switch(a).apply(b)
    """,
    "a dict from a set": "return dict.fromkeys({a, b, 8})",
    "a set is numbered": "return sum(j * k for j, k in enumerate({a, b, 8, 16}))",
    "the last member of a set": "for k in {a, b, 8}:\n    pass\nreturn k",
    "a search in a set": "for k in {a, b, 8}:\n    if k > 2:\n        return k",
    "which member of a set raises": """
        def recursive(n):
            if n > 5:
                return recursive(n - 1)
            for k in {9, n}:
                if k == 9:
                    raise KeyError
                if k < 9:
                    raise ValueError
        try:
            recursive(a)
        except KeyError:
            return 1
        except ValueError:
            return 2
    """,
}


@pytest.mark.parametrize("name", EXACT)
def test_matches_python(name):
    check(EXACT[name])


@pytest.mark.parametrize("name", DECLINED)
def test_matches_python_or_traps(name):
    check(DECLINED[name], may_trap="compile|order of a set|made outside")
