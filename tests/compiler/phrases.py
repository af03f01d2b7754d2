"""Every construct that compiles, as a grammar.

Each phrase is tested alone, then on values of the wrong types, and is a part of random programs.
In a phrase a capital letter stands for any expression of a type, and after ``v`` for a variable:

I integer      S string       T tuple        L list           N list of lists    G iterator
Z set          F frozenset    D dict         C Counter        W defaultdict      Q deque
P point        R record       H helper       E enum member    K function         A anything

X stands for a statement. Phrases are parted by ``;`` or a line's end. ``«`` and ``»`` enclose an
indented block, and ``@@`` parts its statements. ``nonlocal *`` shares every variable.
"""

import re
import sys

_PHRASES = {
    "I": r"""
        0; -1; 3; True; (I + I); (I - I); (I * I % 97); (I // I); (I % I); (I // 4 + I % 8)
        (I % -3); (I & I); (I ^ I); (I | I); (I >> I); (I << I % 4) % 101; (-I); (~I); (+I); (not I)
        abs(I); (I ** (I % 3) % 50); pow(I, I % 9, I or 1); divmod(I, I)[I & 1]; round(I); int(I)
        bool(A); (I < I); (I <= I < I); (I > I != I); (I == I); (I and I); (I or I); (I if A else I)
        ((I < 0) & (I > 0) | (I == 1) ^ True); min(I, I); max(I, I, I); min(T); max(G, default=I)
        min(L, key=K); max(I, I, key=K); max(Z); sum(T); sum(G, I); sum(F); any(G); all(L)
        any(k > I for k in Z); all(k != I for k in G); len(S); len(T); len(L); len(Z); len(D)
        len(Q); (I).bit_count(); (I).bit_length(); bin(I).count("1"); (vI := I); typing.cast(int, I)
        math.gcd(I, I, 12); math.lcm(I, 6); math.isqrt(I); math.comb(I % 9, I); math.perm(I % 6, I)
        math.factorial(I % 6); math.prod(T[:4], start=I) % 89; (math.ceil(I) + math.floor(I))
        math.trunc(I); (HUGE[I % 5] * I % 83); (HUGE[I % 5] + I in HUGE); ((I << 62) >> 61)
        T[I]; L[I]; Q[I]; D[I]; C[I]; N[I][I]; GRID[I][I]; COSTS[I, I]; SQUARES.get(I, I); H[I]
        range(I % 9, I % 7, I)[I]; (I in range(I, I, 2)); len(range(I, 9, I)); (I, I, I)[I]
        NESTED["ax"[I % 2]].get(S, (I,))[0]; (I in T); (I not in L); (I in Z); (I in D); (I in Q)
        (I in G); (I in PRIMES); (I in [I, I]); (I in {1, I}); (I in H); (I in D.values())
        (I in D.keys()); ((I, I) in D.items()); (S in S); (S in "xo"); (S in WORDS); (P in COSTS)
        (A == A); (A != A); (A is None); (A is True); (vL is L); (T == T); (T < T); (L >= L)
        (S < S); (Z <= F); (F > Z); (Z == F); (D == D); (C == C); (Q == Q); (P == T); (P < P)
        (R == R); (Piece(I) < Piece(I, T)); (Sorted(T, I) == Sorted(T)); (vH is H); (E is E)
        (E == S); (E in (Colour.RED, Rank.LOW)); (D.keys() == Z); (D.keys() <= D.keys()); (N < N)
        (Loose(I) == Loose(I)); (Loose(I) != Loose(I)); (Loose(I) > Loose(I))
        ((Right.KING if I else Right.QUEEN) is Right.KING)
        isinstance(A, int); isinstance(A, (str, tuple)); isinstance(A, Point | Piece | dict)
        (type(A) is bool); (type(A) in (list, Counter)); hasattr(GRID, "pop")
        T.count(I); L.count(I); Q.count(I); T.index(I); L.index(I, I); L.index(I, I, I); Q.index(I)
        L.pop(); L.pop(I); Q.pop(); Q.popleft(); D.pop(I); D.pop(I, I); D.get(I, I); {I}.pop()
        D.setdefault(I, I); C.total(); Z.issubset(T); F.issuperset(G); Z.isdisjoint(G)
        S.count(S); S.count(S, I, I); S.find(S); S.find(S, I, I); S.rfind(S, I); S.index(S, I)
        S.rindex(S); S.startswith(S); S.startswith((S, "a"), I); S.endswith(S, I, I); S.isalnum()
        S.isalpha(); S.isdigit(); S.isdecimal(); S.isnumeric(); S.islower(); S.isupper()
        S.isspace(); ord(S[I]); int(S[:5]); int(S[:3], 16); int(bin(I), 2); int(str(I))
        bisect.bisect_left(sorted(T), I); bisect.bisect_right(L, I, 0, len(T) % 2, key=K)
        bisect.bisect(T, I); next(G); next(G, I); functools.reduce(operator.xor, G, I)
        functools.reduce(lambda j, k: j - k, T); K(I); scaled(I, *T, by=I) % 71; wrapped(I, by=2)
        scaled(*T); scaled(I, **{"by": 3}); (maybe(I) or I); noted(vL, I); checked(I)
        fibonacci(I % 7); is_even(I % 9); descend(I % 3, L); P.x; P.size; P[I]; Pair(I).count
        R.x; R.size; Piece(I, T).weight; getattr(R, "x"); H.x; H.push(I); len(H); H.top; H.twice(I)
        Tray(I).push(I); Colour(I).value; COLOURS[I % 3].times(I); Rank(I); (Rank.HIGH - I)
        (Step.UP if I else Step.LEFT).dx; len(Colour); SECOND(T); len(parts_of(Sum(*T, Sum(I, S))))
        operator.add(I, I); operator.sub(I, I); operator.mul(I, 3); operator.floordiv(I, I)
        operator.mod(I, I); operator.pow(I % 5, 2); operator.and_(I, I); operator.or_(I, I)
        (operator.lshift(I, 1) + operator.rshift(I, 1)); (operator.inv(I) - operator.invert(I))
        (operator.abs(I) + operator.pos(I)); operator.index(I); operator.not_(A); operator.truth(A)
        (operator.eq(I, I) + 2 * operator.ne(I, 0)); (operator.lt(I, I) + 2 * operator.le(I, I))
        (operator.gt(I, I) + 2 * operator.ge(I, I)); operator.is_(A, None); operator.is_not(A, None)
        operator.contains(T, I); operator.countOf(G, I); operator.indexOf(T, I); operator.call(K, I)
        operator.getitem(L, I); operator.attrgetter("x")(R); operator.methodcaller("count", I)(T)
        (next(G, END) is END); ([I, END][I % 2] == END)
        callable(A); callable(K); S.isascii(); S.title().istitle(); S.istitle()
        heapq.heappop(L); heapq.heappushpop(L, I); heapq.heapreplace(L, I); min(math.inf, I)
        max([-math.inf, *T, I]); (min(T, default=float("inf")) > I); int(abs(I) ** 0.5)
        int(math.sqrt(abs(I))); math.ceil(I / I); math.floor(I / I); (Square(I, I) == Square(I, 0))
        (Square(I, I) != A); len({Square(k, I) for k in T}); (Right(I % 4) & ~Right.KING).value
        (Right.KING in Right(I % 4) ^ Right.QUEEN); len(Right(I % 4) | Right.KING)
        bool(Right(I % 4)); operator.ipow(I % 5, 2); operator.imod(I, I); operator.ifloordiv(I, I)
        (operator.ilshift(I, 1) + operator.irshift(I, 1))
    """,
    "S": r"""
        ""; "a"; "xo"; WORDS[I % 10]; (S + S)[:9]; (S * (I % 3))[:9]; S[I]; S[I:I]; S[::-1]; S[I::I]
        (S if I else S); (S or S); min(S, S); str(I); str(S); str(maybe(I)); repr(I); repr(S)
        bin(I); str(T); repr([S, L, (I,), None]); hex(I); oct(I); chr(97 + I % 26); format(I, "04b")
        f"{I}:{S}"; f"{I:3d}{S:*^5}{I:<3x}"; f"{I!r}{S!s:>3}"; f"{I:0{3}}"; f"{P[:]}"
        "{}-{}".format(I, S); "{1}{0:02}{k}".format(I, S, k=I); ("%d%%%s" % (I, S)); ("%s" % I)
        ("%02d:%-3i|" % (I, I)); ("%3s%-02s%04r" % (S, I, S)); ("%03x%2o" % (I, I)); ("%0d" % I)
        S.join(map(str, T)); "".join(sorted(S)); "".join(reversed(S)); S.join(S.split())[:9]
        "|".join(S.split(S)); "|".join(S.split(S or None, I)); "|".join(S.rsplit(S or None, I))
        "|".join(S.split(maxsplit=I)); "|".join(S.splitlines()); "|".join(S.partition(S))
        "|".join(S.rpartition(S)); S.replace(S, S)[:9]; S.replace(S, "o", I); S.upper(); S.lower()
        S.casefold(); S.swapcase(); S.capitalize(); S.title(); S.strip(); S.strip(S); S.lstrip(S)
        S.rstrip(); S.removeprefix(S); S.removesuffix(S); S.ljust(I % 9); S.rjust(I % 9, "x")
        S.center(I % 9, "."); S.zfill(I % 9); S.translate(SWAP)
        S.translate(str.maketrans("a", "b")); "".join(map(str.upper, S)); E.name; Mark(S).value
        (Mark.CROSS + S); str(E); f"{E}"; repr(E); f"{Square(I, I)}"
        "".join(k.name for k in Right(I % 4))
    """,
    "T": r"""
        (); (I,); (I, I); (I, I, I, I); (T + T)[:6]; (T * (I % 3))[:6]; T[I:]; T[I:I]; T[::-1]
        T[I:I:I]; (*T, I)[-5:]; (*G, *L)[:6]; (T if I else T); (T or T); min(T, T); tuple(L)
        tuple(G); tuple(Q); tuple(D); tuple(H); tuple(P); tuple(PRIMES); tuple(k + I for k in T)
        LINES[I]; tuple(k for k in (I, I, I) if k); divmod(I, 3); D.popitem()
        operator.concat(T, T)[:6]; operator.itemgetter(0, I)(L); operator.attrgetter("x", "size")(R)
        R.cells; Sorted(T).cells; (Step.UP if I else Step.LEFT).value; parts_of(Sum(I, I))
        copy.copy(T); noted(vL, T); T[slice(I)]; T[slice(I, I, I)]
    """,
    "L": r"""
        []; [I]; [I, I, I]; [*T, I]; ([I] * (I % 4)); (L + L)[:6]; L[:]; L[I:I]; L[I::I]; L.copy()
        (L if I else L); (L or L); list(T); list(G); list(Q); list(D.values()); list(range(I % 4))
        copy.copy(L); sorted(G); sorted(Z); sorted(L, reverse=I > 0); sorted(T, key=K, reverse=True)
        sorted(range(60), key=K)[I::9]; [k * 2 for k in G if k != I]; [(vI := k) for k in T]
        [j + k for k in T[:2] for j in range(k % 3)]; [f() for f in [lambda: k for k in T]]
        N[I]; W[I]; H.cells; sum(N, [])[:6]; list(NEXT.get(I, ())); noted(vL, L)
        operator.iadd(L, T); operator.imul(L[:2], I % 3); operator.iconcat(L, T)
        sorted(C.elements())[:6]; heapq.nsmallest(I, T); heapq.nlargest(I, L, key=K)
    """,
    "N": r"""
        [L, L]; ([L] * 2); [[k] * 2 for k in T]; [row[:] for row in N]; N[::-1]; copy.deepcopy(N)
        copy.deepcopy(GRID); sorted(N); sorted(N, key=len); list(W.values())
        [list(k) for k in zip(*N)]; [[j, k] for j, k in D.items()]
        [list(k) for k in C.most_common()]; [list(k) for k in C.most_common(I)]
        [[k, *g] for k, g in itertools.groupby(G, K)]
        [list(g) for _, g in list(itertools.groupby(T))]; [list(g) for g in itertools.tee(G)]
        [list(k) for k in itertools.product(T[:2], L[:2])]
        [list(k) for k in itertools.product(*N[:2], repeat=I % 2)]
        [list(k) for k in itertools.combinations(T[:4], I)]
        [list(k) for k in itertools.combinations(L[:3], 2)]
        [list(k) for k in itertools.combinations_with_replacement(T[:3], I % 3)]
        [list(k) for k in itertools.permutations(L[:3])]
        [list(k) for k in itertools.permutations(T[:3], r=I)]
        [list(k) for k in itertools.zip_longest(G, L, fillvalue=I)]
        [list(k) for k in itertools.pairwise(G)]; [list(k) for k in zip(vG, vG)]
        [list(k) for k in zip(T, L, strict=True)]; [list(k) for k in zip(D, Q, G)]
    """,
    "G": r"""
        iter(T); iter(L); iter(D); iter(Q); iter(G); iter(H); iter(range(I % 5)); reversed(L)
        reversed(T); reversed(D); reversed(Q); reversed(range(I % 3, I % 7, 2)); (G if I else G)
        (k + I for k in G); (k for k in L if k > I); (noted(vL, k) for k in T)
        (k for k in D.values()); walk(I, G); subsets(T[:3], L); leaves((N, I, (T,))); map(K, G)
        map(operator.sub, L, G); filter(K, G); filter(None, L); (j * k for j, k in enumerate(G, I))
        (j - k for j, k in zip(L, T)); (j - k for j, k in zip(G, G)); itertools.chain(G, L)
        itertools.chain.from_iterable(N); itertools.accumulate(G)
        itertools.accumulate(L, max, initial=I); itertools.compress(G, L); itertools.dropwhile(K, G)
        itertools.takewhile(K, G); itertools.filterfalse(K, L); itertools.repeat(I, I % 4)
        itertools.starmap(operator.sub, zip(T, L)); islice(G, I); islice(G, I % 3, I % 7, I % 3 + 1)
        islice(L, I, None); islice(itertools.count(I), 3); islice(itertools.count(I, I), 3)
        islice(itertools.cycle(G), 5); islice(itertools.repeat(I), 2); islice(iter(L.pop, I), 4)
    """,
    "Z": r"""
        set(); {I, I}; {*T, I}; set(G); set(D); {k % 3 for k in Z}; set(range(I % 40)); Z.copy()
        (Z | F); (Z & Z); (Z - F); (Z ^ Z); Z.union(T, G); Z.intersection(G); Z.intersection(F, L)
        Z.difference(L, D); Z.symmetric_difference(T); (D.keys() & Z); (F | D.keys())
        (D.keys() - T); set.union(Z, Z); operator.ior(Z, F); operator.iand(Z, F)
        operator.isub(Z, F); operator.ixor(Z, F)
    """,
    "F": r"""
        frozenset(); frozenset(T); frozenset(Z); frozenset(G); (F | {I}); (F - {I}); (F & PRIMES)
        (F ^ F); F.union(L); F.copy(); frozenset(k + 1 for k in F)
    """,
    "D": r"""
        {}; {I: I, I: I}; {**D, I: I}; {k: I for k in G}; {k: -k for k in range(I % 40)}; dict(D)
        dict(zip(T, L)); dict(C); dict(D.items()); dict.fromkeys(T, I); D.copy(); (D | D)
        dict(sorted(D.items()))
    """,
    "C": r"""
        Counter(); Counter(G); Counter(D); C.copy(); (C + C); (C - C); (C & C); (C | C); (+C); (-C)
    """,
    "W": r"defaultdict(list); defaultdict(lambda: [I]); defaultdict(list, {I: L}); W.copy()",
    "Q": r"""
        deque(T, maxlen=I % 3 + 1); deque(); deque(G); deque([I]); Q.copy()
        deque(list(deque(T) + Q)[:6])
    """,
    "P": r"""
        Point(I); Point(y=I, x=I); Point(*T); Point._make(L); P.moved(I); P._replace(y=I); min(P, P)
        Point(**{"x": I}); type(P)(I, I); Point(*dataclasses.astuple(Piece(I, I)))
        Point(*attrs.astuple(Card(I, I)))
    """,
    "R": r"""
        Piece(I); Piece(I, cells=T); Piece.at(I); (Piece(I) + R); (-Piece(I)); Card(I); Card(I, T)
        R.moved(); (R if I else R); PIECES[COLOURS[I % 3]]; dataclasses.replace(Piece(I), cells=T)
        attrs.evolve(Card(I), cells=T); R.__class__(I); copy.copy(R)
    """,
    "H": r"Stack(I, L); Pile(I); (H if I else H); copy.copy(H); copy.deepcopy(H)",
    "E": r"""
        Colour.RED; COLOURS[I % 3]; Colour(I); Colour(I % 3 + 1).other; Colour[E.name]; Rank.HIGH
        list(Rank)[I % 3]; list(Mark)[I % 3]; (E if I else E)
        next(k for k in Colour if k.value > I)
    """,
    "K": r"""
        abs; operator.neg; (lambda k: k % 3); (lambda k: k - I); (lambda k, j=I: k ^ j); adder(I)
        counter(I); checked; FUNCTIONS[I % 5]; (K if I else K); H; H.push; T.count; int.bit_count
        functools.partial(scaled, I); functools.partial(scaled, by=I); (lambda k: noted(vL, k))
        {0: adder(I), 1: K}[I % 2]; functools.cache(K); functools.lru_cache(K)
        functools.lru_cache(maxsize=None)(K); D.__getitem__; Z.__contains__
    """,
    "A": r"""
        I; S; T; L; Z; F; D; C; Q; N; P; R; E; None; maybe(I); (A, A); [A]; (A if I else A)
        (A or A); (A and A); D.get(I); {S: A, T: A}; {P, T, (I, I), S, E, F, R}; HUGE[I % 5]
        (I << 70, [-I << 59]); dict(a=A); Tray(I, L); Pair(A); P._asdict(); Counter(S); list(S)
        copy.deepcopy(A); (D,)[0]; sorted([HUGE[I % 5], I, -HUGE[I % 5]]); sorted([P, T])
        {HUGE[I % 5]: I}.get(1 << 63)
    """,
    "X": r"""
        vI = I; vS = S; vT = T; vL = L; vN = N; vG = G; vZ = Z; vF = F; vD = D; vC = C; vW = W
        vQ = Q; vP = P; vR = R; vH = H; vE = E; vK = K; vA = A; vL = vL = L; vI, vI = I, I
        vI, vI = G; pass; vI, *vL = T; *vL, vI, vI = G; vI, (vS, vI) = I, (S, I); vI, vI = P
        [vI] = Z; vI, vL[I] = T[:2]; vI += I; vI -= I; vI //= I; vI %= I; vI ^= I; vI >>= 1
        vS += S[:2]; vT += T[:2]; vL += T; vL += islice(G, 4); vL *= I % 2; vZ |= F; vZ &= Z
        vZ -= F; vZ ^= Z; vZ |= D.keys(); vF |= Z; vD |= D; vC += C; vC -= C; vC &= C; vC |= C
        vQ += T; L[I] = I; L[I] += I; L[I:I] = T; L[:] = islice(G, 4); L[I::I] = L; L[I:] += T
        N[I][I] = I; N[I] = L; N[I] += T; D[I] = I; D[I] -= I; C[I] += I; Q[I] = I; W[I] += T
        W[I].append(I); H.x = I; H.x += I; H.top = I; H[I] = I; H.cells = L; L[I], L[I] = L[I], I
        del L[I]; del L[I:I]; del L[::I]; del D[I]; del C[I]; del Q[I]; del a @@ a = 1; L.append(I)
        L.extend(T); L.extend(islice(G, 4)); L.insert(I, I); L.remove(I); L.reverse(); L.clear()
        L.sort(); L.sort(key=K, reverse=I > 0); N.append(L); N.sort(); Q.append(I); Q.appendleft(I)
        Q.extend(T); Q.extendleft(L); Q.rotate(I); Q.rotate(); Q.remove(I); Q.reverse()
        Q.insert(I, I); Q.clear(); Z.add(I); Z.discard(I); Z.remove(I); Z.clear(); Z.update(T, G)
        Z.intersection_update(L); Z.difference_update(G); Z.symmetric_difference_update(T)
        D.update(D); D.update(zip(T, G)); D.clear(); C.update(T); C.update(D); C.subtract(L)
        C.subtract(C); bisect.insort(L, I); bisect.insort_left(L, I, key=K); heapq.heapify(L)
        heapq.heappush(L, I); operator.setitem(L, I, I); operator.delitem(D, I); next(G, None)
        vI: int = I; assert I, noted(vL, S); from math import gcd @@ vI = gcd(I, I)
        import operator as ops @@ vI = ops.neg(I); if I: «X»; if A: «X @@ X» else: «X»
        if I: «X» elif T: «X» else: «X»; if I > 5: «return A»; if I > 5: «raise IllegalMove(S)»
        if not A or I and S: «X»; if I: «vT = (a, b, a, b)» else: «vT = (a, b, a, b)»
        for vI in T: «X»; for vI in range(I % 4): «X @@ X»; for vI in (I, I): «X»
        for vI in G: «X @@ if I: «break»»; for vS in S: «X»; for vE in Colour: «X»
        for vI in L: «if I: «continue» X @@ if I: «break»» else: «X»; for vL in N: «X»
        for vI, vI in D.items(): «X»; for vI in D: «X»; for vI in Q: «X»; for vI in PRIMES: «X»
        for k in Z: «vI += k»; for k in F: «vZ.add(k % 2)»; for vI in H: «X»
        while I: «X @@ if I: «break»» else: «X»; while vL: «vI = vL.pop() @@ X»
        try: «X @@ X» except (IndexError, KeyError): «X»
        try: «vI = T[I] // I @@ X» except LookupError: «X» except ArithmeticError: «X» else: «X»
        try: «vI = checked(I) @@ X» except ValueError as error: «X» finally: «X»
        try: «vI = next(G)» except StopIteration: «X»; try: «vL = list(G)» except ValueError: «X»
        try: «vL.sort(key=checked)» except IllegalMove: «X»
        try: «vI = descend(I % 3, L)» except Exception: «X»
        try: «try: «vI = D[I]» except KeyError: «raise IllegalMove from None»» except Exception: «X»
        try: «try: «vI = D[I]» except KeyError: «X @@ raise»» except LookupError: «X»
        try: «assert I, noted(vL, S)» except AssertionError: «X»
        try: «if I > 3: «return A» X» finally: «X»
        for vI in T: «try: «if I: «continue» X @@ if I: «break»» finally: «X»»
        with contextlib.suppress(ValueError, IndexError): «L.remove(I) @@ X»
        match A: «case 0 | 1 | None: «X» case str() | [_]: «X» case int(k) if k > I: «vI = k»»
        match T: «case (): «X» case (k, 1) | (1, k): «vI = k» case (vI, *vL, _): «X»»
        match R: «case Piece(0): «X» case Piece(x=a, cells=[_, *_]) | Card(a): «X»»
        match P, E: «case Point(vI, 1), Colour.RED: «X» case (_, vI) as vT, _: «X»»
        match D: «case {0: vI, **vD}: «X» case {1: 1}: «X» case _: «X»»
        match S: «case "a" | "": «X» case Mark.BOTH: «X»»
        def inner(k): «nonlocal a, x @@ a += k @@ x = L @@ return I» vI = inner(I) + inner(I)
        def act(): «nonlocal * @@ X @@ X» act() @@ X @@ act()
        def act(left): «nonlocal * @@ X @@ if left: «act(left - 1) @@ X»» act(I % 3)
        def act(k): «nonlocal * @@ X @@ return I» for vI in T: «vK = act if I else K @@ vI = K(I)»
        def run(): «nonlocal * @@ X @@ yield I @@ X @@ yield I» for vI in run(): «X»
        def run(): «nonlocal * @@ for vI in T: «X @@ yield I»» vG = run() @@ vI = next(vG, I) @@ X
        def run(i): «nonlocal * @@ yield I @@ if i: «X @@ yield from run(i - 1)»» x = [*run(2)]
        def inner(k): «nonlocal b @@ b -= k @@ return k» vK = inner
        def inner(k): «if k > 0: «vL.append(k) @@ inner(k - 1)» return I» vI = inner(I % 3)
        def go(k): «try: «return L[k]» except IndexError: «return go(0) if k else I»» vI = go(I)
        def inner(): «for k in T: «yield k @@ vL.append(k)» yield I» vG = inner()
        def inner(k): «if k: «yield from inner(k - 1)» yield checked(I)» vG = inner(I % 3)
        def inner(): «for k in T: «try: «yield L[k]» except IndexError: «return»»» vG = inner()
    """,
}
PHRASES = {
    letter: [phrase.strip() for phrase in re.split("[;\n]", text) if phrase.strip()]
    for letter, text in _PHRASES.items()
}
if sys.version_info >= (3, 12):
    PHRASES["N"].append("[list(k) for k in itertools.batched(G, I)]")
    PHRASES["I"].append("math.sumprod(T, L)")
