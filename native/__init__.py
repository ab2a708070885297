"""The compiled engine: the same games as the interpreter's, as machine code.

`codegen/` writes C for one game, on top of `runtime/`. `build` compiles it once and keeps the
library, and `engine` loads that, gives it the `box` of printed numbers, and hands `positions` over.
It explains nothing: a game that goes wrong here is played on the interpreter.
"""
