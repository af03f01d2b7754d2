"""Walking the syntax tree of the rules.

``statements``, ``patterns`` and ``expressions`` translate the nodes. ``calls`` decides what a call
comes to: it is inlined where it can be (``inlining``), and is otherwise a real function, a closure
or a coroutine (``outlining``). ``translator`` ties them together.
"""
