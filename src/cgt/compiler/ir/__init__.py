"""Writing LLVM's assembly language, as text.

``builder`` appends instructions to one function, and ``module`` holds the functions of one program.
``traps`` numbers the reasons for which machine code gives up. ``arithmetic`` has Python's integer
operators with their overflow checks, and ``coroutines`` turns a function into one that can pause.
"""
