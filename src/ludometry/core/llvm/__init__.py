"""From plain Python on numbers to machine code. Lean kernels and the routines of rules add memory to it.

- Numbers are `int` (64 bits, wrapping), `float` and `bool`. No whole number may be divided by 0.
- A variable keeps the kind of its first value. `and` and `or` give only truths.
- Statements are assignments, `if`, `while`, `for` over a `range`, and `return`.
"""