if sys.version_info >= (3, 13):
    PHRASES["R"].append("copy.replace(Piece(I), x=I)")

VARIABLES = {
    "I": {"a": None, "b": None, "c": None},
    "S": {"s": None, "r": "WORDS[b % 10]"},
    "T": {"t": None, "u": "(b, a, 1)"},
    "L": {"x": "list(t)", "y": "[b, 1]"},
    "N": {"n": "[list(t), [c, a]]", "m": "[[b]] * 2"},
    "G": {"g": "iter(t)", "g2": "walk(b, [c, a, 2])"},
    "Z": {"z": "set(t)", "z2": "{a, 1}"},
    "F": {"f": "frozenset((b, c, 1))"},
    "D": {"d": "dict(enumerate(t))", "d2": "{b: a, 1: 1}"},
    "C": {"bag": "Counter(t)", "bag2": "Counter({a: b, 1: 2})"},
    "W": {"w": "defaultdict(list, {1: [a]})"},
    "Q": {"q": "deque(t)", "q2": "deque([a], 2)"},
    "P": {"p": "Point(a, b)", "p2": "Point(c)"},
    "R": {"piece": "Piece(a, t)", "card": "Card(b % 4) if c else Piece(a, t)"},
    "H": {"h": "Stack(a, list(t))", "h2": "Pile(b)"},
    "E": {"e": "COLOURS[a % 3]", "e2": "(Colour.RED, Rank.LOW, Mark.CROSS)[b % 3]"},
    "K": {"fn": "lambda k: k % 3 - 1", "fn2": "adder(b)"},
    "A": {"o": "(a, None, s, t, [b], True, Point(b), {})[c % 8]", "o2": "b if a else list(t)"},
}
"""The variables of each type, with their first values. Those without one are the parameters."""
